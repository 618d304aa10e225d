"""Bins for dates, times and durations, whose edges are round in the calendar and on the clock."""

from collections.abc import Sequence

import numpy as np

from ...core.logical_types import DATE, UNITS_PER_DAY, UTC_TIMESTAMP, LogicalType, show_value
from .histograms import MOST_BINS, Bins, Curve, body_of

_SECOND, _DAY = 10**6, UNITS_PER_DAY["us"]
_MONTH = 2_629_746 * _SECOND  # On average.
_STEPS = [
    *(10**power for power in range(6)),
    *(_SECOND * seconds for seconds in (1, 2, 5, 15, 30, 60, 120, 300, 900, 1800)),
    *(_SECOND * 3600 * hours for hours in (1, 2, 3, 6, 12)),
    *(_DAY * days for days in (1, 2, 7)),
]
_LONG_STEPS = [count * 10**power for power in range(9) for count in (1, 2, 5)]
_FURTHEST = 2**62  # In microseconds: any edge must still fit in NumPy's calendar.


def time_bins(curves: Sequence[Curve], logical_type: LogicalType) -> tuple[Bins, list[str]]:
    """The bins, in the type's own unit, and a name for each edge."""
    ends = (logical_type.microseconds(end) for end in body_of(curves))
    low, high = (min(max(end, -_FURTHEST), _FURTHEST) for end in ends)
    per_day = UNITS_PER_DAY[logical_type.unit]
    least_step = max((high - low) / (MOST_BINS - 1), _DAY / per_day)
    if logical_type.is_instant and least_step > _STEPS[-1]:
        edges, names = _months(low, high, least_step)
    else:
        steps = [*_STEPS, *(_DAY * 10 * days for days in _LONG_STEPS)]
        step = next(step for step in steps if step >= least_step)
        edges = [step * number for number in range(low // step, high // step + 2)]
        names = [_name(edge, step, logical_type) for edge in edges]
    return Bins([edge * per_day / _DAY for edge in edges], False, True), names


def _months(low: int, high: int, least_step: float) -> tuple[list[int], list[str]]:
    steps = [1, 3, 6, *(12 * years for years in _LONG_STEPS)]
    step = next(step for step in steps if step * _MONTH >= least_step)
    first, last = np.array([low, high], "datetime64[us]").astype("datetime64[M]").astype(int)
    months = (np.arange(first // step, last // step + 2) * step).astype("datetime64[M]")
    names = months if step < 12 else months.astype("datetime64[Y]")
    return months.astype("datetime64[us]").astype(int).tolist(), list(map(str, names))


def _name(edge: int, step: int, logical_type: LogicalType) -> str:
    if not logical_type.is_instant:
        return show_value(edge, LogicalType(logical_type.name, "us"))
    if step >= _DAY:
        return show_value(edge // _DAY, DATE)
    shown = show_value(edge, UTC_TIMESTAMP)
    return shown if logical_type.zone else shown.removesuffix(" UTC")
