"""Giving a table's columns the kinds that a schema, or the whole input, has decided on."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from tensorflow_metadata.proto.v0 import schema_pb2

from ...core.kinds import NUMERIC, Kind
from ...core.paths import FeaturePath
from ...core.schema_index import SchemaIndex, kind_of
from ...kernels import cells
from ..blocks import Block
from ..columns import Column, Indices, Level, Strings, Values, int64_array, numbers_of, present
from ..records import Origins
from .sparse import LISTS, block_from_batch, plain, values_of

_TYPES = {Kind.BYTES: pa.large_string(), Kind.FLOAT: pa.float64(), Kind.INT: pa.int64()}


def declared_kinds(schema: schema_pb2.Schema | None) -> dict[FeaturePath, Kind]:
    kinds = {path: kind_of(feature) for path, feature in SchemaIndex(schema).features.items()}
    return {path: kind for path, kind in kinds.items() if kind in _TYPES}


class Numbers(NamedTuple):
    """Cells of text, read as numbers."""

    forms: np.ndarray  # As `kernels.cells` names them.
    integers: np.ndarray
    reals: np.ndarray
    is_missing: np.ndarray


@dataclass(frozen=True)
class Spelling:
    """How a text format writes numbers, and what it writes in place of one."""

    point: str = "."
    thousands: str | None = None
    missing: tuple[str, ...] = ()

    def read(self, texts: Strings) -> Numbers:
        separator = ord(self.thousands) if self.thousands else -1
        forms, integers, reals = cells.read_numbers(
            texts.offsets, texts.data, ord(self.point), separator
        )
        is_missing = (texts.offsets[1:] == texts.offsets[:-1]) & ("" in self.missing)
        others = np.flatnonzero(((forms == cells.TEXT) | np.isnan(reals)) & ~is_missing)
        if self.missing and len(others):
            markers = Strings.of([marker.encode() for marker in self.missing]).to_arrow()
            trimmed = pc.ascii_trim_whitespace(texts[others].to_arrow().view(pa.large_string()))
            found = pc.is_in(trimmed.view(markers.type), markers)
            is_missing[others] = numbers_of(found.cast(pa.uint8()), np.uint8)
        return Numbers(forms, integers, reals, is_missing)


class _Converted(NamedTuple):
    numbers: np.ndarray
    fits: np.ndarray
    is_missing: np.ndarray


@dataclass(frozen=True)
class Retyping:
    """Whole numbers pass as INT or FLOAT. Text and numbers convert only given a spelling."""

    kinds: Mapping[FeaturePath, Kind]
    spelling: Spelling | None = None

    def block(
        self, batch: pa.RecordBatch, origins: Origins | None, only: Collection[FeaturePath] | None
    ) -> "RetypedBlock":
        block = block_from_batch(self.batch(batch), origins, only)
        parts = [part for column in block.columns for part in self._split(column, block.rows)]
        return RetypedBlock(
            block.rows,
            parts,
            block.raw,
            origins,
            passed_over=block.passed_over,
            as_read=batch,
            retyping=self,
        )

    def batch(self, batch: pa.RecordBatch) -> pa.RecordBatch:
        """A column with a value that does not fit stays as it is."""
        if not self.kinds or not batch.num_columns:
            return batch
        names = batch.schema.names
        arrays = [self._array(FeaturePath([n]), a) for n, a in zip(names, batch, strict=True)]
        return pa.RecordBatch.from_arrays(arrays, names)

    def _array(self, path: FeaturePath, given: pa.Array) -> pa.Array:
        """The very same object, if there is nothing to change."""
        array = plain(given) if path in self.kinds or pa.types.is_nested(given.type) else given
        if isinstance(array.type, LISTS):
            items = array.flatten()
            retyped = self._array(path, items)
            # Lists with nothing in them may turn out to hold lists.
            is_blank = pa.types.is_null(items.type)
            return given if retyped is items or is_blank else _with_items(array, retyped)
        if pa.types.is_struct(array.type):
            names, old = [field.name for field in array.type], array.flatten()
            new = [self._array(path.child(n), child) for n, child in zip(names, old, strict=True)]
            if all(a is b for a, b in zip(old, new, strict=True)):
                return given
            return pa.StructArray.from_arrays(new, names, mask=array.is_null())
        retyped = self._leaves(path, array) if path in self.kinds else None
        return given if retyped is None else retyped

    def _leaves(self, path: FeaturePath, array: pa.Array) -> pa.Array | None:
        wanted = self.kinds[path]
        if array.null_count == len(array) and values_of(path, array[:0])[0] != wanted:
            return pa.nulls(len(array), _TYPES[wanted])
        if wanted == Kind.BYTES:
            return array.cast(_TYPES[wanted]) if self.spelling else None
        converted = self._converted(*values_of(path, array), wanted)
        if converted is None:
            return None
        has_value = np.zeros(len(array), bool)
        has_value[present(array)] = True
        has_value &= ~converted.is_missing
        validity = pa.py_buffer(np.packbits(has_value, bitorder="little"))
        if (converted.fits | ~has_value).all():
            buffers = [validity, pa.py_buffer(converted.numbers)]
            return pa.Array.from_buffers(_TYPES[wanted], len(array), buffers)
        if not converted.is_missing.any():
            return None
        keeps = pa.Array.from_buffers(pa.bool_(), len(array), [None, validity])
        return pc.if_else(keeps, array, pa.nulls(len(array), array.type))

    def _converted(self, kind: Kind, values: Values, wanted: Kind) -> _Converted | None:
        """None where values of this kind are never converted to the wanted one."""
        if wanted not in NUMERIC or kind == wanted:
            return None
        if isinstance(values, Strings):
            if self.spelling is None:
                return None
            forms, integers, reals, is_missing = self.spelling.read(values)
            is_number = forms != cells.TEXT
            if wanted == Kind.FLOAT:
                return _Converted(reals, is_number, is_missing)
            pointed = np.flatnonzero(forms & cells.REAL)
            integers[pointed], is_number[pointed] = _whole(reals[pointed])
            return _Converted(integers, is_number, is_missing)
        if kind not in NUMERIC:
            return None
        none = np.zeros(len(values), bool)
        if wanted == Kind.FLOAT:
            return _Converted(values.astype(np.float64), ~none, none)
        return _Converted(*_whole(values), none)

    def _split(self, column: Column, rows: int) -> Iterator[Column]:
        """A column for each kind: the wanted one for rows that fit it, then float, then text."""
        wanted = self.kinds.get(column.path, column.kind)
        for kind in [wanted, Kind.FLOAT] if wanted == Kind.INT != column.kind else [wanted]:
            if converted := self._converted(column.kind, column.values, kind):
                misfits = np.unique(column.rows_of_values(np.flatnonzero(~converted.fits)))
                fitting = np.setdiff1d(column.rows, misfits)
                if len(fitting):
                    yield _in_rows(
                        column.replace(kind=kind, values=converted.numbers), fitting, rows
                    )
                if not len(misfits):
                    return
                column = _in_rows(column, misfits, rows)
        yield column


@dataclass(eq=False, kw_only=True)
class RetypedBlock(Block):
    """Rows of a table. A column of `raw` has the wanted kind if all its values fit that."""

    as_read: pa.RecordBatch
    retyping: Retyping

    def take(self, rows: Indices) -> "RetypedBlock":
        taken = super().take(rows)
        assert isinstance(taken, RetypedBlock)
        return replace(taken, as_read=self.as_read.take(int64_array(rows)))

    def take_raw(self, rows: Indices) -> pa.RecordBatch:
        return self.retyping.batch(super().take_raw(rows))  # These rows may all fit.


def _whole(reals: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The numbers as integers, and whether each is one."""
    fits = (np.trunc(reals) == reals) & (np.abs(reals) < 2.0**63)
    return np.where(fits, reals, 0).astype(np.int64), fits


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
