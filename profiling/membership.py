"""Which rows of a block are in which slices."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..coders.columns import (
    NO_VALUES,
    Indices,
    offsets_of,
    ranges,
)


class Membership(NamedTuple):
    """Pairs of a row and a slice, as an index into `names`. A row can be in many slices."""

    rows: Indices
    slices: Indices
    names: list[str]

    def rows_by_name(self) -> dict[str, Indices]:
        """The pairs must be ordered by slice, as `union` leaves them."""
        parts = np.split(self.rows, np.flatnonzero(np.diff(self.slices)) + 1)
        return dict(zip(self.names, parts, strict=False))

    def crossed(self, other: "Membership", row_count: int) -> "Membership":
        """Each row's slices here, combined with each of its slices there."""
        order = np.argsort(other.rows, kind="stable")
        firsts = offsets_of(np.bincount(other.rows, minlength=row_count))
        counts = np.diff(firsts)[self.rows]
        theirs = other.slices[order[ranges(firsts[self.rows], counts)]]
        width = max(len(other.names), 1)
        pairs, slices = np.unique(
            np.repeat(self.slices, counts) * width + theirs, return_inverse=True
        )
        names = [f"{self.names[p // width]}_{other.names[p % width]}" for p in pairs.tolist()]
        return Membership(np.repeat(self.rows, counts), slices, names)


def union(parts: Iterable[Membership], row_count: int) -> Membership:
    """All the pairs, each once, ordered by slice and then by row, with no empty slice."""
    numbers: dict[str, int] = {}
    keys = [NO_VALUES]
    for part in parts:
        renumbered = np.array([numbers.setdefault(n, len(numbers)) for n in part.names], np.int64)
        keys.append(renumbered[part.slices] * row_count + part.rows)
    ordered = np.sort(np.concatenate(keys))
    slices, rows = np.divmod(ordered[np.diff(ordered, prepend=-1) > 0], max(row_count, 1))
    is_first = np.diff(slices, prepend=-1) > 0
    names = list(numbers)
    return Membership(rows, is_first.cumsum() - 1, [names[i] for i in slices[is_first].tolist()])
