"""What `profile` and `validate` do alike: prepare a job, and run it."""

from contextlib import nullcontext

from ..checks.checklist import Checklist
from ..core.options import Display, Privacy, ReadOptions, StatsOptions, ValidationOptions
from ..profiling.profiler import Profiler
from ..reports.terminal.screen import progress_bar
from ..results.manifest import ALWAYS_WRITTEN, MANIFEST
from ..results.ownership import own_files, require_harmless
from ..results.publishing import drafting
from ..results.run import Run
from ..schemas.files import load_schema
from .arguments import Arguments
from .jobs import results_job
from .launch import launch_job
from .output import Outcome, show_outcomes
from .paths import Output, SchemaFile, keep_apart
from .runners import RunOptions


def stats_options(given: Arguments) -> StatsOptions:
    """With the schema, if one is given, loaded and found sound."""
    path = given.get(SchemaFile).schema
    options = given.get(StatsOptions, schema=path and load_schema(path))
    settings, rules = Profiler(options).settings, given.get(ValidationOptions).rules or ()
    if path:
        Checklist.of(options, settings, rules).require_sound(path)
    return options


def new_run(
    command: str, inputs: list[str], given: Arguments, validation: ValidationOptions | None = None
) -> Run:
    """The run that the arguments ask for. One that would harm a file is refused before it works."""
    run = Run(
        command,
        inputs,
        given.get(Output).required(),
        stats_options(given),
        given.get(Privacy),
        validation,
        given.get(ReadOptions),
        given.get(SchemaFile).schema,
    )
    require_harmless(run.output, ALWAYS_WRITTEN)
    return run


def run_job(run: Run, given: Arguments) -> int:
    keep_apart(run.inputs, run.output, MANIFEST, *own_files(run.output))
    runner = given.get(RunOptions)

    with (
        drafting(run) if runner.is_attended else nullcontext(),
        progress_bar() if runner.is_attended and not given.get(Display).quiet else nullcontext(),
    ):
        paths = [*run.paths_read, run.output]
        finished = launch_job(results_job(run), runner, given.beam_flags, paths)
    return show_outcomes(given, Outcome.of(run)) if finished else 0
