"""Files to RecordBatches, or to serialized records."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, replace
from os import PathLike, fspath
from typing import Any

import apache_beam as beam
import pyarrow as pa
from tensorflow_metadata.proto.v0.schema_pb2 import Schema

from ...coders.blocks import Block
from ...coders.converting import selection_for, to_batches, to_records
from ...core.files import PathName
from ...core.options import ReadOptions, Selection
from ...jobs.planning import Assignment, Source, planning_stages, planning_start
from ..base.batching import check_batch_size
from ..base.stages import CountingReporter, for_each_key, keyed, shuffled_through, workers_of
from ..base.transform import Deferred, Transform, derived, side_input


class ReadRecordBatches(Transform):
    """Files of any format to RecordBatches.

    Args:
        file_pattern: Paths, folders or globs.
        schema: Read only its features, with its types. To validate, read without one.
        read_options: How to read the files, such as the delimiter of CSV.
        batch_size: The most rows in a batch. By default a batch holds a few megabytes.

    Examples:
        >>> with beam.Pipeline("FnApiRunner") as p:
        ...     batches = p | beamgauge.ReadRecordBatches("prices.tfrecord")
        ...     _ = batches | beam.Map(lambda batch: print(batch.column_names))
        ['city', 'price']
    """

    file_pattern: PathName | Sequence[PathName]
    schema: Schema | Deferred | None = None
    _: KW_ONLY
    read_options: ReadOptions = ReadOptions()
    batch_size: int | None = None

    def expand(self, begin: beam.pvalue.PBegin) -> beam.PCollection[pa.RecordBatch]:
        selection = derived("Select", selection_for, self.schema)
        skips = self._lenient or self.read_options.on_bad_record == "skip"
        return (
            begin
            | "ReadBlocks" >> _ReadBlocks(self.file_pattern, self.read_options, selection, skips)
            | "ToBatches"
            >> self._attempt(
                to_batches, side_input(self.schema), check_batch_size(self.batch_size), skips
            ).with_output_types(pa.RecordBatch)
        )


class ReadRecords(Transform):
    """TFRecord files to their Examples or SequenceExamples, still serialized.

    Args:
        file_pattern: Paths, folders or globs.
        read_options: How to read the files, such as whether to skip damage.

    Examples:
        >>> with beam.Pipeline("FnApiRunner") as p:
        ...     read = p | beamgauge.ReadRecords("prices.tfrecord")
        ...     _ = read | beam.combiners.Count.Globally() | beam.Map(print)
        3
    """

    file_pattern: PathName | Sequence[PathName]
    _: KW_ONLY
    read_options: ReadOptions = ReadOptions()

    def expand(self, begin: beam.pvalue.PBegin) -> beam.PCollection[bytes]:
        options = replace(self.read_options, format="tfrecord")
        no_features = Selection(only=frozenset())
        return (
            begin
            | "ReadBlocks" >> _ReadBlocks(self.file_pattern, options, no_features, self._lenient)
            | "ToRecords" >> self._attempt(to_records).with_output_types(bytes)
        )


class _ReadBlocks(beam.PTransform):
    """Only byte ranges are shuffled. The reading fuses with what follows it."""

    def __init__(
        self, pattern: Any, options: ReadOptions, selection: Selection | Deferred, skips: bool
    ) -> None:
        super().__init__()
        patterns = [pattern] if isinstance(pattern, str | PathLike) else pattern
        options = replace(options, on_bad_record="skip") if skips else options
        self._sources, self._selection = (
            [Source([fspath(one) for one in patterns], options)],
            selection,
        )

    def expand(self, begin: beam.pvalue.PBegin) -> beam.PCollection[Block]:
        sources, workers = self._sources, workers_of(begin.pipeline)
        start = beam.FlatMap(_start, sources, self._selection)
        started = (
            begin
            | "Once" >> beam.Create([None])
            | "Start" >> start.with_output_types(tuple[Any, Any])
        )
        tasks = shuffled_through(started, planning_stages(sources, workers, CountingReporter()))
        return for_each_key(tasks, "Read", _read, Block)


def _start(_: None, sources: list[Source], selection: Any) -> Iterator[Any]:
    return map(keyed, planning_start(sources, selection))


def _read(assignments: Iterable[Assignment]) -> Iterator[Block]:
    for assignment in assignments:
        yield from assignment.read(CountingReporter())
