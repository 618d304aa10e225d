"""A feature's values in a batch, as nested lists: what every tensor is made from."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NoReturn, TypeAlias

import numpy as np

from ...core.errors import DataError
from ...core.kinds import Kind
from ...core.paths import FeaturePath
from ...kernels.splits import first_not_of_length
from ...kernels.spreading import spread
from ..arrow.dense import typed_column
from ..blocks import Block
from ..columns import Indices, Strings
from .dense import Dense, StringTensor, part

# A row's location, as a message gives it.
Place: TypeAlias = Callable[[int], str]


@dataclass(eq=False)
class Lists:
    """A missing list is empty here; `present` has the rows whose list is not missing."""

    path: FeaturePath
    rows: int
    present: Indices
    # Outermost first, each starting at 0. The first is of all rows, or of just those present.
    offsets: tuple[Indices, ...]
    values: Dense
    place: Place

    @cached_property
    def splits(self) -> tuple[Indices, ...]:
        """The offsets, of all rows. A tensor of a fixed shape is made without them."""
        return _splits(self.present, self.offsets[0], self.rows), *self.offsets[1:]

    def first_row_not_of(self, length: int) -> int | None:
        """The first row that is present with a list of another length."""
        if len(self.offsets[0]) > self.rows:
            return first_not_of_length(self.offsets[0], self.present, length)
        at = first_not_of_length(self.offsets[0], np.arange(len(self.present)), length)
        return None if at is None else self.present[at]

    def lengths(self, depth: int = -1) -> Indices:
        return self.splits[depth][1:] - self.splits[depth][:-1]

    def slice(self, start: int, end: int) -> "Lists":
        """These rows, on the same memory."""
        first, last = self.present.searchsorted((start, end))
        splits, low, high = [], start, end
        for level in self.splits:
            splits.append(level[low : high + 1] - level[low])
            low, high = level[low], level[high]
        values, present = part(self.values, low, high), self.present[first:last] - start
        return Lists(
            self.path,
            end - start,
            present,
            tuple(splits),
            values,
            lambda row: self.place(start + row),
        )

    def require_present(self, remedy: str) -> None:
        if len(self.present) < self.rows:
            row = np.setdiff1d(np.arange(self.rows), self.present)[0]
            self.refuse(row, f"is missing, and {remedy}", depth=0)

    def refuse(self, index: int | np.integer, why: str, depth: int = -1) -> NoReturn:
        """Raise an error about one of the lists at a depth, which names its record and step."""
        steps = ""
        for splits in reversed(self.splits[:depth]):
            outer = np.searchsorted(splits, index, "right") - 1
            index, steps = outer, f", step {index - splits[outer]}{steps}"
        raise DataError(f"{self.place(int(index))}{steps}: feature {str(self.path)!r} {why}")

    def holder(self, value: int | np.integer) -> int:
        """The innermost list that a value is in."""
        return int(np.searchsorted(self.splits[-1], value, "right")) - 1


def lists_in_block(block: Block, path: FeaturePath, kind: Kind) -> Lists:
    """A decoded feature, which must be of this kind."""
    column = typed_column(block, path, kind)
    ((present, outer), *inner), values = column.levels, column.values
    offsets: tuple[Indices, ...] = (outer,)
    for level in inner:
        offsets += (_splits(*level, offsets[-1][-1]),)
    dense = StringTensor(values) if isinstance(values, Strings) else values
    return Lists(path, block.rows, present, offsets, dense, block.place)


def _splits(slots: Indices, offsets: Indices, size: int) -> Indices:
    return offsets if len(offsets) > size else spread(slots, offsets, size)[1]
