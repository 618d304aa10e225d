"""The ways in which one feature cuts another's lists into rows. Each comes down to row lengths."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from ...core.errors import DataError, OptionError
from ...core.wording import count, listing
from ..columns import Indices, offsets_of
from .lists import Lists

# From lists, their splits into rows and the rows' splits into items.
Cut: TypeAlias = Callable[[Lists], tuple[Indices, Indices]]

# A row id costs a few bytes, and all the rows before it cost memory.
_MOST_ROWS_BY_ID = 1 << 24


@dataclass(frozen=True)
class Partition(ABC):
    """An int64 feature that describes rows, counting from the start of its own record or step."""

    key: str

    def __post_init__(self) -> None:
        if not isinstance(self.key, str):
            raise OptionError(f"{self} needs the name of a feature")

    @abstractmethod
    def _rows(self, by: Lists, numbers: Indices, sizes: Indices) -> tuple[Indices, Indices]:
        """How lists of these sizes split into rows, and the rows' lengths, perhaps wrong ones."""

    def _cut(self, by: Lists, lists: Lists) -> tuple[Indices, Indices]:
        check_aligned(by, lists, len(lists.splits) - 1)
        sizes = lists.lengths()
        outer, lengths = self._rows(by, np.asarray(by.values, np.int64), sizes)
        # A length out of all range could make the sum wrap around to the right one.
        absurd = offsets_of((lengths < 0) | (lengths > lists.splits[-1][-1]))
        inner = offsets_of(lengths)
        if (wrong := (inner[outer] != lists.splits[-1]) | (absurd[outer] > 0)).any():
            at = wrong.argmax() - 1
            items = f"{count(sizes[at], 'item')} of {str(lists.path)!r}"
            self._refuse(by, at, f"they do not cut the {items} into rows")
        return outer, inner

    def _refuse(self, by: Lists, index: int | np.integer, why: str) -> None:
        numbers = by.values[by.splits[-1][index] : by.splits[-1][index + 1]]
        by.refuse(index, f"has the {type(self).__name__} [{listing(map(str, numbers))}]: {why}")


class RowLengths(Partition):
    def _rows(self, by: Lists, numbers: Indices, sizes: Indices) -> tuple[Indices, Indices]:
        return by.splits[-1], numbers


class RowLimits(Partition):
    def _rows(self, by: Lists, numbers: Indices, sizes: Indices) -> tuple[Indices, Indices]:
        return by.splits[-1], _increments(by, numbers)


class RowStarts(Partition):
    def _rows(self, by: Lists, numbers: Indices, sizes: Indices) -> tuple[Indices, Indices]:
        filled = by.lengths() > 0
        limits = np.roll(numbers, -1)
        limits[by.splits[-1][1:][filled] - 1] = sizes[filled]
        return by.splits[-1], limits - numbers


class RowSplits(Partition):
    def _rows(self, by: Lists, numbers: Indices, sizes: Indices) -> tuple[Indices, Indices]:
        filled = by.lengths() > 0
        firsts = by.splits[-1][:-1][filled]
        if (wrong := numbers[firsts] != 0).any():
            self._refuse(by, by.holder(firsts[wrong.argmax()]), "they do not start at 0")
        return by.splits[-1] - offsets_of(filled), np.delete(_increments(by, numbers), firsts)


class ValueRowIds(Partition):
    def _rows(self, by: Lists, numbers: Indices, sizes: Indices) -> tuple[Indices, Indices]:
        wrong = (numbers < 0) | (numbers >= _MOST_ROWS_BY_ID) | (_increments(by, numbers) < 0)
        if wrong.any():
            why = f"they must ascend, from 0 to {_MOST_ROWS_BY_ID - 1:,} at most"
            self._refuse(by, by.holder(wrong.argmax()), why)
        ids = by.lengths()
        outer = offsets_of(np.where(ids > 0, np.append(0, numbers + 1)[by.splits[-1][1:]], 0))
        return outer, np.bincount(numbers + np.repeat(outer[:-1], ids))


def _increments(by: Lists, numbers: Indices) -> Indices:
    """Each number less the one before it in its list."""
    increments = np.diff(numbers, prepend=0)
    firsts = by.splits[-1][:-1][by.lengths() > 0]
    increments[firsts] = numbers[firsts]
    return increments


def check_aligned(lists: Lists, other: Lists, levels: int) -> None:
    """Two features must be nested alike, with the same lengths at so many outer levels."""
    if len(lists.splits) != len(other.splits):
        raise DataError(f"{str(lists.path)!r} and {str(other.path)!r} are not nested equally deep")
    for depth in range(levels):
        ours, theirs = lists.lengths(depth), other.lengths(depth)
        if (wrong := ours != theirs).any():
            at = wrong.argmax()
            has = count(ours[at], "step" if depth + 1 < len(lists.splits) else "value")
            lists.refuse(at, f"has {has}, but {str(other.path)!r} has {theirs[at]:,}", depth)
