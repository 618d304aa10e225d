"""What users hold of an audit."""

from collections import Counter

from msgspec import field

from ..checks.audit import Audit
from ..checks.result import ValidationResult


class AuditResult(ValidationResult, kw_only=True):
    """The findings of an audit, as in a ValidationResult, and its figures.

    A count is None if the audit was not given the id, or the data set, that it needs. The figures
    that have no property here are in `audit`.

    Examples:
        >>> beamgauge.audit(frame, id="price", serving=frame).matched
        3
    """

    audit: Audit = field(default_factory=Audit)

    @property
    def scores(self) -> dict[str, float]:
        """How well each feature alone predicts the label, from 0 to 1, the best first."""
        return dict(self.audit.label.scores) if self.audit.label else {}

    @property
    def ranking(self) -> list[str]:
        """Every feature but the label and the id, the most predictive first."""
        return list(self.scores)

    @property
    def leaks(self) -> list[str]:
        """The features that predict the label too well to be believed."""
        return self.audit.label.leaks if self.audit.label else []

    @property
    def duplicates(self) -> int:
        """The training records that repeat an earlier one."""
        return self.audit.duplicates

    @property
    def shared_ids(self) -> int | None:
        """The test records whose id is in training."""
        return self.audit.shared_ids

    @property
    def shared_records(self) -> int | None:
        """The test records whose content, but for the id, is in training."""
        return self.audit.shared_records

    @property
    def matched(self) -> int | None:
        """The serving records whose id is in training."""
        return self.audit.matched

    @property
    def skew(self) -> Counter[str]:
        """In how many of the matched records each feature differs. Those with 0 are not listed."""
        return Counter({skew.feature: skew.pairs for skew in self.audit.skew})
