"""Starting a job on a runner, waiting for it, and cancelling it."""

import gc
import logging
import re
import signal
import sys
import tempfile
import threading
import time
import uuid
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Any

from ...core import files
from ...core.errors import BeamgaugeError, OptionError
from . import RunOptions
from .packaging import stage_on_workers

if TYPE_CHECKING:
    from ...jobs.job import Job

# Up to here, starting Beam would take about as long as the work itself, or longer.
SMALL_INPUT_BYTES = 1 << 30
# With these Beam writes the job out or drops it, and then reports that it is done.
_SUBMIT_NOTHING = "dry_run", "template_location", "output_executable_path"
_STEP = re.compile(r" \[while running .*\]$", re.MULTILINE)
_OUR_ERROR = re.compile(r"\bbeamgauge\.[\w.]+Error: (.+)")


def configure_filesystems(run: RunOptions, beam_flags: list[str]) -> None:
    """Options such as --s3_endpoint_url must also hold for what is read before the job starts."""
    if beam_flags or run.beam:
        _import_beam().io.filesystems.FileSystems.set_options(run.pipeline_options(beam_flags))


def launch_job(job: "Job", run: RunOptions, beam_flags: list[str], paths: Sequence[str]) -> bool:
    """Run a job whose workers use `paths`. Gives whether there are results."""
    asks_for_beam = run.runner or run.beam or beam_flags or any(map(files.is_url, paths))
    if not asks_for_beam and job.stored_bytes() <= SMALL_INPUT_BYTES:
        with _stoppable():
            job.run_locally(run.threads)
        return True
    _import_beam()
    return launch_with_options(job, run, run.pipeline_options(beam_flags, paths))


def launch_with_options(job: "Job", run: RunOptions, options: Any) -> bool:
    """As `launch_job`, with Beam's options ready. They may be changed."""
    from ...transforms.base.stages import RunJob

    with ExitStack() as stack:
        reporter = None
        if run.engine == "dask":
            from . import dask

            with _stoppable():
                reporter = stack.enter_context(dask.cluster(options, run.workers))
        return _run(lambda pipeline: pipeline | RunJob(job, reporter), run, options)


def launch(
    build: Callable[[Any], Any], run: RunOptions, beam_flags: list[str], paths: Iterable[str] = ()
) -> bool:
    """Build a pipeline whose workers use `paths`, and run it. Gives whether there are results."""
    if run.engine == "dask":
        raise OptionError("this pipeline needs more of Beam than DaskRunner has")
    _import_beam()
    return _run(build, run, run.pipeline_options(beam_flags, paths))


def _run(build: Callable[[Any], Any], run: RunOptions, options: Any) -> bool:
    if run.is_local:
        with _plain_errors(), _stoppable():
            _built(build, options).run().wait_until_finish()
        return True
    with ExitStack() as cleanup:
        if run.engine != "dask":
            stage_on_workers(options, cleanup.enter_context(tempfile.TemporaryDirectory()))
        settings, began = _named(options), time.time()
        pipeline = _built(build, options)
        cleanup.enter_context(_warnings_shown())
        _stop_job_server(pipeline.runner, cleanup)
        with _plain_errors(run.runner):
            with _stoppable():
                job = pipeline.run()
            if run.engine == "dask":
                cleanup.callback(job.client.close)
            if any(settings[name] for name in _SUBMIT_NOTHING):
                return False
            if run.engine == "dataflow":
                print(f"Submitted job {job.job_id()}", file=sys.stderr)
            if run.no_wait:
                return False
            try:
                with _stoppable():  # Anew, for Beam has put in a handler that abandons the job.
                    state = job.wait_until_finish()
            except Stopped:
                raise Stopped(f"stopped, {_cancel(job, run, settings, began)}") from None
        if state != "DONE":
            raise BeamgaugeError(f"the job ended in the state {state}")
        return True


def _built(build: Callable[[Any], Any], options: Any) -> Any:
    import apache_beam as beam

    try:
        pipeline = beam.Pipeline(options=options)
    except (ValueError, ImportError) as error:
        raise OptionError(" ".join(str(error).split())) from None
    build(pipeline)
    return pipeline


def _named(options: Any) -> dict[str, Any]:
    """The settings, once the job has a name by which it can be found on its cluster."""
    from apache_beam.options.pipeline_options import GoogleCloudOptions

    naming = options.view_as(GoogleCloudOptions)
    naming.job_name = naming.job_name or f"beamgauge-{uuid.uuid4().hex[:12]}"
    return options.get_all_options(retain_unknown_options=True)


def _cancel(job: Any, run: RunOptions, settings: dict[str, Any], began: float) -> str:
    """Cancel the job, and say what is known to have come of that."""
    from . import flink  # Its HTTP client is slow to import.

    master, name = settings["flink_master"], settings["job_name"]
    if run.engine in ("flink", "portable") and flink.is_cluster(master):
        if not flink.cancel(master, name, began):
            return f"but the job {name} may still run: cancel it on Flink at {master}"
    else:
        job.cancel()
        if settings["job_endpoint"] and run.engine != "prism":
            return f"and its job server was asked to cancel the job {name}, which may still run"
    return "and the job is cancelled"


class Stopped(BeamgaugeError):
    """By Ctrl-C or SIGTERM."""


@contextmanager
def _stoppable() -> Iterator[None]:
    """SIGTERM stops the block as Ctrl-C does."""
    is_main = threading.current_thread() is threading.main_thread()
    with ExitStack() as handlers:
        for number in (signal.SIGINT, signal.SIGTERM) if is_main else ():
            earlier = signal.signal(number, signal.default_int_handler)
            handlers.callback(signal.signal, number, earlier)
        try:
            yield
        except KeyboardInterrupt:
            raise Stopped("stopped") from None


@contextmanager
def _plain_errors(runner: str | None = None) -> Iterator[None]:
    """Our errors as they were raised. From other processes they come as text, in a traceback."""
    try:
        yield
    except BeamgaugeError as error:
        raise type(error)(_STEP.sub("", str(error))) from None
    except Exception as error:
        if ours := _OUR_ERROR.findall(_STEP.sub("", str(error))):
            raise BeamgaugeError(ours[0]) from None
        if runner:
            raise BeamgaugeError(f"{runner}: {error}") from error
        raise


def _stop_job_server(runner: Any, cleanup: ExitStack) -> None:
    """Beam would keep a job server that it starts until the interpreter's exit handlers run."""
    if start := getattr(runner, "default_job_server", None):

        def job_server(options: Any) -> Any:
            server = start(options)
            cleanup.callback(server.stop)
            return server

        runner.default_job_server = job_server


@contextmanager
def _warnings_shown() -> Iterator[None]:
    """A remote runner's warnings, about quotas for one, are the user's business."""
    handler = logging.StreamHandler()
    handler.setLevel(logging.WARNING)
    logging.root.addHandler(handler)
    try:
        yield
    finally:
        logging.root.removeHandler(handler)


def _import_beam() -> Any:
    logging.basicConfig(handlers=[logging.NullHandler()])  # Else Beam logs to the terminal.
    gc.disable()  # The import makes a great many objects, and no garbage.
    import apache_beam

    gc.freeze()
    gc.enable()
    return apache_beam
