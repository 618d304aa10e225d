"""Watch for new files, and check each window of records against a schema and a baseline.

example:
  python -m beamgauge.pipelines.monitor '/shared/incoming/*' -o /shared/windows \\
      --schema schema.pbtxt --baseline out/train --window 600 --config configs/flink.yaml
"""

import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any

import apache_beam as beam
import pyarrow as pa
from apache_beam.transforms.periodicsequence import PeriodicImpulse
from apache_beam.transforms.trigger import AccumulationMode
from apache_beam.transforms.userstate import ReadModifyWriteStateSpec
from apache_beam.transforms.window import FixedWindows, SlidingWindows
from apache_beam.utils.timestamp import MAX_TIMESTAMP
from tensorflow_metadata.proto.v0.schema_pb2 import Schema

from ..coders.blocks import Block
from ..coders.reading import read_blocks
from ..core import files
from ..core.errors import OptionError
from ..core.options import ReadOptions, Rule, Selection, StatsOptions
from ..core.options.fields import Positive, option
from ..results.folder import load_statistics
from ..results.manifest import ANOMALIES, RESULT
from ..schemas.files import load_schema
from ..transforms.profiling import ComputeProfile
from ..transforms.statistics import ProfileOrStatistics, ValidateStatistics
from ..transforms.transform import Deferred, Transform
from ..transforms.writing import WriteAnomalies, WriteValidationResult
from .arguments import Arguments
from .launch import launch
from .paths import Output, SchemaFile, keep_apart
from .programs import run_program
from .runners import RunOptions

_NO_FILE = ""  # Comes of each look, so that no window is without an element.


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
    environment: str | None = option(None, "the schema's environment that the data is from", "NAME")
    window: Positive = option(600, "the length of a window", "SECONDS")
    interval: Positive = option(10, "how often to look for new files", "SECONDS")
    duration: Positive | None = option(None, "stop after this long", "SECONDS")


def build_monitor(pipeline: beam.Pipeline, watching: Watching, schema: Schema, output: str) -> None:
    """A file's records count in the window in which the file is first seen."""
    baseline = load_statistics(watching.baseline) if watching.baseline else None
    now, options = time.time(), StatsOptions(environment=watching.environment)
    stop = now + watching.duration if watching.duration else MAX_TIMESTAMP
    # Not Beam's MatchContinuously, whose local runs do not wait, and which skips empty windows.
    anomalies, results = (
        pipeline
        | "Tick" >> PeriodicImpulse(now, stop, min(watching.interval, watching.window))
        | "Look" >> beam.FlatMap(_look, watching.pattern)
        | "KeepNew" >> beam.ParDo(_KeepNew())
        | "Deal" >> beam.Reshuffle()
        | "Read" >> beam.FlatMap(_read, schema).with_output_types(Any)
        | "Monitor" >> Monitor(schema, baseline, window=watching.window, options=options)
    )
    _ = anomalies | WriteAnomalies(files.join(output, "{window}", ANOMALIES))
    _ = results | WriteValidationResult(files.join(output, "{window}", RESULT))


def _look(_: float, pattern: str) -> list[tuple[str, None]]:
    return [(_NO_FILE, None), *((file.path, None) for file in files.listed(pattern))]


class _KeepNew(beam.DoFn):
    SEEN = beam.DoFn.StateParam(ReadModifyWriteStateSpec("seen", beam.coders.BooleanCoder()))

    def process(self, found: tuple[str, None], seen: Any = SEEN) -> Iterator[str]:
        path, _ = found
        if path == _NO_FILE or not seen.read():
            seen.write(True)
            yield path


def _read(path: str, schema: Schema) -> Iterable[Block | pa.RecordBatch]:
    """Blocks know where their records are, and their damage becomes a finding, not a crash."""
    if path == _NO_FILE:
        return [pa.RecordBatch.from_pydict({})]
    return read_blocks([path], ReadOptions(on_bad_record="skip"), Selection(schema=schema))


def _run(given: Arguments) -> None:
    watching, run, path = given.get(Watching), given.get(RunOptions), given.get(SchemaFile).schema
    if path is None:
        raise OptionError("no schema is given: use --schema FILE")
    if run.is_local and not watching.duration:
        raise OptionError("a local run gives its results when it ends: use --duration SECONDS")
    if run.is_local:  # With more workers, Beam's local runner looks for files only once.
        if (run.workers or 1) > 1:
            raise OptionError("a local monitor has one worker: leave --workers out")
        run = replace(run, workers=1)
    schema, output = load_schema(path), given.get(Output).required()
    keep_apart([watching.pattern], output, f"{{window}}/{RESULT}")
    run = replace(run, beam={**(run.beam or {}), "streaming": not run.is_local})
    paths = watching.pattern, output
    launch(lambda p: build_monitor(p, watching, schema, output), run, given.beam_flags, paths)


def main(arguments: Sequence[str] | None = None) -> None:
    run_program(_run, __doc__, [Watching, Output, SchemaFile, RunOptions], arguments)


if __name__ == "__main__":
    main()
