"""What is known of a data set as a whole, and has no place in the statistics."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TypeVar

from ..coders.blocks import Block
from ..core import files
from ..core.locations import Damage
from ..core.paths import FeaturePath
from .accumulator import Fields

K = TypeVar("K")
N = TypeVar("N", int, float)

MOST_LISTED_RECORDS = 1000


def add_counts(counts: dict[K, N], more: Iterable[tuple[K, N]]) -> None:
    for key, count in more:
        counts[key] = counts.get(key, 0) + count


@dataclass
class Totals(Fields):
    """The records of a slice, and their total by each weight feature."""

    section = "census"

    records: int = 0
    weights: dict[str, float] = field(default_factory=dict)

    def merge(self, other: "Totals") -> None:
        self.records += other.records
        add_counts(self.weights, other.weights.items())


@dataclass
class ReadLog(Fields):
    """What was read, and what became of the part that was not counted."""

    section = "intake"
    version = 2  # Version 1 has no partition columns or empty rows.

    files: set[tuple[str, int]] = field(default_factory=set)  # Paths and sizes.
    unsampled: int = 0
    bad_records: int = 0
    first_bad_records: list[Damage] = field(default_factory=list)
    bad_ranges: list[Damage] = field(default_factory=list)
    passed_over: set[FeaturePath] = field(default_factory=set)
    # By name, since only top-level features come from paths: the records that got a value so.
    partition_columns: dict[str, int] = field(default_factory=dict)
    empty_rows: int = 0

    def add(self, block: Block) -> None:
        records = [damage for damage in block.damage if not damage.rest_of_file]
        self.merge(
            ReadLog(
                {(files.identity(file.path), file.size) for file in block.files},
                block.unsampled or 0,
                len(records),
                records,
                [damage for damage in block.damage if damage.rest_of_file],
                set(block.passed_over),
                {
                    path[0]: sum(len(column.rows) for column in block.columns_at(path))
                    for path in block.partition_columns
                },
                block.empty_rows,
            )
        )

    def merge(self, other: "ReadLog") -> None:
        self.files |= other.files
        self.unsampled += other.unsampled
        self.bad_records += other.bad_records
        first = sorted([*self.first_bad_records, *other.first_bad_records])
        self.first_bad_records = first[:MOST_LISTED_RECORDS]
        self.bad_ranges = sorted([*self.bad_ranges, *other.bad_ranges])
        self.passed_over |= other.passed_over
        add_counts(self.partition_columns, other.partition_columns.items())
        self.empty_rows += other.empty_rows
