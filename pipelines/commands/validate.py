"""Check data against a schema, and name the records at fault.

examples:
  beamgauge validate data/today -o out/today --schema out/train/schema.pbtxt
  beamgauge validate data/today -o out/today --schema schema.pbtxt --previous out/train --quarantine
  beamgauge validate --from out/monday out/tuesday --schema edited.pbtxt
"""

from dataclasses import dataclass

from ...core.errors import OptionError
from ...core.options import Display, Privacy, ReadOptions, StatsOptions, ValidationOptions
from ...core.options.fields import option
from ..arguments import Arguments
from ..paths import Inputs, Output, SchemaFile
from ..runners import RunOptions


@dataclass(frozen=True, kw_only=True)
class Stored:
    stored: list[str] | None = option(
        None, "check stored results, and read no data", "DIR", flags="--from"
    )


OPTIONS = (
    *(Inputs, Output, SchemaFile, Stored, ValidationOptions),
    *(Display, Privacy, RunOptions, ReadOptions, StatsOptions),
)


def run(given: Arguments) -> int:
    from ...results.conclusion import Conclusion, load_baselines
    from ..running import run_job, stats_options

    options, validation = stats_options(given), given.get(ValidationOptions)
    if options.schema is None:
        raise OptionError("no schema is given: use --schema FILE")
    if folders := given.get(Stored).stored:
        if (
            given.get(Inputs).inputs
            or given.get(Output).output
            or validation.quarantine
            or given.beam_flags
        ):
            raise OptionError("--from runs no job: drop INPUT, -o, --quarantine and Beam's flags")
        return _check_stored(folders, options, given)
    if validation.quarantine and (options.sample_rate or 1) < 1:
        raise OptionError("--quarantine sorts every record, so it cannot go with --sample-rate")
    inputs, output = given.get(Inputs).required(), given.get(Output).required()
    load_baselines(validation, options)  # To fail early. They are too large to send to the job.
    return run_job(
        Conclusion("validate", inputs, output, options, given.get(Privacy), validation), given
    )


def _check_stored(folders: list[str], options: StatsOptions, given: Arguments) -> int:
    from ...checks.judge import judge
    from ...core.schema_index import SchemaIndex
    from ...profiling.profiler import Profiler
    from ...reports.hiding import hidden, require_known
    from ...results.conclusion import load_baselines
    from ...results.folder import ResultsFolder
    from ...summaries.summary import slices_of
    from ..output import Outcome, tell

    validation, privacy, outcomes = given.get(ValidationOptions), given.get(Privacy), []
    baselines = load_baselines(validation, options)
    for folder in map(ResultsFolder, folders):
        state = folder.state()
        Profiler(options).settings.require_within(state.settings, folder.folder)
        require_known(privacy, state.paths.union(SchemaIndex(options.schema).features))
        statistics = state.statistics(options)
        result = judge(statistics, state, options, baselines, validation.rules or ())
        shown = hidden(result, privacy, slices_of(statistics))
        outcomes.append(Outcome(folder, shown, is_new=False))
    return tell(given, *outcomes)
