"""What is known of one feature."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
from google.protobuf import text_format
from msgspec import Struct
from tensorflow_metadata.proto.v0 import schema_pb2

from ..coders.columns import Strings, Values
from ..core.kinds import NUMERIC, Kind
from ..core.locations import Location
from ..core.logical_types import LogicalType
from ..core.paths import FeaturePath
from ..kernels.frequencies import LONGEST_WHOLE
from .distribution import Distribution

# How a feature's values are described. Categorical numbers are described as strings.
Form: TypeAlias = Literal["numbers", "strings", "bytes", "struct"]
# A statistic of TFDV's or of a user's generator: a number, a text, tallies by label, or a message.
Custom: TypeAlias = float | str | dict[str, float] | bytes

DOMAIN_INFO = "domain_info"  # TFDV's name for the custom statistic of a detected domain.

_ABBREVIATION = re.compile(r"…[0-9a-f]{16}\Z".encode())
_DISTINCT_ERROR = 0.02


class Level(NamedTuple):
    """The lists at one depth of nesting."""

    present: int
    missing: int
    total: int  # The items in all of them.
    shortest: int = 0
    longest: int = 0
    lengths: Distribution | None = None


class Variant(Struct):
    """One of the kinds, or depths of nesting, that a feature has."""

    kind: str
    depth: int
    count: int
    first: Location | None


class Bucket(NamedTuple):
    low: float
    high: float
    weight: float


@dataclass(slots=True)
class Numbers:
    """The mean, the deviation, the median and the distribution are of the finite numbers."""

    extremes: tuple[Any, Any] | None = None  # Exact, even for integers that a double would round.
    mean: float = math.nan
    deviation: float = math.nan
    median: float = math.nan
    zeros: float = 0
    nans: float = 0
    infinities: float = 0
    distribution: Distribution | None = None
    points: Distribution | None = None  # The distribution as it is stored, compared and drawn.
    norms: Distribution | None = None  # Of its vectors, if it has any.
    is_sketched: bool = False  # Whether ranks, and so the median, are approximate.
    # In place of a distribution, TFDV's statistics have these two histograms.
    equal_width: Sequence[Bucket] = ()
    equal_mass: Sequence[Bucket] = ()


@dataclass(slots=True)
class Text:
    """Strings, or the digits of categorical numbers. Lengths are in bytes."""

    counts: dict[bytes, float] = field(default_factory=dict)  # The most frequent first.
    distinct: int = 0
    count_error: float | None = None  # How much too low a count may be, if counts are approximate.
    mean_length: float = 0
    shortest: int | None = None
    longest: int | None = None
    invalid: int = 0  # The values that are not UTF-8.
    # These two are of a sample, which stands for all the values.
    lengths: Distribution | None = None
    traits: dict[str, float] = field(default_factory=dict)  # How many have digits, and so on.


class Known(NamedTuple):
    """Values that the data is known to have."""

    values: Values
    weights: np.ndarray | None  # How much there is of each, where that is known.
    complete: bool  # Whether it has no others.


@dataclass(eq=False)
class FeatureSummary:
    path: FeaturePath
    kind: Kind
    form: Form
    flat: Level  # All that a record, or a struct, has of the feature, taken as one list.
    levels: list[Level]  # The outermost first.
    numbers: Numbers = field(default_factory=Numbers)
    text: Text = field(default_factory=Text)
    weighted: "FeatureSummary | None" = None  # The same, with weights in place of counts.
    logical_type: LogicalType | None = None
    as_numbers: "FeatureSummary | None" = None  # Of text that spells booleans or times.
    is_null_column: bool = False  # Of a table, with no value that would tell its type.
    is_partition_column: bool = False  # Whether all its values came from the names of folders.
    mixture: list[Variant] = field(default_factory=list)  # Unless all has this kind and depth.
    detected: str | None = None  # A semantic domain that fits the values, as text of a schema.
    custom: dict[str, Custom] = field(default_factory=dict)
    derived_source: Any = None  # The recipe of a feature that TFDV derived from others.
    is_imported: bool = False

    def __post_init__(self) -> None:
        # Strings are the default of a statistics message, so without values they tell nothing.
        if self.kind == Kind.BYTES and self.form == "strings" and not self.levels[-1].present:
            self.kind = Kind.NONE

    @property
    def present(self) -> int:
        return self.flat.present

    @property
    def value_count(self) -> int:
        return self.levels[-1].total

    @property
    def by_weight(self) -> "FeatureSummary":
        """The feature by weight, if it has weights. Shares are read from this, and counts never."""
        return self.weighted or self

    @property
    def numeric(self) -> "FeatureSummary":
        """The feature as numbers, if its text spells booleans or times, and otherwise itself."""
        return self.as_numbers or self

    @property
    def type_of_numbers(self) -> LogicalType | None:
        """What its numbers mean, be they its values or what its text was read as."""
        return self.numeric.logical_type

    @property
    def variants(self) -> list[Variant]:
        """Each kind and depth that the feature has."""
        if self.mixture or not self.kind:
            return self.mixture
        return [Variant(self.kind.name, len(self.levels), self.present, None)]

    def has(self, kind: Kind) -> bool:
        return any(variant.count and variant.kind == kind.name for variant in self.variants)

    @property
    def is_categorical(self) -> bool:
        return self.kind in NUMERIC and self.form == "strings"

    @property
    def counts_are_exact(self) -> bool:
        return self.text.count_error is None

    @property
    def has_binary_values(self) -> bool:
        return self.form == "strings" and self.text.invalid > 0

    @property
    def has_long_values(self) -> bool:
        return (self.text.longest or 0) > LONGEST_WHOLE

    @property
    def distinct(self) -> tuple[int, int]:
        """The fewest and the most distinct values that there can be."""
        if not (estimate := self.text.distinct):
            listed = len(self.known.values)
            return listed, listed if self.known.complete else self.value_count
        error = 0 if self.counts_are_exact else math.ceil(_DISTINCT_ERROR * estimate)
        return estimate - error, min(estimate + error, max(self.value_count, estimate))

    @cached_property
    def detected_domain(self) -> tuple[str, Any] | None:
        """The field and message of a semantic domain that detection found, and the data passes."""
        text = self.detected or self.custom.get(DOMAIN_INFO)
        if not isinstance(text, str):
            return None
        feature = text_format.Parse(text, schema_pb2.Feature())
        name = feature.WhichOneof("domain_info")
        # TFDV is content with most values being times.
        is_partial = name == "time_domain" and self.custom.get("time_match_ratio", 1) != 1
        return None if is_partial or not name else (name, getattr(feature, name))

    @cached_property
    def known(self) -> Known:
        return self._known_numbers() if self.kind in NUMERIC else self._known_strings()

    def _known_strings(self) -> Known:
        counts = self.text.counts
        if self.weighted:
            # Values that weigh too little to be listed by weight are still in the data.
            counts = dict.fromkeys(counts, 0.0) | self.weighted.text.counts
        if self.has_long_values:
            counts = {value: n for value, n in counts.items() if not _ABBREVIATION.search(value)}
        is_complete = self.counts_are_exact and 0 < self.text.distinct <= len(counts)
        weights = np.array(list(counts.values()), float)
        return Known(Strings.of(counts), weights, is_complete or not self.value_count)

    def _known_numbers(self) -> Known:
        points = self.numbers.points
        if self.is_categorical and not (points and points.exact):
            labels, _, complete = self._known_strings()
            numbers = [*map(int if self.kind == Kind.INT else float, labels.tolist())]
        elif points:
            numbers, complete = points.values.tolist(), points.exact
        else:
            numbers, complete = [], not self.value_count
        numbers += self.numbers.extremes or ()
        if self.numbers.nans:
            numbers.append(math.nan)
        dtype = np.int64 if self.kind == Kind.INT else np.float64
        return Known(np.unique(np.array(numbers, dtype)), None, complete)
