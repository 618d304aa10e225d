"""Statistics against a schema."""

from collections.abc import Iterator, Mapping, Sequence
from typing import get_args

from msgspec import structs
from tensorflow_metadata.proto.v0.anomalies_pb2 import AnomalyInfo
from tensorflow_metadata.proto.v0.statistics_pb2 import DatasetFeatureStatisticsList

from ..accumulators.accumulator import EVERYTHING
from ..accumulators.state import State
from ..accumulators.violations import MOST_EXAMPLES, Violations
from ..core.errors import OptionError, did_you_mean, require
from ..core.options import StatsOptions
from ..core.options.gate import Rule, Severity, covers_feature, covers_finding, ruling
from ..core.paths import ROOT
from ..core.wording import show
from ..summaries.summary import Summary, slices_of
from .checklist import Checklist
from .constraints.constraint import BareFinding, Constraint, Evidence, Role, Verdict
from .findings import READ_WARNING_KINDS, Drift, Finding, ValidationResult
from .read_warnings import no_records, read_warnings, set_aside

_WORST_FILES = 3


def judge(
    statistics: DatasetFeatureStatisticsList,
    state: State | None,
    options: StatsOptions,
    baselines: Mapping[Role, DatasetFeatureStatisticsList],
    rules: Sequence[Rule],
) -> ValidationResult:
    """The state knows what its statistics cannot hold: what was read, and what was set aside."""
    only = state.settings.allowed if state else None
    checklist = Checklist(
        options.schema, options.environment, vocab_paths=options.vocab_paths, only=only
    )
    check_rules(rules, checklist)
    result = validate(statistics, checklist, baselines, by_slice=True)
    if state:
        result.findings += read_warnings(state.read_log, state.records)
        result.set_aside = set_aside(state.read_log)
    return gated(result, rules)


def validate(
    statistics: DatasetFeatureStatisticsList,
    checklist: Checklist,
    baselines: Mapping[Role, DatasetFeatureStatisticsList] | None = None,
    *,
    by_slice: bool = False,
) -> ValidationResult:
    slices = slices_of(statistics)
    sliced_baselines = {role: slices_of(given) for role, given in (baselines or {}).items()}
    result = ValidationResult(records=slices[EVERYTHING].records)
    if not result.records:
        result.findings.append(no_records("error"))
    for name, data in slices.items():
        if not data.records or (name != EVERYTHING and not by_slice):
            continue
        label = None if name == EVERYTHING else name
        others = {role: given[name] for role, given in sliced_baselines.items() if name in given}
        for constraint, evidence, verdict in verdicts(data, checklist, others):
            if isinstance(verdict, BareFinding):
                result.findings.append(_finding(constraint, evidence, verdict, label))
            elif isinstance(verdict, Drift):
                result.drift.append(structs.replace(verdict, slice=label))
            else:
                result.not_run.append(structs.replace(verdict, slice=label))
    # What could not run on the whole goes without saying for each slice.
    nowhere = {(skipped.path, skipped.check) for skipped in result.not_run if skipped.slice is None}
    result.not_run = [
        s for s in result.not_run if s.slice is None or (s.path, s.check) not in nowhere
    ]
    return result


def verdicts(
    data: Summary, checklist: Checklist, baselines: Mapping[Role, Summary]
) -> Iterator[tuple[Constraint, Evidence, Verdict]]:
    for constraint in checklist.constraints + checklist.strangers(data.features):
        if data.is_slice and not constraint.holds_in_slices:
            continue
        violations = None
        if data.violations and constraint.checks_records:
            violations = data.violations.get(constraint.fingerprint)
            violations = violations if violations and constraint.trusts(violations, data) else None
        evidence = Evidence(data, data.features.get(constraint.path), violations, baselines)
        for verdict in constraint.judge(evidence):
            yield constraint, evidence, verdict


def _finding(
    constraint: Constraint, evidence: Evidence, breach: BareFinding, slice_: str | None
) -> Finding:
    violations = evidence.violations or Violations()
    blamed = violations if constraint.blames_records else Violations()
    values = dict.fromkeys(map(show, [*breach.values[:MOST_EXAMPLES], *violations.values]))
    files = sorted(blamed.files.items(), key=lambda item: (-item[1], item[0]))
    return Finding(
        path=constraint.path,
        kind=breach.anomaly or constraint.anomaly,
        severity=constraint.severity,
        expected=constraint.expected,
        seen=breach.seen,
        advice=breach.advice,
        change=list(map(str, breach.edits)),
        slice=slice_,
        records=blamed.at_fault or breach.records,
        out_of=evidence.data.records,
        file_count=len(blamed.files),
        worst_files=files[:_WORST_FILES],
        locations=blamed.locations,
        ids=blamed.ids,
        values=list(values)[:MOST_EXAMPLES],
    )


def gated(result: ValidationResult, rules: Sequence[Rule]) -> ValidationResult:
    """The result with its findings at the severities that the rules give, the worst first."""
    for finding in result.findings:
        severity, tolerance = ruling(rules, finding.path, finding.kind)
        is_tolerated = finding.records and finding.records / finding.out_of <= tolerance
        finding.severity = "note" if is_tolerated else severity or finding.severity
    order = get_args(Severity)
    result.findings.sort(key=lambda finding: (order.index(finding.severity), finding.slice or ""))
    return result


def check_rules(rules: Sequence[Rule], checklist: Checklist) -> None:
    """A rule that can match nothing is a mistake, unless it is about features yet to come."""
    kinds = [*AnomalyInfo.Type.keys(), *READ_WARNING_KINDS]
    paths = [ROOT, *checklist.context.index.features]
    if iter(rules) is rules:  # It would be used up here, and then rule nothing.
        raise TypeError("expected a list of rules, not an iterator")
    for rule in rules:
        if not any(covers_finding(require(rule, Rule), kind) for kind in kinds):
            hint = did_you_mean(rule.finding, kinds)
            raise OptionError(f"a rule names the finding {rule.finding!r}, which is no kind{hint}")
        is_about_new = rule.finding.upper() == "SCHEMA_NEW_COLUMN"
        if not (is_about_new or any(covers_feature(rule, path) for path in paths)):
            hint = did_you_mean(rule.feature, map(".".join, paths))
            raise OptionError(
                f"a rule names {rule.feature!r}, which the schema does not have{hint}"
            )
