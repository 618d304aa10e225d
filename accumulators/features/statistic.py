"""What a statistic of a feature has to offer."""

from typing import Self

import numpy as np

from ...coders.columns import Column
from ...coders.records import Origins
from ...core.options import StatsOptions
from ..accumulator import Accumulator, Subject


class Statistic(Accumulator):
    """An accumulator of one column.

    One that is also a kernel's Sink is fed in compiled code, with all the others of a block. Any
    other implements `add`.
    """

    @classmethod
    def start(cls, subject: Subject, options: StatsOptions) -> Self | None:
        """A new accumulator, if this statistic applies to the subject."""
        raise NotImplementedError

    def add(self, column: Column, weights: np.ndarray | None, origins: Origins | None) -> None:
        """Take in the subject's part of a column, with its rows' weights and origins, if known."""
        raise NotImplementedError

    def as_floats(self) -> Self:
        """A copy, as it would be had its integers been floats."""
        return self.copy()
