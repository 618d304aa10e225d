"""The partitions of a history, as its listing, its page and a backtest show them."""

from collections import Counter
from collections.abc import Iterable

from msgspec import Struct, field

from ..checks.findings import LIMIT_KINDS, Finding
from ..checks.result import ValidationResult
from ..core.paths import subject_name
from ..core.wording import listing

_STATUSES = "good", "failed", "accepted", "rejected", "missing"


class ListedPartition(Struct):
    at: str
    status: str  # One of a stored partition's, or "missing".
    records: int | None = None
    passed: bool | None = None  # A partition that was learnt is good even if it did not.
    had_limits: bool | None = None  # The first few of a history have too little before them.
    findings: list[Finding] = field(default_factory=list)  # The most severe, the worst first.
    folder: str | None = None

    @property
    def shown_status(self) -> str:
        """Its status, or "flagged" if it was learnt though it did not pass."""
        return "flagged" if self.status == "good" and not self.passed else self.status

    @property
    def reason(self) -> str:
        """Why it did not pass, in one line."""
        if self.passed or not self.findings:
            return ""
        first, *others = (f for f in self.findings if f.severity == self.findings[0].severity)
        names = dict.fromkeys(
            subject_name(other.path) for other in others if other.path != first.path
        )
        return sentence_of(first) + (f" Also {listing(names, 3)}." if names else "")


def tally_of(partitions: Iterable[ListedPartition]) -> dict[str, int]:
    tally = Counter(partition.status for partition in partitions)
    return {status: tally[status] for status in _STATUSES if tally[status]}


def sentence_of(finding: Finding) -> str:
    """A finding as one sentence that names its feature. One of learnt limits does so already."""
    sentence = finding.difference or finding.sentence(most_values=3)
    if finding.kind in LIMIT_KINDS:
        return sentence
    return f"{subject_name(finding.path, finding.slice)}: {sentence}"


def accept_caveat(result: ValidationResult) -> str:
    """What to add to the advice to accept a partition, if that would not make it pass."""
    if all(finding.kind in LIMIT_KINDS for finding in result.failures):
        return ""
    return "That excuses only learnt limits. A rerun still fails for the other errors."
