"""How far from its forecast each series may be.

A value fails only if its distance is all of three things: unusual for that series, more than
sampling explains, and large enough to matter. So the margin is the widest of those three.
"""

from dataclasses import dataclass, fields
from typing import TypeAlias

import numpy as np

from ...summaries.metrics import METRICS
from ...summaries.metrics.metric import Watch
from ...summaries.metrics.readings import LEAST_LISTED_SHARE
from .forecast import forecast, known, median, quantile, root_mean_square
from .window import FEWEST_PARTITIONS, ROOT_ID, SECONDS, Window

Bounds: TypeAlias = tuple[np.ndarray, np.ndarray]

_ODDS = 100  # Against a false alarm from one metric, however many series it has.
_ORDINARY = 0.8  # So many of the partitions are taken to be sound.
_OUTLIER = 5  # An error so many times the ordinary ones was a bad day, and widens nothing.
_FEWEST_VALUES = 10  # For a percentile to mean anything.
_LEAST_ANGLE = 0.08  # From 50% to 58%, or from 10% to 15%.
_LEAST_FRACTION = 0.01  # Of a value.
_COUNTER_LEAP = 10  # In usual steps.

_WATCHES = np.array([metric.watch or Watch(np.nan) for metric in METRICS.values()]).T
_SCALES = np.array([metric.scale for metric in METRICS.values()])


@dataclass
class _Series:
    """What is known of some columns of a window. The last axis of each array runs over them."""

    columns: np.ndarray
    past: np.ndarray
    likely: np.ndarray  # What today may be like: the forecasts, and then the precedents.
    errors: np.ndarray  # Of the earlier forecasts. Both are on the scale of `_evened`.
    support: np.ndarray
    usual_support: np.ndarray
    least_change: np.ndarray
    odds: np.ndarray  # Against a false alarm from this one series.

    def only(self, wanted: np.ndarray) -> "_Series":
        return _Series(*(getattr(self, field.name)[..., wanted] for field in fields(self)))

    @property
    def span(self) -> Bounds:
        return np.fmin.reduce(self.likely), np.fmax.reduce(self.likely)

    @property
    def chance(self) -> np.ndarray:
        """So many standard errors of sampling are exceeded only against those odds."""
        return np.sqrt(2 * np.log(self.odds))

    @property
    def shortfall(self) -> np.ndarray:
        """How many times fewer values there are than usual, or 1."""
        return np.maximum(self.usual_support / self.support, 1)

    def unusual(self, errors: np.ndarray, harmless: np.ndarray) -> np.ndarray:
        """The error that would be too rare, going by the earlier ones but for the outliers.

        The fewer there are the less they tell, which Student's t allows for. This is a bound on it.
        """
        is_outlier = errors > np.maximum(_OUTLIER * quantile(errors, _ORDINARY), harmless)
        errors = np.where(is_outlier, np.nan, errors)
        count = np.maximum(known(errors), 1)
        return root_mean_square(errors) * np.sqrt(count * (self.odds ** (2 / count) - 1))


def limits_of(window: Window, sensitivity: float) -> Bounds:
    """The least and the greatest value that passes, for each column. NaN if it is not watched."""
    least_change, rises, falls = map(window.per_column, _WATCHES)
    scales, past = window.per_column(_SCALES), window.values[:-1]
    # Features' own counts would only repeat the number of records and the share missing.
    is_repeat = window.where("count") & (window.features != ROOT_ID)
    is_watched = ~np.isnan(least_change) & ~is_repeat & (known(past) >= FEWEST_PARTITIONS)

    low, high = np.full((2, len(window.ids)), np.nan)
    with np.errstate(invalid="ignore", divide="ignore", over="ignore"):
        watched = _learnt(window, np.flatnonzero(is_watched), scales, least_change)
        for scale, bounds in _BOUNDS.items():
            series = watched.only(scales[watched.columns] == scale)
            low[series.columns], high[series.columns] = bounds(series, window, sensitivity)

    # Any share missing may fall, but for that of a feature which the data never had.
    may_fall = (falls == 0) & ~(window.where("missing") & (past == 1).all(axis=0))
    low[may_fall & is_watched] = 0
    may_rise = (rises == 0) & is_watched
    high[may_rise] = np.where(scales[may_rise] == "share", 1, np.inf)
    return low, high


def _learnt(
    window: Window, columns: np.ndarray, scales: np.ndarray, least_change: np.ndarray
) -> _Series:
    past = window.values[:-1, columns]
    expected, adjusted, errors = forecast(
        _evened(past, scales[columns]), window.times, window.period
    )
    support, usual_support = window.supports[-1, columns], median(window.supports[:-1, columns])
    return _Series(
        columns,
        past,
        np.vstack([expected, adjusted[window.precedents]]),
        errors,
        np.where(support > 0, support, usual_support),
        usual_support,
        least_change[columns],
        _ODDS * np.maximum(window.peers()[columns], 1),
    )


def _evened(values: np.ndarray, scales: np.ndarray) -> np.ndarray:
    """On a scale where a distance means as much at any level.

    Shares become angles, whose sampling noise is the same near 0 as near a half. Sizes become
    logarithms, so that halving is as far as doubling.
    """
    evened, are_shares, are_sizes = values.copy(), scales == "share", scales == "size"
    evened[:, are_shares] = _angle(values[:, are_shares])
    evened[:, are_sizes] = np.log1p(values[:, are_sizes])
    return evened


def _angle(shares: np.ndarray) -> np.ndarray:
    return np.arcsin(np.sqrt(shares))


def _share(angles: np.ndarray) -> np.ndarray:
    return np.sin(np.clip(angles, 0, np.pi / 2)) ** 2


def _of_shares(series: _Series, window: Window, sensitivity: float) -> Bounds:
    lowest, highest = series.span
    noise = np.maximum(series.chance / (2 * np.sqrt(series.support)), _LEAST_ANGLE)
    margin = np.maximum(series.unusual(series.errors, 2 / np.sqrt(series.usual_support)), noise)

    # Where values come and go, the next to come may be as common as those before it were.
    is_value = window.where("value", "category")[series.columns]
    is_affected = window.where("multiples")[series.columns]
    is_affected |= is_value & ~window.is_usual[series.columns]
    passing = _angle(quantile(window.passing_shares[:-1, series.columns], _ORDINARY))
    margin = np.maximum(margin, np.where(is_affected, 2 * passing, 0))
    # However much a value's share varies, one that was always there must not vanish.
    to_vanishing = lowest - _angle(quantile(series.past, 0.05)) / 3
    downward = np.where(is_value, np.clip(to_vanishing, noise, margin), margin)

    least = series.least_change / sensitivity
    low = np.minimum(_share(lowest - downward / sensitivity), _share(lowest) - least)
    high = np.maximum(_share(highest + margin / sensitivity), _share(highest) + least)
    # A share this near an end cannot be told from it: it is a record or two, or goes unlisted.
    blur = np.maximum(1.5 / series.support, LEAST_LISTED_SHARE)
    return np.where(low < blur, 0, low), np.where(high > 1 - blur, 1, high)


def _of_sizes(series: _Series, window: Window, sensitivity: float) -> Bounds:
    lowest, highest = series.span
    is_count = window.where("count")[series.columns]
    noise = series.chance / np.sqrt(np.where(is_count, np.exp(lowest), series.support))
    least = np.maximum(np.log1p(series.least_change), noise)
    unusual = series.unusual(series.errors, least)
    margin = np.maximum(unusual * np.sqrt(np.where(is_count, 1, series.shortfall)), least)
    # Fewer records have fewer distinct values, and that is for the count to tell.
    lowest -= np.where(window.where("distinct")[series.columns], np.log(series.shortfall), 0)
    low, high = np.expm1([lowest - margin / sensitivity, highest + margin / sensitivity])
    return np.maximum(low, 0), high


def _of_values(series: _Series, window: Window, sensitivity: float) -> Bounds:
    spreads = window.spreads[:-1, series.columns]
    units = spreads + _LEAST_FRACTION * np.abs(series.past)
    low, high = _in_units(series, window, sensitivity, units)

    # What has only ever risen is a counter, which may stand still or leap as long as it goes on.
    steps, last = np.diff(series.past, axis=0), series.past[-1]
    is_counter = quantile(steps, 0.05) > 0
    leap = _COUNTER_LEAP * median(steps) * -window.times[-2]
    low = np.where(is_counter, np.fmin(low, last - spreads[-1]), low)
    high = np.where(is_counter, np.fmax(high, last + leap), high)

    # Where nearly all values are one value, a percentile jumps about, and shares tell more.
    is_daily_figure = window.where("median")[series.columns] & (median(np.abs(steps)) > 0)
    is_meaningful = (series.support >= _FEWEST_VALUES) & ((median(spreads) > 0) | is_daily_figure)
    return np.where(is_meaningful, low, np.nan), np.where(is_meaningful, high, np.nan)


def _of_lags(series: _Series, window: Window, sensitivity: float) -> Bounds:
    # A tenth of a period more allows for the clocks changing, and for months of other lengths.
    units = window.spreads[:-1, series.columns] + SECONDS[window.period] / 10
    return _in_units(series, window, sensitivity, units)


def _in_units(series: _Series, window: Window, sensitivity: float, units: np.ndarray) -> Bounds:
    """Distances are measured in a unit for each partition, so that they grow when values do."""
    usual = quantile(units, _ORDINARY)
    units = np.fmax(units, usual)
    errors = series.errors / np.vstack([usual, units[:-1]])
    margin = np.maximum(series.unusual(errors, series.least_change), series.least_change)
    margin *= np.sqrt(series.shortfall) / sensitivity
    forecasts = len(series.likely) - len(window.precedents)
    margins = margin * np.vstack([*[usual] * forecasts, units[window.precedents]])
    return np.fmin.reduce(series.likely - margins), np.fmax.reduce(series.likely + margins)


_BOUNDS = {"share": _of_shares, "size": _of_sizes, "value": _of_values, "lag": _of_lags}
