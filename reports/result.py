"""A result as Python shows it: in a line, as the terminal's summary, in a notebook, as a frame."""

from typing import TYPE_CHECKING

from ..checks.result import ValidationResult
from .terminal.findings import result_lines, verdict_line
from .terminal.screen import plain

if TYPE_CHECKING:
    import pandas as pd

_COLUMNS = (
    *("feature", "slice", "severity", "kind", "headline", "description"),
    *("records", "metric", "value", "min", "max"),
)


def as_line(result: ValidationResult, strict: bool = False) -> str:
    return plain(verdict_line(result, result.passed(strict=strict)))


def as_text(result: ValidationResult, strict: bool = False) -> str:
    return "\n".join([as_line(result, strict), *map(plain, result_lines(result))])


def as_html(result: ValidationResult) -> str:
    from .html.sheets import framed_sheet, result_sheet

    return framed_sheet(result_sheet(result, as_line(result)))


def as_frame(result: ValidationResult) -> "pd.DataFrame":
    import pandas as pd

    rows = []
    for f in result.findings:
        about = ".".join(f.path), f.slice, f.severity, f.kind, f.headline, f.description, f.records
        m = f.measurement
        rows.append((*about, m.metric, m.value, m.min, m.max) if m else (*about, *[None] * 4))
    return pd.DataFrame(rows, columns=_COLUMNS).astype({"records": "Int64"})
