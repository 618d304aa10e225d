"""Which findings fail a run."""

from collections.abc import Iterable
from fnmatch import fnmatchcase
from typing import Annotated, Literal, TypeAlias

import msgspec

from .fields import convert

Severity: TypeAlias = Literal["error", "warning", "note"]


class Rule(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A severity, or a tolerated share of records, for the findings that both patterns match."""

    feature: str = "*"
    finding: str = "*"
    severity: Severity | None = None
    tolerance: Annotated[float, msgspec.Meta(ge=0, le=1)] | None = None

    def __post_init__(self) -> None:
        for field in msgspec.structs.fields(self):
            convert(field.name, getattr(self, field.name), field.type)


def covers_feature(rule: Rule, steps: Iterable[str]) -> bool:
    name = ".".join(steps)
    return name == rule.feature or fnmatchcase(name, rule.feature)


def covers_finding(rule: Rule, kind: str) -> bool:
    return fnmatchcase(kind, rule.finding.upper())


def ruling(rules: Iterable[Rule], steps: Iterable[str], kind: str) -> tuple[Severity | None, float]:
    """The severity and the tolerance of a kind of finding on a feature. Later rules win."""
    severity, tolerance = None, 0.0
    for rule in rules:
        if covers_feature(rule, steps) and covers_finding(rule, kind):
            severity = rule.severity or severity
            tolerance = tolerance if rule.tolerance is None else rule.tolerance
    return severity, tolerance
