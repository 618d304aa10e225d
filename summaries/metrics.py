"""Named numbers of a Summary. Bounds, learnt limits, charts and tables all use this one list."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, TypeAlias

import numpy as np

from ..core.errors import OptionError, did_you_mean
from .feature import FeatureSummary
from .summary import Summary

# Shares lie from 0 to 1, sizes are never negative, and values are in the feature's own unit.
Scale: TypeAlias = Literal["share", "size", "value"]


class Columns:
    """A summary's features side by side, so that a metric is worked out for all at once."""

    def __init__(self, summary: Summary) -> None:
        self.summary = summary
        self.paths = list(summary.features)

    def __getitem__(self, name: str) -> np.ndarray:
        """A metric of each feature, or NaN where it does not apply."""
        with np.errstate(divide="ignore", invalid="ignore"):
            return metric_named(name).measure(self)

    def noise(self, name: str) -> np.ndarray:
        """The standard error of a metric, were the records a random sample."""
        with np.errstate(divide="ignore", invalid="ignore"):
            return metric_named(name).noise(self)

    def each(self, number: Callable[[FeatureSummary], float | None]) -> np.ndarray:
        return np.array([number(feature) for feature in self.summary.features.values()], float)

    @cached_property
    def parents(self) -> np.ndarray:
        return self.each(lambda feature: self.summary.parents(feature.path))

    @cached_property
    def values(self) -> np.ndarray:
        return self.each(lambda feature: feature.value_count)

    @cached_property
    def numbers(self) -> np.ndarray:
        return np.where(
            self.each(lambda feature: bool(feature.numbers.extremes)), self.values, math.nan
        )


@dataclass(frozen=True)
class Metric:
    name: str
    words: str  # As the subject of a sentence: "the median is 7,740".
    scale: Scale
    measure: Callable[[Columns], np.ndarray]
    noise: Callable[[Columns], np.ndarray] = lambda columns: np.zeros(len(columns.paths))


def _share(
    name: str,
    words: str,
    part: Callable[[FeatureSummary], float | None],
    whole: Callable[[Columns], np.ndarray],
) -> Metric:
    return Metric(
        name,
        words,
        "share",
        lambda columns: columns.each(part) / whole(columns),
        lambda columns: np.sqrt(columns[name] * (1 - columns[name]) / whole(columns)),
    )


def _error_of_mean(columns: Columns) -> np.ndarray:
    return columns["std"] / np.sqrt(columns.numbers)


def _distinct(feature: FeatureSummary) -> int | None:
    if feature.form in ("strings", "bytes"):
        return feature.text.distinct
    distribution = feature.numbers.distribution
    return len(distribution.values) if distribution and distribution.exact else None


def _extreme(end: int) -> Callable[[Columns], np.ndarray]:
    return lambda columns: columns.each(lambda f: f.numbers.extremes and f.numbers.extremes[end])


METRICS = {
    metric.name: metric
    for metric in (
        Metric(
            "count",
            "the number of records",
            "size",
            lambda columns: columns.each(lambda feature: feature.present),
            lambda columns: np.sqrt(columns["count"]),
        ),
        _share("missing", "the share missing", lambda f: f.flat.missing, lambda c: c.parents),
        _share("zeros", "the share of zeros", lambda f: f.numbers.zeros, lambda c: c.numbers),
        Metric("min", "the least value", "value", _extreme(0)),
        Metric("max", "the greatest value", "value", _extreme(1)),
        Metric(
            "mean",
            "the mean",
            "value",
            lambda columns: columns.each(lambda feature: feature.by_weight.numbers.mean),
            _error_of_mean,
        ),
        Metric(
            "median",
            "the median",
            "value",
            lambda columns: columns.each(lambda feature: feature.by_weight.numbers.median),
            lambda columns: math.sqrt(math.pi / 2) * _error_of_mean(columns),
        ),
        Metric(
            "std",
            "the standard deviation",
            "size",
            lambda columns: columns.each(lambda feature: feature.by_weight.numbers.deviation),
            lambda columns: _error_of_mean(columns) / math.sqrt(2),
        ),
        Metric(
            "distinct",
            "the number of distinct values",
            "size",
            lambda columns: columns.each(_distinct),
            lambda columns: np.sqrt(columns["distinct"]),
        ),
    )
}


def metric_named(name: str) -> Metric:
    if name not in METRICS:
        hint = did_you_mean(name, METRICS) or f"; there are {', '.join(METRICS)}"
        raise OptionError(f"there is no metric {name!r}{hint}")
    return METRICS[name]
