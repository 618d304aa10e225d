"""Which records of a block fail, and why."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..coders.blocks import Block
from ..core.options import Rule
from ..core.paths import FeaturePath
from .checked import CheckedBlock


class Reason(NamedTuple):
    """One way in which a record breaks its schema, or a check."""

    path: FeaturePath
    kind: str
    expected: str

    def __str__(self) -> str:
        return (
            f"{self.path}: expected {self.expected}" if self.path else f"expected {self.expected}"
        )


@dataclass(frozen=True)
class SortedBlock:
    """A block, and the rows that fail for each reason."""

    block: Block
    faults: list[tuple[Reason, np.ndarray]]

    @classmethod
    def of(cls, checked: CheckedBlock, rules: Sequence[Rule]) -> "SortedBlock":
        faults = [
            (Reason(c.path, c.anomaly, c.expected), rows) for c, rows in checked.faults(rules)
        ]
        return cls(checked.block, faults)

    @property
    def fails(self) -> np.ndarray:
        """For each row, whether it has any fault."""
        mask = np.zeros(self.block.rows, bool)
        for _, rows in self.faults:
            mask[rows] = True
        return mask

    def reasons(self) -> dict[int, list[Reason]]:
        by_row = defaultdict(list)
        for reason, rows in self.faults:
            for row in rows.tolist():
                by_row[row].append(reason)
        return dict(sorted(by_row.items()))
