"""The outcome of validation. Every output, the Anomalies message too, is a view of this."""

import warnings
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any, Self

from msgspec import Struct, field

from ..core.errors import OptionError, ValidationError
from ..core.locations import Damage
from ..core.serializing import from_json, to_json
from .audit import Audit
from .findings import CheckResult, Drift, Finding, NotRun, Unwatched

if TYPE_CHECKING:
    import pandas as pd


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
        """A result is always true, since programs write `if result` to test for None."""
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
    """The reports import this module, so it can import them only when a view is asked for."""
    return import_module("..reports.result", __package__)
