"""What validation found. Every output, the Anomalies message too, is a view of this."""

import warnings
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any, Literal, Self

from msgspec import Struct, field

from ..core.errors import OptionError, ValidationError
from ..core.locations import Damage, Location
from ..core.options.gate import Severity
from ..core.paths import FeaturePath
from ..core.serializing import from_json, to_json
from ..core.wording import capitalized, count, listing, percent
from .audit import AUDIT_KINDS, Audit
from .headlines import headline_of

if TYPE_CHECKING:
    import pandas as pd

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
        """A finding that its clause `seen` tells in full."""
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
        """The values to show after the statement. A difference tells of those that moved."""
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


class SetAside(Struct):
    """What could not be read."""

    records: int = 0
    first_records: list[Damage] = field(default_factory=list)
    ranges: list[Damage] = field(default_factory=list)


class ValidationResult(Struct, kw_only=True, dict=True):
    """What validation found. `print` gives the terminal's summary, and a notebook shows a table.

    Attributes:
        records: How many records were checked.
        findings: Each broken check, the most severe first.
        not_run: The checks that could not run, each with the reason.
        unwatched: The features whose change nothing would notice.
        drift: Every distance from a baseline that was measured, whether it failed or not.
        set_aside: What could not be read.
        audit: The figures of an audit.

    Examples:
        >>> result = beamgauge.validate(frame, checks=[{"row": "price > 0"}])
        >>> result.passed()
        False
        >>> len(result.failing_rows())
        1
    """

    records: int
    findings: list[Finding] = field(default_factory=list)
    not_run: list[NotRun] = field(default_factory=list)
    unwatched: list[Unwatched] = field(default_factory=list)
    checks: list[CheckResult] = field(default_factory=list)  # The user's that ran, in their order.
    drift: list[Drift] = field(default_factory=list)
    set_aside: SetAside = field(default_factory=SetAside)
    audit: Audit | None = None

    @property
    def failures(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity == "error"]

    @property
    def warnings(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity == "warning"]

    def passed(self, *, strict: bool = False) -> bool:
        """Strictly, warnings and checks that did not run are failures too."""
        return not (self.failures or (strict and (self.warnings or self.not_run)))

    def raise_if_failed(self, *, strict: bool = False) -> None:
        """Raise a ValidationError, with the terminal's summary as its text, unless it passed."""
        if not self.passed(strict=strict):
            raise ValidationError(_views().as_text(self, strict), self)

    def to_pandas(self) -> "pd.DataFrame":
        """A row for each finding."""
        return _views().as_frame(self)

    def failing_rows(self, reasons: str | None = None) -> Any:
        """The rows at fault of the frame that was validated, as a frame of the same sort.

        Args:
            reasons: The name of a column to add, which says why each row fails.
        """
        if (find := getattr(self, "_find_rows", None)) is None:
            raise OptionError(
                "only the result of validating a frame has rows; for files, use --quarantine"
            )
        return find(reasons)

    def __repr__(self) -> str:
        return f"<ValidationResult: {' '.join(_views().as_line(self).split())}>"

    def __str__(self) -> str:
        return _views().as_text(self)

    def _repr_html_(self) -> str:
        return _views().as_html(self)

    def __bool__(self) -> bool:
        """Always true, since programs test for None so."""
        if not self.passed():
            warnings.warn(
                "a ValidationResult is true even when the data failed: "
                "use result.passed() or result.raise_if_failed()",
                stacklevel=2,
            )
        return True

    def to_json(self) -> str:
        """The text of `anomalies.json`."""
        return to_json(self, indent=1).decode()

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        """The inverse of `to_json`."""
        return from_json(text, cls)


def _views() -> ModuleType:
    """Reports are made from results, and so can be imported only when one is asked for."""
    return import_module("..reports.result", __package__)
