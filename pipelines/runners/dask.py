"""What Beam's DaskRunner leaves to its user: a cluster, the same code on it, and progress."""

import logging
import pkgutil
import signal
import uuid
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from multiprocessing import resource_tracker
from typing import Any

import distributed

from ... import __version__
from ...core.errors import BeamgaugeError, OptionError
from ...core.progress import Reporter
from . import has_dask_cluster, usable_cores

# For a cluster that has no workers yet.
_UNKNOWN_THREADS = 32


@dataclass
class DaskReporter(Reporter):
    """Sends a worker's progress to the command, by way of the scheduler."""

    topic: str

    def expect(self, total_bytes: int) -> None:
        distributed.get_worker().log_event(self.topic, ["expect", total_bytes])

    def advance(self, stored_bytes: int, records: int) -> None:
        distributed.get_worker().log_event(self.topic, ["advance", stored_bytes, records])


@contextmanager
def cluster(options: Any, processes: int | None = None) -> Iterator[Reporter]:
    """Start a cluster unless the options name one, and complete them for it."""
    from apache_beam.options.pipeline_options import StandardOptions
    from apache_beam.runners.dask.dask_runner import DaskOptions

    # Beam does not know this runner by its short name.
    options.view_as(StandardOptions).runner = f"{DaskOptions.__module__}.DaskRunner"
    dask = options.view_as(DaskOptions)
    if dask.partition_size:
        raise OptionError("--dask_partition_size has no use here; give --dask_npartitions")
    with ExitStack() as stack:
        stack.enter_context(_silenced())
        is_ours = not has_dask_cluster(options.get_all_options())
        if is_ours:
            dask.address = stack.enter_context(_local_cluster(processes)).scheduler_address
        client = stack.enter_context(_connected(dask))
        _require_our_version(client)
        if is_ours:
            client.run(_log_as_the_command_does)
        dask.npartitions = dask.npartitions or sum(client.nthreads().values()) or _UNKNOWN_THREADS
        reporter = DaskReporter(f"beamgauge-{uuid.uuid4().hex}")
        client.subscribe_topic(reporter.topic, _note_progress)
        yield reporter


@contextmanager
def _local_cluster(processes: int | None) -> Iterator[Any]:
    """A terminal sends Ctrl-C to the workers too. They start with it blocked, and so stay quiet."""
    resource_tracker.ensure_running()  # Starting it with the first worker would unblock Ctrl-C.
    with ExitStack() as stack:
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            local = distributed.LocalCluster(
                n_workers=processes or usable_cores(),
                threads_per_worker=1,
                host="127.0.0.1",
                dashboard_address="127.0.0.1:0",
                scheduler_kwargs={"dashboard": False},
                silence_logs=logging.CRITICAL,
            )
            stack.enter_context(local)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        yield local


def _connected(dask: Any) -> Any:
    waiting = {} if dask.timeout is None else {"timeout": dask.timeout}
    try:
        return distributed.Client(
            dask.address, scheduler_file=dask.scheduler_file, set_as_default=False, **waiting
        )
    except (OSError, ValueError) as error:
        where = dask.address or dask.scheduler_file
        raise BeamgaugeError(f"{where}: no Dask scheduler answers there: {error}") from None


def _require_our_version(client: Any) -> None:
    """The scheduler needs it too, since it unpickles the job."""
    ask = pkgutil.resolve_name, "beamgauge:__version__"
    try:
        found = {"scheduler": client.run_on_scheduler(*ask)}
    except ImportError as error:
        found = {"scheduler": error}
    for address, version in client.run(*ask, on_error="return").items():
        found[f"worker {address}"] = version
    for who, version in sorted(found.items()):
        if version != __version__:
            has = f"beamgauge {version}" if isinstance(version, str) else "no beamgauge"
            raise BeamgaugeError(f"Dask's {who} has {has}; install {__version__} there, as here")


def _note_progress(event: tuple[float, Any]) -> None:
    _, (method, *numbers) = event
    getattr(Reporter(), method)(*numbers)


def _log_as_the_command_does() -> None:
    """A local worker shares the command's terminal."""
    logging.basicConfig(handlers=[logging.NullHandler()], force=True)
    warnings.formatwarning = lambda message, *_, **__: f"beamgauge: warning: {message}\n"


@contextmanager
def _silenced() -> Iterator[None]:
    """Dask logs to the terminal whatever happens, and then raises what matters as well."""
    logger = logging.getLogger("distributed")
    level = logger.level
    logger.setLevel(logging.CRITICAL)
    try:
        yield
    finally:
        logger.setLevel(level)
