"""Starting a job on a runner, waiting for it, and cancelling it."""

import gc
import logging
import re
import signal
import sys
import tempfile
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Any

from ..core.errors import BeamgaugeError, OptionError
from . import staging
from .runners import RunOptions

if TYPE_CHECKING:
    from ..jobs.job import Job

# With these Beam writes the job out or drops it, and then reports that it is done.
_SUBMIT_NOTHING = "dry_run", "template_location", "output_executable_path"
_STEP = re.compile(r" \[while running .*\]$", re.MULTILINE)
_OUR_ERROR = re.compile(r"\bbeamgauge\.[\w.]+Error: (.+)")


def configure_filesystems(run: RunOptions, beam_flags: list[str]) -> None:
    """Options such as --s3_endpoint_url must also hold for what is read before the job starts."""
    if beam_flags or run.beam:
        _import_beam().io.filesystems.FileSystems.set_options(run.pipeline_options(beam_flags))


def launch_job(job: "Job", run: RunOptions, beam_flags: list[str], paths: Iterable[str]) -> bool:
    """Run a job whose workers use `paths`. Gives whether there are results."""

    def build(pipeline: Any) -> None:
        from ..transforms.stages import RunJob

        _ = pipeline | RunJob(job)

    return launch(build, run, beam_flags, paths)


def launch(
    build: Callable[[Any], None], run: RunOptions, beam_flags: list[str], paths: Iterable[str] = ()
) -> bool:
    """Build a pipeline whose workers use `paths`, and run it. Gives whether there are results."""
    beam = _import_beam()
    options = run.pipeline_options(beam_flags, paths)
    settings = options.get_all_options(retain_unknown_options=True)
    with ExitStack() as cleanup:
        if not run.is_local and staging.is_needed(settings):
            folder = cleanup.enter_context(tempfile.TemporaryDirectory())
            setup = options.view_as(beam.options.pipeline_options.SetupOptions)
            setup.extra_packages = [staging.source_package(folder)]
        try:
            pipeline = beam.Pipeline(options=options)
        except (ValueError, ImportError) as error:
            raise OptionError(" ".join(str(error).split())) from None
        if run.is_local:
            with _plain_errors(), _stoppable():
                build(pipeline)
                pipeline.run().wait_until_finish()
            return True
        build(pipeline)
        cleanup.enter_context(_warnings_shown())
        _stop_job_server(pipeline.runner, cleanup)
        with _plain_errors(run.runner):
            with _stoppable():
                job = pipeline.run()
            if any(settings[name] for name in _SUBMIT_NOTHING):
                return False
            if run.engine == "dataflow":
                print(f"Submitted job {job.job_id()}", file=sys.stderr)
            if run.no_wait:
                return False
            _wait(job)
        return True


def _wait(job: Any) -> None:
    try:
        with _stoppable():  # Anew, for Beam has put in a handler that would abandon the job.
            state = job.wait_until_finish()
    except _Stopped:
        job.cancel()
        raise BeamgaugeError("stopped, and the job is cancelled") from None
    if state != "DONE":
        raise BeamgaugeError(f"the job ended in the state {state}")


class _Stopped(BeamgaugeError):
    pass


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
            raise _Stopped("stopped") from None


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
