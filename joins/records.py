"""Records as a join knows them."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pyarrow as pa

from ..coders.blocks import Block
from ..coders.columns import Column, Indices, Level, Strings, Values
from ..coders.hashing import Hashes, full_hashes
from ..coders.lazy import LazyBatch
from ..coders.records import Origins


@dataclass(eq=False)
class HashedRecords:
    """Each record's hash and location, and the few columns that must travel with it."""

    hashes: Hashes
    origins: Origins | None
    columns: list[Column]

    @classmethod
    def by_key(cls, block: Block, key: Iterable[Column], carried: Iterable[Column] = ()) -> Self:
        """The block's records by the hash of these columns, but for those with no value in any."""
        records = cls(full_hashes(key, block.rows), block.origins, list(carried))
        has_key = (records.hashes[:, 0] | records.hashes[:, 1]) != 0
        return records if has_key.all() else records.take(np.flatnonzero(has_key))

    @classmethod
    def concat(cls, parts: Sequence[Self]) -> Self:
        """All the parts' records, in order. They keep their locations if every one has its own."""
        parts = [part for part in parts if len(part)]
        if len(parts) <= 1:
            return parts[0] if parts else cls(np.empty((0, 2), np.uint64), None, [])
        alike, first_row = defaultdict(list), 0
        for part in parts:
            for column in part.columns:
                alike[_form_of(column)].append((column, first_row))
            first_row += len(part)
        origins = [part.origins for part in parts if part.origins]
        return cls(
            np.concatenate([part.hashes for part in parts]),
            Origins.concat(origins) if len(origins) == len(parts) else None,
            [_concat_columns(*zip(*columns, strict=True)) for columns in alike.values()],
        )

    def __reduce__(self) -> tuple:
        return _restored, (self.hashes, self.origins, list(map(_squeezed, self.columns)))

    def __len__(self) -> int:
        return len(self.hashes)

    @property
    def nbytes(self) -> int:
        return 2 * self.hashes.nbytes + sum(map(_column_bytes, self.columns))  # With locations.

    def take(self, rows: Indices) -> Self:
        columns = [column.take(rows, len(self)) for column in self.columns]
        return type(self)(self.hashes.take(rows, 0), self._origins_at(rows), columns)

    def slice(self, first: int, end: int) -> Self:
        """As `take`, but its cost follows the slice and not the whole."""
        columns = (column.slice(first, end) for column in self.columns)
        present = [column for column in columns if len(column.rows)]
        return type(self)(self.hashes[first:end], self._origins_at(np.arange(first, end)), present)

    def _origins_at(self, rows: Indices) -> Origins | None:
        return self.origins.take(rows) if self.origins else None

    def in_order(self, rows: Indices) -> Indices:
        """The rows in the order of their files' paths, and of their positions there."""
        if not self.origins:
            return rows
        files = np.argsort(np.argsort(self.origins.files))[self.origins.file_indices[rows]]
        return rows[np.lexsort((self.origins.positions[rows], files))]

    def as_block(self) -> Block:
        """For what reads a block's columns and locations. The records as read are not there."""
        no_columns = LazyBatch(lambda _: pa.record_batch({}), np.arange(len(self)))
        return Block(len(self), self.columns, no_columns, self.origins)


def _form_of(column: Column) -> Hashable:
    """Columns of one form can be put end to end."""
    held_as = None if column.typed_values is None else column.typed_values.type
    return column.path, column.kind, column.depth, column.logical_type, held_as


def _concat_columns(columns: Sequence[Column], first_rows: Sequence[int]) -> Column:
    levels, first_slots = [], np.array(first_rows)
    for parts in zip(*(column.levels for column in columns), strict=True):
        lists = [len(level.slots) for level in parts]
        items = np.array([level.items for level in parts])
        first_items = items.cumsum() - items
        slots = np.concatenate([level.slots for level in parts]) + first_slots.repeat(lists)
        offsets = np.concatenate([[0], *(level.offsets[1:] for level in parts)])
        offsets[1:] += first_items.repeat(lists)
        levels.append(Level(slots, offsets))
        first_slots = first_items
    values = _concat_values([column.values for column in columns])
    first = columns[0]
    typed_values = (
        None if first.typed_values is None else pa.concat_arrays([c.typed_values for c in columns])
    )
    return Column(first.path, first.kind, tuple(levels), values, first.logical_type, typed_values)


def _concat_values(parts: list[Values]) -> Values:
    if texts := [part.to_arrow() for part in parts if isinstance(part, Strings)]:
        return Strings.from_arrow(pa.concat_arrays(texts))
    return np.concatenate([np.asarray(part) for part in parts])


def _squeezed(column: Column) -> tuple:
    """Slots and offsets are most of a column's bytes. As steps, they take one each as a rule."""
    levels = [(_steps(slots), _steps(offsets)) for slots, offsets in column.levels]
    values: Any = column.values
    if isinstance(values, Strings):
        values = _steps(values.offsets), values.data
    # A slice of an Arrow array is pickled with all of the array, unless it is copied.
    typed_values = None if column.typed_values is None else pa.concat_arrays([column.typed_values])
    return column.path, column.kind, levels, values, column.logical_type, typed_values


def _steps(ascending: Indices) -> bytes | np.ndarray:
    steps = ascending.copy()
    steps[1:] -= ascending[:-1]
    return steps.astype(np.uint8).tobytes() if steps.max(initial=0) < 256 else steps


def _restored(hashes: Hashes, origins: Origins | None, squeezed: list[tuple]) -> HashedRecords:
    def summed(steps: bytes | np.ndarray) -> Indices:
        array = np.frombuffer(steps, np.uint8) if isinstance(steps, bytes) else steps
        return array.cumsum(dtype=np.int64)

    columns = []
    for path, kind, levels, values, *meaning in squeezed:
        if isinstance(values, tuple):
            values = Strings(summed(values[0]), values[1])
        levels = tuple(Level(*map(summed, level)) for level in levels)
        columns.append(Column(path, kind, levels, values, *meaning))
    return HashedRecords(hashes, origins, columns)


def _column_bytes(column: Column) -> int:
    values = column.values
    arrays: list[np.ndarray] = (
        [values.offsets, values.data] if isinstance(values, Strings) else [values]
    )
    arrays += [array for level in column.levels for array in level]
    return sum(array.nbytes for array in arrays)
