"""How well groups of records predict a label, on records that are held out.

Each record is predicted by the mean of the others in its group. The score is the share of the
label's variance that this explains. A class is a vector with one 1 in it, and every class weighs
the same, however rare. A number is replaced by its rank, so that outliers decide nothing.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from ...coders.columns import Indices

# A record's copies are held out with it, or an id that repeats would score. The exception is a
# value that this many records have, or this share: its copies may be all there is to learn from.
_COMMON_RECORDS, _COMMON_SHARE = 50, 0.05


class Grouping(NamedTuple):
    """The groups, numbered from 0, that rows are in. The rows that are in none are a group too."""

    rows: Indices  # Ascending. One in several groups is predicted by the one that says the most.
    groups: Indices
    is_by_value: bool = False  # Whether each group is one value of the feature.


@dataclass(frozen=True)
class Target:
    """The label of each distinct record, as a vector whose only entry is `sizes` at `classes`."""

    classes: Indices
    sizes: np.ndarray
    copies: Indices
    weights: np.ndarray  # Of one copy.
    class_count: int
    mean: float  # Of each entry of the vectors.

    @classmethod
    def of_classes(cls, labels: np.ndarray, copies: Indices) -> Self:
        distinct, classes = np.unique(labels, return_inverse=True)
        weights = copies.sum() / len(distinct) / np.bincount(classes, copies)[classes]
        return cls(classes, np.ones(len(labels)), copies, weights, len(distinct), 1 / len(distinct))

    @classmethod
    def of_numbers(cls, labels: np.ndarray, copies: Indices) -> Self:
        places = np.unique(labels, return_inverse=True)[1]
        counts = np.bincount(places, copies)
        ranks = (counts.cumsum() - counts / 2)[places] / copies.sum() - 0.5
        return cls(np.zeros(len(labels), np.int64), ranks, copies, np.ones(len(labels)), 1, 0.0)

    @cached_property
    def masses(self) -> np.ndarray:
        return self.weights * self.copies

    @cached_property
    def _class_sums(self) -> np.ndarray:
        return np.bincount(self.classes, self.masses * self.sizes)

    @cached_property
    def _variance(self) -> float:
        return float(self.masses @ (self.sizes**2 - self.mean))

    def score(self, grouping: Grouping) -> float:
        rows, groups, is_by_value = grouping
        present = rows[np.diff(rows, prepend=-1) != 0]
        if 2 * len(present) < len(self.copies):
            # The others are so many that none needs to be held out, so the cost follows the values.
            return (self._gain(grouping) + self._gain_of_others(present)) / self._variance
        if len(others := np.delete(np.arange(len(self.copies)), present)):
            groups = np.append(groups + 1, np.zeros(len(others), np.int64))
            grouping = Grouping(np.append(rows, others), groups, is_by_value)
        return self._gain(grouping) / self._variance

    def _gain_of_others(self, rows: Indices) -> float:
        masses = self.masses[rows]
        sums = np.bincount(self.classes[rows], masses * self.sizes[rows], self.class_count)
        mass = self._total_mass - masses.sum()
        return float(np.square(self._class_sums - sums).sum() / mass - mass * self.mean)

    @cached_property
    def _total_mass(self) -> float:
        return float(self.masses.sum())

    def _gain(self, grouping: Grouping) -> float:
        """By how much the squared errors of these rows fall, from those of the overall mean."""
        rows, groups, is_by_value = grouping
        if not len(rows):
            return 0.0
        sizes, copies, masses = self.sizes[rows], self.copies[rows], self.masses[rows]
        held_out = masses
        if is_by_value:
            common = min(_COMMON_RECORDS, _COMMON_SHARE * self._total_mass)
            is_common = np.bincount(groups, copies) >= common
            held_out = np.where(is_common[groups], self.weights[rows], masses)

        # The sum of the vectors in each row's group, but for what is held out: its entry at the
        # row's own class, and the square of its length.
        cells, groups_of_cells = _cells(groups, self.classes[rows], self.class_count)
        sums = np.bincount(cells, masses * sizes, len(groups_of_cells))
        with_itself = sums[cells]
        own = with_itself - held_out * sizes
        square = np.bincount(groups_of_cells, sums**2)[groups] - with_itself**2 + own**2
        mass = np.bincount(groups, masses)[groups] - held_out

        # From here on, the sum is of the vectors' distances from the mean.
        square -= self.mean * mass**2
        own -= self.mean * mass
        along = 2 * (own * sizes)
        starts = np.flatnonzero(np.diff(rows, prepend=-1) != 0)
        gains = []
        for prior_weight in self._prior_weights:
            shrink = 1 / (mass + prior_weight)
            lengths = square * shrink**2
            each = masses * (along * shrink - lengths)
            gains.append(each[_largest_in_runs(lengths, starts)].sum())
        return float(max(gains))

    @cached_property
    def _prior_weights(self) -> tuple[float, float]:
        """Weights of the overall mean in a prediction: for a clean feature, and for a noisy one."""
        return 0.25 * self.weights.min(), 8 * self.weights.max()


def _cells(groups: Indices, classes: Indices, class_count: int) -> tuple[Indices, Indices]:
    """A number for each pair of a group and a class, and the group of each number."""
    pairs = groups * class_count + classes
    if (possible := (groups.max() + 1) * class_count) <= 4 * len(pairs):
        return pairs, np.arange(possible) // class_count
    distinct, cells = np.unique(pairs, return_inverse=True)
    return cells, distinct // class_count


def _largest_in_runs(numbers: np.ndarray, starts: Indices) -> Indices | slice:
    """Where the largest number of each run is."""
    if len(starts) == len(numbers):
        return slice(None)
    largest = np.maximum.reduceat(numbers, starts).repeat(np.diff(starts, append=len(numbers)))
    places = np.flatnonzero(numbers == largest)
    return places[places.searchsorted(starts)]
