"""Presence and value counts, at each level of nesting."""

from collections.abc import Iterator
from typing import Self

import numpy as np

from ...core.options import StatsOptions
from ...kernels.lengths import ListLengths
from ..accumulator import Subject
from .statistic import Statistic


class Shape(ListLengths, Statistic):
    section = "shape"

    @classmethod
    def start(cls, subject: Subject, options: StatsOptions) -> Self | None:
        return None if subject.as_text else cls(subject.depth)

    @classmethod
    def of_scalars(cls, count: float) -> Self:
        """The shape of a feature that has one value in each of so many records."""
        ones, weights = np.ones(int(count > 0), np.int64), np.full(int(count > 0), count, float)
        ranks = {
            "integral": True,
            "exact": True,
            "values": ones.tobytes(),
            "weights": weights.tobytes(),
        }
        return cls.restore({"count": count, "total": count, "extremes": (1, 1), "ranks": ranks})

    def levels(self) -> Iterator[Self]:
        yield self
        if self.inner is not None:
            yield from self.inner.levels()

    @property
    def items(self) -> float:
        """The values, or structs, in the innermost lists."""
        return self.tally.total if self.inner is None else self.inner.items
