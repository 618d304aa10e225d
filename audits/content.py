"""What makes a test record the same as a training record. It is settled before either is hashed."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from ..coders.blocks import Block
from ..coders.columns import Column
from ..coders.hashing import Hashes, full_hashes
from ..coders.records import Records
from ..core.kinds import NUMERIC, Kind
from ..core.paths import FeaturePath
from .roles import Roles


@dataclass(frozen=True)
class Preview:
    """How a data set holds its values, as far as some of its blocks show."""

    narrow: frozenset[FeaturePath] = frozenset()  # The features whose floats have 32 bits.
    seen: frozenset[FeaturePath] = frozenset()
    is_examples: bool = False  # If so, the floats of the features that are not seen have 32 too.

    @classmethod
    def of(cls, block: Block | None) -> Self:
        if block is None:
            return cls()
        floats = (column for column in block.columns if column.kind == Kind.FLOAT)
        return cls(
            frozenset(c.path for c in floats if np.asarray(c.values).dtype == np.float32),
            frozenset(column.path for column in block.columns if len(column.values)),
            isinstance(block.source, Records),
        )

    @classmethod
    def merged(cls, previews: Iterable["Preview"]) -> Self:
        total = cls()
        for each in previews:
            is_examples = total.is_examples or each.is_examples
            total = cls(total.narrow | each.narrow, total.seen | each.seen, is_examples)
        return total

    def holds_at_32_bits(self, column: Column) -> bool:
        if column.path in self.seen:
            return column.path in self.narrow
        return self.is_examples and column.kind == Kind.FLOAT


@dataclass(frozen=True)
class Content:
    """All but the id; the label only if test records have one; floats as the coarser side does."""

    train: Preview = field(default_factory=Preview)
    test: Preview = field(default_factory=Preview)

    def has_label(self, roles: Roles) -> bool:
        return any(roles.of(path) == "label" for path in self.test.seen)

    def rounded(self, hashes: Hashes, columns: Iterable[Column]) -> Hashes:
        """The hashes of these columns, as if those that one side holds at 32 bits were so here."""
        wide = [
            column
            for column in columns
            if column.kind in NUMERIC
            and (self.train.holds_at_32_bits(column) or self.test.holds_at_32_bits(column))
            and np.asarray(column.values).dtype != np.float32
        ]
        with np.errstate(over="ignore"):
            narrow = [c.replace(values=np.asarray(c.values, np.float32)) for c in wide]
        return hashes - full_hashes(wide, len(hashes)) + full_hashes(narrow, len(hashes))
