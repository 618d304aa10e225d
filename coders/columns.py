"""Sparse columns, whose cost follows the values that are present."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ..core.kinds import Kind
from ..core.logical_types import LogicalType
from ..core.paths import FeaturePath
from ..kernels.layout import COUNTING
from ..kernels.splits import take_lists

Indices: TypeAlias = NDArray[np.int64]


def offsets_of(lengths: np.ndarray) -> Indices:
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def counting(end: int) -> Indices:
    """0, 1, 2 and so on, not to be changed. Most columns share them, and so they stay in cache."""
    return COUNTING[:end] if end <= len(COUNTING) else np.arange(end)


def ranges(starts: Indices, lengths: Indices) -> Indices:
    """Each start and the numbers after it, as many as its length, end to end."""
    if not len(lengths) or lengths.max() <= 1:
        return starts[lengths > 0]
    offsets = offsets_of(lengths)
    return np.repeat(starts - offsets[:-1], lengths) + np.arange(offsets[-1])


@dataclass(slots=True, eq=False)
class Strings:
    """Byte strings in one buffer. They index and list as a NumPy array does."""

    offsets: Indices
    data: NDArray[np.uint8]

    @classmethod
    def of(cls, strings: Collection[bytes]) -> Self:
        offsets = offsets_of(np.fromiter(map(len, strings), np.int64, len(strings)))
        return cls(offsets, np.frombuffer(b"".join(strings), np.uint8))

    @classmethod
    def from_arrow(cls, array: pa.Array) -> Self:
        array = array.cast(pa.large_binary())
        _, offsets, data = array.buffers()
        if not len(array):
            return cls(np.zeros(1, np.int64), np.empty(0, np.uint8))
        return cls(
            np.frombuffer(offsets, np.int64, len(array) + 1, 8 * array.offset),
            np.frombuffer(data or b"", np.uint8),
        )

    def to_arrow(self) -> pa.LargeBinaryArray:
        buffers = [None, pa.py_buffer(self.offsets), pa.py_buffer(self.data)]
        return pa.Array.from_buffers(pa.large_binary(), len(self), buffers, 0)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, indices: np.ndarray) -> "Strings":
        return Strings.from_arrow(self.to_arrow().take(int64_array(indices)))

    def tolist(self) -> list[bytes]:
        return self.to_arrow().to_pylist()


def arrow_array(numbers: np.ndarray, is_valid: np.ndarray | None = None) -> pa.Array:
    """`pa.array` would do, but it imports pandas where that is installed."""
    validity = None if is_valid is None else pa.py_buffer(np.packbits(is_valid, bitorder="little"))
    buffers = [validity, pa.py_buffer(np.ascontiguousarray(numbers))]
    return pa.Array.from_buffers(pa.from_numpy_dtype(numbers.dtype), len(numbers), buffers)


def int64_array(numbers: np.ndarray) -> pa.Int64Array:
    return arrow_array(np.asarray(numbers, np.int64))


def numbers_of(array: pa.Array, dtype: type[np.number]) -> np.ndarray:
    """The memory of an array with no nulls. `to_numpy` would import pandas too."""
    start = np.dtype(dtype).itemsize * array.offset if len(array) else 0
    return np.frombuffer(array.buffers()[1] or b"", dtype, len(array), start)


def present(array: pa.Array) -> Indices:
    """Where the array is not null."""
    if not array.null_count:
        return counting(len(array))
    return numbers_of(array.is_valid().cast(pa.uint8()), np.uint8).view(bool).nonzero()[0]


Values: TypeAlias = np.ndarray | Strings


class Level(NamedTuple):
    """The lists at one depth that are not null.

    At the outermost level a list's slot is its row; further in, its position among the items of
    the level outside. Offsets start at 0 and point to the next level's slots, or to the values.
    """

    slots: Indices
    offsets: Indices

    @property
    def lengths(self) -> Indices:
        return self.offsets[1:] - self.offsets[:-1]

    @property
    def items(self) -> int:
        return int(self.offsets[-1])

    def holders(self, items: Indices) -> Indices:
        """The lists that these items are in."""
        return np.searchsorted(self.offsets, items, "right") - 1


@dataclass(eq=False)
class Column:
    """One feature's values of one kind: int64, float32, float64 or Strings.

    A STRUCT has levels but no values. Its children are columns of their own, with a list for each
    struct that has them; so under a list of structs, a row can be the slot of several lists.
    """

    path: FeaturePath
    kind: Kind
    levels: tuple[Level, ...]
    values: Values
    logical_type: LogicalType | None = None
    # What the values stand for, where they are the text of a time or the float nearest a decimal.
    typed_values: pa.Array | None = None

    # A dictionary that its strings came from, and how often each entry is among them.
    tally: tuple[Strings, Indices] | None = field(default=None, init=False)
    built: Any = field(default=None, init=False)  # As kernels take it, if one of them made it.

    @property
    def rows(self) -> Indices:
        return self.levels[0].slots

    @property
    def depth(self) -> int:
        return self.built.depth if self.built else len(self.levels)

    def replace(self, **changes: Any) -> "Column":
        """Other values do not keep the logical type, unless it is given with them."""
        kept = () if "values" in changes else (self.logical_type, self.typed_values)
        return replace(Column(self.path, self.kind, self.levels, self.values, *kept), **changes)

    def rows_of_lists(self, lists: Indices, depth: int = -1) -> Indices:
        """The rows that these lists, of the level at `depth`, belong to."""
        *outer, level = self.levels[: depth % len(self.levels) + 1]
        slots = level.slots[lists]
        for level in reversed(outer):
            slots = level.slots[level.holders(slots)]
        return slots

    def rows_of_values(self, values: Indices) -> Indices:
        return self.rows_of_lists(self.levels[-1].holders(values))

    def value_rows(self) -> Indices:
        """The row of every value."""
        rows = None
        for level in self.levels:
            rows = np.repeat(level.slots if rows is None else rows[level.slots], level.lengths)
        assert rows is not None
        return rows

    def take(self, rows: Indices, row_count: int) -> "Column":
        """The given rows, out of `row_count`, in the given order. A row may be taken twice."""
        levels, wanted, slot_count = [], np.ascontiguousarray(rows, np.int64), row_count
        for level in self.levels:
            slots, offsets, wanted = take_lists(*level, wanted, slot_count)
            levels.append(Level(slots, offsets))
            slot_count = level.items
        values = self.values[wanted] if len(self.values) else self.values
        typed_values = (
            None if self.typed_values is None else self.typed_values.take(int64_array(wanted))
        )
        return Column(self.path, self.kind, tuple(levels), values, self.logical_type, typed_values)

    def slice(self, first: int, end: int) -> "Column":
        """A run of rows, at a cost that follows their number and not the column's size."""
        levels = []
        for slots, offsets in self.levels:
            low, high = slots.searchsorted((first, end))
            levels.append(Level(slots[low:high] - first, offsets[low : high + 1] - offsets[low]))
            first, end = int(offsets[low]), int(offsets[high])
        values = self.values
        if isinstance(values, Strings):
            bounds = values.offsets[first : end + 1]
            values = Strings(bounds - bounds[0], values.data[bounds[0] : bounds[-1]])
        else:
            values = values[first:end]
        typed_values = None if self.typed_values is None else self.typed_values[first:end]
        return Column(self.path, self.kind, tuple(levels), values, self.logical_type, typed_values)


NO_VALUES = np.empty(0, np.int64)


def one_for_each_row(
    path: FeaturePath, kind: Kind, rows: int, values: Values = NO_VALUES
) -> Column:
    return Column(path, kind, (Level(counting(rows), counting(rows + 1)),), values)
