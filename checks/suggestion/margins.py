"""Limits that another sample of about this size, from the same source, will keep to."""

import math
from statistics import NormalDist

import numpy as np

from ..constraints.shares import with_margin
from ..drift.bins import RANGES
from ..drift.distances import divergence_quantile
from ..drift.measuring import LEAST_EFFECT, significance_level
from ..drift.samples import Sample

# How many copies of a value can hardly all have been missed.
_FEWEST_COPIES = 20
# A tail is long if it reaches further, in distances from the median to its decile, than a normal
# one of any size would; or if that distance is this many times the other side's.
_LONGEST_REACH, _MOST_LOPSIDED = 5, 2
_HARDLY_EVER, _MANY_TIMES = 1e-6, 10
_BLIND = 0.5  # Where chance alone scores this, drift cannot be seen.


def least_share(share: float, draws: float) -> float:
    missing = 1 - with_margin(share, draws)
    return _outward(1 - missing, -min(missing, 1 - missing) / 10) if missing < 1 else 0


def _shares(sample: Sample) -> np.ndarray:
    return np.array(list(sample.listing.weights.values() if sample.listing else ())) / sample.total


def is_closed(sample: Sample) -> bool:
    """Whether the data has shown all the values that it can have."""
    shares = _shares(sample)
    rarest = shares.min() if math.isclose(shares.sum(), 1) else 0
    # Another might be as much rarer than the rarest as that is than the average.
    return rarest * sample.draws * rarest * len(shares) >= _FEWEST_COPIES


def least_domain_mass(sample: Sample) -> float:
    """New values are about as common as those that were seen once (Good and Turing)."""
    shares = _shares(sample)
    repeated = shares[shares * sample.feature.value_count >= 1.5].sum()
    return least_share(min(repeated, 1), sample.draws)


def drift_threshold(sample: Sample) -> float | None:
    """The least effect, on top of what chance gives two samples like this one."""
    if sample.is_numeric and not sample.feature.is_categorical:
        bins = min(len(sample.curve.knots), RANGES) if sample.curve else 0
        shares = np.ones(bins) / bins
    else:
        shares = _shares(sample)
    if not len(shares):
        return None
    pooled, draws = 2 * sample.draws * shares, (sample.draws, sample.draws)
    chance = divergence_quantile(pooled, np.ceil(pooled), draws, significance_level(sample.data))
    return math.ceil(1000 * (LEAST_EFFECT + chance)) / 1000 if chance < _BLIND else None


def value_range(sample: Sample, is_named_as_amount: bool) -> tuple[float | None, float | None]:
    """Limits with a margin. The end of a long tail gets none, unless that limit is zero."""
    assert sample.feature.numbers.extremes is not None
    least, most = sample.feature.numbers.extremes
    if least < most and is_closed(sample):
        return least, most
    low, median, high = sample.quantiles([0.1, 0.5, 0.9])
    below = _overshoot(median - least, median - low, high - median, most - least)
    above = _overshoot(most - median, high - median, median - low, most - least)
    lower = None if below is None else _outward(least - below, -below / 2)
    upper = None if above is None else _outward(most + above, above / 2)
    # Values that stop at zero, lean on it or stay well clear of it are amounts.
    is_amount = above is None or is_named_as_amount or _avoids_zero(low, median, sample.size)
    if least == 0 or (least > 0 and (is_amount or least >= 2 * (low - least))):
        lower = max(lower or 0, 0)
    return lower, upper


def _avoids_zero(low: float, median: float, size: int) -> bool:
    """Whether a normal tail with this first decile would hardly ever reach below zero, or would
    have done so many times. In the second case something must have held the values back.
    """
    if low == median:
        return False
    deviation = (median - low) / NormalDist().inv_cdf(0.9)
    negatives = size * NormalDist(median, deviation).cdf(0) if deviation else 0
    return negatives < _HARDLY_EVER or negatives > _MANY_TIMES


def _overshoot(reach: float, decile: float, other_decile: float, span: float) -> float | None:
    """How far past its end a tail may go. The thinner it is there, the further."""
    is_lopsided = decile > _MOST_LOPSIDED * other_decile
    if not 0 < span < math.inf or reach > _LONGEST_REACH * decile or is_lopsided:
        return None
    overshoot = max(span, reach * (reach / decile)) if reach else span
    return int(overshoot) if isinstance(span, int) else overshoot  # Doubles blur large integers.


def _outward(number: float, by: float) -> float:
    """A round number that is no further than `by` from this one, on that side of it."""
    if not by or not math.isfinite(number):
        return number
    digits = -math.floor(math.log10(abs(by)))
    # In integers, so that nothing is rounded on the way. A step is `times` over `over`.
    times, over = 10 ** max(-digits, 0), 10 ** max(digits, 0)
    numerator, denominator = number.as_integer_ratio()
    steps, rest = divmod(numerator * over, denominator * times)
    if rest and by > 0:
        steps += 1
    return steps * times if digits <= 0 else steps / over
