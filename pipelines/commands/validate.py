"""Check data against its history or a schema, and name the records at fault.

examples:
  beamgauge validate data/date=2024-05-17 --history history
  beamgauge validate today.csv --history history --at 2024-05-17 --schema schema.pbtxt --quarantine
  beamgauge validate data/test -o out/test --schema out/train/schema.pbtxt --previous out/train
  beamgauge validate --from out/monday out/tuesday --schema edited.pbtxt
"""

from dataclasses import dataclass

from ...core.errors import OptionError
from ...core.options import (
    Display,
    HistoryOptions,
    Privacy,
    ReadOptions,
    StatsOptions,
    ValidationOptions,
)
from ...core.options.fields import option
from ..options.arguments import Arguments
from ..options.paths import Inputs, Output, SchemaFile
from ..runners import RunOptions


@dataclass(frozen=True, kw_only=True)
class Stored:
    stored: list[str] | None = option(
        None, "check stored results, and read no data", "DIR", flags="--from"
    )


OPTIONS = (
    *(Inputs, Output, SchemaFile, Stored, HistoryOptions, ValidationOptions),
    *(Display, Privacy, RunOptions, ReadOptions, StatsOptions),
)


def run(given: Arguments) -> int:
    from ...results.baselines import require_baselines
    from ..histories import plan_gate
    from ..running import new_run, run_job

    validation, history = given.get(ValidationOptions), given.get(HistoryOptions)
    if not (given.get(SchemaFile).schema or history.history or given.values.get("checks")):
        raise OptionError(
            "there is nothing to check: give --schema, --history, or checks in --config"
        )
    if history.history is None and history != HistoryOptions():
        raise OptionError("--sensitivity and --timezone are for a history: give --history DIR")
    if folders := given.get(Stored).stored:
        return _check_stored(folders, given)
    inputs = given.get(Inputs).required()
    if history.history is None:
        validating, job = new_run("validate", inputs, given, validation), None
    else:
        validating, job = plan_gate(inputs, given)
    if validation.quarantine and (validating.options.sample_rate or 1) < 1:
        raise OptionError("--quarantine sorts every record, so it cannot go with --sample-rate")
    # To fail early. They are too large to send to the job.
    require_baselines(validation, validating.options)
    return run_job(validating, given, job)


def _check_stored(folders: list[str], given: Arguments) -> int:
    from ...profiling.profiler import Profiler
    from ...reports.hiding import hidden
    from ...results.folder import ResultsFolder
    from ...results.results import Results
    from ...results.run import Run
    from ..histories import judge_stored
    from ..output.outcomes import Outcome, show_outcomes
    from ..running import stats_options

    validation, privacy = given.get(ValidationOptions), given.get(Privacy)
    job_paths = given.get(Inputs).inputs or given.get(Output).output
    if job_paths or validation.quarantine or given.beam_flags:
        raise OptionError("--from runs no job: drop INPUT, -o, --quarantine and Beam's flags")
    options, outcomes = stats_options(given), []
    for folder in map(ResultsFolder, folders):
        state = folder.state()
        Profiler(options).settings.require_within(state.settings, folder.folder)
        checking = Run("validate", [], folder.folder, options, privacy, validation)
        if given.get(HistoryOptions).history is None:
            results = Results.of(checking, state)
        else:
            results = judge_stored(checking, state, given.get(HistoryOptions))
        assert results.result is not None
        shown = hidden(results.result, privacy, results.summary)
        outcomes.append(Outcome(folder, shown, is_new=False))
    return show_outcomes(given, *outcomes)
