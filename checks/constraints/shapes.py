"""How many values a feature has where it is present."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...accumulators.violations import BlockViolations
from ...coders.blocks import Block
from ...coders.columns import Column, Indices
from ...core.wording import count
from ...kernels.checks import lengths_outside
from ...schemas.edits import Edit, address_of
from ...schemas.inference import value_counts_of
from ...summaries.feature import FeatureSummary
from .constraint import Breach, Constraint, Evidence, Verdict, violations_in
from .declared import SPECIFICATION, Declared, bound
from .presence import gaps, lists_with_gaps, records_missing

FIELDS = """
    Feature.shape FixedShape.dim FixedShape.Dim.size
    Feature.value_count Feature.value_counts ValueCountList.value_count
    ValueCount.min ValueCount.max
"""
NO_LIMIT = 2**63


def of_feature(declared: Declared) -> Iterator[Constraint]:
    path, feature = declared.path, declared.feature
    field = feature.WhichOneof("shape_type")
    if field == "shape":
        sizes = [dim.size for dim in feature.shape.dim]
        if min(sizes, default=1) <= 0 or math.prod(sizes) >= NO_LIMIT:
            yield declared.flaw(
                SPECIFICATION, "each size of a shape must be positive", remove=field
            )
            return
        yield Shaped(path, math.prod(sizes))
        if feature.presence.min_fraction < 1 and not feature.group_presence.required:
            yield NeverMissing(path)
    elif field:
        levels = (
            [feature.value_count] if field == "value_count" else feature.value_counts.value_count
        )
        if not levels:
            yield declared.flaw(SPECIFICATION, "value_counts lists no level", remove=field)
            return
        yield Nested(path, len(levels))
        for depth, level in enumerate(levels):
            least, most = level.min, bound(level, "max")
            where = (field,) if field == "value_count" else (field, ("value_count", depth))
            if least < 0 or (most is not None and most < least):
                yield declared.flaw(SPECIFICATION, f"{field} needs 0 <= min <= max", remove=field)
                return
            if least:
                yield AtLeast(path, depth, len(levels), least, where)
            if most is not None:
                yield AtMost(path, depth, len(levels), most, where)


def value_offsets(column: Column) -> Indices:
    """Where the values of each outermost list start, and where the last end."""
    offsets = column.levels[0].offsets
    for level in column.levels[1:]:
        offsets = level.offsets[level.slots.searchsorted(offsets)]
    return offsets


def _ragged(column: Column) -> Iterator[Indices]:
    """The rows with a missing step, or with steps of different lengths."""
    for depth, level in enumerate(column.levels[1:]):
        yield column.rows_of_lists(lists_with_gaps(column, depth), depth)
        changes = np.flatnonzero(np.diff(level.lengths))
        before, after = (column.rows_of_lists(changes + n, depth + 1) for n in (0, 1))
        yield after[before == after]


def _fitted_to(constraint: Constraint, feature: FeatureSummary) -> list[Edit]:
    if len(feature.variants) > 1:
        return [constraint.edit(field, None) for field in ("shape", "value_count", "value_counts")]
    return [constraint.edit(*value_counts_of(feature))]


@dataclass(frozen=True)
class Shaped(Constraint):
    size: int

    anomaly = "INVALID_FEATURE_SHAPE"
    stored_as = "Shaped(path={path}, size={size})"

    @property
    def expected(self) -> str:
        return f"a shape of {count(self.size, 'value')}"

    def check(self, block: Block) -> BlockViolations | None:
        found: list[Indices] = []
        for column in block.columns_at(self.path):
            if len(wrong := lengths_outside(value_offsets(column), self.size, self.size)):
                found.append(column.rows[wrong])
            if len(column.levels) > 1:
                found += _ragged(column)
        return violations_in(found) if found else None

    def judge(self, evidence: Evidence) -> Iterator[Verdict]:
        feature, violations = evidence.feature, evidence.violations
        if feature is None or not feature.present or (violations and not violations.at_fault):
            return
        lengths = [(level.shortest, level.longest) for level in feature.levels]
        varying = sum(least < most for least, most in lengths)
        has_gaps = any(level.missing for level in feature.levels[1:])
        if (
            violations
            or has_gaps
            or varying == 1
            or feature.value_count != self.size * feature.present
        ):
            shown = " × ".join(f"{a}" if a == b else f"{a} to {b}" for a, b in lengths)
            steps = ", with missing steps" if has_gaps else ""
            yield Breach(f"the number of values is {shown}{steps}", _fitted_to(self, feature))
        elif varying:  # Two steps of three values fit as well as three of two.
            yield self.not_run()


@dataclass(frozen=True)
class NeverMissing(Constraint):
    anomaly = "INVALID_FEATURE_SHAPE"
    expected = "a feature with a shape never to be missing"
    headline = "Missing from too many records"
    stored_as = "NeverMissing(path={path})"

    def check(self, block: Block) -> BlockViolations | None:
        return gaps(block, self.path)

    def judge(self, evidence: Evidence) -> Iterator[Verdict]:
        data, feature = evidence.data, evidence.feature
        if data.present(self.path) < data.parents(self.path):
            yield Breach(
                "the feature is missing",
                _fitted_to(self, feature)
                if feature and feature.present
                else [self.edit("shape", None)],
                records=records_missing(data, self.path),
                advice="To let it be missing, replace its shape by a value_count.",
            )


@dataclass(frozen=True)
class Nested(Constraint):
    depth: int

    anomaly = "VALUE_NESTEDNESS_MISMATCH"
    stored_as = "Nested(path={path}, depth={depth})"

    @property
    def expected(self) -> str:
        return f"lists nested {self.depth} deep"

    def check(self, block: Block) -> BlockViolations | None:
        columns = block.columns_at(self.path)
        return violations_in(
            [c.rows for c in columns if c.depth != self.depth and c.kind and len(c.rows)]
        )

    def judge(self, evidence: Evidence) -> Iterator[Verdict]:
        feature = evidence.feature
        if feature and (depths := {v.depth for v in feature.variants if v.count} - {self.depth}):
            yield Breach(f"there are lists nested {max(depths)} deep", _fitted_to(self, feature))


@dataclass(frozen=True)
class _Length(Constraint):
    level: int
    depth: int
    limit: int
    where: tuple[Any, ...]

    @property
    def allowed(self) -> tuple[int, int]:
        raise NotImplementedError

    def _amount(self, number: int) -> str:
        is_innermost = self.level == self.depth - 1
        amount = count(number, "value" if is_innermost else "step")
        return f"{amount} in a step" if self.level else amount

    def check(self, block: Block) -> BlockViolations | None:
        found = []
        for column in block.columns_at(self.path):
            if self.level < len(column.levels):
                lists = lengths_outside(column.levels[self.level].offsets, *self.allowed)
                found += [column.rows_of_lists(lists, self.level)] if len(lists) else []
        return violations_in(found) if found else None

    def judge(self, evidence: Evidence) -> Iterator[Verdict]:
        feature = evidence.feature
        if feature is None or self.level >= len(feature.levels):
            return
        level = feature.levels[self.level]
        if level.present:
            least, most = self.allowed
            for end, length in ("min", level.shortest), ("max", level.longest):
                if length < least if end == "min" else length > most:
                    edit = Edit((*address_of(self.path), *self.where, end), length)
                    extent = "as few as" if end == "min" else "as many as"
                    yield Breach(f"the feature has {extent} {length:,}", [edit])


@dataclass(frozen=True)
class AtLeast(_Length):
    anomaly = "FEATURE_TYPE_LOW_NUMBER_VALUES"
    stored_as = "AtLeast(path={path}, level={level}, limit={limit})"

    @property
    def allowed(self) -> tuple[int, int]:
        return self.limit, NO_LIMIT

    @property
    def expected(self) -> str:
        return f"at least {self._amount(self.limit)}"


@dataclass(frozen=True)
class AtMost(_Length):
    anomaly = "FEATURE_TYPE_HIGH_NUMBER_VALUES"
    stored_as = "AtMost(path={path}, level={level}, limit={limit})"

    @property
    def allowed(self) -> tuple[int, int]:
        return 0, self.limit

    @property
    def expected(self) -> str:
        return f"at most {self._amount(self.limit)}"
