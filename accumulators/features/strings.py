"""Statistics of strings, and of categorical numbers read as strings."""

import math
from dataclasses import replace
from typing import Self

import numpy as np

from ...coders.columns import Column, Strings
from ...coders.records import Origins
from ...core.kinds import Kind
from ...core.options import StatsOptions
from ...core.options.statistics import counts_exactly
from ...core.wording import as_text
from ...kernels import frequencies, lengths
from .. import custom_stats
from ..accumulator import Subject
from ..value_counts import ValueCounts
from .statistic import Entry, Statistic


def is_text(subject: Subject) -> bool:
    return subject.kind == Kind.BYTES or subject.as_text


class TextLengths(lengths.TextLengths, Statistic):
    section = "text_lengths"

    @classmethod
    def start(cls, subject: Subject, options: StatsOptions) -> Self | None:
        return cls() if is_text(subject) and not subject.weighted else None

    @property
    def has_long_values(self) -> bool:
        return self.tally.longest > frequencies.LONGEST_WHOLE

    @property
    def is_binary(self) -> bool:
        """Whether top values would be of no use to anyone."""
        return self.has_long_values and self.invalid == self.tally.count

    def describe(self, entry: Entry) -> None:
        stats, tally = entry.stats, self.tally
        if not tally.count:
            return
        if entry.field == "bytes_stats":
            stats.avg_num_bytes, stats.min_num_bytes = tally.total / tally.count, tally.shortest
            stats.max_num_bytes = stats.max_num_bytes_int = tally.longest
            return
        stats.avg_length, stats.invalid_utf8_count = tally.total / tally.count, self.invalid
        if self.has_long_values:
            custom_stats.LONGEST_VALUE.write(entry.feature, tally.longest)


class Frequencies(frequencies.Frequencies, Statistic):
    section = "frequencies"

    @classmethod
    def start(cls, subject: Subject, options: StatsOptions) -> Self | None:
        return cls() if is_text(subject) else None

    @property
    def distinct(self) -> int:
        registers = self.distinct_registers()
        return len(self) if registers is None else max(len(self), _estimate_distinct(registers))

    def describe(self, entry: Entry) -> None:
        if self.exact:
            describe_counts(entry, self.heaviest(0), len(self))
        elif ExactCounts.section not in entry.group:
            describe_counts(entry, self.heaviest(_most_listed(entry.options)), self.distinct)
            if not entry.subject.weighted:
                custom_stats.COUNT_ERROR.write(entry.feature, self.floor)


class ExactCounts(ValueCounts, Statistic):
    """Speaks where there are too many strings for Frequencies to be exact."""

    section = "exact_counts"
    stored = False

    @classmethod
    def start(cls, subject: Subject, options: StatsOptions) -> Self | None:
        return cls() if is_text(subject) and counts_exactly(options) else None

    def add(self, column: Column, weights: np.ndarray | None, origins: Origins | None) -> None:
        assert isinstance(column.values, Strings)
        self.count(column.values, None if weights is None else weights[column.value_rows()])

    def copy(self) -> Self:
        return replace(self)  # Chunks are replaced, and never changed.

    def settle(self, options: StatsOptions) -> None:
        self.keep_heaviest(_most_listed(options))

    def describe(self, entry: Entry) -> None:
        if not entry.group[Frequencies.section].exact:
            heaviest = self.copy()
            heaviest.settle(entry.options)
            values, weights = heaviest.totals()
            listed = map(frequencies.counted_form, values.tolist())
            describe_counts(entry, list(zip(weights.tolist(), listed, strict=True)), self.distinct)


def _most_listed(options: StatsOptions) -> int:
    return max(options.num_top_values, options.num_rank_histogram_buckets)


def describe_counts(entry: Entry, counts: list[tuple[float, bytes]], distinct: int) -> None:
    """List the most frequent of the counted values. Ties go by descending bytes, as in TFDV."""
    options, weighted = entry.options, entry.subject.weighted
    if not weighted:
        entry.stats.unique = distinct
    if entry.field == "bytes_stats":
        return
    least = options.weighted_frequency_threshold if weighted else options.frequency_threshold
    listed = sorted((item for item in counts if item[0] >= least), reverse=True)
    stats, ranked = entry.stats, listed[: options.num_rank_histogram_buckets]
    for count, value in listed[: options.num_top_values]:
        stats.top_values.add(value=as_text(value), frequency=count)
    add = stats.rank_histogram.buckets.add
    for rank, (count, value) in enumerate(ranked):
        add(low_rank=rank, high_rank=rank, label=as_text(value), sample_count=count)

    # Validation needs every value, as it is; labels are only the first, and only text.
    if weighted and options.frequency_threshold == 1:  # A higher one keeps rare values private.
        listed = sorted(counts, reverse=True)
    is_escaped = entry.feature.string_stats.invalid_utf8_count > 0
    is_cut = len(listed) > len(ranked) and (len(counts) == distinct or weighted)
    if is_escaped or is_cut:
        (custom_stats.WEIGHTED_COUNTS if weighted else custom_stats.COUNTS).write(
            entry.feature, listed
        )


def _estimate_distinct(registers: bytes) -> int:
    """Ertl's estimator ("New cardinality estimation algorithms for HyperLogLog sketches", 2017)."""
    size = len(registers)
    empty, *by_rank = np.bincount(np.frombuffer(registers, np.uint8)).tolist()
    share = empty / size
    correction = share + sum(share ** (2**k) * 2 ** (k - 1) for k in range(1, 40))
    harmonic = size * correction + sum(count / 2**rank for rank, count in enumerate(by_rank, 1))
    return round(size * size / (2 * math.log(2) * harmonic))
