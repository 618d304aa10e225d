"""The verdict on a partition, as a pure function of its metrics and those of earlier ones."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

import numpy as np
from msgspec import Struct, structs

from ...checks.findings import Finding, Unwatched
from ...core.options.gate import Rule
from ...core.paths import ROOT, FeaturePath
from ...core.periods import Period
from ...core.wording import count
from .causes import Breach, causes_of
from .gapped import known
from .margins import limits_of
from .measuring import Metrics, Series, feature_ids, looked_up, series_ids
from .window import FEWEST_PARTITIONS, Past, Window, chosen
from .wording import finding_of

_LIMIT = np.dtype([("series", "<u8"), ("low", "<f8"), ("high", "<f8")])
_ROUNDING = 1e-9
_NOT_OF_VALUES = "type", "missing", "list_length"
_MOSTLY_ONE_DATE = 0.75


class Limits(Struct):
    """Those of every series that was watched in one partition."""

    packed: bytes = b""

    def of(self, series: Collection[Series]) -> tuple[np.ndarray, np.ndarray]:
        """The lower and the upper limit of each, or NaN if it was not watched."""
        rows = looked_up(np.frombuffer(self.packed, _LIMIT), series_ids(series))
        return rows["low"], rows["high"]


class Assessment(NamedTuple):
    findings: list[Finding]
    series: list[Series]  # The one behind each finding.
    unwatched: list[Unwatched]
    limits: Limits
    metrics: Metrics  # The partition's, with the values that take a history to work out.


def assess(
    today: Metrics,
    start: datetime,
    past: Sequence[Past],
    period: Period,
    sensitivity: float = 1,
    ignored: Collection[FeaturePath] = (),
    rules: Sequence[Rule] = (),
) -> Assessment:
    """`past` is in order of time, and of any status.

    The rules are not applied. They only keep apart the findings that they would treat differently.
    """
    window = Window(today, start, chosen(past, start, period), period)
    paths = [feature.path for feature in today.features if feature.path not in ignored]
    if len(window.past) < FEWEST_PARTITIONS:
        reason = (
            f"limits take {FEWEST_PARTITIONS} earlier partitions, and there are {len(window.past)}"
        )
        unwatched = [Unwatched(path, reason) for path in (ROOT, *paths)]
        return Assessment([], [], unwatched, Limits(), _completed(today, window))

    low, high = limits_of(window, sensitivity)
    calendars = _calendars(window)
    is_watched = ~np.isnan(low) & ~np.isin(window.features, feature_ids(ignored))
    is_watched &= window.where(*_NOT_OF_VALUES) | ~np.isin(window.features, feature_ids(calendars))
    is_outside = (window.today < low - _ROUNDING * abs(low)) | (
        window.today > high + _ROUNDING * abs(high)
    )
    breaches = [
        Breach.of(window, column, low[column], high[column])
        for column in np.flatnonzero(is_watched & is_outside).tolist()
    ]
    # Data with no records fails as such, whatever came before it.
    causes = causes_of(breaches, window, rules) if window.records[-1] else []

    limits = np.rec.fromarrays([window.ids, low, high], dtype=_LIMIT)[is_watched]
    return Assessment(
        [finding_of(cause, window) for cause in causes],
        [cause.lead.series for cause in causes],
        list(_unwatched(window, paths, calendars)),
        Limits(limits.tobytes()),
        _completed(today, window),
    )


def _calendars(window: Window) -> set[FeaturePath]:
    """The features that have mostly spelt the partition's date, and do so today."""
    *earlier, today = window.partitions
    times = Counter(
        feature.path
        for partition in earlier
        for feature in partition.features
        if feature.calendar >= _MOSTLY_ONE_DATE
    )
    return {f.path for f in today.features if f.calendar and 2 * times[f.path] > len(earlier)}


def _unwatched(
    window: Window, paths: list[FeaturePath], calendars: set[FeaturePath]
) -> Iterator[Unwatched]:
    if not window.where("duplicates").any():
        yield Unwatched(ROOT, "duplicates and stale records show only in a profile of this release")
    types = window.where("type")
    had_values = dict(
        zip(window.features[types].tolist(), known(window.values[:-1, types]).tolist(), strict=True)
    )
    for path, id_ in zip(paths, feature_ids(paths).tolist(), strict=True):
        if path in calendars:
            yield Unwatched(path, "the values follow the calendar, and pass as long as they do")
        elif (times := had_values.get(id_, 0)) < FEWEST_PARTITIONS:
            partitions = count(times, "recent partition")
            yield Unwatched(
                path, f"there were values in {partitions}, and limits take {FEWEST_PARTITIONS}"
            )


def _completed(today: Metrics, window: Window) -> Metrics:
    readings = today.readings.copy()
    is_open = np.isnan(readings["value"])
    readings["value"][is_open] = window.today[window.ids.searchsorted(readings["series"][is_open])]
    return structs.replace(today, packed_readings=readings.tobytes())
