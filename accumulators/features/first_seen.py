"""Where a feature first has each kind, so that a conflict of kinds can be located."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ...coders.columns import Column
from ...coders.records import Origins
from ...core.locations import Location
from ...core.options import StatsOptions
from ..accumulator import Fields, Subject
from .statistic import Statistic


@dataclass
class FirstSeen(Fields, Statistic):
    section = "first_seen"

    location: Location | None = None

    @classmethod
    def start(cls, subject: Subject, options: StatsOptions) -> Self | None:
        return cls() if subject.is_plain else None

    def add(self, column: Column, weights: np.ndarray | None, origins: Origins | None) -> None:
        if origins and not (self.location and self.location <= origins.first) and len(column.rows):
            self._note(origins[column.rows[0]])

    def merge(self, other: Self) -> None:
        if other.location:
            self._note(other.location)

    def _note(self, location: Location) -> None:
        self.location = min(self.location or location, location)
