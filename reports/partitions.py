"""The partitions of a history, as its listing, its page and a backtest show them."""

from msgspec import Struct, field

from ..checks.findings import Finding
from ..core.wording import listing


class ListedPartition(Struct):
    at: str
    status: str  # One of a stored partition's, or "missing".
    records: int | None = None
    passed: bool | None = None  # A partition that was learnt is good even if it did not.
    findings: list[Finding] = field(default_factory=list)  # The most severe, the worst first.
    folder: str | None = None

    @property
    def reason(self) -> str:
        """Why it did not pass, in one line."""
        if self.passed or not self.findings:
            return ""
        first, *others = (f for f in self.findings if f.severity == self.findings[0].severity)
        names = dict.fromkeys(_name(other) for other in others if other.path != first.path)
        also = f" Also {listing(names, 3)}." if names else ""
        return f"{_name(first)}: expected {first.expected}; found {first.seen}.{also}"


def _name(finding: Finding) -> str:
    return ".".join(finding.path) or "the data set"
