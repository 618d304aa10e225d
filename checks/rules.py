"""Applying the user's rules to findings, and refusing the rules that can match none."""

import glob
from collections.abc import Collection, Sequence
from typing import get_args

from tensorflow_metadata.proto.v0.anomalies_pb2 import AnomalyInfo

from ..core.errors import OptionError, did_you_mean, require
from ..core.options.checks import Check
from ..core.options.gate import Rule, Severity, Topic, matches, ruling
from ..core.paths import ROOT, FeaturePath
from ..core.wording import percent
from ..summaries.metrics import metric_named
from .findings import OWN_KINDS
from .result import ValidationResult


def apply_rules(result: ValidationResult, rules: Sequence[Rule]) -> ValidationResult:
    """The result with its findings at the severities that the rules give, the worst first."""
    for finding in result.findings:
        metric = finding.measurement.metric if finding.measurement else None
        topic = Topic(finding.path, finding.kind, finding.check, metric)
        severity, tolerance = ruling(rules, topic)
        finding.severity = severity or finding.severity
        if finding.records and finding.records / finding.out_of <= tolerance:
            finding.severity = "note"
            tolerated = f"This is within the tolerance of {percent(tolerance)}."
            finding.advice = f"{tolerated} {finding.advice}".rstrip()
    order = get_args(Severity)
    result.findings.sort(key=lambda finding: (order.index(finding.severity), finding.slice or ""))
    return result


def with_own_settings(rules: Sequence[Rule], checks: Sequence[Check]) -> list[Rule]:
    """All the rules, in order. A check's own settings win, unless a rule names that check."""
    _require_known_terms(rules, [str(check.name) for check in checks])
    own = (
        Rule(check=glob.escape(str(check.name)), severity=check.severity, tolerance=check.tolerance)
        for check in checks
    )
    naming = (rule for rule in rules if rule.check is not None)
    return [*rules, *own, *naming]


def _require_known_terms(rules: Sequence[Rule], check_names: Collection[str]) -> None:
    """Refuse a rule whose kind of finding, check or metric does not exist."""
    kinds = [*AnomalyInfo.Type.keys(), *OWN_KINDS]
    if iter(rules) is rules:  # It would be used up here, and then rule nothing.
        raise TypeError("expected a list of rules, not an iterator")
    for rule in rules:
        if not any(matches(kind, require(rule, Rule).finding.upper()) for kind in kinds):
            hint = did_you_mean(rule.finding, kinds)
            raise OptionError(f"a rule names the finding {rule.finding!r}, which is no kind{hint}")
        if rule.check is not None and not any(matches(name, rule.check) for name in check_names):
            hint = did_you_mean(rule.check, check_names)
            raise OptionError(f"a rule names the check {rule.check!r}, but there is none{hint}")
        if rule.metric is not None:
            metric_named(rule.metric)


def require_known_features(rules: Sequence[Rule], paths: Collection[FeaturePath]) -> None:
    """Refuse a rule that matches none of these features, unless it is about ones yet to come."""
    names = [".".join(path) for path in (ROOT, *paths)] if rules else []
    for rule in rules:
        is_about_new = rule.finding.upper() in ("SCHEMA_NEW_COLUMN", "NEW_FEATURE")
        if not (is_about_new or any(matches(name, rule.feature) for name in names)):
            hint = did_you_mean(rule.feature, names)
            raise OptionError(f"a rule names {rule.feature!r}, but there is no such feature{hint}")
