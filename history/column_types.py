"""The types of a history's columns, by which its later partitions are read.

One partition of text may not show what a column is: on some days every postcode is all digits.
"""

from collections.abc import Iterable
from typing import NamedTuple

from tensorflow_metadata.proto.v0 import schema_pb2

from ..core.kinds import Kind
from ..core.logical_types import LogicalType
from ..core.schema_types import declare_type
from ..summaries.summary import Summary


class ColumnType(NamedTuple):
    name: str
    kind: str
    logical_type: LogicalType | None


def column_types(summary: Summary) -> list[ColumnType]:
    """A column with no values shows no type."""
    return [
        ColumnType(path[0], feature.kind.name, feature.logical_type)
        for path, feature in summary.features.items()
        if len(path) == 1 and feature.value_count
    ]


def reading_schema(types: Iterable[ColumnType]) -> schema_pb2.Schema:
    """A schema with the latest type of each column of text or of times.

    Other numbers get no entry, so that they may be whole on one day and not on the next.
    """
    schema = schema_pb2.Schema()
    for name, kind, logical_type in {column.name: column for column in types}.values():
        if kind == Kind.BYTES.name or (logical_type and logical_type.is_instant):
            feature = schema.feature.add(name=name, type=kind)
            if logical_type:
                declare_type(feature, logical_type)
    return schema
