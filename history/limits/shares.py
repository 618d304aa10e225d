"""The limits of shares, which are most of the series and catch most faults. Margins are angles."""

import numpy as np

from ...summaries.metrics.readings import LEAST_LISTED_SHARE
from .expectations import Bounds, Expectations, angle_of, share_of
from .forecast import ORDINARY
from .gapped import median, quantile

_LEAST_ANGLE = 0.08  # From 50% to 58%, or from 10% to 15%.
_LEAST_EXCEPTIONS = 0.1  # To what held for every value, such as being a whole number.
_LIKE_THE_REST = 0.8  # Of the typical margin of a common value.
_REMNANT = 1 / 25  # With less than this of its least share, a value has as good as gone.

_OF_ONE_VALUE = "value", "category"
_OF_THE_MIX = *_OF_ONE_VALUE, "zeros", "negatives", "multiples", "shape", "longer"


def limits_of_shares(series: Expectations, sensitivity: float) -> Bounds:
    lowest, highest = series.span
    noise = np.maximum(series.chance / (2 * np.sqrt(series.support)), _LEAST_ANGLE) / sensitivity
    harmless = 2 * np.maximum(1 / np.sqrt(series.usual_support), _LEAST_ANGLE)
    unusual = series.unusual(series.errors, harmless)
    was_all = np.fmin.reduce(series.past) == 1
    passing = np.where(was_all, 0, _of_passers(series))
    swing = np.maximum.reduce([unusual, _like_the_rest(series, unusual), passing])
    margin = np.maximum(swing / sensitivity, noise)

    least = np.minimum(series.least_change, np.where(was_all, _LEAST_EXCEPTIONS, 1)) / sensitivity
    low = np.minimum(share_of(lowest - margin), share_of(lowest) - least)
    high = np.maximum(share_of(highest + margin), share_of(highest) + least)

    # A share this near an end cannot be told from it: it is a record or two, or goes unlisted.
    blur = np.maximum(1.5 / series.support, LEAST_LISTED_SHARE)
    low, high = np.where(low < blur, 0, low), np.where(high > 1 - blur, 1, high)
    # However much a share varies, what was always there must not vanish, nor take over.
    floor = _remnant(series.past, share_of(lowest - noise), blur)
    ceiling = 1 - _remnant(1 - series.past, 1 - share_of(highest + noise), blur)
    may_take_over = series.are(*_OF_ONE_VALUE)  # The id of a run does. A stuck one shows in "top".
    return np.maximum(low, floor), np.where(may_take_over, high, np.minimum(high, ceiling))


def _like_the_rest(series: Expectations, unusual: np.ndarray) -> np.ndarray:
    """Where records come in clumps the whole mix swings, and a quiet spell of one value is luck."""
    is_common = series.are(*_OF_ONE_VALUE) & (np.abs(median(series.past) - 0.5) < 0.45)
    typical = np.median(unusual[is_common]) if is_common.any() else 0
    has_moved = np.fmax.reduce(series.past) > np.fmin.reduce(series.past)
    return np.where(series.are(*_OF_THE_MIX) & has_moved, _LIKE_THE_REST * typical, 0)


def _of_passers(series: Expectations) -> np.ndarray:
    """Where values come and go, the next to come may be as common as those before it were."""
    window, columns = series.window, series.columns
    is_affected = series.are("multiples") | series.are(*_OF_ONE_VALUE) & ~window.is_usual[columns]
    commonest = quantile(window.passing_shares[:-1, columns], ORDINARY)
    return np.where(is_affected, 2 * angle_of(commonest), 0)


def _remnant(past: np.ndarray, by_chance: np.ndarray, blur: np.ndarray) -> np.ndarray:
    """What must be left of a share, or 0 if it came near that before, or may by chance."""
    least = quantile(past, 0.05)
    must_stay = (least > 3 * blur) & (by_chance > blur)
    return np.where(must_stay, np.clip(_REMNANT * least, blur, by_chance), 0)
