"""What each of the user's checks saw, whether or not it failed."""

from typing import NamedTuple

from ..checks.findings import CheckResult
from ..checks.result import ValidationResult


class CheckRow(NamedTuple):
    name: str
    outcome: str  # "passed", or the severity of its worst finding.
    seen: str


def check_rows(result: ValidationResult) -> list[CheckRow]:
    """A row for each check, in the order in which they are written."""
    worst = {finding.check: finding.severity for finding in reversed(result.findings)}
    return [
        CheckRow(check.name, worst.get(check.name, "passed"), _seen(check))
        for check in result.checks
    ]


def _seen(check: CheckResult) -> str:
    counts = {"NULL": check.null, "outside `when`": check.outside}
    if check.value is None:  # No record passes or fails a share.
        counts = {"passed": check.passed or 0, "failed": check.failed, **counts}
    parts = [check.seen, *(f"{records:,} {what}" for what, records in counts.items() if records)]
    return ", ".join(filter(None, parts))
