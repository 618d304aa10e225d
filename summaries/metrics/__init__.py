"""Named numbers of a Summary. Bounds, learnt limits, charts and tables all use this one list."""

from collections.abc import Iterator
from datetime import datetime

from ...core.errors import OptionError, did_you_mean
from ...core.paths import ROOT, FeaturePath
from ..summary import Summary
from . import readings as read
from .metric import Metric, Reading, Watch

_ANY_SHARE = Watch(0.02)
_MORE = Watch(0.02, falls=False)
_MIDDLE, _TAIL, _EXTREME = Watch(1), Watch(3), Watch(100)

# Where one fault moves several metrics, the earlier ones tell it more plainly.
_TABLE = (
    # The data as a whole. Only a history can tell "overlap", and "known" below.
    Metric("overlap", "the share of records seen before", "share", watch=Watch(0.1, falls=False)),
    Metric("duplicates", "the share of duplicates", "share", watch=_MORE, of_data=read.duplicates),
    Metric("copied", "the share of records with a copy", "share", watch=_MORE, of_data=read.copied),
    Metric("count", "the number of records", "size", read.present, Watch(0.25), read.records),
    # Any feature.
    Metric("type", "the share of {key}", "share", read.types, _ANY_SHARE, is_keyed=True),
    Metric("missing", "the share missing", "share", read.missing, _MORE),
    Metric(
        "list_length",
        "the share of lists of length {key}",
        "share",
        read.list_lengths,
        Watch(0.05),
        is_keyed=True,
    ),
    Metric(
        "mean_list_length", "the mean length of lists", "size", read.mean_list_length, Watch(0.3)
    ),
    # Times.
    Metric("lag", "the lag of the latest values", "lag", read.lag("high"), _MIDDLE),
    Metric("median_lag", "the median lag", "lag", read.lag("median"), _MIDDLE),
    Metric("longest_lag", "the lag of the earliest values", "lag", read.lag("low"), _TAIL),
    # Numbers.
    Metric("not_finite", "the share of NaNs and infinities", "share", read.not_finite, _MORE),
    Metric("zeros", "the share of zeros", "share", read.zeros, _ANY_SHARE),
    Metric("norm", "the median norm", "value", read.norm("median"), _MIDDLE),
    Metric("low_norm", "the 1st percentile of norms", "value", read.norm("low"), _TAIL),
    Metric("high_norm", "the 99th percentile of norms", "value", read.norm("high"), _TAIL),
    Metric(
        "top", "the share of the commonest value", "share", read.commonest, Watch(0.1, falls=False)
    ),
    Metric("median", "the median", "value", read.percentile("median"), _MIDDLE),
    Metric("value", "the share of {key}", "share", read.common_numbers, Watch(0.05), is_keyed=True),
    Metric("low", "the 1st percentile", "value", read.percentile("low"), _TAIL),
    Metric("high", "the 99th percentile", "value", read.percentile("high"), _TAIL),
    Metric("negatives", "the share of negative numbers", "share", read.negatives, _ANY_SHARE),
    Metric(
        "multiples",
        "the share of multiples of {key}",
        "share",
        read.multiples,
        Watch(0.35),
        is_keyed=True,
    ),
    # Text.
    Metric("category", "the share of {key}", "share", read.categories, _ANY_SHARE, is_keyed=True),
    Metric(
        "shape", "the share of values that {key}", "share", read.shapes, _ANY_SHARE, is_keyed=True
    ),
    Metric(
        "longer",
        "the share of values longer than {key}",
        "share",
        read.longer,
        Watch(0.02, rises=False),
        is_keyed=True,
    ),
    Metric("mean_length", "the mean length in bytes", "size", read.mean_length, Watch(0.3)),
    Metric(
        "known",
        "the share of its common values seen before",
        "share",
        watch=Watch(0.3, rises=False),
    ),
    Metric(
        "distinct", "the number of distinct values", "size", read.distinct, Watch(1, rises=False)
    ),
    # One stray value moves these, so only an absurd one is a fault.
    Metric("min", "the least value", "value", read.extreme(0), _EXTREME),
    Metric("max", "the greatest value", "value", read.extreme(1), _EXTREME),
    # These tell nothing more, and are for bounds and charts alone.
    Metric("mean", "the mean", "value", read.statistic(lambda numbers: numbers.mean)),
    Metric(
        "std", "the standard deviation", "value", read.statistic(lambda numbers: numbers.deviation)
    ),
)
METRICS = {metric.name: metric for metric in _TABLE}


def metric_named(name: str) -> Metric:
    if name not in METRICS:
        hint = did_you_mean(name, METRICS) or f"; there are {', '.join(METRICS)}"
        raise OptionError(f"there is no metric {name!r}{hint}")
    return METRICS[name]


def readings_of(
    metric: Metric, data: Summary, at: datetime
) -> Iterator[tuple[FeaturePath, Reading]]:
    """Those of the data as a whole and of each feature. Lags are counted back from `at`."""
    for reading in metric.of_data(data):
        yield ROOT, reading
    for path, feature in data.features.items():
        for reading in metric.of_feature(feature):
            if metric.scale == "lag":
                reading = reading._replace(value=reading.value + at.timestamp())
            yield path, reading
