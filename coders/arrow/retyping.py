"""Giving a table's columns the types that a schema, or the whole input, has decided on."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from tensorflow_metadata.proto.v0 import schema_pb2

from ...core.errors import DataError
from ...core.kinds import NUMERIC, Kind
from ...core.paths import FeaturePath
from ...core.schema_index import SchemaIndex, kind_of
from ...kernels import cells
from ..blocks import Block
from ..columns import (
    Column,
    Indices,
    Level,
    Strings,
    Values,
    arrow_array,
    int64_array,
    numbers_of,
    present,
)
from ..lazy import LazyBatch
from ..logical.columns import Typing
from ..logical.number_format import NumberFormat, whole_numbers
from ..logical.parsing import is_parsed_from_text, usual_iso_type
from ..records import Origins
from .long_ids import has_long_ids, may_be_long
from .sparse import LISTS, block_from_batch, is_indexed_text, plain, values_of

_TYPES = {Kind.BYTES: pa.large_string(), Kind.FLOAT: pa.float64(), Kind.INT: pa.int64()}


def declared_kinds(schema: schema_pb2.Schema | None) -> dict[FeaturePath, Kind]:
    kinds = {path: kind_of(feature) for path, feature in SchemaIndex(schema).features.items()}
    return {path: kind for path, kind in kinds.items() if kind in _TYPES}


class _Converted(NamedTuple):
    numbers: np.ndarray
    fits: np.ndarray
    is_missing: np.ndarray


@dataclass(frozen=True)
class Retyping:
    """Whole numbers pass as INT or FLOAT. Text and numbers convert only given a number format."""

    kinds: Mapping[FeaturePath, Kind]
    number_format: NumberFormat | None = None
    typing: Typing = field(default_factory=Typing)
    switched_off: Collection[FeaturePath] = ()  # These are passed over if they cannot be read.
    mixed: Collection[FeaturePath] = ()  # Objects of several types, which are given as text.

    @classmethod
    def of(
        cls,
        schema: schema_pb2.Schema | None,
        number_format: NumberFormat | None = None,
        date_format: str | None = None,
    ) -> Self:
        index = SchemaIndex(schema)
        switched_off = frozenset(filter(index.is_off, index.features))
        typing = Typing(index.logical_types, date_format, is_text_format=number_format is not None)
        return cls(declared_kinds(schema), number_format, typing, switched_off)

    def block(
        self, batch: pa.RecordBatch, origins: Origins | None, only: Collection[FeaturePath] | None
    ) -> "RetypedBlock":
        block = block_from_batch(self.batch(batch), origins, only, self.switched_off)
        assert isinstance(block.source, LazyBatch)
        return RetypedBlock(
            block.rows,
            self.columns(block.columns, block.rows),
            block.source.then(self.batch),  # Some of the rows may all fit.
            origins,
            passed_over=block.passed_over,
            as_read=LazyBatch.of(batch),
        )

    def columns(self, columns: Iterable[Column], rows: int) -> list[Column]:
        """Of arrays that have been retyped: the rows that do not fit get columns of their own."""
        parts = (part for column in columns for part in self._split(column, rows))
        return list(map(self.typing.typed, parts))

    def batch(self, batch: pa.RecordBatch) -> pa.RecordBatch:
        """A column with a value that does not fit stays as it is."""
        names, old = batch.schema.names, batch.columns
        new = [self.array(FeaturePath([n]), a) for n, a in zip(names, old, strict=True)]
        is_same = all(a is b for a, b in zip(old, new, strict=True))
        return batch if is_same else pa.RecordBatch.from_arrays(new, names)

    def array(self, path: FeaturePath, given: pa.Array) -> pa.Array:
        """The very same object, if there is nothing to change."""
        if self.kinds.get(path) == Kind.BYTES and not self.number_format and is_indexed_text(given):
            return given
        array = plain(given) if path in self.kinds or pa.types.is_nested(given.type) else given
        if isinstance(array.type, LISTS):
            items = array.flatten()
            retyped = self.array(path, items)
            # Lists with nothing in them may turn out to hold lists.
            is_blank = pa.types.is_null(items.type)
            return given if retyped is items or is_blank else _with_items(array, retyped)
        if pa.types.is_struct(array.type):
            names, old = [child.name for child in array.type], array.flatten()
            new = [self.array(path.child(n), child) for n, child in zip(names, old, strict=True)]
            if all(a is b for a, b in zip(old, new, strict=True)):
                return given
            return pa.StructArray.from_arrays(new, names, mask=array.is_null())
        if path not in self.kinds:
            return array.cast(_TYPES[Kind.BYTES]) if has_long_ids(array) else given
        try:
            retyped = self._leaves(path, array)
        except DataError:  # It is raised again if the column is read.
            return given
        return given if retyped is None else retyped

    def _leaves(self, path: FeaturePath, array: pa.Array) -> pa.Array | None:
        wanted = self.kinds[path]
        if array.null_count == len(array) and values_of(path, array[:0])[0] != wanted:
            return pa.nulls(len(array), _TYPES[wanted])
        if wanted == Kind.BYTES:
            return self._texts(path, array)
        widened = None
        if pa.types.is_uint64(array.type) and has_long_ids(array):
            widened = array = array.cast(pa.decimal128(20))  # Its values are then read as floats.
        typed_values = array if pa.types.is_decimal(array.type) else None
        converted = self._converted(path, *values_of(path, array), typed_values, wanted)
        if converted is None:
            return widened
        has_value = np.zeros(len(array), bool)
        has_value[present(array)] = True
        has_value &= ~converted.is_missing
        if (converted.fits | ~has_value).all():
            return arrow_array(converted.numbers, has_value)
        return _kept(array, has_value) if converted.is_missing.any() else widened

    def _texts(self, path: FeaturePath, array: pa.Array) -> pa.Array | None:
        if self.number_format is None and not may_be_long(array.type):
            return None
        texts, logical_type = array.cast(_TYPES[Kind.BYTES]), self.typing.types.get(path)
        if (
            self.number_format
            and self.number_format.missing
            and logical_type
            and is_parsed_from_text(logical_type)
        ):
            # NA is missing among times, as it is among numbers.
            filled = Strings.from_arrow(texts.drop_null())
            if not usual_iso_type(filled):
                return _kept(texts, ~self.number_format.are_missing(Strings.from_arrow(texts)))
        return texts

    def _converted(
        self,
        path: FeaturePath,
        kind: Kind,
        values: Values,
        typed_values: pa.Array | None,
        wanted: Kind,
    ) -> _Converted | None:
        """None where values of this kind are never converted to the wanted one."""
        if wanted not in NUMERIC or kind == wanted:
            return None
        if typed_values is not None:  # A decimal's digits tell what its float may have rounded.
            return _read(
                Strings.from_arrow(typed_values.cast(pa.large_string())), NumberFormat(), wanted
            )
        if isinstance(values, Strings):
            number_format = NumberFormat() if path in self.mixed else self.number_format
            return None if number_format is None else _read(values, number_format, wanted)
        if kind not in NUMERIC:
            return None
        none = np.zeros(len(values), bool)
        if wanted == Kind.FLOAT:
            return _Converted(values.astype(np.float64), ~none, none)
        return _Converted(*whole_numbers(values), none)

    def _split(self, column: Column, rows: int) -> Iterator[Column]:
        """A column for each kind: the wanted one for rows that fit it, then float, then text."""
        wanted = self.kinds.get(column.path, column.kind)
        for kind in [wanted, Kind.FLOAT] if wanted == Kind.INT != column.kind else [wanted]:
            converted = self._converted(
                column.path, column.kind, column.values, column.typed_values, kind
            )
            if converted is None or (len(column.values) and not converted.fits.any()):
                continue
            misfits = np.unique(column.rows_of_values(np.flatnonzero(~converted.fits)))
            fitting = np.setdiff1d(column.rows, misfits)
            if len(fitting):
                yield _in_rows(column.replace(kind=kind, values=converted.numbers), fitting, rows)
            if not len(misfits):
                return
            column = _in_rows(column, misfits, rows)
        yield column


@dataclass(eq=False, kw_only=True)
class RetypedBlock(Block):
    """Rows of a table. A column of `raw` has the wanted kind if all its values fit that."""

    as_read: LazyBatch

    def take(self, rows: Indices) -> "RetypedBlock":
        taken = super().take(rows)
        assert isinstance(taken, RetypedBlock)
        return replace(taken, as_read=self.as_read.take(rows))


def _read(texts: Strings, number_format: NumberFormat, wanted: Kind) -> _Converted:
    numbers = number_format.read(texts)
    if wanted == Kind.FLOAT:
        return _Converted(numbers.reals, numbers.forms != cells.TEXT, numbers.is_missing)
    return _Converted(*number_format.integers(texts, numbers), numbers.is_missing)


def _kept(array: pa.Array, is_kept: np.ndarray) -> pa.Array:
    """The array with nulls in place of its other values."""
    if is_kept.all():
        return array
    keeps = arrow_array(is_kept.view(np.uint8)).cast(pa.bool_())
    return pc.if_else(keeps, array, pa.nulls(len(array), array.type))


def _with_items(lists: pa.Array, items: pa.Array) -> pa.Array:
    lengths = np.zeros(len(lists) + 1, np.int64)
    counted = pc.list_value_length(lists).drop_null().cast(pa.int64())
    lengths[present(lists) + 1] = numbers_of(counted, np.int64)
    offsets = int64_array(lengths.cumsum()).cast(pa.int32())
    return pa.ListArray.from_arrays(offsets, items, mask=lists.is_null())


def _in_rows(column: Column, rows: Indices, row_count: int) -> Column:
    """The column without its other rows."""
    taken = column.take(rows, row_count)
    outer, *inner = taken.levels
    return taken.replace(levels=(Level(rows[outer.slots], outer.offsets), *inner))
