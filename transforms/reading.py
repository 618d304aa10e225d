"""Files to RecordBatches, or to serialized records."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, replace
from os import PathLike, fspath
from typing import Any

import apache_beam as beam
import pyarrow as pa
from tensorflow_metadata.proto.v0.schema_pb2 import Schema

from ..coders.converting import selection_for, to_batches, to_records
from ..core.files import PathName
from ..core.options import ReadOptions, Selection
from .batching import check_batch_size
from .sources import ReadBlocks
from .transform import Deferred, Transform, derived, side_input


class ReadRecordBatches(Transform):
    """Files of any format to RecordBatches: of all features, or of those in the schema."""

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
            | "ReadBlocks" >> _read_blocks(self.file_pattern, self.read_options, selection, skips)
            | "ToBatches"
            >> self._attempt(
                to_batches, side_input(self.schema), check_batch_size(self.batch_size), skips
            ).with_output_types(pa.RecordBatch)
        )


class ReadRecords(Transform):
    """TFRecord files to their Examples or SequenceExamples, still serialized."""

    file_pattern: PathName | Sequence[PathName]
    _: KW_ONLY
    read_options: ReadOptions = ReadOptions()

    def expand(self, begin: beam.pvalue.PBegin) -> beam.PCollection[bytes]:
        options = replace(self.read_options, format="tfrecord")
        no_features = Selection(only=frozenset())
        return (
            begin
            | "ReadBlocks" >> _read_blocks(self.file_pattern, options, no_features, self._lenient)
            | "ToRecords" >> self._attempt(to_records).with_output_types(bytes)
        )


def _read_blocks(pattern: Any, options: ReadOptions, selection: Any, skips: bool) -> ReadBlocks:
    patterns = [pattern] if isinstance(pattern, str | PathLike) else pattern
    options = replace(options, on_bad_record="skip") if skips else options
    return ReadBlocks([fspath(one) for one in patterns], options, selection)
