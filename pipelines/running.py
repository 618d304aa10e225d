"""What `profile` and `validate` do alike: prepare a job, and run it."""

from contextlib import nullcontext
from pathlib import Path

from ..checks.checklist import Checklist
from ..core.errors import OptionError
from ..core.options import (
    Display,
    HistoryOptions,
    Privacy,
    ReadOptions,
    StatsOptions,
    ValidationOptions,
)
from ..jobs.job import Job
from ..profiling.profiler import Profiler
from ..reports.terminal.screen import progress_bar
from ..results.manifest import ALWAYS_WRITTEN, MANIFEST, PROFILE
from ..results.ownership import own_files, require_harmless
from ..results.publishing import drafting
from ..results.run import Run
from ..schemas.files import load_schema
from .jobs import results_job
from .options.arguments import Arguments
from .options.paths import Output, SchemaFile, keep_apart
from .output.outcomes import Outcome, show_outcomes
from .runners import RunOptions
from .runners.launch import launch_job


def stats_options(given: Arguments) -> StatsOptions:
    """With the schema, if one is given, loaded. It, the checks and the rules are found sound."""
    path = given.get(SchemaFile).schema
    options = given.get(StatsOptions, schema=path and load_schema(path))
    settings, validation = Profiler(options).settings, given.get(ValidationOptions)
    checklist = Checklist.of(options, settings, validation.rules or (), at=validation.at)
    if path:
        checklist.require_sound(path)
    return options


def new_run(
    command: str,
    inputs: list[str],
    given: Arguments,
    validation: ValidationOptions | None = None,
    output: str | None = None,
) -> Run:
    """The run that the arguments ask for. One that would harm a file is refused before it works."""
    run = Run(
        command,
        inputs,
        output or given.get(Output).required(),
        stats_options(given),
        given.get(Privacy),
        validation,
        given.get(ReadOptions),
        given.get(SchemaFile).schema,
    )
    require_harmless(run.output, ALWAYS_WRITTEN)
    return run


def run_job(run: Run, given: Arguments, job: Job | None = None) -> int:
    """Run the job that publishes the run's results: by default, a profile or a validation."""
    keep_apart([*run.inputs, *run.compared], run.output, MANIFEST, *own_files(run.output))
    for path in run.inputs:
        if Path(path, PROFILE).is_file():
            raise OptionError(f"{path} holds results, not data; validate reads those with --from")
    finished = finish_job(run, given, job or results_job(run))
    return show_outcomes(given, Outcome.of(run)) if finished else 0


def finish_job(run: Run, given: Arguments, job: Job) -> bool:
    """Gives whether it has run to its end, and was not just submitted."""
    runner, paths = given.get(RunOptions), [*run.paths_read, run.output]
    if run.validation and (history := given.get(HistoryOptions).history):
        paths.append(history)
    with (
        drafting(run) if runner.is_attended else nullcontext(),
        progress_bar() if runner.is_attended and not given.get(Display).quiet else nullcontext(),
    ):
        return launch_job(job, runner, given.beam_flags, paths)
