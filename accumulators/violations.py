"""What record checks found. Nothing here knows of schemas: a check is just a fingerprint."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np
import pyarrow.compute as pc
from msgspec import Struct

from ..coders.blocks import Block
from ..coders.columns import Indices, Strings, Values
from ..coders.records import Origins
from ..core.locations import Location
from ..core.paths import FeaturePath
from ..core.wording import Value, as_text
from ..kernels.frequencies import counted_form
from .accumulator import Fields
from .facts import add_counts

MOST_EXAMPLES = 10


class BlockViolations(NamedTuple):
    """What one check found in one block: a row for each offending item, ascending."""

    rows: Indices
    values: Values | None = None  # The items themselves.
    amounts: np.ndarray | None = None  # What each adds to `Violations.amount`, if not 1.
    among: Indices | None = None  # For a share: a row for each item that was looked at.
    tallies: Mapping[str, Indices] = {}  # Other rows that the check counts, by what became of them.

    def within(self, is_member: np.ndarray) -> "BlockViolations":
        """The part that falls on the rows which a mask marks."""
        kept = np.flatnonzero(is_member[self.rows])
        return BlockViolations(
            self.rows[kept],
            None if self.values is None else self.values[kept],
            None if self.amounts is None else self.amounts[kept],
            None if self.among is None else self.among[is_member[self.among]],
            {name: rows[is_member[rows]] for name, rows in self.tallies.items()},
        )


class Violations(Struct, omit_defaults=True):
    """One check's violations over many records, with the smallest locations and values."""

    checked: int = 0  # Records.
    at_fault: int = 0
    amount: float = 0.0
    among: int = 0
    tallies: dict[str, int] = {}
    files: dict[str, int] = {}
    locations: list[Location] = []
    ids: list[str] = []
    integers: list[int] = []
    reals: list[str] = []
    strings: list[bytes] = []

    @property
    def values(self) -> list[Value]:
        return [*self.integers, *map(float, self.reals), *self.strings]

    @classmethod
    def at(cls, origins: Origins | None, rows: Indices) -> Self:
        """The rows are distinct, and in the order of their locations."""
        found = cls(at_fault=len(rows))
        if origins:
            counts = np.bincount(origins.file_indices[rows]).tolist()
            found.files = {file: n for file, n in zip(origins.files, counts, strict=False) if n}
            found.locations = [origins[row] for row in rows[:MOST_EXAMPLES]]
        return found

    @classmethod
    def of(cls, in_block: BlockViolations, block: Block, id_path: FeaturePath | None) -> Self:
        rows = np.unique(in_block.rows)
        found = cls.at(block.origins, rows)
        found.amount = float(
            len(in_block.rows) if in_block.amounts is None else in_block.amounts.sum()
        )
        found.among = 0 if in_block.among is None else len(in_block.among)
        found.tallies = {name: len(rows) for name, rows in in_block.tallies.items() if len(rows)}
        if id_path:
            found.ids = _first(filter(None, record_ids(block, id_path, rows)))
        if isinstance(in_block.values, Strings):
            distinct = pc.unique(in_block.values.to_arrow())
            first = distinct.take(pc.sort_indices(distinct)[:MOST_EXAMPLES])
            found.strings = list(map(counted_form, first.to_pylist()))
        elif in_block.values is not None and in_block.values.dtype.kind == "f":
            found.reals = list(map(repr, np.unique(in_block.values)[:MOST_EXAMPLES].tolist()))
        elif in_block.values is not None:
            found.integers = np.unique(in_block.values)[:MOST_EXAMPLES].tolist()
        return found

    def merge(self, other: "Violations") -> None:
        self.at_fault += other.at_fault
        self.amount += other.amount
        self.among += other.among
        add_counts(self.tallies, other.tallies.items())
        add_counts(self.files, other.files.items())
        self.locations = _first([*self.locations, *other.locations])
        self.ids = _first([*self.ids, *other.ids])
        self.integers = _first([*self.integers, *other.integers])
        self.strings = _first([*self.strings, *other.strings])
        reals = sorted({*self.reals, *other.reals}, key=lambda real: (real == "nan", float(real)))
        self.reals = reals[:MOST_EXAMPLES]


def _first(examples: Iterable) -> list:
    return sorted(set(examples))[:MOST_EXAMPLES]


def record_ids(block: Block, path: FeaturePath, rows: Indices) -> list[str | None]:
    """The first value that each of these ascending, distinct rows has of a feature, as text."""
    ids: dict[int, Value] = {}
    for column in block.columns_named(path):
        if len(column.values):
            owners, firsts = np.unique(column.value_rows(), return_index=True)
            wanted = np.isin(owners, rows)
            ids.update(
                zip(owners[wanted].tolist(), column.values[firsts[wanted]].tolist(), strict=True)
            )
    found = (ids.get(row) for row in rows.tolist())
    return [as_text(v) if isinstance(v, bytes) else v if v is None else str(v) for v in found]


@dataclass
class RecordChecks(Fields):
    """The checks of one feature, by fingerprint.

    Only the slice of all records counts the records checked; its slices were checked with it.
    """

    section = "checks"

    checked: dict[str, int] = field(default_factory=dict)
    violations: dict[str, Violations] = field(default_factory=dict)

    def note(self, fingerprint: str, found: Violations) -> None:
        self.violations.setdefault(fingerprint, Violations()).merge(found)

    def merge(self, other: "RecordChecks") -> None:
        add_counts(self.checked, other.checked.items())
        for fingerprint, found in other.violations.items():
            self.note(fingerprint, found)

    def copy(self) -> "RecordChecks":
        copy = RecordChecks()
        copy.merge(self)
        return copy
