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
from ...kernels import frequencies, lengths, probes
from ..accumulator import Subject
from ..value_counts import ValueCounts
from .statistic import Statistic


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


class TextShapes(probes.TextShapes, Statistic):
    section = "text_shapes"

    @classmethod
    def start(cls, subject: Subject, options: StatsOptions) -> Self | None:
        return cls() if subject.kind == Kind.BYTES and subject.is_plain else None


class Frequencies(frequencies.Frequencies, Statistic):
    section = "frequencies"

    @classmethod
    def start(cls, subject: Subject, options: StatsOptions) -> Self | None:
        return cls() if is_text(subject) else None

    @property
    def distinct(self) -> int:
        registers = self.distinct_registers()
        return len(self) if registers is None else max(len(self), _estimate_distinct(registers))


class ExactCounts(ValueCounts, Statistic):
    """Exact counts, which are used where there are too many strings for Frequencies to be exact."""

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
        self.keep_heaviest(most_listed(options))

    def heaviest(self, most: int) -> list[tuple[float, bytes]]:
        kept = self.copy()
        kept.keep_heaviest(most)
        values, weights = kept.totals()
        listed = map(frequencies.counted_form, values.tolist())
        return list(zip(weights.tolist(), listed, strict=True))


def most_listed(options: StatsOptions) -> int:
    return max(options.num_top_values, options.num_rank_histogram_buckets)


def _estimate_distinct(registers: bytes) -> int:
    """Ertl's estimator ("New cardinality estimation algorithms for HyperLogLog sketches", 2017)."""
    size = len(registers)
    empty, *by_rank = np.bincount(np.frombuffer(registers, np.uint8)).tolist()
    share = empty / size
    correction = share + sum(share ** (2**k) * 2 ** (k - 1) for k in range(1, 40))
    harmonic = size * correction + sum(count / 2**rank for rank, count in enumerate(by_rank, 1))
    return round(size * size / (2 * math.log(2) * harmonic))
