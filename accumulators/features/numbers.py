"""Statistics of numbers. All but the extremes and the counts are of the finite values."""

import math
from typing import Self

import numpy as np

from ...core.kinds import NUMERIC, Kind
from ...core.options import StatsOptions
from ...kernels import moments, probes, ranks
from ..accumulator import Subject
from .statistic import Statistic


class _OfNumbers(Statistic):
    def __init__(self, integral: bool) -> None: ...

    @classmethod
    def start(cls, subject: Subject, options: StatsOptions) -> Self | None:
        applies = subject.kind in NUMERIC and not subject.as_text
        return cls(subject.kind == Kind.INT) if applies else None


class Moments(moments.Moments, _OfNumbers):
    section = "moments"

    def as_floats(self) -> Self:
        state = self.__getstate__()
        anchor, shift = state["mean"]
        mean = float(anchor), shift + (anchor - int(float(anchor)))
        extremes = self.extremes if self.weight else (math.inf, -math.inf)
        return self.restore({**state, "integral": False, "mean": mean, "extremes": extremes})


class Ranks(ranks.Ranks, _OfNumbers):
    section = "ranks"

    def as_floats(self) -> Self:
        integers, weights = self.items()
        values, places = np.unique(integers.astype(float), return_inverse=True)
        arrays = {"values": values.tobytes(), "weights": np.bincount(places, weights).tobytes()}
        return self.restore({"integral": False, "exact": self.exact, **arrays})


class Norms(probes.Norms, Statistic):
    section = "norms"

    @classmethod
    def start(cls, subject: Subject, options: StatsOptions) -> Self | None:
        return cls() if subject.kind == Kind.FLOAT and subject.is_plain else None
