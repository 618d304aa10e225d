"""What statistics tell of a feature's distribution. Where they are vague, they give bounds."""

import math
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ...core.kinds import NUMERIC, Kind
from ...core.wording import Value
from ...kernels.frequencies import LONGEST_WHOLE, counted_form
from ...summaries.distribution import MOST_POINTS
from ...summaries.feature import FeatureSummary, Numbers
from ...summaries.summary import Summary

# How far out a rank in TFDV's histograms may be, by default.
_HISTOGRAM_ERROR = 0.01
# Our summary of ranks errs about as much as a sample of this size would.
_SUMMARY_SIZE = 25_000
_ROUNDING = 1e-6  # Of a sum of weights.
# Labels for what is not a point on the line, as keys among the values.
NAN, INFINITE = "NaN", "infinite"


class Listing(NamedTuple):
    """The weight of each value."""

    weights: dict[Value | str, float]
    error: float = 0  # How much more a listed value may weigh.
    unlisted: float = 0  # The most that any other may weigh.


class Curve(NamedTuple):
    """Bounds on the weight of the finite numbers up to a place.

    The places alternate: below the first knot, at it, between it and the next, and so on.
    """

    knots: np.ndarray
    least: np.ndarray
    most: np.ndarray
    cuts: np.ndarray | None = None  # For a histogram, the knots at which its ranks are known.


class Sample:
    """One side of a comparison. The feature must have values."""

    def __init__(self, data: Summary, feature: FeatureSummary) -> None:
        self.data, self.feature = data, feature
        self.is_numeric = self.feature.kind in NUMERIC
        self.points = self.feature.by_weight.numbers.points
        self.total = self.feature.by_weight.value_count
        self.size = min(
            self.feature.present, self.feature.value_count, data.records or self.feature.present
        )

    @cached_property
    def draws(self) -> float:
        """How many independent values it is worth: a record's own are taken to move together."""
        feature, draws = self.feature, float(self.size)
        if feature.flat.shortest < feature.flat.longest:
            draws = min(draws, feature.present * _evenness_of_lengths(feature))
        draws *= weights_of(self.data, feature).evenness
        if feature.numbers.is_sketched:
            draws = 1 / (1 / draws + 1 / _SUMMARY_SIZE)
        return max(draws, 1)

    @property
    def one_record(self) -> float:
        """The greatest share of the values that a single record may have."""
        longest = math.prod(level.longest for level in self.feature.levels)
        structs = math.ceil(self.feature.present / (self.data.records or self.feature.present))
        return longest * structs * weights_of(self.data, self.feature).heaviest / self.total

    @cached_property
    def listing(self) -> Listing | None:
        """The weight of each value, or None if the statistics do not list the values."""
        feature = self.feature
        if self.points and self.points.exact:
            values, weights = self.points.values.tolist(), self.points.weights.tolist()
            listed = dict(zip(values, weights, strict=True)) | self.specials
            return Listing(_as_float32(listed) if feature.kind == Kind.FLOAT else listed)
        if feature.form != "strings":
            return None
        counts: dict[Any, float] = feature.by_weight.text.counts
        rest = self.total - sum(counts.values())
        error = (feature.text.count_error or 0) * self.total / feature.value_count
        if rest <= (_ROUNDING * self.total if feature.weighted else 0):
            rest = 0
        elif counts and not feature.has_binary_values:  # TFDV hides those, however common.
            rest = min(rest, min(counts.values()) + error)
        if feature.kind == Kind.INT:
            counts = {int(label): weight for label, weight in counts.items()}
        elif feature.kind == Kind.FLOAT:
            counts = _as_float32(counts)
        elif max(map(len, counts), default=0) > LONGEST_WHOLE:  # TFDV lists these whole.
            counts = {counted_form(label): weight for label, weight in counts.items()}
        return Listing(counts, error, rest)

    @cached_property
    def specials(self) -> dict[str, float]:
        """The weight of the numbers that are not finite."""
        feature = self.feature
        if feature.kind != Kind.FLOAT:
            return {}
        if self.points:
            found = {NAN: feature.numbers.nans, INFINITE: feature.numbers.infinities}
            rest = self.total - self.points.weights.sum()
            return {name: rest * n / sum(found.values()) for name, n in found.items() if n}
        if feature.is_categorical:
            assert self.listing is not None
            return {name: w for name, w in self.listing.weights.items() if isinstance(name, str)}
        numbers = feature.by_weight.numbers
        infinite = sum(bucket.weight for bucket in numbers.equal_width if math.isinf(bucket.low))
        return {name: w for name, w in [(NAN, numbers.nans), (INFINITE, infinite)] if w}

    @cached_property
    def curve(self) -> Curve | None:
        """Bounds on the ranks, or None if the statistics have no distribution of numbers."""
        feature, finite = self.feature, self.total - sum(self.specials.values())
        if self.points:
            knots, weights, is_exact = self.points
            spread = 0 if is_exact else finite / MOST_POINTS
            return _curve(knots, weights, np.minimum(weights, spread))
        if self.listing is not None:
            listed = sorted(i for i in self.listing.weights.items() if not isinstance(i[0], str))
            weights = np.array([weight for _, weight in listed])
            knots, least, *_ = _curve(
                np.array([value for value, _ in listed]), weights, 0 * weights
            )
            return Curve(knots, least, least + max(finite - least[-1], 0))
        if finite <= 0:
            return _curve(*np.empty((3, 0)))
        numbers = feature.by_weight.numbers
        return self._deciles(numbers, finite) if numbers.equal_mass else None

    def quantiles(self, shares: ArrayLike) -> list[Any]:
        """The quantiles of the finite numbers, of which there must be some."""
        assert self.curve is not None
        knots, least, most, _ = self.curve
        ranks = (least[1::2] + most[1::2]) / 2
        return knots[ranks.searchsorted(np.multiply(shares, ranks[-1]))].tolist()

    def _deciles(self, numbers: Numbers, finite: float) -> Curve:
        buckets, by_width = numbers.equal_mass, numbers.equal_width
        edges = np.array([buckets[0].low, *(bucket.high for bucket in buckets)])
        counts = np.array([0, *(bucket.weight for bucket in buckets)])
        # Infinities are counted apart, and the other histogram has the ends of the finite numbers.
        below = sum(bucket.weight for bucket in by_width if bucket.high == -math.inf)
        ends = [end for b in by_width for end in (b.low, b.high) if math.isfinite(end)]
        edges = np.nan_to_num(edges, neginf=min(ends, default=0), posinf=max(ends, default=0))
        edges, ranks = np.sort(edges), counts.cumsum() - below
        knots = np.unique(edges)
        first, last = edges.searchsorted(knots), edges.searchsorted(knots, "right") - 1
        least = np.append(0, ranks[last].repeat(2))
        most = np.append(ranks[first].repeat(2), ranks[-1])
        # Where buckets count their values, a bucket ends with the last copy of its high value.
        # Where they are all alike, they may be mere shares, and copies may spill into the next.
        is_end = last > 0
        spills = ~is_end | (np.ptp(counts[1:]) <= 1e-9 * finite)
        most[1::2] = np.where(spills, most[2::2], least[1::2])
        slack = _HISTOGRAM_ERROR * finite
        least, most = (least - slack).clip(0, finite), (most + slack).clip(0, finite)
        most[0], least[-2:], most[-2:] = 0, finite, finite
        return Curve(knots, least, most, is_end)


def _curve(knots: np.ndarray, weights: np.ndarray, spread: np.ndarray) -> Curve:
    """`spread` is how much of each knot's weight may lie between it and the one before."""
    least = np.zeros(2 * len(knots) + 1)
    least[1::2] = least[2::2] = weights.cumsum()
    most = least.copy()
    most[2:-1:2] += spread[1:]
    return Curve(knots, least, most)


def _as_float32(weights: dict[Any, float]) -> dict[Any, float]:
    """A category is the same whether it came from a tf.Example or from a table of doubles."""
    rounded: dict[Any, float] = {}
    with np.errstate(over="ignore"):
        for label, weight in weights.items():
            value = math.inf if label == INFINITE else float(np.float32(float(label)))
            key = value if math.isfinite(value) else NAN if math.isnan(value) else INFINITE
            rounded[key] = rounded.get(key, 0) + weight
    return rounded


def _evenness_of_lengths(feature: FeatureSummary) -> float:
    """Kish's effective share of the records, as long lists count for more than short ones."""
    if feature.flat.lengths is None:
        return 1
    deciles = feature.flat.lengths.quantiles(10).astype(float)
    squares = deciles[:-1].clip(1) * deciles[1:]
    return np.sqrt(squares).mean() ** 2 / squares.mean() if squares.any() else 1


class Weights(NamedTuple):
    evenness: float = 1  # Kish's effective share of the records: heavy ones count for more.
    heaviest: float = 1


def weights_of(data: Summary, feature: FeatureSummary) -> Weights:
    total = feature.weighted.flat.present + feature.weighted.flat.missing if feature.weighted else 0
    return _weights_adding_up_to(data, total) if total else Weights()


@lru_cache(maxsize=8)
def _weights_adding_up_to(data: Summary, total: float) -> Weights:
    """Statistics do not name the weight feature, so it is known by its sum."""
    for feature in data.features.values():
        numbers = feature.numbers
        least, greatest = numbers.extremes or (-1, -1)
        if least >= 0 and math.isclose(numbers.mean * feature.value_count, total, rel_tol=1e-5):
            return Weights(1 / (1 + (numbers.deviation / numbers.mean) ** 2), greatest)
    return Weights(1, total / (data.records or 1))
