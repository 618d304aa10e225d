"""How often a feature must be there."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from tensorflow_metadata.proto.v0 import schema_pb2

from ...accumulators.violations import BlockViolations
from ...coders.blocks import Block
from ...coders.columns import NO_VALUES, Column, Indices
from ...core.kinds import Kind
from ...core.paths import FeaturePath, is_of_record
from ...core.wording import count, percent, round_down
from ...schemas.edits import Edit, address_of
from ...summaries.summary import Summary
from .constraint import Breach, Constraint, Evidence, Flaw, Verdict, violations_in
from .declared import SPECIFICATION, Declared
from .shares import Share

FIELDS = """
    Feature.presence FeaturePresence.min_fraction FeaturePresence.min_count
    Feature.group_presence FeaturePresenceWithinGroup.required
"""
_NEARLY_ALL = 0.9


def of_feature(declared: Declared) -> Iterator[Constraint]:
    if declared.feature.group_presence.required:
        yield Everywhere(declared.path, "group_presence")
        yield AtEveryStep(declared.path)
    yield from demands(declared.path, declared.feature.presence)


def demands(path: FeaturePath, presence: schema_pb2.FeaturePresence) -> Iterator[Constraint]:
    if not 0 <= presence.min_fraction <= 1 or presence.min_count < 0:
        problem = "presence needs a min_fraction from 0 to 1, and a min_count of 0 or more"
        yield Flaw(path, SPECIFICATION, problem, (Edit((*address_of(path), "presence"), None),))
        return
    if presence.min_fraction == 1:
        yield Everywhere(path, "presence")
    elif presence.min_fraction or presence.min_count:
        yield Somewhere(path)
    if 0 < presence.min_fraction < 1:
        yield OftenEnough(path, presence.min_fraction)
    if presence.min_count > 1:
        yield Enough(path, presence.min_count)


def gaps(block: Block, path: FeaturePath) -> BlockViolations | None:
    """The rows in which the feature is missing, from the record or from a struct in it."""
    columns = block.columns_at(path)
    if len(path) == 1 and len(columns) == 1 and len(columns[0].rows) == block.rows:
        return None
    wanted = np.ones(block.rows, np.int64)
    if len(path) > 1:
        parent = block.column(path.parent(), Kind.STRUCT)
        wanted = np.bincount(parent.value_rows() if parent else NO_VALUES, minlength=block.rows)
    for column in columns:
        wanted -= np.bincount(column.rows, minlength=block.rows)
    return violations_in([np.flatnonzero(wanted > 0)])


def lists_with_gaps(column: Column, depth: int) -> Indices:
    """The lists at a depth that have a step with no list."""
    outer, inner = column.levels[depth : depth + 2]
    if len(inner.slots) == outer.items:
        return NO_VALUES
    return np.flatnonzero(np.diff(inner.slots.searchsorted(outer.offsets)) < outer.lengths)


def records_missing(data: Summary, path: FeaturePath) -> int | None:
    """How many records lack the feature. None inside structs, since statistics count those."""
    if not is_of_record(path):
        return None
    return max(data.records - data.present(path), 0)


def _absence(constraint: Constraint, evidence: Evidence, field: str) -> Breach:
    named = evidence.feature is not None
    return Breach(
        "the feature has no values" if named else "the feature is missing",
        [constraint.edit(field, None)],
        anomaly="FEATURE_TYPE_NOT_PRESENT" if named else "SCHEMA_MISSING_COLUMN",
    )


@dataclass(frozen=True)
class Somewhere(Constraint):
    anomaly = "SCHEMA_MISSING_COLUMN"
    expected = "a value in some records"
    holds_in_slices = False

    def judge(self, evidence: Evidence) -> Iterator[Verdict]:
        if evidence.data.parents(self.path) and not (evidence.feature and evidence.feature.present):
            yield _absence(self, evidence, "presence")


@dataclass(frozen=True)
class Everywhere(Constraint):
    field: str

    anomaly = "FEATURE_TYPE_LOW_FRACTION_PRESENT"
    stored_as = "Everywhere(path={path})"

    @property
    def expected(self) -> str:
        return f"a value in every {self.path.parent() or 'record'}"

    def check(self, block: Block) -> BlockViolations | None:
        return gaps(block, self.path)

    def judge(self, evidence: Evidence) -> Iterator[Verdict]:
        data, feature, violations, _ = evidence
        present, records = feature.present if feature else 0, records_missing(data, self.path)
        if present >= data.parents(self.path) and not (violations and violations.at_fault):
            return
        if not present and not data.is_slice:
            yield _absence(self, evidence, self.field)._replace(records=records)
            return
        share = min(data.share_present(self.path), present / data.parents(self.path))
        edit = (
            _lower_fraction(self, share)
            if self.field == "presence"
            else self.edit(self.field, None)
        )
        yield Breach("the feature is missing", [edit], records=records)


@dataclass(frozen=True)
class AtEveryStep(Constraint):
    anomaly = "FEATURE_TYPE_LOW_FRACTION_PRESENT"
    expected = "a value at every step"
    stored_as = "AtEveryStep(path={path})"

    def check(self, block: Block) -> BlockViolations | None:
        return violations_in(
            column.rows_of_lists(lists_with_gaps(column, depth), depth)
            for column in block.columns_at(self.path)
            for depth in range(len(column.levels) - 1)
        )

    def judge(self, evidence: Evidence) -> Iterator[Verdict]:
        levels = evidence.feature.levels if evidence.feature else []
        if any(level.missing for level in levels[1:]):
            yield Breach(
                "the feature is missing at some steps", [self.edit("group_presence", None)]
            )


@dataclass(frozen=True)
class OftenEnough(Share):
    least: float

    anomaly, quarantines = "FEATURE_TYPE_LOW_FRACTION_PRESENT", False
    stored_as = "OftenEnough(path={path})"

    @property
    def checks_records(self) -> bool:
        """Records are named only if few may lack the feature. Otherwise it tells nothing."""
        return self.least >= _NEARLY_ALL

    def check(self, block: Block) -> BlockViolations | None:
        return gaps(block, self.path)

    @property
    def expected(self) -> str:
        return f"a value in at least {percent(self.least)} of the records"

    def share_in(self, data: Summary) -> tuple[float, int]:
        return data.share_present(self.path), min(data.parents(self.path), data.records)

    def judge(self, evidence: Evidence) -> Iterator[Verdict]:
        data, share = evidence.data, evidence.data.share_present(self.path)
        # A feature that all the data lacks is left to Somewhere, which does not look at slices.
        is_counted = evidence.feature and (evidence.feature.present or data.is_slice)
        if is_counted and data.parents(self.path) and share < self.least:
            records = records_missing(data, self.path)
            how_often = "" if records else f" from {percent(1 - share)} of its structs"
            edits = [_lower_fraction(self, share)]
            yield Breach(f"the feature is missing{how_often}", edits, records=records or None)


@dataclass(frozen=True)
class Enough(Constraint):
    least: int

    anomaly = "FEATURE_TYPE_LOW_NUMBER_PRESENT"
    holds_in_slices = False

    @property
    def expected(self) -> str:
        return f"a value in at least {count(self.least, 'record')}"

    def judge(self, evidence: Evidence) -> Iterator[Verdict]:
        if evidence.feature and 0 < (present := evidence.feature.present) < self.least:
            if evidence.data.is_sample:
                yield self.not_run("the statistics are of a sample")
            else:
                seen = f"the feature is in only {count(present, 'record')}"
                yield Breach(seen, [self.edit("presence.min_count", present)])


def _lower_fraction(constraint: Constraint, share: float) -> Edit:
    return constraint.edit("presence.min_fraction", round_down(share))
