"""Limits on dates and timestamps, which tags give as people write them."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ....accumulators.violations import BlockViolations
from ....coders.blocks import Block
from ....coders.columns import Indices, Strings
from ....coders.logical.parsing import parse
from ....coders.logical.values import as_numbers
from ....core.kinds import Kind
from ....core.logical_types import DATE, TIMESTAMP, UNITS_PER_DAY, LogicalType, show_value
from ....core.schema_types import TYPE_TAG, tag_of
from ....core.wording import percent, round_up
from ....schemas.edits import tag_edit
from ....summaries.feature import FeatureSummary
from ..constraint import Breach, Constraint, Evidence, Flaw, Verdict, violations_in
from ..declared import SPECIFICATION, Declared

FIELDS = ""

EARLIEST, LATEST, NEAR_EPOCH = TIME_TAGS = "earliest", "latest", "max_share_in_january_1970"
_DAY = UNITS_PER_DAY["us"]


def of_feature(declared: Declared) -> Iterator[Constraint]:
    """Without a logical type, the tags may be the user's own."""
    path, logical_type = declared.path, declared.logical_type
    if logical_type is None:
        return
    for key in TIME_TAGS:
        if (written := tag_of(declared.feature, key)) is None:
            continue
        try:
            if not logical_type.is_instant:
                raise ValueError(f"needs the {TYPE_TAG} date or timestamp")
            if key == NEAR_EPOCH:
                yield SeldomNearEpoch(path, logical_type, _share(written))
            else:
                yield TimeLimit(path, logical_type, key, _microseconds(written, key), written)
        except ValueError as error:
            problem = f"the tag {key} {error}"
            yield Flaw(path, SPECIFICATION, problem, (tag_edit(path, key, None),))


def _share(written: str) -> float:
    if not (written.replace(".", "", 1).isdecimal() and float(written) <= 1):
        raise ValueError("needs a share from 0 to 1")
    return float(written)


def _microseconds(written: str, key: str) -> int:
    """The limit in microseconds. A latest day with no time lasts until its end."""
    [microseconds], [fits] = parse(Strings.of([written.encode()]), TIMESTAMP)
    if not fits:
        raise ValueError("needs a time such as 2024-01-31 or 2024-01-31 10:00")
    is_whole_day = key == LATEST and ":" not in written
    return int(microseconds) + (_DAY - 1 if is_whole_day else 0)


def _times(feature: FeatureSummary | None, declared: LogicalType) -> FeatureSummary | None:
    """The feature as numbers, if those are dates or timestamps."""
    numeric = feature and feature.numeric
    if numeric is None or numeric.kind != Kind.INT or numeric.numbers.extremes is None:
        return None
    return numeric if (numeric.logical_type or declared).is_instant else None


def share_near_epoch(times: FeatureSummary, logical_type: LogicalType) -> float:
    """A time that was zero, or was read in too fine a unit, falls in January 1970."""
    points = times.numbers.points
    if points is None:
        return math.nan
    end = 31 * UNITS_PER_DAY[logical_type.unit]
    return points.weights[(points.values >= 0) & (points.values < end)].sum() / times.value_count


@dataclass(frozen=True)
class _OnTimes(Constraint):
    declared: LogicalType

    def _unless_times(self, feature: FeatureSummary | None) -> Iterator[Verdict]:
        """The check is not run on text that was profiled without being read as times."""
        if (
            feature
            and feature.kind == Kind.BYTES
            and feature.value_count
            and not feature.as_numbers
        ):
            yield self.not_run()


@dataclass(frozen=True)
class TimeLimit(_OnTimes):
    key: str
    microseconds: int
    written: str

    stored_as = "TimeLimit(path={path}, end={key}, microseconds={microseconds})"
    watches_values = True

    @property
    def anomaly(self) -> str:
        return "INT_TYPE_SMALL_INT" if self.key == EARLIEST else "INT_TYPE_BIG_INT"

    @property
    def expected(self) -> str:
        side = "before" if self.key == EARLIEST else "after"
        return f"no {self.declared.name} {side} {self.written}"

    def _offending(self, numbers: np.ndarray, logical_type: LogicalType) -> Indices:
        last, rest = divmod(self.microseconds * UNITS_PER_DAY[logical_type.unit], _DAY)
        limit = last + 1 if self.key == EARLIEST and rest else last
        limit = min(max(limit, -(2**63)), 2**63 - 1)
        return np.flatnonzero(numbers < limit if self.key == EARLIEST else numbers > limit)

    def check(self, block: Block) -> BlockViolations | None:
        found = [
            column.rows_of_values(self._offending(np.asarray(column.values), column.logical_type))
            for column in map(as_numbers, block.columns_at(self.path))
            if column.kind == Kind.INT and column.logical_type and column.logical_type.is_instant
        ]
        return violations_in(found)

    def judge(self, evidence: Evidence) -> Iterator[Verdict]:
        times = _times(evidence.feature, self.declared)
        if times is None:
            yield from self._unless_times(evidence.feature)
            return
        logical_type = times.logical_type or self.declared
        assert times.numbers.extremes
        worst = min(times.numbers.extremes) if self.key == EARLIEST else max(times.numbers.extremes)
        if len(self._offending(np.array([worst]), logical_type)):
            day = show_value(logical_type.microseconds(worst) // _DAY, DATE)
            can_be_written = len(day) == len("2024-01-31") and day[:4].isdigit() and day > "0001"
            edit = tag_edit(self.path, self.key, day if can_be_written else None)
            fault = f"there are {'earlier' if self.key == EARLIEST else 'later'} values"
            yield Breach(fault, [edit], [worst])


@dataclass(frozen=True)
class SeldomNearEpoch(_OnTimes):
    most: float

    anomaly, holds_in_slices, watches_values = "INT_TYPE_SMALL_INT", False, True
    headline = "Times in January 1970"

    @property
    def expected(self) -> str:
        return f"at most {percent(self.most)} of the {self.declared.name}s in January 1970"

    def judge(self, evidence: Evidence) -> Iterator[Verdict]:
        times = _times(evidence.feature, self.declared)
        if times is None:
            yield from self._unless_times(evidence.feature)
            return
        share = share_near_epoch(times, times.logical_type or self.declared)
        if math.isnan(share):
            yield self.not_run("the statistics have no distribution of its values")
        elif share > self.most:
            yield Breach(
                f"{percent(share)} of the values are in that month",
                [tag_edit(self.path, NEAR_EPOCH, f"{min(round_up(share), 1):f}".rstrip("0"))],
                advice="A time lands there if it is stored as zero, or read in too fine a unit.",
            )
