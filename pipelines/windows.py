"""The monitor's last step: a window's profile to its results folder, and to a history."""

import time
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any

import apache_beam as beam
from apache_beam.transforms.window import IntervalWindow, NonMergingWindowFn

from ..checks.baselines import Baseline
from ..core import files
from ..core.errors import OptionError
from ..core.options import ValidationOptions
from ..core.options.history import HistoryOptions
from ..core.periods import Period, next_start
from ..history.gate import enter
from ..history.store import Store
from ..history.timeline import Timeline
from ..profiling.profile import Profile, state_of
from ..results.results import Results
from ..results.run import Run
from ..results.staging import new_run_id
from ..results.windows import paths_in, with_stored
from ..transforms.files.writing import window_name

_PERIODS: dict[int, Period] = {3600: "hour", 24 * 3600: "day", 7 * 24 * 3600: "week"}


def history_of_windows(options: HistoryOptions, seconds: int) -> Store:
    if seconds not in _PERIODS:
        choices = ", ".join(f"{length} for {period}s" for length, period in _PERIODS.items())
        raise OptionError(f"with --history a window is a partition, so give --window {choices}")
    return Store(options.required(), options.timezone, _PERIODS[seconds])


@dataclass(frozen=True)
class Partitions(NonMergingWindowFn):
    """Windows by a history's clocks, on which a day may have 23 or 25 hours."""

    timeline: Timeline

    def assign(self, context: Any) -> list[IntervalWindow]:
        assert self.timeline.period is not None
        start = self.timeline.start_of(datetime.fromtimestamp(float(context.timestamp), UTC))
        end = next_start(start, self.timeline.period, self.timeline.clocks)
        return [IntervalWindow(start.timestamp(), end.timestamp())]

    def get_window_coder(self) -> beam.coders.Coder:
        return beam.coders.coders.IntervalWindowCoder()


def publish_window(
    profile: Profile,
    run: Run,
    baselines: list[Baseline],
    history: HistoryOptions,
    window: Any = beam.DoFn.WindowParam,
) -> None:
    folder = files.join(run.output, window_name(window))
    if (state := with_stored(folder, state_of(profile))) is None:
        return
    # Data is to be fresh at its window's end, unless the monitor stops before then.
    end = datetime.fromtimestamp(min(float(window.end), time.time()), UTC)
    validation = replace(run.validation or ValidationOptions(), at=end.isoformat())
    run = replace(
        run, inputs=paths_in(state), output=folder, validation=validation, id=new_run_id()
    )
    if history.history:
        enter(history, datetime.fromtimestamp(float(window.start), UTC), run, state, (), baselines)
    else:
        Results.of(run, state, baselines).publish()
