"""Serialized Examples and SequenceExamples, from and to RecordBatches."""

from collections.abc import Iterator
from dataclasses import KW_ONLY
from typing import Any, ClassVar

import apache_beam as beam
import pyarrow as pa
from tensorflow_metadata.proto.v0.schema_pb2 import Schema

from ..coders import examples
from ..coders.converting import Rejected, salvage
from .base.batching import BatchRecords, RecordList
from .base.transform import Deferred, Transform, derived, tally


class DecodeExamples(Transform):
    """Serialized Examples to RecordBatches, none of which spans two windows.

    Args:
        schema: Decode only its features, with its types. It may be a PCollection of one element.
        batch_size: The most rows in a batch. By default a batch holds a few megabytes.

    Examples:
        >>> with beam.Pipeline("FnApiRunner") as p:
        ...     batches = p | beam.Create(records) | beamgauge.DecodeExamples()
        ...     _ = batches | beam.Map(lambda batch: print(batch.column_names))
        ['city', 'price']
    """

    _decoder: ClassVar[type] = examples.ExampleDecoder
    _suits_dask = True

    schema: Schema | Deferred | None = None
    _: KW_ONLY
    batch_size: int | None = None

    def expand(self, records: beam.PCollection[bytes]) -> beam.PCollection[pa.RecordBatch]:
        decoder = derived("MakeDecoder", self._decoder, self.schema)
        return (
            records
            | "BatchRecords" >> beam.ParDo(BatchRecords(self.batch_size))
            | "Decode"
            >> self._attempt(_decode, decoder, self._lenient).with_output_types(pa.RecordBatch)
        )


class DecodeSequenceExamples(DecodeExamples):
    """As DecodeExamples, with the feature lists in a struct column named ##SEQUENCE##."""

    _decoder = examples.SequenceExampleDecoder


class EncodeExamples(Transform):
    """RecordBatches to a serialized Example for each row.

    Examples:
        >>> with beam.Pipeline("FnApiRunner") as p:
        ...     encoded = p | beam.Create([batch]) | beamgauge.EncodeExamples()
        ...     _ = encoded | beam.combiners.Count.Globally() | beam.Map(print)
        3
    """

    _encoder: ClassVar[type] = examples.ExampleEncoder
    _suits_dask = True

    def expand(self, batches: beam.PCollection[pa.RecordBatch]) -> beam.PCollection[bytes]:
        encode = self._attempt(_encode, self._encoder(), self._lenient)
        return batches | "Encode" >> encode.with_output_types(bytes)


class EncodeSequenceExamples(EncodeExamples):
    """As EncodeExamples, with the children of a ##SEQUENCE## column as feature lists."""

    _encoder = examples.SequenceExampleEncoder


def _decode(gathered: RecordList, decoder: Any, lenient: bool) -> list[pa.RecordBatch | Rejected]:
    def decode(records: RecordList) -> pa.RecordBatch:
        batch = decoder.decode(records)
        tally("decoded", len(records), records.nbytes)
        return batch

    return salvage(decode, gathered, lenient)


def _encode(batch: pa.RecordBatch, encoder: Any, lenient: bool) -> Iterator[bytes | Rejected]:
    for records in salvage(encoder.encode, batch, lenient):
        if isinstance(records, Rejected):
            yield records
        else:
            tally("encoded", len(records), sum(map(len, records)))
            yield from records
