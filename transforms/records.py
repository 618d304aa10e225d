"""Records sorted into those that pass a schema and checks, and those that fail."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import KW_ONLY
from functools import partial
from typing import Any, NamedTuple

import apache_beam as beam
import pyarrow as pa
from apache_beam.utils.windowed_value import WindowedValue
from tensorflow_metadata.proto.v0.schema_pb2 import Schema

from ..api.records import RecordValidator, split_batch
from ..coders.converting import salvage
from ..core.options import Rule
from ..profiling.sorting import Reason
from .base.batching import BatchRecords, RecordList
from .base.transform import Deferred, Transform, derived, tally


class SortedRecords(NamedTuple):
    passed: beam.PCollection
    failed: beam.PCollection


class ValidateRecords(Transform):
    """Serialized records or RecordBatches, unchanged, in the outputs `passed` and `failed`.

    A failure is a record with its reasons, or a batch of failing rows with the reasons of each.
    The arguments are those of `RecordValidator`. The schema may be a PCollection of one element.

    Examples:
        >>> with beam.Pipeline("FnApiRunner") as p:
        ...     positive = beamgauge.ValidateRecords(checks=[{"row": "price > 0"}])
        ...     passed, failed = p | beam.Create(records) | positive
        ...     _ = failed | beam.MapTuple(lambda record, reasons: print(reasons[0].kind))
        ROW_CHECK
    """

    schema: Schema | Deferred | None = None
    _: KW_ONLY
    checks: Sequence[Any] | None = None
    environment: str | None = None
    rules: Sequence[Rule] = ()
    vocab_paths: Mapping[str, Any] | None = None

    def expand(self, records: beam.PCollection[bytes | pa.RecordBatch]) -> Any:
        make = partial(
            RecordValidator,
            checks=self.checks,
            environment=self.environment,
            rules=self.rules,
            vocab_paths=self.vocab_paths,
        )
        validator = derived("MakeValidator", make, self.schema)
        outputs = (
            records
            | "BatchRecords" >> beam.ParDo(BatchRecords())
            | "Check" >> self._attempt(_check, validator, self._lenient).with_output_types(Any)
            | "Sort" >> beam.ParDo(_Sort()).with_outputs("failed", main="passed")
        )
        outputs.passed.element_type = kind = records.element_type or Any
        outputs.failed.element_type = beam.typehints.Tuple[kind, Any]
        return SortedRecords(outputs.passed, outputs.failed)


def _check(rows: Any, validator: RecordValidator, lenient: bool) -> list[Any]:
    return salvage(lambda part: (part, validator.validate_batch(part)), rows, lenient)


class _Sort(beam.DoFn):
    def process(
        self, checked: Any, window: Any = beam.DoFn.WindowParam, pane: Any = beam.DoFn.PaneInfoParam
    ) -> Any:
        rows, reasons = checked
        if isinstance(rows, pa.RecordBatch):
            return _sort_batch(rows, reasons)
        return _sort_records(
            rows, reasons, partial(WindowedValue, windows=[window], pane_info=pane)
        )


def _sort_batch(batch: pa.RecordBatch, reasons: dict[int, list[Reason]]) -> Iterator[Any]:
    passed, failed = split_batch(batch, list(reasons))
    tally("passed", len(passed), passed.nbytes)
    tally("failed", len(failed), failed.nbytes)
    if len(passed):
        yield passed
    if len(failed):
        yield beam.TaggedOutput("failed", (failed, list(reasons.values())))


def _sort_records(gathered: RecordList, reasons: dict[int, list[Reason]], at: Any) -> Iterator[Any]:
    failed_bytes = sum(len(gathered.records[row]) for row in reasons)
    tally("passed", len(gathered) - len(reasons), gathered.nbytes - failed_bytes)
    tally("failed", len(reasons), failed_bytes)
    for row, (record, timestamp) in enumerate(zip(gathered, gathered.timestamps, strict=True)):
        if row in reasons:
            yield beam.TaggedOutput("failed", at((record, reasons[row]), timestamp))
        else:
            yield at(record, timestamp)
