"""Learning limits from earlier partitions, and judging a partition by them."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import NamedTuple, TypeAlias

from msgspec import Struct

from ..accumulators.state import State
from ..checks.findings import Finding, Measurement, Unwatched
from ..core.paths import ROOT, FeaturePath
from ..core.periods import Period
from ..summaries.summary import Summary

LOOKBACK: dict[Period, int] = {"hour": 672, "day": 56, "week": 56, "month": 56}


class Series(NamedTuple):
    path: FeaturePath
    metric: str
    key: str = ""


Limits: TypeAlias = list[tuple[Series, float, float]]


class Metrics(Struct):
    records: int

    def values(self) -> dict[Series, float]:
        return {Series(ROOT, "count"): self.records}


class Past(NamedTuple):
    start: datetime
    metrics: Metrics
    status: str


class Assessment(NamedTuple):
    findings: list[Finding]
    unwatched: list[Unwatched]
    limits: Limits


def measure(summary: Summary, state: State, start: datetime) -> Metrics:
    return Metrics(summary.records)


def assess(
    today: Metrics,
    past: Sequence[Past],
    period: Period,
    sensitivity: float,
    ignored: Collection[FeaturePath],
) -> Assessment:
    counts = [each.metrics.records for each in past if each.status in ("good", "accepted")]
    if len(counts) < 8:
        return Assessment([], [Unwatched(ROOT, "the history has fewer than 8 partitions")], [])
    low, high = min(counts) / (1 + 0.3 / sensitivity), max(counts) * (1 + 0.3 / sensitivity)
    finding = Finding(
        path=ROOT,
        kind="UNKNOWN_TYPE",
        severity="error",
        expected=f"{low:,.0f} to {high:,.0f} records",
        seen=f"{today.records:,}",
        measurement=Measurement("count", today.records, low, high),
    )
    findings = [] if low <= today.records <= high else [finding]
    return Assessment(findings, [], [(Series(ROOT, "count"), low, high)])
