"""Distributions as the histograms of a statistics message."""

import numpy as np
from tensorflow_metadata.proto.v0.statistics_pb2 import Histogram

from ..distribution import Distribution, quantile_indices


def equal_mass(histogram: Histogram, distribution: Distribution, buckets: int) -> None:
    """Each bucket holds what is above its low value, up to its high one.

    A value that is the high of several buckets is shared evenly among them.
    """
    values, weights, _ = distribution
    histogram.type = Histogram.QUANTILES
    if len(values) == 1:  # The lengths of most features.
        edges, counts = [float(values[0])] * (buckets + 1), [float(weights[0]) / buckets] * buckets
    else:
        cumulative = weights.cumsum()
        at = quantile_indices(cumulative, buckets)
        highs = at[1:]
        shares = weights[highs] / np.bincount(highs)[highs]
        between = cumulative[highs] - weights[highs]
        between[1:] -= cumulative[highs[:-1]]
        edges, counts = values[at].tolist(), (shares + np.maximum(between, 0)).tolist()
    _fill(histogram, edges, counts)


def equal_width(histogram: Histogram, distribution: Distribution, buckets: int) -> None:
    """A bucket holds its low value, and what is below its high one. The last holds both."""
    values, weights, _ = distribution
    low, high = values[0].item(), values[-1].item()
    if low == high:
        return _fill(histogram, [low, high], [weights.sum()])
    edges = [low + (high / buckets - low / buckets) * i for i in range(buckets)] + [high]
    if values.dtype.kind == "i":  # Doubles cannot tell large integers apart.
        inner = [low - (low - high) * i // buckets for i in range(1, buckets)]
        edges[1:-1] = [low + (high - low) * i / buckets for i in range(1, buckets)]
    else:
        inner = edges[1:-1]
    indices = np.array(inner, values.dtype).searchsorted(values, "right")
    return _fill(histogram, edges, np.bincount(indices, weights, buckets).tolist())


def _fill(histogram: Histogram, edges: list[float], counts: list[float]) -> None:
    add = histogram.buckets.add
    for low, high, count in zip(edges, edges[1:], counts, strict=False):
        add(low_value=low, high_value=high, sample_count=count)


def lengths_in(histogram: Histogram) -> Distribution | None:
    """The lengths of lists, as far as the edges of their buckets of equal mass tell."""
    if not (buckets := histogram.buckets):
        return None
    edges = np.array([buckets[0].low_value, *(bucket.high_value for bucket in buckets)])
    return Distribution(edges, np.ones(len(edges)), exact=False)
