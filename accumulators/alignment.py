"""How the parts of a sparse or a weighted feature line up, which TFDV's validation asks."""

from dataclasses import dataclass, field

import numpy as np

from .accumulator import Fields
from .facts import add_counts


@dataclass
class Alignment(Fields):
    """The parts beside the values are known by their names."""

    section = "alignment"

    is_sparse: bool = False
    records: int = 0
    without_values: int = 0  # Records that have another part.
    without: dict[str, int] = field(default_factory=dict)
    # The least and the greatest of a part's length, less that of the values.
    differences: dict[str, tuple[int, int]] = field(default_factory=dict)

    @classmethod
    def of(cls, is_sparse: bool, values: np.ndarray, others: dict[str, np.ndarray]) -> "Alignment":
        """Measure some records, given each part's lengths. A missing part has the length -1."""
        has_any = np.max([values, *others.values()], axis=0) >= 0
        found = cls(is_sparse, len(values), int((has_any & (values < 0)).sum()))
        for name, lengths in others.items():
            found.without[name] = int((has_any & (lengths < 0)).sum())
            gaps = lengths.clip(0) - values.clip(0)
            found.differences[name] = int(gaps.min()), int(gaps.max())
        return found

    def merge(self, other: "Alignment") -> None:
        self.is_sparse |= other.is_sparse
        self.records += other.records
        self.without_values += other.without_values
        add_counts(self.without, other.without.items())
        for name, theirs in other.differences.items():
            ends = *theirs, *self.differences.get(name, ())
            self.differences[name] = min(ends), max(ends)
