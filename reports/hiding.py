"""Results without users' values, for data that must not be passed around."""

import re
from collections.abc import Iterable
from typing import Any

from msgspec import structs

from ..checks.audit import Audit
from ..checks.findings import CheckResult, Drift, Finding, Move
from ..checks.result import ValidationResult
from ..core.errors import OptionError, did_you_mean
from ..core.options import Privacy
from ..core.paths import FeaturePath, as_path, lineage, paths_meant
from ..summaries.metrics import METRICS
from ..summaries.summary import Summary

HIDDEN = "(hidden)"
# The metrics that tell nothing of what a feature's values are.
_HARMLESS_METRICS = frozenset(
    [
        "count",
        "type",
        "missing",
        "list_length",
        "mean_list_length",
        "distinct",
        "mean_length",
        "longer",
    ]
)


def hidden(result: ValidationResult, privacy: Privacy, data: Summary) -> ValidationResult:
    """The result without the values that are to be hidden. `data` is what it is about."""
    if privacy.hide_values is None:
        return result
    aliases = slice_aliases(data, privacy)

    def renamed(entry: Any) -> Any:
        return structs.replace(entry, slice=aliases.get(entry.slice, entry.slice))

    return structs.replace(
        result,
        findings=[renamed(_finding(finding, privacy)) for finding in result.findings],
        not_run=[renamed(skipped) for skipped in result.not_run],
        checks=[_check(check, privacy) for check in result.checks],
        drift=[renamed(_drift(drift, privacy)) for drift in result.drift],
        audit=result.audit and _audit(result.audit, privacy),
    )


def hidden_finding(finding: Finding, privacy: Privacy) -> Finding:
    """Hide a finding that is shown without its data.

    Its slice's name is always hidden, since only the data could show that to be harmless.
    """
    if privacy.hide_values is None:
        return finding
    return structs.replace(_finding(finding, privacy), slice=finding.slice and HIDDEN)


def hides_metric(privacy: Privacy, path: FeaturePath, metric: str) -> bool:
    is_revealing = metric in (*METRICS, "age") and metric not in _HARMLESS_METRICS
    return bool(path) and is_revealing and privacy.hides(path)


def slice_aliases(data: Summary, privacy: Privacy) -> dict[str, str]:
    """A number for each slice or group, unless its name is of shown features, as `country_DE` is.

    A name that a user's function gave may hold any feature's value.
    """
    if privacy.hide_values is None:
        return {}
    shown = tuple(f"{'.'.join(path)}_" for path in data.features if not privacy.hides(path))
    revealing = re.compile(f"(^|_)({'|'.join(map(re.escape, privacy.hide_values))})[_.]")
    groups = {group.name for groups in data.groups.values() for group in groups if group.name}
    return {
        name: f"hidden slice {number}"
        for number, name in enumerate([*sorted(data.slices), *sorted(groups - {*data.slices})], 1)
        if revealing.search(name) or not name.startswith(shown)
    }


def require_known(privacy: Privacy, paths: Iterable[FeaturePath]) -> None:
    """Refuse a name that is no feature's, since a misspelt one would silently hide nothing."""
    if not privacy.hide_values:
        return
    known = {".".join(step) for path in paths for step in lineage(path)}
    for name in privacy.hide_values:
        if name not in known:
            hint = did_you_mean(name, known)
            raise OptionError(f"hide_values names {name!r}, which is no feature{hint}")


def _finding(finding: Finding, privacy: Privacy) -> Finding:
    # Ids are values of another feature, which may be a hidden one.
    finding = structs.replace(finding, ids=[])
    if finding.measurement and hides_metric(privacy, finding.path, finding.measurement.metric):
        finding = _without_numbers(finding, finding.measurement.metric)
    # The change that declares a new struct lists its children's domains.
    within = ".".join([*finding.path, ""])
    has_hidden_child = finding.path and any(n.startswith(within) for n in privacy.hide_values or ())
    if privacy.hides(finding.path) or has_hidden_child:
        return structs.replace(finding, difference="", values=[], change=[])
    return finding


def _without_numbers(finding: Finding, metric: str) -> Finding:
    """A bound that a user wrote is still shown. Learnt limits come from the data, and are not."""
    expected = finding.expected if finding.check else f"the metric {metric} within its limits"
    seen = "a number outside that, which is hidden"
    return structs.replace(finding, expected=expected, seen=seen, message="", measurement=None)


def _check(check: CheckResult, privacy: Privacy) -> CheckResult:
    is_of_values = check.path and check.passed is None
    if is_of_values and privacy.hides(check.path):
        return structs.replace(check, value=None, seen="")
    return check


def _drift(drift: Drift, privacy: Privacy) -> Drift:
    if not privacy.hides(drift.path):
        return drift
    return structs.replace(drift, moves=[Move(HIDDEN, m.baseline, m.current) for m in drift.moves])


def _audit(audit: Audit, privacy: Privacy) -> Audit:
    label = audit.label
    if label is None or not any(map(privacy.hides, paths_meant(as_path(label.name)))):
        return audit
    classes = [(HIDDEN, records) for _, records in label.classes]
    return structs.replace(audit, label=structs.replace(label, classes=classes, quartiles=[]))
