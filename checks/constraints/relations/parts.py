"""The features that make up a sparse or weighted one: they come together, and equally long."""

from dataclasses import dataclass
from itertools import chain

import numpy as np

from ....accumulators.violations import BlockViolations
from ....coders.blocks import Block
from ....core.kinds import Kind
from ....core.paths import FeaturePath
from ....core.wording import Value
from ....schemas.edits import Edit
from ....summaries.feature import FeatureSummary
from ....summaries.summary import Summary
from ..constraint import Evidence, RecordConstraint, violations_in
from ..domains.numbers import IntAtLeast, IntAtMost
from .alignment import lists_by_row, misaligned


@dataclass(frozen=True)
class Joint(RecordConstraint):
    """A demand on several features. Its path is the name of what they make up."""

    parts: tuple[FeaturePath, ...]  # The values first.
    remedy: Edit

    def repair(self, evidence: Evidence) -> list[Edit]:
        return [self.remedy]


@dataclass(frozen=True)
class Together(Joint):
    part: FeaturePath
    sort: str  # SPARSE or WEIGHTED.
    role: str  # The part's: value, index or weight.

    fault = "that part is missing"
    stored_as = "Together(path={path}, parts={parts}, part={part}, sort={sort}, role={role})"

    @property
    def anomaly(self) -> str:
        return f"{self.sort}_FEATURE_MISSING_{self.role.upper()}"

    @property
    def expected(self) -> str:
        return f"the {self.role} {str(self.part)!r} wherever another part is"

    def check(self, block: Block) -> BlockViolations | None:
        lists = {part: lists_by_row(block.columns_at(part), block.rows) for part in self.parts}
        return violations_in([np.flatnonzero(lists[self.part] < np.max([*lists.values()], axis=0))])

    def is_broken_in(self, evidence: Evidence) -> bool | None:
        data = evidence.data
        if tallies := data.tallies(self.path, f"missing_{self.role}"):
            return any(n for label, n in tallies.items() if label in ("", self.part[-1]))
        present = {part: data.present(part) for part in self.parts}
        if present[self.part] < max(present.values()):
            return True
        return False if present[self.part] in (0, data.parents(self.part)) else None


@dataclass(frozen=True)
class EquallyLong(Joint):
    sort: str

    fault = "the lengths differ"
    stored_as = "EquallyLong(path={path}, parts={parts}, sort={sort})"

    @property
    def anomaly(self) -> str:
        return f"{self.sort}_FEATURE_LENGTH_MISMATCH"

    @property
    def expected(self) -> str:
        return " and ".join(repr(str(part)) for part in self.parts) + " to be equally long"

    def check(self, block: Block) -> BlockViolations | None:
        values, *others = map(block.columns_at, self.parts)
        return violations_in(
            np.flatnonzero(misaligned(values, other, block.rows)) for other in others
        )

    def is_broken_in(self, evidence: Evidence) -> bool | None:
        data = evidence.data
        name = "weight_length_diff" if self.sort == "WEIGHTED" else "length_diff"
        ends = (data.tallies(self.path, f"{end}_{name}") for end in ("min", "max"))
        if differences := [n for tallies in ends for n in tallies.values()]:
            return any(differences)
        totals = {_totals(data, part) for part in self.parts}
        if totals == {()} or len(totals) > 1:
            return len(totals) > 1
        lengths = {data.lengths(part) for part in self.parts}
        is_flat = all(len(data.features[part].levels) == 1 for part in self.parts)
        return False if is_flat and len({*chain(*lengths)}) == 1 else None


def _totals(data: Summary, path: FeaturePath) -> tuple[int, ...]:
    """The items at each depth that has any."""
    levels = data.features[path].levels if path in data.features else []
    return tuple(level.total for level in levels if level.total)


class Sorted(Joint):
    anomaly, headline = "UNKNOWN_TYPE", "Indices out of order"
    expected, fault = "the indices in ascending order", "the indices are out of order"
    stored_as = "Sorted(path={path}, parts={parts})"

    def check(self, block: Block) -> BlockViolations | None:
        columns = [c for part in self.parts[1:] if (c := block.column(part, Kind.INT))]
        if len(columns) < len(self.parts) - 1:
            return None
        if len(columns) > 1:  # Indices that do not line up make no tuples, and are found elsewhere.
            wrong = [misaligned(columns[:1], [other], block.rows) for other in columns[1:]]
            rows = np.flatnonzero(~np.any(wrong, axis=0))
            columns = [column.take(rows, block.rows) for column in columns]
        else:
            rows = np.arange(block.rows)
        first = columns[0]
        falls = np.zeros(len(first.values) + 1, bool)  # Whether each is less than the one before.
        for column in reversed(columns):
            indices = np.asarray(column.values)
            before, after = indices[:-1], indices[1:]
            falls[1:-1] = (after < before) | ((after == before) & falls[1:-1])
        falls[first.levels[-1].offsets] = False
        return violations_in([rows[first.rows_of_values(np.flatnonzero(falls))]])

    def is_broken_in(self, evidence: Evidence) -> bool | None:
        feature = evidence.data.features.get(self.parts[1])
        return None if feature and feature.levels[-1].longest > 1 else False


@dataclass(frozen=True)
class NotNegative(IntAtLeast):
    remedy: Edit

    expected, fault = "indices of 0 or more", "there are negative indices"
    stored_as = "NotNegative(path={path}, kind={kind}, limit={limit})"

    def repair(self, feature: FeatureSummary, offenders: list[Value], complete: bool) -> list[Edit]:
        return [self.remedy]


@dataclass(frozen=True)
class WithinShape(IntAtMost):
    remedy: Edit

    stored_as = "WithinShape(path={path}, kind={kind}, limit={limit})"

    @property
    def expected(self) -> str:
        return f"indices below the dense_shape's {self.limit + 1:,}"

    def repair(self, feature: FeatureSummary, offenders: list[Value], complete: bool) -> list[Edit]:
        size = feature.numbers.extremes[1] + 1 if complete and feature.numbers.extremes else 2**63
        return [Edit(self.domain, size) if self.domain and size < 2**63 else self.remedy]
