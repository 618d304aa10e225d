"""Records at fault: how many there are, where, and what the first of them hold."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from ..accumulators.violations import MOST_EXAMPLES, Violations
from ..coders.columns import Column, Indices
from ..core.locations import Location
from ..core.logical_types import show_value
from ..core.wording import as_text, cut, listing
from ..joins.records import HashedRecords

_NOWHERE = Location("", 0)
_WIDEST_VALUE = 60


class Example(NamedTuple):
    location: Location
    id: str
    values: str


@dataclass
class RecordsAtFault:
    violations: Violations = field(default_factory=Violations)
    examples: list[Example] = field(default_factory=list)  # Those with the first locations.

    @classmethod
    def of(
        cls,
        records: HashedRecords,
        rows: Indices,
        id_parts: Sequence[Sequence[Column]] = (),
        values: Sequence[str] = (),
    ) -> Self:
        """The rows are in the order of their locations. `values` tell of the first of them."""
        if not len(rows):
            return cls()
        violations = Violations.at(records.origins, rows)
        ids = _ids(id_parts, rows[:MOST_EXAMPLES])
        places = violations.locations or [_NOWHERE] * len(ids)
        return cls(violations, list(map(Example, places, ids, values or [""] * len(ids))))

    def __len__(self) -> int:
        return self.violations.at_fault

    def merge(self, other: "RecordsAtFault") -> None:
        self.violations.merge(other.violations)
        self.examples = sorted([*self.examples, *other.examples])[:MOST_EXAMPLES]


def shown_values(columns: Sequence[Column], rows: Indices) -> list[str]:
    """What each of a few rows has of one feature, as people write it."""
    return [_as_list(_values_at(columns, row, quoted=True)) for row in rows.tolist()]


def _ids(parts: Sequence[Sequence[Column]], rows: Indices) -> list[str]:
    return [
        "/".join(value for part in parts for value in _values_at(part, row, quoted=False))
        for row in rows.tolist()
    ]


def _values_at(columns: Sequence[Column], row: int, *, quoted: bool) -> list[str]:
    texts = []
    for column in columns:
        for value in column.slice(row, row + 1).values.tolist():
            is_bare = isinstance(value, bytes) and not quoted
            text = as_text(value) if is_bare else show_value(value, column.logical_type)
            texts.append(cut(text, _WIDEST_VALUE))
    return texts


def _as_list(values: list[str]) -> str:
    if len(values) <= 1:
        return values[0] if values else "nothing"
    return f"[{listing(values, 4)}]"
