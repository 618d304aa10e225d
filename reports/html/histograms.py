"""Bins for a feature's numbers, chosen so that a long tail does not flatten the rest.

All of a feature's slices, and its baseline, share the bins, so that they can be compared by eye.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...summaries.distribution import MOST_POINTS, Distribution
from ...summaries.feature import FeatureSummary, Numbers

MOST_BINS = 32
_LEVELS = np.array([0, 0.01, 0.05, 0.25, 0.75, 0.95, 0.99, 1])
# Round numbers that divide a decade evenly, by the most decades that they serve for.
_LADDERS = {
    3: (1, 1.25, 1.6, 2, 2.5, 3.2, 4, 5, 6.3, 8),
    6: (1, 1.6, 2.5, 4, 6.3),
    11: (1, 2, 5),
}
_WIDE_GAP = 8
_LARGEST = 1e300  # Leaves room to subtract numbers, and to round them up.


class Curve(NamedTuple):
    """A cumulative distribution, straight between its knots. A repeated value makes a step."""

    values: np.ndarray
    shares: np.ndarray


class _Spread(NamedTuple):
    """The extremes, and some percentiles."""

    least: float
    p1: float
    p5: float
    p25: float
    p75: float
    p95: float
    p99: float
    greatest: float

    @property
    def middle(self) -> float:
        return self.p75 - self.p25

    @property
    def body(self) -> tuple[float, float]:
        """The range without far outliers, but with nine values in ten."""
        reach = 4 * self.middle or self.p99 - self.p1 or math.inf
        return (
            max(self.least, min(self.p25 - reach, self.p5)),
            min(self.greatest, max(self.p75 + reach, self.p95)),
        )


class Bins(NamedTuple):
    """Each holds its lower edge. One more at each end holds whatever is beyond the edges."""

    edges: list[float]
    is_log: bool
    is_integral: bool

    def shares(self, curve: Curve) -> list[float]:
        # Cutting just short of an edge keeps a float32's 0.7 in the bin that starts at 0.7.
        edges = np.array(self.edges)
        margin = 1e-4 * (edges if self.is_log else edges[1] - edges[0])
        below = np.ones(len(edges) + 1)
        below[:-1] = np.interp(edges - (0.5 if self.is_integral else margin), *curve, 0, 1)
        below[1:] -= below[:-1].copy()
        return below.round(6).tolist()


def curve_of(feature: FeatureSummary) -> Curve | None:
    """The curve of the finite numbers, if there are any."""
    if feature.form != "numbers":
        return None
    numbers = feature.by_weight.numbers
    values, totals = _from_points(numbers.points) if numbers.points else _from_histograms(numbers)
    if not len(values) or not totals[-1] > 0:
        return None
    if values[0] < -_LARGEST or values[-1] > _LARGEST:
        values = values.clip(-_LARGEST, _LARGEST)
    return Curve(values, totals / totals[-1])


def _from_points(points: Distribution) -> tuple[np.ndarray, np.ndarray]:
    values, weights = points.values.astype(float).clip(-_LARGEST, _LARGEST), points.weights
    totals = weights.cumsum()
    starts, spread = values, np.zeros(len(values))
    if not points.exact and len(values) > 2:
        # A point stands for the values since the last. Weight beyond the usual is its own repeats.
        starts = _starts(values)
        spread[1:] = np.minimum(weights[1:], totals[-1] / MOST_POINTS)
    before = np.append(0, totals)[:-1]
    knots = [starts, values, values], [before, np.minimum(before + spread, totals), totals]
    return np.column_stack(knots[0]).ravel(), np.column_stack(knots[1]).ravel()


def _starts(values: np.ndarray) -> np.ndarray:
    """Where the numbers that each point stands for begin.

    A gap that is far wider than the one beside it is empty, and none lies between two integers.
    """
    gaps = np.diff(values)
    beside = np.minimum(np.append(np.inf, gaps[:-1]), np.append(gaps[1:], np.inf))
    reach = np.where(gaps > _WIDE_GAP * beside, beside, gaps)
    if (values == values.round()).all():
        reach -= 1
    return np.append(values[0], np.maximum(values[1:] - reach, values[:-1]))


def _from_histograms(numbers: Numbers) -> tuple[np.ndarray, np.ndarray]:
    """TFDV's quantiles tell of the body, and its equal widths of the tails."""
    knots = []
    for histogram in numbers.equal_width, numbers.equal_mass:
        total = 0.0
        for bucket in histogram:
            knots.append((bucket.low, total))
            knots.append((bucket.high, total := total + bucket.weight))
    finite = np.array(sorted(k for k in knots if math.isfinite(k[0]))).reshape(-1, 2)
    return finite[:, 0], np.maximum.accumulate(finite[:, 1])


def _spreads(curves: Sequence[Curve]) -> list[_Spread]:
    return [_Spread(*np.interp(_LEVELS, c.shares, c.values).tolist()) for c in curves]


def _body(spreads: Sequence[_Spread]) -> tuple[float, float]:
    lows, highs = zip(*(spread.body for spread in spreads), strict=True)
    return min(lows), max(highs)


def body_of(curves: Sequence[Curve]) -> tuple[float, float]:
    """The range of all the curves, without their far outliers."""
    return _body(_spreads(curves))


def choose_bins(curves: Sequence[Curve], is_integral: bool) -> Bins:
    spreads = _spreads(curves)
    least, greatest = min(s.least for s in spreads), max(s.greatest for s in spreads)
    if is_integral and greatest - least < MOST_BINS:
        return Bins(_even_edges(least, greatest, True), False, True)
    low, high = _body(spreads)
    is_flattened = any(
        s.p99 - low > 3 * (high - low) or 0 < s.middle < (high - low) / 40 for s in spreads
    )
    if is_flattened and min(s.p1 for s in spreads) >= 0:
        start = min(_least_positive(curve) for curve in curves)
        end = min(greatest, 10 * max(s.p99 for s in spreads))
        if end > 100 * start:
            return Bins(_log_edges(start, end, is_integral), True, is_integral)
    return Bins(_even_edges(low, high, is_integral), False, is_integral)


def _least_positive(curve: Curve) -> float:
    """The first percentile of the positive values. Those below it may span many decades."""
    first = curve.values.searchsorted(0, "right")
    if first == len(curve.values):
        return math.inf
    share = curve.shares[first] + 0.01 * (1 - curve.shares[first])
    return max(float(np.interp(share, curve.shares, curve.values)), curve.values[first], 1e-300)


def _even_edges(low: float, high: float, is_integral: bool) -> list[float]:
    size = max(abs(low), abs(high))
    width = high - low or (0 if is_integral else size or 1)
    least_step = max(width / MOST_BINS, size * 1e-14, 1 if is_integral else 1e-300)
    exponent = math.floor(math.log10(least_step))
    step = next(step for step in (1, 2, 5, 10) if step * 10.0**exponent >= least_step)
    first, last = (math.floor(end / (step * 10.0**exponent) + 1e-4) for end in (low, high))
    # Dividing by a power of ten gives the double nearest to a decimal; multiplying does not.
    times, over = step * 10.0 ** max(exponent, 0), 10.0 ** max(-exponent, 0)
    return [number * times / over for number in range(first, last + 2)]


def _log_edges(low: float, high: float, is_integral: bool) -> list[float]:
    first, last = math.floor(math.log10(low)), math.floor(math.log10(high)) + 1
    ladder = next((rungs for most, rungs in _LADDERS.items() if last - first <= most), (1,))
    stride = math.ceil((last - first) / MOST_BINS)
    edges = [float(f"{r}e{power}") for power in range(first, last + stride, stride) for r in ladder]
    if is_integral:
        edges = sorted({float(math.ceil(edge)) for edge in edges})
    start = max(sum(edge <= low for edge in edges) - 1, 0)
    return edges[start : sum(edge <= high for edge in edges) + 1]
