"""What validation found. Every output, the Anomalies message too, is a view of this."""

from typing import Literal, Self

from msgspec import Struct, field

from ..core.locations import Damage, Location
from ..core.options.gate import Severity
from ..core.paths import FeaturePath
from ..core.serializing import from_json, to_json
from ..core.wording import count, listing
from .audit import AUDIT_KINDS, Audit
from .headlines import headline_of

# The kinds of finding that tensorflow-metadata has no AnomalyInfo.Type for.
OWN_KINDS = ("MISSING_SHARD", "UNREADABLE_RECORDS", "EMPTY_ROWS", "FAILED_BASELINE", *AUDIT_KINDS)


class Measurement(Struct):
    """The number behind a finding, and its limits, for programs to read."""

    metric: str
    value: float
    min: float | None = None
    max: float | None = None


class Finding(Struct, kw_only=True):
    """One broken constraint. Only `values`, `ids` and `change` can hold values from the data."""

    path: FeaturePath  # Empty for the data set as a whole.
    kind: str  # The name of an AnomalyInfo.Type, or one of OWN_KINDS.
    severity: Severity
    expected: str
    seen: str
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

    @property
    def headline(self) -> str:
        """A few words that stand alone, such as "Values above the maximum"."""
        return self.check or headline_of(self.kind)

    @property
    def description(self) -> str:
        text = f"Expected {self.expected}; found {self.seen}"
        if self.records is not None:
            text += f" in {self.records:,} of {count(self.out_of, 'record')}"
        if self.values:
            text += f": {listing(self.values, 10)}"
        remedy = self.change and f"If the data is right, {' and '.join(self.change)}."
        return " ".join(filter(None, [text + ".", self.advice, remedy]))  # type: ignore[list-item]


class NotRun(Struct):
    path: FeaturePath
    check: str
    reason: str
    slice: str | None = None


class Unwatched(Struct):
    """A feature, or the data as a whole, whose change nothing would notice. It fails no run."""

    path: FeaturePath
    reason: str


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


class ValidationResult(Struct, kw_only=True):
    records: int
    findings: list[Finding] = field(default_factory=list)  # The most severe first.
    not_run: list[NotRun] = field(default_factory=list)
    unwatched: list[Unwatched] = field(default_factory=list)
    drift: list[Drift] = field(default_factory=list)
    set_aside: SetAside = field(default_factory=SetAside)
    audit: Audit | None = None  # The figures of an audit.

    @property
    def failures(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity == "error"]

    @property
    def warnings(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity == "warning"]

    def passed(self, *, strict: bool = False) -> bool:
        """Strictly, warnings and checks that did not run are failures too."""
        return not (self.failures or (strict and (self.warnings or self.not_run)))

    def to_json(self) -> str:
        return to_json(self, indent=1).decode()

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        return from_json(text, cls)
