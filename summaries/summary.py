"""Statistics, ours or TFDV's, in the terms that inference, validation and reports need."""

import math
import re
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from google.protobuf import text_format
from tensorflow_metadata.proto.v0 import schema_pb2
from tensorflow_metadata.proto.v0.statistics_pb2 import (
    DatasetFeatureStatistics,
    DatasetFeatureStatisticsList,
    FeatureNameStatistics,
    NaturalLanguageStatistics,
)

from ..accumulators import custom_stats
from ..accumulators.accumulator import EVERYTHING
from ..accumulators.features.semantic_domains import DOMAIN_INFO
from ..accumulators.violations import VIOLATIONS, Violations
from ..coders.columns import Strings, Values
from ..core.errors import DataError
from ..core.kinds import NUMERIC, Kind
from ..core.paths import SEQUENCE, FeaturePath
from ..kernels.frequencies import LONGEST_WHOLE

_KINDS = {
    number: Kind.BYTES if name == "STRING" else Kind[name]
    for name, number in FeatureNameStatistics.Type.items()
}
_ABBREVIATION = re.compile(r"…[0-9a-f]{16}\Z".encode())
_DISTINCT_ERROR = 0.02
# How TFDV lists values that it does not show.
_PLACEHOLDERS = (b"__BYTES_VALUE__", b"__LARGE_BYTES__")


class Known(NamedTuple):
    """Values that the data is known to have."""

    values: Values
    weights: np.ndarray | None  # How much there is of each, where that is known.
    complete: bool  # Whether it has no others.


class FeatureSummary:
    """One feature's statistics. Shares go by weight, where there are weights; counts never do."""

    def __init__(self, proto: FeatureNameStatistics) -> None:
        self.proto = proto
        self.path = _path(proto)
        self.field: str = proto.WhichOneof("stats")
        self.stats: Any = getattr(proto, self.field)
        self.common = self.stats.common_stats
        # For each level of nesting: num_non_missing, num_missing, and min, max and tot_num_values.
        self.levels: list[Any] = list(self.common.presence_and_valency_stats) or [self.common]
        self.present: int = self.common.num_non_missing
        self.is_weighted: bool = self.common.HasField("weighted_common_stats")

    @cached_property
    def kind(self) -> Kind:
        """NONE where nothing tells: there are no values, and the type is the default, STRING."""
        is_blank = not self.levels[-1].num_non_missing and self.field == "string_stats"
        kind = _KINDS[self.proto.type]
        return Kind.NONE if is_blank and kind == Kind.BYTES else kind

    @cached_property
    def variants(self) -> list[custom_stats.Variant]:
        """Each kind and depth that the feature has."""
        listed = custom_stats.VARIANTS.read(self.proto)
        alone = custom_stats.Variant(self.kind.name, len(self.levels), self.present, None)
        return [alone] * bool(self.kind) if listed is None else listed

    def has(self, kind: Kind) -> bool:
        return any(variant.count and variant.kind == kind.name for variant in self.variants)

    @property
    def value_count(self) -> int:
        return self.levels[-1].tot_num_values

    @property
    def value_weight(self) -> float:
        if not self.is_weighted:
            return self.value_count
        levels = self.common.weighted_presence_and_valency_stats
        return (levels[-1] if levels else self.common.weighted_common_stats).tot_num_values

    @property
    def counts_are_exact(self) -> bool:
        return custom_stats.COUNT_ERROR.read(self.proto) is None

    @property
    def is_categorical(self) -> bool:
        return self.kind in NUMERIC and self.field == "string_stats"

    @property
    def has_binary_values(self) -> bool:
        return self.proto.string_stats.invalid_utf8_count > 0

    @property
    def has_long_values(self) -> bool:
        longest = (
            custom_stats.LONGEST_VALUE.read(self.proto) or self.proto.bytes_stats.max_num_bytes
        )
        return longest > LONGEST_WHOLE

    @property
    def longest(self) -> int | None:
        """The size of the longest string, if the statistics tell."""
        sizes = self.proto.bytes_stats
        if stated := custom_stats.LONGEST_VALUE.read(self.proto):
            return int(stated)
        if stated := sizes.max_num_bytes_int or sizes.max_num_bytes:
            return int(stated)
        strings, _, complete = self.known
        is_told = complete and isinstance(strings, Strings)
        return max(map(len, strings.tolist()), default=0) if is_told else None

    @property
    def distinct(self) -> tuple[int, int]:
        """The fewest and the most distinct values that there can be."""
        if not (unique := getattr(self.stats, "unique", 0)):
            listed = len(self.known.values)
            return listed, listed if self.known.complete else self.value_count
        error = 0 if self.counts_are_exact else math.ceil(_DISTINCT_ERROR * unique)
        return unique - error, unique + error

    @cached_property
    def detected_domain(self) -> tuple[str, Any] | None:
        """The field and message of a semantic domain that detection found, and the data passes."""
        text, ratio = (_custom(self.proto, name) for name in (DOMAIN_INFO, "time_match_ratio"))
        if text is None:
            return None
        feature = text_format.Parse(text.str, schema_pb2.Feature())
        field = feature.WhichOneof("domain_info")
        # TFDV is content with most values being times.
        is_partial = field == "time_domain" and ratio is not None and ratio.num < 1
        return None if is_partial or not field else (field, getattr(feature, field))

    @cached_property
    def language(self) -> NaturalLanguageStatistics | None:
        """What TFDV has measured of a natural-language feature."""
        stat = _custom(self.proto, "nl_statistics")
        return stat and NaturalLanguageStatistics.FromString(stat.any.value)

    @cached_property
    def counts(self) -> dict[bytes, float]:
        """The strings, or categories, that are listed, with their counts or weights."""
        stats = self.proto.string_stats
        listed = (custom_stats.WEIGHTED_COUNTS if self.is_weighted else custom_stats.COUNTS).read(
            self.proto
        )
        if listed is not None:
            return {value: count for count, value in listed}
        return _labelled(stats.weighted_string_stats if self.is_weighted else stats)

    @cached_property
    def nans(self) -> int:
        if extremes := custom_stats.EXTREMES.read(self.proto):
            return extremes.nans
        return max((histogram.num_nan for histogram in self.proto.num_stats.histograms), default=0)

    @cached_property
    def extremes(self) -> tuple[Any, Any] | None:
        """The least and the greatest number, exact if the statistics are ours."""
        if extremes := custom_stats.EXTREMES.read(self.proto):
            parse = int if self.kind == Kind.INT else float
            return (
                None
                if extremes.least == "nan"
                else (parse(extremes.least), parse(extremes.greatest))
            )
        if self.field != "num_stats" or self.value_count <= self.nans:
            return None
        if self.kind == Kind.INT:
            return min(int(self.stats.min), 2**63 - 1), min(int(self.stats.max), 2**63 - 1)
        return self.stats.min, self.stats.max

    @cached_property
    def points(self) -> custom_stats.Points | None:
        """The distribution of the finite numbers, which only our statistics have."""
        return (custom_stats.WEIGHTED_POINTS if self.is_weighted else custom_stats.POINTS).read(
            self.proto
        )

    @cached_property
    def known(self) -> Known:
        return self._known_numbers() if self.kind in NUMERIC else self._known_strings()

    def _known_strings(self) -> Known:
        # Values that weigh too little to be listed by weight are still in the data.
        counts = self.counts
        if self.is_weighted:
            unweighted = custom_stats.COUNTS.read(self.proto)
            values = (
                [v for _, v in unweighted] if unweighted else _labelled(self.proto.string_stats)
            )
            counts = dict.fromkeys(values, 0.0) | counts
        if self.has_long_values:
            counts = {value: n for value, n in counts.items() if not _ABBREVIATION.search(value)}
        is_complete = self.counts_are_exact and 0 < getattr(self.stats, "unique", 0) <= len(counts)
        weights = np.array(list(counts.values()), float)
        return Known(Strings.of(counts), weights, is_complete or not self.value_count)

    def _known_numbers(self) -> Known:
        dtype = np.int64 if self.kind == Kind.INT else np.float64
        if self.is_categorical and not (self.points and self.points.exact):
            labels, _, complete = self._known_strings()
            numbers = [*map(int if self.kind == Kind.INT else float, labels.tolist())]
        elif points := custom_stats.POINTS.read(self.proto):
            numbers, complete = points.arrays()[0].tolist(), points.exact
        else:
            numbers, complete = [], not self.value_count
        numbers += [*(self.extremes or ()), *[math.nan] * bool(self.nans)]
        return Known(np.unique(np.array(numbers, dtype)), None, complete)


def _path(proto: FeatureNameStatistics) -> FeaturePath:
    return FeaturePath(proto.path.step if proto.HasField("path") else [proto.name])


def _custom(proto: FeatureNameStatistics, name: str) -> Any:
    return next((stat for stat in proto.custom_stats if stat.name == name), None)


def _labelled(stats: Any) -> dict[bytes, float]:
    counts = {top.value.encode(): top.frequency for top in stats.top_values}
    counts |= {
        bucket.label.encode(): bucket.sample_count for bucket in stats.rank_histogram.buckets
    }
    return {value: count for value, count in counts.items() if value not in _PLACEHOLDERS}


class Summary:
    """The statistics of a data set, or of one slice of it."""

    def __init__(self, proto: DatasetFeatureStatistics, *, is_slice: bool = False) -> None:
        self.proto, self.is_slice = proto, is_slice
        self.records: int = proto.num_examples
        observed = (
            FeatureSummary(feature) for feature in proto.features if feature.WhichOneof("stats")
        )
        self.features = {feature.path: feature for feature in observed}

    @cached_property
    def violations(self) -> dict[str, Violations]:
        found = (VIOLATIONS.read(feature) or {} for feature in self.proto.features)
        return {fingerprint: v for by_check in found for fingerprint, v in by_check.items()}

    @cached_property
    def is_sample(self) -> bool:
        return any(map(custom_stats.SAMPLE_RATE.read, self.proto.features[:1]))

    def parents(self, path: FeaturePath) -> int:
        """How often a feature could be present: once in each record, or in each parent struct."""
        if path[:-1] in ((), SEQUENCE):
            return self.records
        parent = self.features.get(path.parent())
        return parent.value_count if parent and parent.kind == Kind.STRUCT else 0

    def present(self, path: FeaturePath) -> int:
        return self.features[path].present if path in self.features else 0

    def lengths(self, path: FeaturePath) -> tuple[int, int]:
        """The fewest and the most values, or steps, where the feature could be. Missing is 0."""
        if not (present := self.present(path)):
            return 0, 0
        level = self.features[path].levels[0]
        return level.min_num_values * (present >= self.parents(path)), level.max_num_values

    def tallies(self, path: FeaturePath, name: str) -> dict[str, float]:
        """One of TFDV's custom statistics, by label. A plain number has the empty label."""
        stat = _custom(self._entries[path], name) if path in self._entries else None
        if stat is None or stat.HasField("num"):
            return {"": stat.num} if stat else {}
        return {bucket.label: bucket.sample_count for bucket in stat.rank_histogram.buckets}

    @cached_property
    def _entries(self) -> dict[FeaturePath, FeatureNameStatistics]:
        """With those of sparse and weighted features, which hold nothing but custom statistics."""
        return {_path(feature): feature for feature in self.proto.features}

    def share_present(self, path: FeaturePath) -> float:
        seen = self.features.get(path)
        if seen is None:
            return 0.0
        weighted = seen.common.weighted_common_stats
        if total := weighted.num_non_missing + weighted.num_missing:
            return weighted.num_non_missing / total
        return seen.present / (self.parents(path) or 1)


def slices_of(statistics: DatasetFeatureStatisticsList) -> dict[str, Summary]:
    """Each slice by name, with all the records under EVERYTHING."""
    if not isinstance(statistics, DatasetFeatureStatisticsList):
        raise TypeError(f"expected a DatasetFeatureStatisticsList, not {type(statistics).__name__}")
    if len(statistics.datasets) == 1:
        return {EVERYTHING: Summary(statistics.datasets[0])}
    slices = {
        dataset.name: Summary(dataset, is_slice=dataset.name != EVERYTHING)
        for dataset in statistics.datasets
    }
    if EVERYTHING not in slices:
        raise DataError(f"the statistics have {len(slices)} data sets, and none is {EVERYTHING!r}")
    return slices


def observe(statistics: DatasetFeatureStatisticsList) -> Summary:
    return slices_of(statistics)[EVERYTHING]
