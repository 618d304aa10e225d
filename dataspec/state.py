"""The mergeable state from which a dataspec is made."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Self
from zlib import crc32

from ..accumulators.value_counts import ValueCounts
from ..coders.blocks import Block
from ..coders.columns import Column
from ..core.errors import DataError
from ..core.kinds import Kind
from ..core.locations import Damage
from ..core.paths import SEQUENCE
from .features import Feature, Reading
from .guides import Guidance
from .vocabulary import prune


@dataclass
class DataSpecState:
    rows: int = 0
    features: dict[str, Feature] = field(default_factory=lambda: defaultdict(Feature))
    # The only state that grows with the rows.
    categories: dict[str, ValueCounts] = field(default_factory=lambda: defaultdict(ValueCounts))
    numbers: dict[str, ValueCounts] = field(default_factory=lambda: defaultdict(ValueCounts))
    ignored: set[str] = field(default_factory=set)
    damaged: int = 0
    first_damage: Damage | None = None

    def add(self, block: Block, guidance: Guidance) -> None:
        self.rows += block.rows
        self._note_damage(len(block.damage), block.damage)
        discretize = guidance.guide.detect_numerical_as_discretized_numerical
        for column in block.columns:
            if column.path == SEQUENCE:
                continue
            name = column.path[1] if column.path[:1] == SEQUENCE else column.path[0]
            guide = guidance.of(name)
            if guide is None:
                self.ignored.add(name)
                continue
            _refuse_nesting(name, column, block)
            reading = Reading(column, block, guide, discretize, self.features[name])
            if reading.counts.chunks:
                counted = self.categories if reading.feature.occurrences else self.numbers
                counted[name].merge(reading.counts)
            self.features[name].merge(reading.feature)

    def absorb(self, other: Self) -> Self:
        """The other may not be used again."""
        self.rows += other.rows
        self.ignored |= other.ignored
        self._note_damage(other.damaged, [other.first_damage])
        for name, feature in other.features.items():
            self.features[name].merge(feature)
        for mine, theirs in (self.categories, other.categories), (self.numbers, other.numbers):
            for name, counts in theirs.items():
                mine[name].merge(counts)
        return self

    def _note_damage(self, number: int, damage: Iterable[Damage | None]) -> None:
        self.damaged += number
        self.first_damage = min(filter(None, [self.first_damage, *damage]), default=None)

    @property
    def nbytes(self) -> int:
        return sum(c.nbytes for c in (*self.categories.values(), *self.numbers.values()))

    def split(self, parts: int) -> Iterable[tuple[int, "DataSpecState"]]:
        """Numbered parts. A feature, or a counted value, goes to the same one on every worker."""
        split: dict[int, DataSpecState] = defaultdict(DataSpecState)
        split[0] = DataSpecState(
            self.rows, ignored=self.ignored, damaged=self.damaged, first_damage=self.first_damage
        )
        for name, feature in self.features.items():
            split[crc32(name.encode()) % parts].features[name] = feature
        for name, counts in self.categories.items():
            for number, part in counts.spread(parts):
                split[number].categories[name] = part
        for name, counts in self.numbers.items():
            for number, part in counts.spread(parts):
                split[number].numbers[name] = part
        return split.items()

    def settle(self, guidance: Guidance) -> Self:
        """Shrink a part that is merged with all its like to the size of a vocabulary at most."""
        for name, counts in self.categories.items():
            limits = guidance.of(name).categorial
            if not 0 < counts.distinct <= limits.max_vocab_count:
                self.categories[name] = prune(counts, limits)
        return self


def _refuse_nesting(name: str, column: Column, block: Block) -> None:
    is_deep = len(column.levels) > 1 and column.kind != Kind.NONE
    if is_deep or len(column.path) > 1 or column.kind == Kind.STRUCT:
        where = block.place(column.rows[0]) + ": " if len(column.rows) else ""
        raise DataError(
            f"{where}{name!r} is nested, and a dataspec has only values and lists of them; leave "
            "it out with ignore_column in a guide, or all feature lists with --record-type example"
        )
