"""Giving columns the logical types that a schema, the whole input or their own text shows."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa

from ...core.kinds import Kind
from ...core.logical_types import DATE, TIMESTAMP, USUAL, LogicalType, unix_type
from ...core.paths import FeaturePath
from ...core.schema_index import SchemaIndex, kind_of
from ..blocks import Block
from ..columns import Column, Strings, numbers_of
from .detection import detect_type, in_format
from .parsing import is_parsed_from_text
from .values import logical_values, with_type


@dataclass(frozen=True)
class Typing:
    """For a table. Text that is not among `types` has the type that is evident in each block."""

    types: Mapping[FeaturePath, LogicalType | None] = field(default_factory=dict)
    date_format: str | None = None
    is_text_format: bool = False

    def typed(self, column: Column) -> Column:
        wanted = self.types.get(column.path)
        if isinstance(column.values, Strings):
            if column.path not in self.types:
                wanted = detect_type(column.values, self.date_format)
            elif wanted and self.date_format:
                wanted = in_format(wanted, column.values, self.date_format)
            return with_type(column, wanted) if wanted and is_parsed_from_text(wanted) else column
        if wanted is None or not wanted.is_instant or column.kind != Kind.INT:
            return column
        if column.logical_type == DATE and wanted.name == "timestamp":
            return _as_timestamps(column)
        # JSON has no times, and its writers count them in any unit: pandas in milliseconds.
        if self.is_text_format and wanted == USUAL[wanted.name] and len(column.values):
            counted = unix_type(column.values.min().item(), column.values.max().item())
            return _as_timestamps(with_type(column, counted)) if counted else column
        return column


def _as_timestamps(column: Column) -> Column:
    times = logical_values(column).cast(pa.timestamp("us"))
    return column.replace(values=numbers_of(times, np.int64), logical_type=TIMESTAMP)


def with_declared_types(block: Block, schema: SchemaIndex) -> Block:
    """The block with the schema's logical types on the columns that have none of their own."""

    def typed(column: Column) -> Column:
        declared = None if column.logical_type else schema.logical_types.get(column.path)
        if declared is None or not is_parsed_from_text(declared):
            return column
        # A number is a time only where the schema says what it counts.
        is_counted = column.kind == Kind.INT == kind_of(schema.features[column.path])
        return with_type(column, declared) if is_counted or column.kind == Kind.BYTES else column

    if not schema.logical_types:
        return block
    return replace(block, columns=list(map(typed, block.columns)))
