"""What validation can report: findings, drift, and checks that did or did not run."""

from typing import Any, Literal, Self

from msgspec import Struct, field

from ..core.locations import Location
from ..core.options.gate import Severity
from ..core.paths import FeaturePath
from ..core.wording import capitalized, count, listing, percent
from .audit import AUDIT_KINDS
from .headlines import headline_of

# The kinds of finding that tensorflow-metadata has no AnomalyInfo.Type for.
CHECK_KINDS = "ROW_CHECK SHARE_CHECK METRIC_CHECK UNIQUE_CHECK REFERENCE_CHECK FRESHNESS_CHECK"
LIMIT_KINDS = "OUTSIDE_LIMITS", "NEW_FEATURE", "LOST_FEATURE", "CHANGED_TYPE"
OWN_KINDS = (
    "MISSING_SHARD",
    "UNREADABLE_RECORDS",
    "EMPTY_ROWS",
    "FAILED_BASELINE",
    *CHECK_KINDS.split(),
    *LIMIT_KINDS,
    *AUDIT_KINDS,
)


class Measurement(Struct):
    """The number behind a finding, and its limits, for programs to read."""

    metric: str
    value: float
    min: float | None = None
    max: float | None = None


class Finding(Struct, kw_only=True):
    """One broken constraint.

    Only `difference`, `values`, `ids` and `change` can hold values from the data.
    """

    path: FeaturePath  # Empty for the data set as a whole.
    kind: str  # The name of an AnomalyInfo.Type, or one of OWN_KINDS.
    severity: Severity
    headline: str = ""  # A few words that stand alone. By default they go by the kind.
    expected: str
    seen: str
    message: str = ""  # Those two as a sentence, with no full stop. Older results have none.
    difference: str = ""  # How the data differs from its baseline, in its own units.
    advice: str = ""
    change: list[str] = field(default_factory=list)  # To the schema, so that it accepts the data.
    slice: str | None = None
    check: str | None = None  # The name of the user's check, if it comes from one.
    baseline: str | None = None  # The role of the data that it was compared with.
    measurement: Measurement | None = None
    records: int | None = None  # At fault, if that is known.
    out_of: int = 0
    file_count: int = 0
    worst_files: list[tuple[str, int]] = field(default_factory=list)
    locations: list[Location] = field(default_factory=list)
    ids: list[str] = field(default_factory=list)
    values: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.headline = self.headline or self.check or headline_of(self.kind, self.baseline)

    @classmethod
    def saying(cls, *, seen: str, **fields: Any) -> Self:
        """A finding whose whole message is the clause `seen`."""
        return cls(seen=seen, message=capitalized(seen), **fields)

    @property
    def statement(self) -> str:
        """What is wrong and in how many records, with no values and no full stop."""
        text = self.message or f"Expected {self.expected}; found {self.seen}"
        if self.records is None or not self.out_of:
            return text
        if self.kind in ("METRIC_CHECK", "FRESHNESS_CHECK"):  # No one record is at fault.
            return f"{text} in this group of {count(self.records, 'record')}"
        share = percent(self.records / self.out_of)
        return f"{text} in {self.records:,} of {count(self.out_of, 'record')} ({share})"

    @property
    def examples(self) -> list[str]:
        """The values to show after the statement, unless `difference` has named them."""
        return [] if self.difference else self.values

    @property
    def remedy(self) -> str:
        return f"If the data is right, {' and '.join(self.change)}." if self.change else ""

    def sentence(self, most_values: int = 10) -> str:
        """The statement, with some of the values at fault."""
        examples = f": {listing(self.examples, most_values)}" if self.examples else ""
        return f"{self.statement}{examples}."

    @property
    def description(self) -> str:
        """All that there is to say, as a paragraph."""
        return " ".join(filter(None, [self.difference, self.sentence(), self.advice, self.remedy]))


class NotRun(Struct):
    path: FeaturePath
    check: str
    reason: str
    slice: str | None = None


class Unwatched(Struct):
    """A feature, or the data as a whole, whose change nothing would notice. It fails no run."""

    path: FeaturePath
    reason: str


class CheckResult(Struct, kw_only=True):
    """What a user's check saw, whether or not it failed. The four counts add up to the records."""

    name: str
    path: FeaturePath
    passed: int | None = None  # None for a check that does not look at each record.
    failed: int = 0
    null: int = 0  # Those for which the check, or its `when`, gives NULL.
    outside: int = 0  # Those for which its `when` is false.
    value: float | None = None  # The share, the metric, or the age in seconds.
    seen: str = ""  # The value as people write it, or the number of groups that each have one.


class Move(Struct):
    """A value, or a range of values, and its share of each side."""

    label: str
    baseline: float
    current: float


class Drift(Struct, kw_only=True):
    path: FeaturePath
    baseline: Literal["previous", "serving", "test"]
    metric: str  # The name of a DriftSkewInfo.Measurement.Type.
    score: float
    threshold: float
    chance: float  # What two samples of these sizes from one source would seldom exceed.
    baseline_size: int
    current_size: int
    moves: list[Move] = field(default_factory=list)  # The largest first.
    slice: str | None = None

    @property
    def is_over_threshold(self) -> bool:
        return self.score > self.threshold

    @property
    def failed(self) -> bool:
        return self.is_over_threshold and self.score > self.chance
