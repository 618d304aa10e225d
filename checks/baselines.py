"""Other data that a data set is compared with."""

from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

from ..summaries.summary import Summary

Role: TypeAlias = Literal["previous", "serving", "previous_version"]

# What messages call the data in each role.
ROLES: dict[Role, str] = {
    "previous": "previous data",
    "serving": "serving data",
    "previous_version": "previous version",
}


@dataclass(frozen=True)
class Baseline:
    summary: Summary
    role: Role = "previous"
    name: str = ""  # Where it came from.
    parts: int = 1  # How many results were merged to make it.
    failed: tuple[str, ...] = ()  # Those of them that did not pass their own validation.
    thresholds_only: bool = False  # Whether drift fails even where chance would explain it.

    def of_slice(self, name: str) -> "Baseline | None":
        summary = self.summary.slices.get(name)
        return replace(self, summary=summary) if summary else None
