"""What `profile` and `validate` do alike: prepare a job, and run it."""

from contextlib import nullcontext

from ..checks.judge import check_rules
from ..core import files
from ..core.errors import OptionError
from ..core.options import Display, ReadOptions, StatsOptions, ValidationOptions
from ..profiling.profiler import Profiler
from ..reports.terminal.screen import progress_bar
from ..results.conclusion import Conclusion
from ..results.folder import ResultsFolder
from ..results.manifest import MANIFEST, SHARD_FOLDERS
from ..results.publishing import drafting
from ..schemas.files import load_schema
from .arguments import Arguments
from .jobs import results_job
from .launch import launch_job
from .output import Outcome, tell
from .paths import SchemaFile, keep_apart
from .runners import RunOptions


def stats_options(given: Arguments) -> StatsOptions:
    """With the schema, if one is given, loaded and found sound."""
    path = given.get(SchemaFile).schema
    options = given.get(StatsOptions, schema=path and load_schema(path))
    if checklist := Profiler(options).checklist:
        check_rules(given.get(ValidationOptions).rules or (), checklist.require_sound(str(path)))
    return options


def run_job(conclusion: Conclusion, given: Arguments) -> int:
    _keep_apart(conclusion.inputs, conclusion.output)
    reading, run = given.get(ReadOptions), given.get(RunOptions)

    with (
        drafting(conclusion.output) if run.is_local else nullcontext(),
        progress_bar() if run.is_local and not given.get(Display).quiet else nullcontext(),
    ):
        finished = launch_job(
            results_job(conclusion, reading),
            run,
            given.beam_flags,
            [*conclusion.inputs, conclusion.output],
        )
    if not finished:
        return 0
    folder = ResultsFolder(conclusion.output)
    return tell(given, Outcome(folder, folder.result()))


def _keep_apart(inputs: list[str], output: str) -> None:
    keep_apart(inputs, output, MANIFEST)
    shard_folders = tuple(files.join(files.identity(output), name, "") for name in SHARD_FOLDERS)
    for pattern in inputs:
        if files.join(files.identity(pattern), "").startswith(shard_folders):
            raise OptionError(f"{pattern} and the results in {output} overlap; choose another -o")
