"""Fill a history from old data, and show what the gate would have said of it.

examples:
  beamgauge learn data/ --history history --by date
  beamgauge learn events.parquet --history history --by created:hour --timezone Europe/Paris
"""

from dataclasses import dataclass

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
from ..options.paths import Inputs, SchemaFile
from ..runners import RunOptions


@dataclass(frozen=True, kw_only=True)
class Partitions:
    by: str | None = option(
        None,
        "the partition folder or the column that has the time, and the period if it is not plain",
        "FEATURE[:hour|day|week|month]",
    )


OPTIONS = (
    *(Inputs, Partitions, HistoryOptions, SchemaFile),
    *(Display, Privacy, RunOptions, ReadOptions, StatsOptions),
)


def run(given: Arguments) -> int:
    from ..histories import plan_learning
    from ..output.history import show_backtest
    from ..running import finish_job, new_run

    options, asked = given.get(HistoryOptions), given.get(ValidationOptions)
    validation = ValidationOptions(rules=asked.rules, strict=asked.strict)  # From a config file.
    inputs = given.get(Inputs).required()
    learning_run = new_run("learn", inputs, given, validation, options.required())
    job, learning = plan_learning(learning_run, options, given.get(Partitions).by)
    if finish_job(learning_run, given, job):
        show_backtest(
            learning.backtest(), options.required(), learning.daily_flags, given.get(Display)
        )
    return 0
