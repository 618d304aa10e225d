"""What `profile` and `validate` do alike: prepare a job, and run it."""

from contextlib import nullcontext
from typing import Any

from ..api.results.conclusion import Conclusion
from ..api.results.folder import ResultsFolder
from ..api.results.manifest import MANIFEST, SHARD_FOLDERS
from ..api.results.publishing import drafting
from ..api.survey import Survey
from ..core import files
from ..core.errors import OptionError
from ..core.options import Display, ReadOptions, StatsOptions, ValidationOptions
from ..reports.terminal.screen import progress_bar
from ..schemas.files import load_schema
from ..schemas.validation import check_rules
from .arguments import Given
from .launch import launch
from .paths import SchemaFile, keep_apart
from .runners import RunOptions
from .telling import Outcome, tell


def stats_options(given: Given) -> StatsOptions:
    """With the schema, if one is given, loaded and found sound."""
    path = given.get(SchemaFile).schema
    options = given.get(StatsOptions, schema=path and load_schema(path))
    if expectations := Survey(options).expectations:
        check_rules(given.get(ValidationOptions).rules or (), expectations.require_sound(str(path)))
    return options


def run_job(conclusion: Conclusion, given: Given) -> int:
    _keep_apart(conclusion.inputs, conclusion.output)
    reading, run = given.get(ReadOptions), given.get(RunOptions)

    def build(pipeline: Any) -> None:
        from .jobs import build_job

        build_job(pipeline, conclusion, reading)

    with (
        drafting(conclusion.output) if run.is_local else nullcontext(),
        progress_bar() if run.is_local and not given.get(Display).quiet else nullcontext(),
    ):
        finished = launch(build, run, given.beam_flags, [*conclusion.inputs, conclusion.output])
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
