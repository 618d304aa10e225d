"""Sources of Examples and SequenceExamples, and the way back."""

from collections.abc import Iterator, Sequence
from typing import Any, ClassVar

import apache_beam as beam
import pyarrow as pa
from tensorflow_metadata.proto.v0.schema_pb2 import Schema

from ...coders.examples import (
    ExampleDecoder,
    ExampleEncoder,
    SequenceExampleDecoder,
)
from ...coders.formats.tfrecord import read_records
from ...core.files import PathName
from ...transforms.files.reading import ReadRecords
from .base import TFXIO


class _Examples(TFXIO):
    _decoder: ClassVar[type] = ExampleDecoder

    def _decode(self, records: list[bytes], *learnt: Any) -> pa.RecordBatch:
        return self._decoder(self._schema).decode(records)

    def _read_in_beam(self, pipeline: beam.Pipeline) -> beam.PCollection:
        return pipeline | "Read" >> ReadRecords(self._patterns)

    def _read(self, path: str) -> Iterator[bytes]:
        return read_records(path)


class TFExampleRecord(_Examples):
    """TFRecord files of Examples."""

    def __init__(
        self,
        file_pattern: PathName | Sequence[PathName],
        validate: bool = True,
        schema: Schema | None = None,
        raw_record_column_name: str | None = None,
        telemetry_descriptors: Sequence[str] | None = None,
    ) -> None:
        super().__init__(schema, raw_record_column_name, telemetry_descriptors)
        self._name_files(file_pattern, validate)


class TFSequenceExampleRecord(_Examples):
    """TFRecord files of SequenceExamples."""

    _decoder = SequenceExampleDecoder

    def __init__(
        self,
        file_pattern: PathName | Sequence[PathName],
        telemetry_descriptors: Sequence[str] | None = None,
        validate: bool = True,
        schema: Schema | None = None,
        raw_record_column_name: str | None = None,
    ) -> None:
        super().__init__(schema, raw_record_column_name, telemetry_descriptors)
        self._name_files(file_pattern, validate)


class TFExampleBeamRecord(_Examples):
    """A PCollection of serialized Examples. `physical_format` is only a label."""

    def __init__(
        self,
        physical_format: str,
        telemetry_descriptors: Sequence[str] | None = None,
        schema: Schema | None = None,
        raw_record_column_name: str | None = None,
    ) -> None:
        super().__init__(schema, raw_record_column_name, telemetry_descriptors)


class TFSequenceExampleBeamRecord(TFExampleBeamRecord):
    """A PCollection of serialized SequenceExamples."""

    _decoder = SequenceExampleDecoder


class RecordBatchToExamplesEncoder(ExampleEncoder):
    """Encodes flat and list columns, for which it needs no schema."""

    def __init__(self, schema: Schema | None = None) -> None:
        super().__init__()

    def encode(self, record_batch: pa.RecordBatch) -> list[bytes]:
        return super().encode(record_batch)
