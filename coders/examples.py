"""Examples and SequenceExamples from and to RecordBatches."""

from collections.abc import Iterable
from typing import ClassVar

import numpy as np
import pyarrow as pa
from tensorflow_metadata.proto.v0 import schema_pb2

from ..core.errors import DataError, SchemaError
from ..core.kinds import Kind
from ..core.paths import SEQUENCE, FeaturePath, is_of_record
from ..core.schema_index import SchemaIndex, kind_of
from ..kernels.encoding import encode
from .arrow.dense import batch_from_block
from .arrow.sparse import block_from_batch
from .columns import Column, Strings
from .decoding import decode_block
from .records import Records


def decoded_kinds(schema: schema_pb2.Schema, feature_lists: bool) -> dict[FeaturePath, Kind]:
    """The columns that records decode to under a schema."""
    kinds = {path: kind_of(feature) for path, feature in SchemaIndex(schema).features.items()}
    if feature_lists and kinds.pop(SEQUENCE, Kind.STRUCT) != Kind.STRUCT:
        raise SchemaError(f"feature {SEQUENCE} holds the feature lists, so it must be a STRUCT")
    for path, kind in kinds.items():
        if kind == Kind.NONE:
            raise SchemaError(f"feature {str(path)!r} has no type")
        if kind == Kind.STRUCT or not is_of_record(path):
            raise SchemaError(
                f"feature {str(path)!r} is a struct, but the only struct that records hold is "
                f"{SEQUENCE}, in SequenceExamples"
            )
    return kinds


class _Decoder:
    _feature_lists: ClassVar[bool]

    def __init__(self, schema: schema_pb2.Schema | None = None) -> None:
        self._kinds = None if schema is None else decoded_kinds(schema, self._feature_lists)

    def decode(self, records: Iterable[bytes] | pa.Array) -> pa.RecordBatch:
        """One row for each record. A malformed record, or a feature of two kinds, is an error."""
        block = decode_block(Records.of(records), feature_lists=self._feature_lists)
        return batch_from_block(block, self._kinds)


class ExampleDecoder(_Decoder):
    """Decodes tf.Examples to a RecordBatch, with a list column for each feature.

    Args:
        schema: Decode only its features, with its types and in its order.

    Examples:
        >>> beamgauge.ExampleDecoder().decode(records)["price"].to_pylist()
        [[9.5], [12.0], [-1.0]]
    """

    _feature_lists = False


class SequenceExampleDecoder(_Decoder):
    """As ExampleDecoder, with the feature lists in a last, struct column named ##SEQUENCE##."""

    _feature_lists = True


class _Encoder:
    _feature_lists: ClassVar[bool]

    def encode(self, batch: pa.RecordBatch) -> list[bytes]:
        """One record for each row. A null leaves its feature out; floats become 32 bits wide."""
        _refuse_null_values(batch)
        context: list[tuple[bytes, Column]] = []
        lists: list[tuple[bytes, Column]] = []
        for column in block_from_batch(batch).columns:
            if self._feature_lists and (column.path, column.kind) == (SEQUENCE, Kind.STRUCT):
                if (np.diff(column.value_rows()) == 0).any():
                    raise DataError(f"column {SEQUENCE} holds lists of structs, not structs")
                continue
            if column.kind == Kind.STRUCT or len(column.levels) != len(column.path):
                if column.kind == Kind.NONE and not len(column.rows):
                    continue
                raise DataError(
                    f"column {str(column.path)!r} has no form as a feature: it must hold values or "
                    f"lists of them or, in a SequenceExample's {SEQUENCE}, lists of lists"
                )
            if column.kind == Kind.FLOAT:
                column = column.replace(values=np.asarray(column.values, np.float32))
            (lists if len(column.path) > 1 else context).append((column.path[-1].encode(), column))
        offsets, data = encode(batch.num_rows, context, lists if self._feature_lists else None)
        return Strings(offsets, data).tolist()


class ExampleEncoder(_Encoder):
    """Encodes a RecordBatch of flat or list columns as tf.Examples.

    Examples:
        >>> len(beamgauge.ExampleEncoder().encode(batch))
        3
    """

    _feature_lists = False


class SequenceExampleEncoder(_Encoder):
    """As ExampleEncoder, with the children of a ##SEQUENCE## struct column as feature lists."""

    _feature_lists = True


def _refuse_null_values(batch: pa.RecordBatch) -> None:
    table = pa.Table.from_batches([batch]).flatten()
    for name, column in zip(table.column_names, table.columns, strict=True):
        values, depth = column.combine_chunks(), 0
        while hasattr(values.type, "value_field"):
            values, depth = values.flatten(), depth + 1
        is_step = pa.types.is_null(values.type) and name.startswith(SEQUENCE[0])
        if depth and values.null_count and not is_step:
            raise DataError(f"column {name!r} has a null inside a list, which no record can hold")
