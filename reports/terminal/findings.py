"""What broke, how badly, in which records, and what to do."""

import shlex
from collections import defaultdict
from collections.abc import Iterator, Sequence

from ...checks.findings import Drift, Finding, Unwatched
from ...checks.result import ValidationResult
from ...coders.arrow.frames import TABLE_NAME
from ...core.paths import subject_name
from ...core.wording import count, cut, listing
from ..problems import problems_of, slice_and_share
from ..records import head_command
from .audit import audit_lines
from .checks import check_lines
from .screen import Line, and_more

_STYLES = {"error": "bold red", "warning": "bold yellow", "note": "bold"}
_MOST_FINDINGS = 20
_MOST_DRIFTS = 5
_MOST_NOT_RUN = 5


def command_line(*words: object) -> Line:
    return [("  $ ", "dim"), (shlex.join(["beamgauge", *map(str, words)]), "cyan")]


def verdict_line(result: ValidationResult, passed: bool) -> Line:
    tallies = {"error": len(result.failures), "warning": len(result.warnings)}
    parts = [count(number, noun) for noun, number in tallies.items() if number]
    if result.not_run:
        parts.append(count(len(result.not_run), "check") + " not run")
    verdict = ("PASSED", "bold green") if passed else ("FAILED", "bold red")
    return [verdict, f"  {count(result.records, 'record')}", *(f", {part}" for part in parts)]


def result_lines(result: ValidationResult, read_flags: Sequence[str] = ()) -> Iterator[Line]:
    if result.audit:
        yield from audit_lines(result.audit, result.records)
    problems = problems_of(result.findings)
    for finding, in_slices in problems[:_MOST_FINDINGS]:
        yield []
        yield from _finding_lines(finding, in_slices)
        for location in finding.locations[:1]:
            if location.file == TABLE_NAME:  # No command can show a row of a table in memory.
                yield [(f"  The first is row {location.position}.", "dim")]
            else:
                yield command_line(*head_command(location, read_flags))
    yield from and_more(sum(len(problem.findings) for problem in problems[_MOST_FINDINGS:]))

    yield from check_lines(result)

    # A small slice has a large score by chance alone.
    drifts = sorted(result.drift, key=lambda d: (not d.failed, d.chance - d.score))
    if drifts:
        yield from ([], [("drift", "bold"), (", the furthest beyond chance first", "dim")])
        yield from map(_drift_line, drifts[:_MOST_DRIFTS])
        yield from and_more(len(drifts) - _MOST_DRIFTS)

    by_reason: dict[str, list[str]] = {}
    for skipped in result.not_run:
        name = f"{subject_name(skipped.path, skipped.slice)} ({skipped.check})"
        by_reason.setdefault(skipped.reason, []).append(name)
    for reason, names in by_reason.items():
        yield []
        yield [("not run", "bold yellow"), f"  {reason}"]
        yield from ([f"  {name}"] for name in names[:_MOST_NOT_RUN])
        yield from and_more(len(names) - _MOST_NOT_RUN)
    yield from _unwatched_lines(result.unwatched)


def _unwatched_lines(unwatched: Sequence[Unwatched]) -> Iterator[Line]:
    by_reason = defaultdict(list)
    for each in unwatched:
        by_reason[each.reason].append(subject_name(each.path))
    if by_reason:
        yield from ([], [("not watched", "bold")])
    for reason, names in by_reason.items():
        yield [f"  {listing(names)}", (f": {reason}", "dim")]


def _finding_lines(finding: Finding, in_slices: list[Finding]) -> Iterator[Line]:
    yield [
        (finding.severity, _STYLES[finding.severity]),
        (f"  {subject_name(finding.path, finding.slice)}", "bold"),
        f"  {finding.headline}",
        (f"  {finding.kind}", "dim"),
    ]
    if finding.difference:
        yield [f"  {finding.difference}"]
    yield [f"  {finding.sentence(most_values=3)}"]
    if finding.file_count > 1:
        yield [f"  They are in {count(finding.file_count, 'file')}."]
    if finding.ids:
        yield [f"  Their ids include {listing(finding.ids[:3])}."]
    if in_slices:
        slices = listing(map(slice_and_share, in_slices))
        yield [f"  It is also found in {count(len(in_slices), 'slice')}: {slices}."]
    if finding.advice:
        yield [f"  {finding.advice}"]
    if finding.change:
        yield [(f"  {cut(finding.remedy, 180)}", "dim")]


def _drift_line(drift: Drift) -> Line:
    state = "drifted" if drift.failed else "chance explains it" if drift.is_over_threshold else "ok"
    figures = (
        f" against {drift.baseline}: {drift.score:.3g} (threshold {drift.threshold:.3g}, "
        f"chance {drift.chance:.2g}; sizes {drift.baseline_size:,} and {drift.current_size:,}) "
    )
    return [
        f"  {subject_name(drift.path, drift.slice)}",
        (figures, "dim"),
        (state, "red" if drift.failed else ""),
    ]
