"""What data is compared with, and what follows from the result."""

from dataclasses import dataclass

from .fields import check_fields, option
from .gate import Rule


@dataclass(frozen=True, kw_only=True)
class ValidationOptions:
    previous: list[str] | None = option(
        None, "measure drift against these results, merged, or a statistics file", "DIR"
    )
    serving: list[str] | None = option(None, "measure skew against these", "DIR")
    previous_version: list[str] | None = option(
        None, "compare the number of records with these", "DIR"
    )
    at: str | None = option(None, "the time of the data, such as 2024-05-17", "TIME")
    thresholds_only: bool = option(
        False, "fail drift over its threshold even if chance explains it"
    )
    quarantine: bool = option(False, "write the records to passed/ and failed/")
    strict: bool = option(False, "also fail on warnings, and on checks that did not run")
    rules: list[Rule] | None = option(None, "severities and tolerances", flags=None)

    def __post_init__(self) -> None:
        check_fields(self)
