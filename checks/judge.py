"""The verdict on a data set, as a pure function of its summary, a checklist and baselines."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from msgspec import structs

from ..accumulators.violations import MOST_EXAMPLES, Violations
from ..core.kinds import Kind
from ..core.logical_types import show_value
from ..core.paths import ROOT, FeaturePath
from ..core.wording import listing
from ..summaries.summary import Summary
from .baselines import ROLES, Baseline
from .checklist import Checklist
from .constraints.constraint import Breach, Constraint, Evidence, Verdict
from .constraints.shares import Share, ShareAsBefore
from .findings import CheckResult, Drift, Finding, NotRun, Unwatched
from .read_warnings import no_records, read_warnings, set_aside
from .result import ValidationResult
from .rules import apply_rules

_WORST_FILES = 3
_NO_COMPARATOR = {
    "previous": "no feature has a drift comparator that applies",
    "serving": "no feature has a skew comparator that applies",
    "previous_version": "the schema has no num_examples_version_comparator",
}


class OtherFindings(NamedTuple):
    """What a history or an audit says of the data, before any rule is applied."""

    findings: Sequence[Finding] = ()
    unwatched: Sequence[Unwatched] = ()
    features: Collection[FeaturePath] = ()  # All that a history knows, for rules to name.
    not_run: Sequence[NotRun] = ()
    drift: Sequence[Drift] = ()


def judge(
    data: Summary,
    checklist: Checklist,
    baselines: Sequence[Baseline] = (),
    others: OtherFindings | None = None,
) -> ValidationResult:
    """Judge all the records, and each slice against the baselines' slice of that name."""
    if others is None:
        checklist.require_not_empty()
    others = others or OtherFindings()
    result = ValidationResult(
        records=data.records,
        findings=list(others.findings),
        not_run=list(others.not_run),
        unwatched=list(others.unwatched),
        drift=list(others.drift),
    )
    if data.records:
        passed_over = data.read_log.passed_over if data.read_log else ()
        checklist.require_known_features([*data.features, *passed_over, *others.features])
        _add_verdicts(result, data, checklist, baselines)
    else:
        result.findings.append(no_records("error"))
    for name, part in data.slices.items():
        if part.records:
            alike = [each for baseline in baselines if (each := baseline.of_slice(name))]
            _add_verdicts(result, part, checklist, alike)
    result.not_run = [*_without_repeats(result.not_run), *_unused_baselines(baselines, checklist)]
    result.unwatched += _unwatched(data, checklist, others.features)
    result.findings += [_failed_baseline(baseline) for baseline in baselines if baseline.failed]
    if data.read_log:
        result.findings += read_warnings(data.read_log, data.records)
        result.set_aside = set_aside(data.read_log)
    return apply_rules(result, checklist.rules)


def verdicts(
    data: Summary, checklist: Checklist, baselines: Sequence[Baseline] = ()
) -> Iterator[tuple[Constraint, Evidence, Verdict]]:
    """Each constraint's verdicts on one summary. Its slices are not looked at."""
    by_role = {baseline.role: baseline for baseline in baselines}
    for constraint in checklist.constraints + checklist.for_unexpected(data.features):
        if data.is_slice and not constraint.holds_in_slices:
            continue
        if data.is_slice and checklist.slices_follow_baseline and isinstance(constraint, Share):
            constraint = ShareAsBefore(constraint.path, constraint)
        baseline = by_role.get(constraint.baseline_role) if constraint.baseline_role else None
        for part in constraint.summaries(data):
            violations = _trusted_violations(constraint, part)
            evidence = Evidence(part, part.features.get(constraint.path), violations, baseline)
            for verdict in constraint.judge(evidence):
                yield constraint, evidence, verdict


def _trusted_violations(constraint: Constraint, data: Summary) -> Violations | None:
    if not (data.violations and constraint.checks_records):
        return None
    violations = data.violations.get(constraint.fingerprint)
    return violations if violations and constraint.trusts(violations, data) else None


def _add_verdicts(
    result: ValidationResult, data: Summary, checklist: Checklist, baselines: Sequence[Baseline]
) -> None:
    for constraint, evidence, verdict in verdicts(data, checklist, baselines):
        slice_ = (evidence.data.name or None) if evidence.data.is_slice else None
        if isinstance(verdict, Breach):
            result.findings.append(_finding(constraint, evidence, verdict, slice_))
        elif isinstance(verdict, Drift):
            result.drift.append(structs.replace(verdict, slice=slice_))
        elif isinstance(verdict, CheckResult):
            if all(verdict.name != other.name for other in result.checks):  # Each bound gives one.
                result.checks.append(verdict)
        else:
            result.not_run.append(structs.replace(verdict, slice=slice_))


def _finding(
    constraint: Constraint, evidence: Evidence, breach: Breach, slice_: str | None
) -> Finding:
    violations = evidence.violations or Violations()
    blamed = violations if constraint.blames_records else Violations()
    logical_type = evidence.feature.type_of_numbers if evidence.feature else None
    examples = [*breach.values[:MOST_EXAMPLES], *violations.values]
    values = dict.fromkeys(show_value(value, logical_type) for value in examples)
    # Never advise removing a check, or loosening one to fit a baseline that itself failed.
    is_baseline_sound = not (evidence.baseline and evidence.baseline.failed)
    is_advisable = is_baseline_sound and not any(edit.ends_a_check for edit in breach.edits)
    return Finding(
        path=constraint.path,
        kind=breach.anomaly or constraint.anomaly,
        severity=constraint.severity,
        headline=constraint.headline,
        expected=breach.expected or constraint.expected,
        seen=breach.seen,
        message=constraint.message(breach),
        difference=breach.difference,
        advice=breach.advice,
        change=list(map(str, breach.edits)) if is_advisable else [],
        slice=slice_,
        check=constraint.check_name,
        baseline=constraint.baseline_role,
        measurement=breach.measurement,
        records=blamed.at_fault or breach.records,
        out_of=breach.out_of or evidence.data.records,
        ids=blamed.ids,
        values=list(values)[:MOST_EXAMPLES],
        **location_fields(blamed),
    )


def location_fields(blamed: Violations) -> dict[str, Any]:
    """The fields of a Finding that say where its records are."""
    files = sorted(blamed.files.items(), key=lambda item: (-item[1], item[0]))
    return {
        "file_count": len(files),
        "worst_files": files[:_WORST_FILES],
        "locations": blamed.locations,
    }


def _without_repeats(not_run: list[NotRun]) -> list[NotRun]:
    """A check that could not run on all the records is not listed again for each slice."""
    not_run = list({structs.astuple(each): each for each in not_run}.values())
    nowhere = {(each.path, each.check) for each in not_run if each.slice is None}
    return [n for n in not_run if n.slice is None or (n.path, n.check) not in nowhere]


def _unwatched(
    data: Summary, checklist: Checklist, left_to_others: Iterable[FeaturePath]
) -> Iterator[Unwatched]:
    """The features of both the data and the schema whose values no constraint watches."""
    watched = {constraint.path for constraint in checklist.constraints if constraint.watches_values}
    watched.update(path for check in checklist.user_checks for path in check.watched)
    known = checklist.context.index.features.keys() - set(left_to_others)
    for path, feature in data.features.items():
        if path in known and feature.kind != Kind.STRUCT:
            if not checklist.context.is_on(path):
                yield Unwatched(path, "the schema switches off the checks")
            elif path not in watched:
                yield Unwatched(path, "the schema has no limit on the values")


def _unused_baselines(baselines: Sequence[Baseline], checklist: Checklist) -> Iterator[NotRun]:
    """A baseline that nothing is compared with counts as a check that did not run."""
    used = {constraint.baseline_role for constraint in checklist.constraints}
    for role in (baseline.role for baseline in baselines if baseline.role not in used):
        yield NotRun(ROOT, f"a comparison with the {ROLES[role]}", _NO_COMPARATOR[role])


def _failed_baseline(baseline: Baseline) -> Finding:
    return Finding.saying(
        path=ROOT,
        kind="FAILED_BASELINE",
        severity="note",
        expected=f"{ROLES[baseline.role]} that passed its own validation",
        seen=f"the {ROLES[baseline.role]} failed its own validation: {listing(baseline.failed)}",
        advice="Compare with data that passed, or use --history, which learns only from that.",
        baseline=baseline.role,
    )
