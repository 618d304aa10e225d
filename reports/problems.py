"""Findings, and checks that did not run, arranged for reading."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from ..checks.findings import Finding, NotRun
from ..core.paths import FeaturePath
from ..core.wording import percent


class Problem(NamedTuple):
    """A broken constraint is told once, however many slices it is broken in."""

    finding: Finding  # In all the records or else, if they pass, in the first slice.
    in_slices: list[Finding]  # The others.

    @property
    def findings(self) -> list[Finding]:
        return [self.finding, *self.in_slices]


def problems_of(findings: Iterable[Finding]) -> list[Problem]:
    problems: list[Problem] = []
    latest: dict[tuple[object, ...], Problem] = {}
    for finding in findings:  # Of each severity, those of all the records come first.
        # What is expected of a slice may come from its own baseline.
        demand = finding.baseline or finding.expected
        key = finding.path, finding.kind, finding.severity, finding.check, demand
        if finding.slice is not None and key in latest:
            latest[key].in_slices.append(finding)
        else:
            latest[key] = Problem(finding, [])
            problems.append(latest[key])
    return problems


def slice_and_share(finding: Finding) -> str:
    """A slice's name with the share of its records at fault, such as "country_DE (12%)"."""
    if not (finding.records and finding.out_of):
        return str(finding.slice)
    return f"{finding.slice} ({percent(finding.records / finding.out_of)})"


def skipped_checks(not_run: Iterable[NotRun]) -> dict[tuple[FeaturePath, str, str], list[str]]:
    """Each feature, check and reason, with the slices that it is true of, if not of the whole."""
    slices = defaultdict(list)
    for skipped in not_run:
        slices[skipped.path, skipped.check, skipped.reason].append(skipped.slice)
    return {key: [] if None in names else list(map(str, names)) for key, names in slices.items()}
