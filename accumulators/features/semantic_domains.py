"""Opt-in detection of images, text and times, which inference turns into domains."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow.compute as pc

from ...coders.columns import Column, Strings, numbers_of, offsets_of
from ...coders.media import IMAGE
from ...coders.patterns import matching
from ...coders.records import Origins
from ...coders.times import COMMON_FORMATS, UNIX_UNITS, fitting_formats, unix_range
from ...core.kinds import Kind
from ...core.options import StatsOptions
from ..accumulator import Fields, Subject
from .statistic import Statistic

_FEWEST_VALUES, _LEAST_SHARE = 100, 0.8
# Days are left out: too many ordinary numbers lie in their range.
_UNIX_TIMES = {unit: unix_range(unit, 1990, 2039) for unit in UNIX_UNITS if unit != "UNIX_DAYS"}


@dataclass
class SemanticDomains(Fields, Statistic):
    """Most of a sample makes images or text, whose bare domains forbid nothing.

    A time format is a demand on every value, so every value is tried, until no format is left.
    """

    section = "meanings"

    time_formats: list[str]  # Or units.
    sample_rate: float = 1.0
    values: int = 0
    sampled: int = 0
    images: int = 0
    texts: int = 0

    @classmethod
    def start(cls, subject: Subject, options: StatsOptions) -> Self | None:
        formats = {Kind.BYTES: COMMON_FORMATS, Kind.INT: tuple(_UNIX_TIMES)}.get(subject.kind)
        if options.enable_semantic_domain_stats and subject.is_plain and formats:
            return cls(list(formats), options.semantic_domain_stats_sample_rate or 1.0)
        return None

    def add(self, column: Column, weights: np.ndarray | None, origins: Origins | None) -> None:
        values = column.values
        if not len(values):
            return
        if isinstance(values, Strings):
            self.time_formats = fitting_formats(values, self.time_formats)
            due = np.ceil((self.values + np.arange(len(values) + 1)) * self.sample_rate)
            sample = values[np.flatnonzero(np.diff(due))]
            self.sampled += len(sample)
            self.images += int(matching(sample, IMAGE).sum())
            self.texts += int(_are_texts(sample).sum())
        else:
            self.time_formats = [
                unit
                for unit in self.time_formats
                if _UNIX_TIMES[unit][0] <= int(values.min())
                and int(values.max()) <= _UNIX_TIMES[unit][1]
            ]
        self.values += len(values)

    def merge(self, other: Self) -> None:
        self.time_formats = [each for each in self.time_formats if each in other.time_formats]
        self.values += other.values
        self.sampled += other.sampled
        self.images += other.images
        self.texts += other.texts

    def detected(self, values: float) -> str | None:
        """The domain that fits, as text of a schema. `values` is how many the feature has."""
        if self.values < _FEWEST_VALUES:
            return None
        # Some of the merged profiles may have been made without detection.
        if self.values == values and len(self.time_formats) == 1:
            [found] = self.time_formats
            if found in _UNIX_TIMES:
                return f"time_domain {{ integer_format: {found} }}"
            return f'time_domain {{ string_format: "{found}" }}'
        if self.images >= _LEAST_SHARE * self.sampled > 0:
            return "image_domain {}"
        if self.texts >= _LEAST_SHARE * self.sampled > 0:
            return "natural_language_domain {}"
        return None


def _are_texts(values: Strings) -> np.ndarray:
    """Three or more words, of 2.5 to 8 characters on average, with letters and no control bytes."""
    words = numbers_of(pc.count_substring_regex(values.to_arrow(), r"\S+"), np.int64)
    is_letter = (values.data > ord(" ")) & (values.data & 0xC0 != 0x80)
    letters = np.diff(offsets_of(is_letter)[values.offsets])
    is_wordy = (words >= 3) & (2.5 * words <= letters) & (letters <= 8 * words)
    return is_wordy & matching(values, r"[A-Za-z\xc3-\xef]") & ~matching(values, r"[\x00-\x08]")
