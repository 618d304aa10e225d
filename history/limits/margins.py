"""How far from its forecast each series may be.

A value fails only if its distance is all of three things: unusual for that series, more than
sampling explains, and large enough to matter. So the margin is the widest of those three.
"""

import numpy as np

from .expectations import Bounds, Expectations
from .forecast import ORDINARY
from .gapped import known, median, quantile
from .shares import limits_of_shares
from .window import FEWEST_PARTITIONS, ROOT_ID, SECONDS, Window

_FEWEST_VALUES = 10  # For a percentile to mean anything.
_LEAST_FRACTION = 0.01  # Of a value.
_COUNTER_LEAP = 10  # In usual steps.
_GRAVE_LOSS = -np.log(0.6)  # Of 40% of the records.
_LESS_PROOF = 0.75  # Of the margin.


def limits_of(window: Window, sensitivity: float) -> Bounds:
    """The least and the greatest value that passes, for each column. NaN if it is not watched."""
    watches, past = window.watches, window.values[:-1]
    # Features' own counts would only repeat the number of records and the share missing.
    is_repeat = window.where("count") & (window.features != ROOT_ID)
    is_watched = ~np.isnan(watches.least_change) & ~is_repeat & (known(past) >= FEWEST_PARTITIONS)

    low, high = np.full((2, len(window.ids)), np.nan)
    with np.errstate(invalid="ignore", divide="ignore", over="ignore"):
        watched = Expectations.of(window, np.flatnonzero(is_watched))
        for scale, bounds in _BOUNDS.items():
            series = watched.on_scale(scale)
            low[series.columns], high[series.columns] = bounds(series, sensitivity)

    # Any share missing may fall, but for that of a feature which the data never had.
    may_fall = ~watches.falls & ~(window.where("missing") & (past == 1).all(axis=0))
    low[may_fall & is_watched] = 0
    may_rise = ~watches.rises & is_watched
    high[may_rise] = np.where(window.scales[may_rise] == "share", 1, np.inf)
    return low, high


def _of_sizes(series: Expectations, sensitivity: float) -> Bounds:
    lowest, highest = series.span
    is_count = series.are("count")
    noise = series.chance / np.sqrt(np.where(is_count, np.exp(lowest), series.support))
    least = np.maximum(np.log1p(series.least_change), noise)
    unusual = series.unusual(series.errors, least)
    margin = np.maximum(unusual * np.sqrt(np.where(is_count, 1, series.shortfall)), least)
    # Fewer records have fewer distinct values, and that is for the count to tell.
    lowest -= np.where(series.are("distinct"), np.log(series.shortfall), 0)
    # Lost records often show nowhere else, so a grave loss takes less proof.
    downward = np.where(is_count, np.clip(_GRAVE_LOSS, _LESS_PROOF * margin, margin), margin)
    low, high = np.expm1([lowest - downward / sensitivity, highest + margin / sensitivity])
    return np.maximum(low, 0), high


def _of_values(series: Expectations, sensitivity: float) -> Bounds:
    spreads, steps = series.window.spreads[:-1, series.columns], np.diff(series.past, axis=0)
    # What has only ever risen is a counter, whose size says nothing of how much it may move.
    is_counter, step = quantile(steps, 0.05) > 0, median(steps)
    slack = _LEAST_FRACTION * np.abs(series.past)
    units = spreads + np.minimum(slack, np.where(is_counter, step, np.inf))

    # A tail rests on the few values beyond it, and may be long.
    is_tail = series.are("low", "high", "low_norm", "high_norm")
    support = np.where(is_tail, np.maximum(series.support / 100, 1.5), series.support)
    least = np.maximum(series.least_change, 2 * series.chance / np.sqrt(support))
    low, high = _in_units(series, sensitivity, units, least)

    # A counter may stand still, or leap.
    last, periods_since = series.past[-1], -series.window.times[-2]
    leap = np.maximum(_COUNTER_LEAP * step * periods_since, slack[-1])
    low = np.where(is_counter, np.fmin(low, last - spreads[-1]), low)
    high = np.where(is_counter, np.fmax(high, last + leap), high)

    # Where nearly all values are one value, a percentile jumps about, and shares tell more.
    is_daily_figure = series.are("median") & (median(np.abs(steps)) > 0)
    is_meaningful = (series.support >= _FEWEST_VALUES) & ((median(spreads) > 0) | is_daily_figure)
    return np.where(is_meaningful, low, np.nan), np.where(is_meaningful, high, np.nan)


def _of_lags(series: Expectations, sensitivity: float) -> Bounds:
    window = series.window
    # A tenth of a period more allows for the clocks changing, and for months of other lengths.
    units = window.spreads[:-1, series.columns] + SECONDS[window.period] / 10
    if window.period == "hour":  # A date falls behind all day, and catches up at midnight.
        units += np.where(window.are_dates()[series.columns], SECONDS["day"], 0)
    return _in_units(series, sensitivity, units, series.least_change * np.sqrt(series.shortfall))


def _in_units(
    series: Expectations, sensitivity: float, units: np.ndarray, least: np.ndarray
) -> Bounds:
    """Distances are measured in a unit for each partition, so that they grow when values do."""
    usual = quantile(units, ORDINARY)
    units = np.fmax(units, usual)
    errors = series.errors / np.vstack([usual, units[:-1]])
    margin = np.maximum(series.unusual(errors, least) * np.sqrt(series.shortfall), least)
    margin /= sensitivity
    forecasts = len(series.likely) - len(series.window.precedents)
    margins = margin * np.vstack([*[usual] * forecasts, units[series.window.precedents]])
    return np.fmin.reduce(series.likely - margins), np.fmax.reduce(series.likely + margins)


_BOUNDS = {"share": limits_of_shares, "size": _of_sizes, "value": _of_values, "lag": _of_lags}
