"""The trends of a history's metrics, for its page and for the report of one partition."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from ..core.logical_types import UNITS_PER_DAY, LogicalType
from ..core.paths import ROOT
from ..reports.trends import Trend, Trends, Unit
from ..summaries.metrics import METRICS
from .limits import Series, title_of
from .partition import Partition
from .timeline import Timeline

_MOST_KEYS = 4  # Of one metric of one feature, such as the shares of its categories.
_RECENT = 8


def trends_of(series: list[Series], partitions: Sequence[Partition], timeline: Timeline) -> Trends:
    times = [timeline.name_of(partition.start) for partition in partitions]
    if not series:
        return Trends(times, [])
    # For each series its values, its lower limits and its upper ones, by partition.
    numbers = np.transpose(
        [(p.metrics.values_of(series), *p.limits.of(series)) for p in partitions]
    )
    types = {f.path: f.logical_type for p in partitions for f in p.metrics.features}
    trends = []
    for each, of_series in zip(series, numbers, strict=True):
        unit, factor = _unit(each, types.get(each.path))
        values, lows, highs = (of_series * factor).tolist()
        trends.append(Trend(each.path, each.metric, title_of(each), unit, values, lows, highs))
    return Trends(times, trends)


def worth_drawing(partitions: Sequence[Partition]) -> list[Series]:
    """The series behind a finding, and the main ones of the latest partitions that were learnt.

    Features that have had findings come first, after the data as a whole.
    """
    at_fault = Counter(series for partition in partitions for series in partition.series_at_fault)
    learnt = [partition for partition in partitions if partition.is_learnt] or partitions
    troubled = {series.path for series in at_fault}
    places = {name: place for place, name in enumerate(METRICS)}

    def order(series: Series) -> tuple:
        feature = series.path != ROOT, series.path not in troubled, series.path
        return *feature, series.metric != "count", -at_fault[series], places[series.metric], series

    chosen = {*at_fault, *_main_series(learnt[-_RECENT:])}
    return sorted((series for series in chosen if series.metric in METRICS), key=order)


def _main_series(recent: Sequence[Partition]) -> Iterator[Series]:
    """The series to draw. A key that only some partitions list would seem to come and go."""
    *earlier, latest = [partition.metrics.values() for partition in recent] or [{}]
    drawn = Counter[Series]()
    for series in sorted(latest, key=latest.__getitem__, reverse=True):
        is_lasting = not series.key or all(series in values for values in earlier)
        # The share missing says what a feature's count would.
        if is_lasting and (series.metric != "count" or series.path == ROOT):
            drawn[metric := series._replace(key="")] += 1
            if drawn[metric] <= _MOST_KEYS:
                yield series


def _unit(series: Series, logical_type: LogicalType | None) -> tuple[Unit, float]:
    """The unit that it is drawn in, and the factor that brings its numbers to that."""
    scale = METRICS[series.metric].scale
    if scale == "value" and logical_type and logical_type.is_temporal:
        return "seconds", UNITS_PER_DAY["s"] / UNITS_PER_DAY[logical_type.unit]
    if scale == "lag":
        return "seconds", 1
    return "share" if scale == "share" else "number", 1
