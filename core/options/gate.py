"""Which findings fail a run."""

from collections.abc import Iterable
from fnmatch import fnmatchcase
from typing import Annotated, Literal, NamedTuple, TypeAlias

import msgspec

from .fields import convert

Severity: TypeAlias = Literal["error", "warning", "note"]


class Rule(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A severity, or a tolerated share of records, for the findings that all its keys match.

    Of several rules that match a finding, the last wins.

    Attributes:
        feature: A feature's steps joined by dots, or a pattern such as `user.*`.
        finding: A kind of finding, or a pattern.
        severity: "error" fails a run, "warning" fails it only if it is strict, "note" never.
        tolerance: The share of records that may be at fault. Within it, the finding is a note.
        check: The name of one of your own checks, or a pattern.
        metric: The name of a metric, such as "median".

    Examples:
        >>> lenient = beamgauge.Rule(check="price > 0", tolerance=0.5)
        >>> beamgauge.validate(frame, checks=[{"row": "price > 0"}], rules=[lenient]).passed()
        True
    """

    feature: str = "*"
    finding: str = "*"
    severity: Severity | None = None
    tolerance: Annotated[float, msgspec.Meta(ge=0, le=1)] | None = None
    check: str | None = None
    metric: str | None = None

    def __post_init__(self) -> None:
        for field in msgspec.structs.fields(self):
            convert(field.name, getattr(self, field.name), field.type)


class Topic(NamedTuple):
    """All that rules can tell a finding by."""

    path: Iterable[str]
    kind: str
    check: str | None = None
    metric: str | None = None


def matches(name: str, pattern: str) -> bool:
    return name == pattern or fnmatchcase(name, pattern)


def ruling(rules: Iterable[Rule], topic: Topic) -> tuple[Severity | None, float]:
    """The severity and the tolerance of a finding. Later rules win."""
    severity, tolerance = None, 0.0
    for rule in rules:
        if _covers(rule, topic):
            severity = rule.severity or severity
            tolerance = tolerance if rule.tolerance is None else rule.tolerance
    return severity, tolerance


def _covers(rule: Rule, topic: Topic) -> bool:
    if rule.check is not None and not (topic.check and matches(topic.check, rule.check)):
        return False
    return (
        matches(".".join(topic.path), rule.feature)
        and matches(topic.kind, rule.finding.upper())
        and rule.metric in (None, topic.metric)
    )
