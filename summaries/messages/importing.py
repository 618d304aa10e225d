"""From a statistics message, ours or TFDV's, to a Summary."""

from typing import Any

from tensorflow_metadata.proto.v0.statistics_pb2 import (
    CustomStatistic,
    DatasetFeatureStatistics,
    DatasetFeatureStatisticsList,
    FeatureNameStatistics,
    Histogram,
)

from ...accumulators.accumulator import EVERYTHING
from ...accumulators.settings import Settings
from ...core.errors import DataError, require
from ...core.kinds import Kind
from ...core.paths import path_of
from ..feature import Bucket, Custom, FeatureSummary, Level, Numbers, Text
from ..summary import Summary
from . import FIELDS, custom_stats
from .histograms import lengths_in

_KINDS = {
    number: Kind.BYTES if name == "STRING" else Kind[name]
    for name, number in FeatureNameStatistics.Type.items()
}
_FORMS = {field: form for form, field in FIELDS.items()}
# How TFDV lists values that it does not show.
_PLACEHOLDERS = (b"__BYTES_VALUE__", b"__LARGE_BYTES__")
_LARGEST_INT = 2**63 - 1  # As a double it is rounded up, beyond what int64 holds.


def from_statistics(statistics: DatasetFeatureStatisticsList) -> Summary:
    everything, slices = datasets_of(statistics)
    whole = _summary(everything, is_slice=False)
    whole.slices = {name: _summary(each, is_slice=True) for name, each in slices.items()}
    return whole


def datasets_of(
    statistics: DatasetFeatureStatisticsList,
) -> tuple[DatasetFeatureStatistics, dict[str, DatasetFeatureStatistics]]:
    """The data set of all the records, and those of the slices by name."""
    datasets = require(statistics, DatasetFeatureStatisticsList).datasets
    if len(datasets) == 1:
        return datasets[0], {}
    slices = {each.name: each for each in datasets}
    if EVERYTHING not in slices:
        raise DataError(f"the statistics have {len(slices)} data sets, and none is {EVERYTHING!r}")
    return slices.pop(EVERYTHING), slices


def _summary(dataset: DatasetFeatureStatistics, *, is_slice: bool) -> Summary:
    sample_rate = next(map(custom_stats.SAMPLE_RATE.read, dataset.features), None)
    summary = Summary(
        name=dataset.name,
        is_slice=is_slice,
        records=dataset.num_examples,
        weight=dataset.weighted_num_examples,
        settings=Settings(sample_rate=sample_rate),
    )
    add_message(summary, dataset)
    return summary


def add_message(summary: Summary, dataset: DatasetFeatureStatistics) -> None:
    """Take in the features that the summary lacks, and the custom statistics of all."""
    summary.message = dataset
    for entry in dataset.features:
        path = path_of(entry)
        summary.custom[path] = _custom(entry)
        if violations := custom_stats.VIOLATIONS.read(entry):
            summary.checked[path] = violations
        if path not in summary.features and entry.WhichOneof("stats"):
            summary.features[path] = _feature(entry)
        if feature := summary.features.get(path):
            feature.custom = summary.custom[path]
            if entry.HasField("validation_derived_source"):
                feature.derived_source = entry.validation_derived_source


def _custom(entry: FeatureNameStatistics) -> dict[str, Custom]:
    return {
        stat.name: _custom_value(stat)
        for stat in entry.custom_stats
        if not stat.name.startswith(custom_stats.PREFIX)
    }


def _custom_value(stat: CustomStatistic) -> Custom:
    match stat.WhichOneof("val"):
        case "num":
            return stat.num
        case "str":
            return stat.str
        case "any":
            return stat.any.value
    return {bucket.label: bucket.sample_count for bucket in stat.rank_histogram.buckets}


def _feature(entry: FeatureNameStatistics) -> FeatureSummary:
    field = entry.WhichOneof("stats")
    common = getattr(entry, field).common_stats
    about = path_of(entry), _KINDS[entry.type], _FORMS[field]
    flat = _level(common)._replace(lengths=lengths_in(common.num_values_histogram))
    feature = FeatureSummary(
        *about,
        flat,
        list(map(_level, common.presence_and_valency_stats)) or [flat],
        text=_text(entry),
        mixture=custom_stats.VARIANTS.read(entry) or [],
        logical_type=custom_stats.LOGICAL_TYPE.read(entry),
        is_null_column=bool(custom_stats.NULL_COLUMN.read(entry)),
        is_partition_column=bool(custom_stats.PARTITION_COLUMN.read(entry)),
        is_imported=True,
    )
    if numbers := custom_stats.AS_NUMBERS.read(entry):
        feature.as_numbers = _feature(FeatureNameStatistics.FromString(numbers))
    feature.numbers = _numbers(entry, feature)
    if common.HasField("weighted_common_stats"):
        flat = _weighted_level(common.weighted_common_stats)
        weights = _counts(entry, entry.string_stats.weighted_string_stats, weighted=True)
        feature.weighted = FeatureSummary(
            *about,
            flat,
            list(map(_weighted_level, common.weighted_presence_and_valency_stats)) or [flat],
            _spread(entry, entry.num_stats.weighted_numeric_stats, weighted=True),
            Text(weights),
        )
    return feature


def _level(stats: Any) -> Level:
    counts = stats.num_non_missing, stats.num_missing, stats.tot_num_values
    return Level(*counts, stats.min_num_values, stats.max_num_values)


def _weighted_level(stats: Any) -> Level:
    return Level(stats.num_non_missing, stats.num_missing, stats.tot_num_values)


def _numbers(entry: FeatureNameStatistics, feature: FeatureSummary) -> Numbers:
    stats, numbers = entry.num_stats, _spread(entry, entry.num_stats, weighted=False)
    numbers.zeros = stats.num_zeros
    numbers.infinities = custom_stats.INFINITIES.read(entry) or 0
    numbers.is_sketched = custom_stats.RANK_ERROR.read(entry) is not None
    if exact := custom_stats.EXTREMES.read(entry):
        parse = int if feature.kind == Kind.INT else float
        numbers.nans = exact.nans
        if exact.least != "nan":
            numbers.extremes = parse(exact.least), parse(exact.greatest)
    elif feature.form == "numbers" and feature.value_count > numbers.nans:
        numbers.extremes = stats.min, stats.max
        if feature.kind == Kind.INT:
            numbers.extremes = min(int(stats.min), _LARGEST_INT), min(int(stats.max), _LARGEST_INT)
    return numbers


def _spread(entry: FeatureNameStatistics, stats: Any, *, weighted: bool) -> Numbers:
    """What a message has both by count and by weight."""
    numbers = Numbers(nans=max((histogram.num_nan for histogram in stats.histograms), default=0))
    if stats.histograms or stats.mean or stats.std_dev:
        numbers.mean, numbers.deviation, numbers.median = stats.mean, stats.std_dev, stats.median
    stored = custom_stats.WEIGHTED_POINTS if weighted else custom_stats.POINTS
    if points := stored.read(entry):
        numbers.distribution = numbers.points = points.distribution()
    else:
        numbers.equal_width = _buckets(stats, Histogram.STANDARD)
        numbers.equal_mass = _buckets(stats, Histogram.QUANTILES)
    return numbers


def _buckets(stats: Any, type_: int) -> list[Bucket]:
    histogram = next((each for each in stats.histograms if each.type == type_), Histogram())
    return [Bucket(b.low_value, b.high_value, b.sample_count) for b in histogram.buckets]


def _text(entry: FeatureNameStatistics) -> Text:
    text = Text(count_error=custom_stats.COUNT_ERROR.read(entry))
    if entry.HasField("bytes_stats"):
        sizes = entry.bytes_stats
        text.distinct, text.mean_length = sizes.unique, sizes.avg_num_bytes
        text.shortest = int(sizes.min_num_bytes)
        text.longest = int(sizes.max_num_bytes_int or sizes.max_num_bytes) or None
    elif entry.HasField("string_stats"):
        stats = entry.string_stats
        text.distinct, text.mean_length = stats.unique, stats.avg_length
        text.counts, text.invalid = _counts(entry, stats, weighted=False), stats.invalid_utf8_count
        if longest := custom_stats.LONGEST_VALUE.read(entry):
            text.longest = int(longest)
        elif text.count_error is None and 0 < text.distinct <= len(text.counts):
            text.longest = max(map(len, text.counts))
    return text


def _counts(entry: FeatureNameStatistics, stats: Any, *, weighted: bool) -> dict[bytes, float]:
    stored = custom_stats.WEIGHTED_COUNTS if weighted else custom_stats.COUNTS
    if (listed := stored.read(entry)) is not None:
        return {value: count for count, value in listed}
    counts = {top.value.encode(): top.frequency for top in stats.top_values}
    counts |= {rank.label.encode(): rank.sample_count for rank in stats.rank_histogram.buckets}
    return {value: count for value, count in counts.items() if value not in _PLACEHOLDERS}
