"""A block's features as the Arrow arrays that a condition reads."""

import math
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import cached_property
from hashlib import blake2b
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ....coders.arrow.sparse import LISTS
from ....coders.blocks import Block
from ....coders.columns import NO_VALUES, Column, Indices, arrow_array, int64_array, offsets_of
from ....coders.logical.values import logical_values
from ....coders.records import Records
from ....core.kinds import Kind
from ....core.paths import FeaturePath, lineage, paths_meant
from ....core.schema_index import SchemaIndex, kind_of
from ....core.wording import as_text

# Decoded Examples have a list in every cell, even where a feature is a single value.
_DECODED = [pa.large_list(type_) for type_ in (pa.large_binary(), pa.float32(), pa.int64())]


class Use(IntEnum):
    """What an expression takes a feature for."""

    VALUE = 0
    TEXT_OR_LIST = 1  # As `len(x)` and `x[1]` do.
    LIST = 2


class Operand(NamedTuple):
    path: FeaturePath
    use: Use = Use.VALUE

    @property
    def column(self) -> str:
        """DuckDB ignores the case of names, and features do not, so it never sees theirs."""
        identity = repr((tuple(self.path), int(self.use))).encode()
        return f"f{blake2b(identity, digest_size=8).hexdigest()}"


class Variant(NamedTuple):
    """A feature in the records where it has one kind. It is null in the others."""

    array: pa.Array
    rows: Indices
    several: Indices = NO_VALUES  # The rows with several values, where one is wanted.
    is_misfit: bool = False  # Whether the schema gives the feature another kind.


def is_declared_list(schema: SchemaIndex, name: FeaturePath) -> bool | None:
    """None if the schema does not say."""
    path = declared_path(schema, name)
    if (feature := schema.features.get(path)) is None:
        return None
    if feature.HasField("shape"):
        return math.prod(dim.size for dim in feature.shape.dim) != 1
    if feature.HasField("value_count"):
        return feature.value_count.max != 1
    return True if feature.HasField("value_counts") else None


def declared_path(schema: SchemaIndex, name: FeaturePath) -> FeaturePath:
    return next((path for path in spellings(name) if path in schema.features), name)


def spellings(name: FeaturePath) -> list[FeaturePath]:
    """`a.b` is a feature with a dot in its name, or the child of a struct."""
    return paths_meant(FeaturePath([".".join(name)]))


def columns_of(block: Block, name: FeaturePath) -> list[Column]:
    return block.columns_named(FeaturePath([".".join(name)]))


class BlockOperands:
    """Each operand is made once for a block, however many conditions read it."""

    def __init__(self, block: Block, schema: SchemaIndex) -> None:
        self._block, self._schema = block, schema
        self._variants: dict[Operand, list[Variant]] = {}

    def variants(self, operand: Operand) -> list[Variant]:
        """None where the block lacks the feature, and several where its records differ in kind."""
        if operand not in self._variants:
            columns = columns_of(self._block, operand.path)
            self._variants[operand] = [
                self._variant(column, operand.use)
                for column in columns
                if column.kind and len(column.rows)
            ]
        return self._variants[operand]

    def alike(self, operands: Sequence[Operand]) -> Iterator[tuple[Indices, list[Variant | None]]]:
        """The rows, in sets within which each operand has one kind or is absent."""
        options = [[None, *self.variants(operand)] for operand in operands]
        choices = np.zeros((len(operands), self._block.rows), np.int64)
        sets = np.zeros(self._block.rows, np.int64)
        for operand, chosen in zip(operands, choices, strict=True):
            for number, variant in enumerate(self.variants(operand), 1):
                chosen[variant.rows] = number
            sets = np.unique(sets * len(Kind) + chosen, return_inverse=True)[1]
        for number in range(sets.max(initial=-1) + 1):
            rows = np.flatnonzero(sets == number)
            yield rows, [each[n] for each, n in zip(options, choices[:, rows[0]], strict=True)]

    def _variant(self, column: Column, use: Use) -> Variant:
        declared = self._schema.features.get(column.path)
        is_misfit = declared is not None and kind_of(declared) not in (Kind.NONE, column.kind)
        values, rows = _values(column), self._block.rows
        if self._is_list(column, use):
            return Variant(_lists(column, values, rows), column.rows, NO_VALUES, is_misfit)
        owners = column.rows if (column.levels[0].lengths == 1).all() else column.value_rows()
        several = np.unique(owners[1:][owners[1:] == owners[:-1]])
        if len(several) or len(owners) < rows:
            positions = np.full(rows, -1)
            positions[owners] = np.arange(len(owners))
            positions[several] = -1
            values = values.take(arrow_array(positions, positions >= 0))
        return Variant(values, owners, several, is_misfit)

    def _is_list(self, column: Column, use: Use) -> bool:
        if use == Use.LIST or column.depth > 1:
            return True
        if use == Use.TEXT_OR_LIST and column.kind != Kind.BYTES:
            return True
        declared = is_declared_list(self._schema, column.path)
        return (
            not self._table_lists.isdisjoint(lineage(column.path)) if declared is None else declared
        )

    @cached_property
    def _table_lists(self) -> set[FeaturePath]:
        if isinstance(self._block.source, Records):
            return set()
        header = self._block.source.take(NO_VALUES).batch.schema
        return {path for field in header for path in _list_fields(FeaturePath(), field)}


def _list_fields(parent: FeaturePath, field: pa.Field) -> Iterator[FeaturePath]:
    path = parent.child(field.name)
    if pa.types.is_struct(field.type):
        for child in field.type:
            yield from _list_fields(path, child)
    elif isinstance(field.type, LISTS) and field.type not in _DECODED:
        yield path


def _values(column: Column) -> pa.Array:
    """Bytes are text, and NaN is null. A struct is there or not, and its children are features."""
    if column.kind == Kind.STRUCT:
        return int64_array(np.ones(column.levels[-1].items)).cast(pa.bool_())
    values = logical_values(column)
    if pa.types.is_floating(values.type) or pa.types.is_decimal256(values.type):
        numbers = np.asarray(column.values)
        return arrow_array(numbers, ~np.isnan(numbers))
    if pa.types.is_large_binary(values.type):
        try:
            return pc.cast(values, pa.large_string())
        except pa.ArrowInvalid:
            return pa.array(map(as_text, values.to_pylist()), pa.large_string())
    return values


def _lists(column: Column, values: pa.Array, rows: int) -> pa.Array:
    """The lists that a row has under several structs are joined."""
    slot_counts = [rows, *(level.items for level in column.levels[:-1])]
    for level, slots in reversed(list(zip(column.levels, slot_counts, strict=True))):
        offsets = offsets_of(np.bincount(level.slots, level.lengths, slots).astype(np.int64))
        is_absent = int64_array(np.bincount(level.slots, minlength=slots) == 0).cast(pa.bool_())
        values = pa.LargeListArray.from_arrays(int64_array(offsets), values, mask=is_absent)
    return values
