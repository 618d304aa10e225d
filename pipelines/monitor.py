"""Watch for new files, and check each window of records against a schema, a baseline or a history.

example:
  python -m beamgauge.pipelines.monitor '/shared/incoming/*' -o /shared/windows \\
      --schema schema.pbtxt --baseline out/train --window 600 --config configs/flink.yaml
"""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, replace
from datetime import UTC, datetime
from functools import partial
from typing import Any

import apache_beam as beam
import pyarrow as pa
from apache_beam.transforms.trigger import AccumulationMode
from apache_beam.transforms.window import FixedWindows, SlidingWindows
from tensorflow_metadata.proto.v0.schema_pb2 import Schema

from ..checks.baselines import Baseline
from ..core.errors import OptionError
from ..core.options import Privacy, ReadOptions, Rule, StatsOptions, ValidationOptions
from ..core.options.fields import Positive, option
from ..core.options.history import HistoryOptions
from ..history.gate import Gate
from ..profiling.profiler import Profiler
from ..results.folder import load_statistics
from ..results.manifest import PROFILE, RESULT
from ..results.run import Run
from ..results.windows import files_counted
from ..summaries.messages.importing import from_statistics
from ..transforms.base.transform import Deferred, Transform
from ..transforms.files.watching import WatchFiles
from ..transforms.profiling import ComputeProfile
from ..transforms.statistics import ProfileOrStatistics, ValidateStatistics
from .options.arguments import Arguments
from .options.paths import Output, SchemaFile, keep_apart
from .programs import run_program
from .runners import RunOptions
from .runners.launch import launch
from .running import stats_options
from .windows import Partitions, history_of_windows, publish_window


class Monitor(Transform):
    """Serialized records to `anomalies` and `results`, for each window.

    Beam has a window only if it has an element. An empty RecordBatch will do, and a window with no
    other fails for having no data. Late records give their window a new, whole result.
    """

    schema: Schema | Deferred
    baseline: ProfileOrStatistics | Deferred | None = None
    _: KW_ONLY
    window: float = 600  # Seconds, as are the next two.
    period: float | None = None  # From one window's start to the next, if they are to overlap.
    allowed_lateness: float = 0
    options: StatsOptions | None = None
    rules: Sequence[Rule] = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.window <= 0 or self.allowed_lateness < 0:
            raise OptionError("window must be positive, and allowed_lateness 0 or more")
        if not 0 <= (self.period or 0) <= self.window:
            raise OptionError("period must be from 0 to window, or some records are in no window")

    def expand(self, records: beam.PCollection[bytes | pa.RecordBatch]) -> Any:
        options = self.options or StatsOptions()
        windows = beam.WindowInto(
            SlidingWindows(self.window, self.period) if self.period else FixedWindows(self.window),
            accumulation_mode=AccumulationMode.ACCUMULATING,
            allowed_lateness=self.allowed_lateness,
        )
        profile = ComputeProfile(options, schema=self.schema)
        validate = ValidateStatistics(
            self.schema,
            options.environment,
            self.baseline,
            rules=self.rules,
            vocab_paths=options.vocab_paths,
        )
        return (
            records
            | "Window" >> windows
            | "Profile" >> profile.with_error_handler(self._error_handler)
            | "Validate" >> validate.with_error_handler(self._error_handler).with_results()
        )


@dataclass(frozen=True, kw_only=True)
class Watching:
    pattern: str = option("", "a glob of files that appear whole", "PATTERN", flags="pattern")
    baseline: str | None = option(None, "results or statistics to measure drift against", "DIR")
    window: Positive = option(600, "the length of a window", "SECONDS")
    interval: Positive = option(10, "how often to look for new files", "SECONDS")
    duration: Positive | None = option(None, "stop after this long", "SECONDS")
    strict: bool = option(False, "also fail on warnings, and on checks that did not run")
    rules: list[Rule] | None = option(None, "severities and tolerances", flags=None)


def build_monitor(
    pipeline: beam.Pipeline, run: Run, watching: Watching, history: HistoryOptions
) -> None:
    """A file's records count in the window in which the file is first seen."""
    baselines = []
    if watching.baseline:  # It goes with the job, so workers need not be able to reach it.
        summary = from_statistics(load_statistics(watching.baseline))
        baselines.append(Baseline(summary, name=watching.baseline))
    windows, types = FixedWindows(watching.window), None
    if history.history:
        store = history_of_windows(history, watching.window)
        store.prepare([])
        windows = Partitions(store.timeline)
        types = Gate.at(store, store.timeline.start_of(datetime.now(UTC))).types
    watch = WatchFiles(
        watching.pattern,
        min(watching.interval, watching.window),
        watching.duration,
        run.reading,
        Profiler(run.options, types).selection,
        partial(files_counted, run.output),
    )
    _ = (
        pipeline
        | "Watch" >> watch
        | "Window" >> beam.WindowInto(windows)
        | "Profile" >> ComputeProfile(run.options)
        | "Publish" >> beam.Map(publish_window, run, baselines, history)
    )


def _run(given: Arguments) -> None:
    watching, history = given.get(Watching), given.get(HistoryOptions)
    run, runner = _monitoring(given, watching), _runner(given.get(RunOptions), watching)
    if not (run.schema_file or run.options.checks or history.history):
        raise OptionError("there is nothing to check: give --schema, --history or checks")
    stores = [run.output, *filter(None, [history.history])]
    for folder in stores:
        keep_apart(run.inputs, folder, f"{{window}}/{RESULT}", f"{{window}}/{PROFILE}")
    build = partial(build_monitor, run=run, watching=watching, history=history)
    launch(build, runner, given.beam_flags, [*run.paths_read, *stores])


def _monitoring(given: Arguments, watching: Watching) -> Run:
    """What the runs of all windows have in common."""
    return Run(
        "monitor",
        [watching.pattern],
        given.get(Output).required(),
        stats_options(given),
        given.get(Privacy),
        ValidationOptions(strict=watching.strict, rules=watching.rules),
        given.get(ReadOptions, on_bad_record=given.values.get("on_bad_record", "skip")),
        given.get(SchemaFile).schema,
    )


def _runner(runner: RunOptions, watching: Watching) -> RunOptions:
    if runner.is_local:
        if not watching.duration:
            raise OptionError("a local run gives its results when it ends: use --duration SECONDS")
        if (runner.workers or 1) > 1:  # With more, Beam's local runner looks for files only once.
            raise OptionError("a local monitor has one worker: leave --workers out")
        runner = replace(runner, workers=1)
    return replace(runner, beam={**(runner.beam or {}), "streaming": not runner.is_local})


def main(arguments: Sequence[str] | None = None) -> None:
    kinds = Watching, Output, SchemaFile, HistoryOptions, Privacy, RunOptions, ReadOptions
    run_program(_run, __doc__, [*kinds, StatsOptions], arguments)


if __name__ == "__main__":
    main()
