"""What to expect of each series today, and how wrong such forecasts were before.

A forecast is the median of the last few partitions, once any trend and season are taken out. All
arrays have a row for each partition and a column for each series, and NaN where there is no value.
"""

from typing import NamedTuple

import numpy as np

from ...core.periods import Period
from .gapped import mean, median, middles, quantile

ORDINARY = 0.8  # So many of the partitions are taken to be sound.
OUTLIER = 5  # In ordinary errors.

_RECENT = 7
_SEASONS: dict[Period, tuple[int, ...]] = {
    "hour": (24, 168),
    "day": (7,),
    "week": (),
    "month": (12,),
}
_SEASON_GAIN = 0.65  # A season is believed if it cuts the errors to less than this.


class Forecast(NamedTuple):
    expected: np.ndarray  # A row for each forecast that is plausible.
    adjusted: np.ndarray  # Each earlier value, as it would be with today's trend and season.
    errors: np.ndarray  # Of the forecast for each earlier partition.


def forecast(values: np.ndarray, times: np.ndarray, period: Period) -> Forecast:
    """`times` are in periods and have one more than the values: today's, which is 0."""
    level = values - times[:-1, None] * _slope(values, times[:-1])
    plain = best = _by_recent(level)
    seasonal = []
    for length in _SEASONS[period]:
        if not (times[:-1] % length == 0).any():
            continue
        is_sound = _are_sound(level, best, times, length)
        other = _with_season(level, np.where(is_sound, level, np.nan), times, length)
        by_plain, by_best, by_other = (
            mean(np.where(is_sound, each.errors, np.nan)) for each in (plain, best, other)
        )
        is_better = by_other < np.minimum(_SEASON_GAIN * by_plain, by_best)
        best = Forecast(*(np.where(is_better, *pair) for pair in zip(other, best, strict=True)))
        seasonal.append(other.expected)
    # A short history cannot prove a season, so what one would give is allowed all the same.
    expected = np.vstack([best.expected, *seasonal[-1:]])
    # A trend may end any day. So a forecast allows what was never seen, but does not demand it.
    seen = np.clip(best.expected, np.fmin.reduce(values), np.fmax.reduce(values))
    return best._replace(expected=np.vstack([expected, seen]))


def _are_sound(values: np.ndarray, other: Forecast, times: np.ndarray, length: int) -> np.ndarray:
    """A value that neither the season nor the other forecast explains must not decide on them."""
    errors = np.fmin(other.errors, _with_season(values, values, times, length).errors)
    # Of a phase that has come only once or twice, any value may be the usual one.
    is_new_phase = ((times[:-1, None] - times[:-1]) % length == 0).sum(axis=1, keepdims=True) <= 2
    return is_new_phase | (errors <= OUTLIER * quantile(errors, ORDINARY))


def _with_season(values: np.ndarray, sound: np.ndarray, times: np.ndarray, length: int) -> Forecast:
    """The forecast once the season of the sound values is taken out."""
    offsets = _season(sound, times, length)
    return _by_recent(values - offsets[:-1] + offsets[-1])


def _by_recent(values: np.ndarray) -> Forecast:
    """The first partitions have too few before them, so later ones make up the number."""
    rows = np.arange(len(values) + 1)[:, None]
    neighbours = np.maximum(rows - _RECENT, 0) + np.arange(_RECENT)
    neighbours += neighbours >= rows
    medians = median(values[neighbours.T])
    # A series that was absent lately is expected to be as it was before.
    expected = np.where(np.isnan(medians[-1]), median(values), medians[-1])
    return Forecast(expected[None], values, np.abs(values - medians[:-1]))


def _slope(values: np.ndarray, times: np.ndarray) -> np.ndarray:
    """The usual change in a period, where nearly all changes go one way. A single step is none."""
    apart = min(_RECENT, len(values) // 2)
    slopes = (values[apart:] - values[:-apart]) / (times[apart:] - times[:-apart])[:, None]
    is_steady = (quantile(slopes, 0.15) > 0) | (quantile(-slopes, 0.15) > 0)
    return np.where(is_steady, median(slopes), 0)


def _season(values: np.ndarray, times: np.ndarray, length: int) -> np.ndarray:
    """How far above its cycle's median each row is expected, going by its phase in the others."""
    cycles, cycle_of = np.unique(times[:-1] // length, return_inverse=True)
    levels = median(_gathered(values, cycles[:, None] == times[:-1] // length))
    is_peer = ((times[:, None] - times[:-1]) % length == 0) & ~np.eye(
        len(times), len(values), dtype=bool
    )
    lower, upper = middles(_gathered(values - levels[cycle_of], is_peer))
    # Of two middle values the smaller counts, so that one bad day in two makes no season.
    return np.nan_to_num(np.clip(0, lower, upper))


def _gathered(values: np.ndarray, is_member: np.ndarray) -> np.ndarray:
    """The rows of each group along a new first axis, padded with NaN."""
    members = np.where(is_member, np.arange(len(values)), len(values))
    members = np.sort(members)[:, : max(is_member.sum(axis=1).max(), 1)]
    return np.vstack([values, np.full(values.shape[1], np.nan)])[members.T]
