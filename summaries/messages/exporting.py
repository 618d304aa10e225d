"""From a Summary to the statistics message that TFDV reads."""

import math
from collections import defaultdict
from typing import Any

from tensorflow_metadata.proto.v0.statistics_pb2 import (
    DatasetFeatureStatistics,
    DatasetFeatureStatisticsList,
    FeatureNameStatistics,
)

from ...accumulators.storage import blaming
from ...accumulators.violations import Violations
from ...core.kinds import Kind
from ...core.options import StatsOptions
from ...core.options.statistics import RANK_ERROR
from ...core.paths import FeaturePath, path_of
from ...core.wording import as_text
from ..feature import DOMAIN_INFO, FeatureSummary, Level, Numbers
from ..summary import Summary
from . import FIELDS, custom_stats
from .composites import write_alignment
from .histograms import equal_mass, equal_width


def to_statistics(whole: Summary, options: StatsOptions) -> DatasetFeatureStatisticsList:
    """All the records, and then each slice. What was imported comes out as it went in."""
    statistics = DatasetFeatureStatisticsList()
    with blaming(whole.sources):
        for summary in (whole, *whole.slices.values()):
            _write_dataset(statistics.datasets.add(), summary, options)
    return statistics


def _write_dataset(
    dataset: DatasetFeatureStatistics, summary: Summary, options: StatsOptions
) -> None:
    dataset.name, dataset.num_examples = summary.name, summary.records
    dataset.weighted_num_examples = summary.weight
    entries = {}
    for path, feature in summary.features.items():
        if not feature.is_imported:
            entries[path] = dataset.features.add()
            _write_feature(entries[path], feature, options)
    if entries:
        _write_checks_and_rate(entries, summary)
    for path, alignment in summary.alignments.items():
        write_alignment(dataset.features.add(path=path.to_proto()), alignment)
    if summary.message:
        dataset.cross_features.extend(summary.message.cross_features)
        for entry in summary.message.features:
            if path_of(entry) in entries:
                entries[path_of(entry)].MergeFrom(_without_name(entry))
            else:
                dataset.features.append(entry)


def _without_name(entry: FeatureNameStatistics) -> FeatureNameStatistics:
    nameless = FeatureNameStatistics()
    nameless.CopyFrom(entry)
    nameless.ClearField("field_id")
    return nameless


def _write_checks_and_rate(
    entries: dict[FeaturePath, FeatureNameStatistics], summary: Summary
) -> None:
    """Write the violations and the sample rate.

    What belongs to no feature goes with the first one, since an entry of its own would abort TFDV.
    """
    first = next(iter(entries))
    by_host: dict[FeaturePath, dict[str, Violations]] = defaultdict(dict)
    for path, violations in summary.checked.items():
        by_host[path if path in entries else first] |= violations
    for path, violations in by_host.items():
        custom_stats.VIOLATIONS.write(entries[path], violations)
    if summary.settings.sample_rate:
        custom_stats.SAMPLE_RATE.write(entries[first], summary.settings.sample_rate)


def _write_feature(
    entry: FeatureNameStatistics, feature: FeatureSummary, options: StatsOptions
) -> None:
    entry.path.step.extend(feature.path)
    is_string = feature.kind in (Kind.NONE, Kind.BYTES) and feature.form == "strings"
    entry.type = FeatureNameStatistics.Type.Value("STRING" if is_string else feature.kind.name)
    _write_lists(entry, feature, options)
    if feature.numbers.points:
        _write_numbers(entry, feature, options)
    if feature.form in ("strings", "bytes"):
        _write_text(entry, feature, options)
    if feature.detected:
        entry.custom_stats.add(name=DOMAIN_INFO, str=feature.detected)
    if feature.weighted:
        _write_weighted(entry, feature.weighted, feature.has_binary_values, options)
    if feature.mixture:
        custom_stats.VARIANTS.write(entry, feature.mixture)
    if feature.logical_type:
        custom_stats.LOGICAL_TYPE.write(entry, feature.logical_type)
    if feature.is_null_column:
        custom_stats.NULL_COLUMN.write(entry, True)
    if feature.is_partition_column:
        custom_stats.PARTITION_COLUMN.write(entry, True)
    if feature.as_numbers:
        numbers = FeatureNameStatistics()
        _write_feature(numbers, feature.as_numbers, options)
        custom_stats.AS_NUMBERS.write(entry, numbers.SerializeToString(deterministic=True))


def _common_stats(entry: FeatureNameStatistics, feature: FeatureSummary) -> Any:
    return getattr(entry, FIELDS[feature.form]).common_stats


def _write_lists(
    entry: FeatureNameStatistics, feature: FeatureSummary, options: StatsOptions
) -> None:
    common, buckets = _common_stats(entry, feature), options.num_values_histogram_buckets
    _write_level(common, feature.flat)
    if feature.flat.lengths:
        equal_mass(common.num_values_histogram, feature.flat.lengths, buckets)
    if len(feature.levels) == 1:
        return
    for depth, level in enumerate(feature.levels, 1):
        _write_level(common.presence_and_valency_stats.add(), level)
        if depth > 1 and level.lengths:
            for suffix, fill in ("quantiles", equal_mass), ("standard", equal_width):
                stat = entry.custom_stats.add(name=f"level_{depth}_value_list_length_{suffix}")
                fill(stat.histogram, level.lengths, buckets)


def _write_level(stats: Any, level: Level) -> None:
    stats.num_non_missing, stats.num_missing = level.present, level.missing
    stats.tot_num_values = level.total
    if level.present and hasattr(stats, "avg_num_values"):
        stats.avg_num_values = level.total / level.present
    if level.lengths:
        stats.min_num_values, stats.max_num_values = level.shortest, level.longest


def _write_numbers(
    entry: FeatureNameStatistics, feature: FeatureSummary, options: StatsOptions
) -> None:
    numbers = feature.numbers
    least, greatest = numbers.extremes or (math.nan, math.nan)
    if feature.form == "numbers" and (numbers.extremes or numbers.nans):
        stats = entry.num_stats
        stats.min, stats.max, stats.num_zeros = least, greatest, int(numbers.zeros)
        _write_spread(stats, numbers, options)
    is_rounded = numbers.extremes and (float(least), float(greatest)) != (least, greatest)
    if feature.is_categorical or is_rounded:
        exact = custom_stats.Extremes(repr(least), repr(greatest), int(numbers.nans))
        custom_stats.EXTREMES.write(entry, exact)
    if numbers.infinities:
        custom_stats.INFINITIES.write(entry, numbers.infinities)
    if numbers.is_sketched:
        custom_stats.RANK_ERROR.write(entry, RANK_ERROR)
    assert numbers.points
    custom_stats.POINTS.write(entry, custom_stats.Points.of(numbers.points))


def _write_spread(stats: Any, numbers: Numbers, options: StatsOptions) -> None:
    """What a message has both by count and by weight."""
    assert numbers.distribution
    stats.mean, stats.std_dev = numbers.mean, numbers.deviation
    has_finite = len(numbers.distribution.values) > 0
    if not (has_finite or numbers.nans):
        return
    stats.median = numbers.median
    by_width, by_mass = (stats.histograms.add(num_nan=round(numbers.nans)) for _ in range(2))
    by_mass.type = by_mass.QUANTILES
    if has_finite:
        equal_width(by_width, numbers.distribution, options.num_histogram_buckets)
        equal_mass(by_mass, numbers.distribution, options.num_quantiles_histogram_buckets)


def _write_text(
    entry: FeatureNameStatistics, feature: FeatureSummary, options: StatsOptions
) -> None:
    text = feature.text
    if feature.form == "bytes":
        sizes = entry.bytes_stats
        sizes.unique, sizes.avg_num_bytes = text.distinct, text.mean_length
        sizes.min_num_bytes = text.shortest or 0
        sizes.max_num_bytes = sizes.max_num_bytes_int = text.longest or 0
    else:
        stats = entry.string_stats
        stats.unique, stats.avg_length = text.distinct, text.mean_length
        stats.invalid_utf8_count = text.invalid
        if feature.has_long_values:
            custom_stats.LONGEST_VALUE.write(entry, text.longest or 0)
        listed = _write_top_values(stats, text.counts, options.frequency_threshold, options)
        # Validation needs every value as it is, but labels are only the first, and only text.
        if text.invalid or (listed < len(text.counts) and feature.counts_are_exact):
            custom_stats.COUNTS.write(entry, _pairs(text.counts))
    if text.count_error is not None:
        custom_stats.COUNT_ERROR.write(entry, text.count_error)


def _write_top_values(
    stats: Any, counts: dict[bytes, float], least: float, options: StatsOptions
) -> int:
    """Write the most frequent values, and return how many the rank histogram lists."""
    listed = [(value, count) for value, count in counts.items() if count >= least]
    for value, count in listed[: options.num_top_values]:
        stats.top_values.add(value=as_text(value), frequency=count)
    ranked = listed[: options.num_rank_histogram_buckets]
    add = stats.rank_histogram.buckets.add
    for rank, (value, count) in enumerate(ranked):
        add(low_rank=rank, high_rank=rank, label=as_text(value), sample_count=count)
    return len(ranked)


def _pairs(counts: dict[bytes, float]) -> list[tuple[float, bytes]]:
    return [(count, value) for value, count in counts.items()]


def _write_weighted(
    entry: FeatureNameStatistics, weighted: FeatureSummary, is_binary: bool, options: StatsOptions
) -> None:
    common, numbers, counts = _common_stats(entry, weighted), weighted.numbers, weighted.text.counts
    _write_level(common.weighted_common_stats, weighted.flat)
    if len(weighted.levels) > 1:
        for level in weighted.levels:
            _write_level(common.weighted_presence_and_valency_stats.add(), level)
    if numbers.points:
        if weighted.form == "numbers" and (numbers.extremes or numbers.nans):
            _write_spread(entry.num_stats.weighted_numeric_stats, numbers, options)
        custom_stats.WEIGHTED_POINTS.write(entry, custom_stats.Points.of(numbers.points))
    if weighted.form == "strings":
        stats = entry.string_stats.weighted_string_stats
        least = options.weighted_frequency_threshold
        if _write_top_values(stats, counts, least, options) < len(counts) or is_binary:
            custom_stats.WEIGHTED_COUNTS.write(entry, _pairs(counts))
