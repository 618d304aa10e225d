"""Each distance's score, and the score that chance alone exceeds with a given probability.

Chance is that of a permutation test: pool both samples, and deal the values out again. It is
worked out, not simulated.
"""

import math
from collections.abc import Callable
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from .bins import Bins
from .samples import Sample

# A bin that expects this many values of the smaller sample adds a chi-squared term to the score.
_AMPLE = 16
_DEALT = np.arange(3 * _AMPLE)
_ROUNDING = 1e-6


class Comparison(NamedTuple):
    bins: Bins
    baseline: Sample
    current: Sample

    @property
    def draws(self) -> tuple[float, float]:
        return self.baseline.draws, self.current.draws

    @property
    def pooled(self) -> np.ndarray:
        """How many of the draws are in each bin."""
        return self.draws @ self.bins.shares

    @property
    def lumps(self) -> np.ndarray:
        """How many pieces each bin is dealt in. A bin that one record may have filled is one."""
        before, now = self.bins.shares
        records = before / self.baseline.one_record + now / self.current.one_record
        is_whole = (before * now == 0) & (records < 1 + _ROUNDING)
        return np.where(is_whole, 1, np.maximum(np.ceil(self.pooled - _ROUNDING), 1))


class Distance(NamedTuple):
    name: str  # Of a DriftSkewInfo.Measurement.Type.
    words: str
    score: Callable[[Comparison], float]
    chance: Callable[[Comparison, float], float]


def _deviations(probability: float) -> float:
    return -NormalDist().inv_cdf(probability)


def _divergences(p: np.ndarray, q: np.ndarray) -> np.ndarray:
    """Each bin's term of the Jensen-Shannon divergence, in bits."""
    tiny = 1e-300
    mean = (p + q) / 2 + tiny
    return (p * np.log2(p / mean + tiny) + q * np.log2(q / mean + tiny)) / 2


def _divergence(comparison: Comparison) -> float:
    return float(_divergences(*comparison.bins.shares).sum())


def _divergence_by_chance(comparison: Comparison, level: float) -> float:
    return divergence_quantile(comparison.pooled, comparison.lumps, comparison.draws, level)


def divergence_quantile(
    pooled: np.ndarray, lumps: np.ndarray, draws: tuple[float, float], level: float
) -> float:
    """The divergence that chance exceeds with the probability `level`.

    It is a quantile of the gamma distribution that has the score's first three cumulants (Wilson
    and Hilferty).
    """
    small, large = sorted(draws)
    share, unit = small / (small + large), (1 / small + 1 / large) / (8 * math.log(2))
    is_ample = lumps * share >= _AMPLE
    ample, spread = np.count_nonzero(is_ample), share * (1 - share)
    mean, variance, third = ample * unit, 2 * ample * unit**2, 8 * ample * unit**3
    # The samples' sizes are fixed, which takes away one degree of freedom of about this size.
    in_ample = float(pooled[is_ample].sum())
    fixed = unit * in_ample / float(pooled.sum())
    is_sparse = ~is_ample & (pooled > 0)
    if is_sparse.any():
        # Bins that are alike are worked out once. A complex number makes a pair that sorts.
        alike, times = np.unique((pooled + 1j * lumps)[is_sparse], return_counts=True)
        sparse, lumps = alike.real[:, None], alike.imag[:, None]
        odds = np.maximum(lumps - _DEALT[:-1], 0) / _DEALT[1:] * (share / (1 - share))
        chances = np.ones((len(alike), len(_DEALT)))
        odds.cumprod(1, out=chances[:, 1:])
        chances /= chances.sum(1, keepdims=True)
        dealt = np.minimum(_DEALT / lumps, 1) * sparse
        terms = _divergences(dealt / small, (sparse - dealt) / large)
        weights = times[:, None] * chances

        def expected(values: np.ndarray) -> float:
            return float(np.vdot(weights, values))

        mean += expected(terms)
        terms -= (chances * terms).sum(1, keepdims=True)
        excess = dealt - share * sparse
        scatter = expected(excess**2) + spread * in_ample
        # What merely follows the number of values dealt to a side cannot vary.
        terms -= excess * (expected(terms * excess) / scatter)
        variance += expected(terms**2)
        third += expected(terms**2 * terms)
        fixed += expected(terms * excess**2) / (2 * scatter)
    mean, deviation = mean - fixed, math.sqrt(variance)
    if deviation < 1e-15:
        return mean
    z = _deviations(level)
    skew = min(max(third / deviation**3, 0.01), 3 * z)
    return mean + deviation * 2 / skew * ((1 - skew**2 / 36 + z * skew / 6) ** 3 - 1)


def _largest(gaps: np.ndarray, bins: Bins) -> float:
    """The largest gap of one bin or, since ranges are all small, of any run of ranges."""
    return float(np.ptp(np.append(0, gaps.cumsum())) if bins.are_ranges else abs(gaps).max())


def _share_gap(comparison: Comparison) -> float:
    baseline, current = comparison.bins.shares
    return _largest(current - baseline, comparison.bins)


def _share_gap_by_chance(comparison: Comparison, level: float) -> float:
    small, large = sorted(comparison.draws)
    step, pooled = 1 / small + 1 / large, comparison.pooled / (small + large)
    if comparison.bins.are_ranges:  # Kuiper's tail, 8x² exp(-2x²), solved for x.
        square = -math.log(level) / 2
        return math.sqrt(step * math.log(8 * (square + 2) / level) / 2)
    variances = (pooled * (1 - pooled)).clip(1e-300)
    z = _deviations(level * variances.max() / variances.sum() / 2)
    skew = (large - small) / (large + small) * abs(1 - 2 * pooled)
    gaps = z * np.sqrt(variances * step) + step * ((z * z - 1) / 6 * skew + 0.5)
    return float(np.minimum(gaps, comparison.pooled / small).max())


def _count_gap(comparison: Comparison) -> float:
    baseline, current = comparison.bins.shares
    before, now = comparison.baseline.total, comparison.current.total
    return _largest(current * now - baseline * before, comparison.bins) / (before + now)


def _count_gap_by_chance(comparison: Comparison, level: float) -> float:
    """This distance is meant to see a change in volume, so chance deals to either side alike."""
    pooled, draws = comparison.pooled, sum(comparison.draws)
    most, rivals = (
        (draws, 4) if comparison.bins.are_ranges else (pooled.max(), draws / pooled.max())
    )
    return min(_deviations(level / rivals / 2) * math.sqrt(most) + 1, most) / draws


JENSEN_SHANNON = Distance(
    "JENSEN_SHANNON_DIVERGENCE", "a Jensen-Shannon divergence", _divergence, _divergence_by_chance
)
L_INFINITY = Distance("L_INFTY", "an L-infinity distance", _share_gap, _share_gap_by_chance)
COUNT_DIFFERENCE = Distance(
    "NORMALIZED_ABSOLUTE_DIFFERENCE",
    "a normalized absolute difference",
    _count_gap,
    _count_gap_by_chance,
)
