"""A line for each of the user's checks."""

from collections.abc import Iterator

from ...checks.result import ValidationResult
from ...core.wording import cut
from ..checks import check_rows
from .screen import Line, and_more

_STYLES = {"error": "red", "warning": "yellow", "note": "", "passed": "green"}
_MOST_CHECKS = 30
_WIDEST_NAME = 44


def check_lines(result: ValidationResult) -> Iterator[Line]:
    rows = check_rows(result)
    if not rows:
        return
    yield from ([], [("checks", "bold")])
    width = min(max(len(row.name) for row in rows), _WIDEST_NAME)
    for row in rows[:_MOST_CHECKS]:
        name = f"{cut(row.name, width):{width}}  "
        yield [(f"  {row.outcome:9}", _STYLES[row.outcome]), name, (row.seen, "dim")]
    yield from and_more(len(rows) - _MOST_CHECKS)
