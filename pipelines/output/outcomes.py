"""Showing the results of a run, with its exit status."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple, Self

from msgspec import to_builtins

from ...checks.result import ValidationResult
from ...core import files
from ...core.errors import BeamgaugeError
from ...core.options import Display, ValidationOptions
from ...core.wording import count
from ...reports.partitions import accept_caveat
from ...reports.terminal.features import feature_lines
from ...reports.terminal.findings import command_line, result_lines, verdict_line
from ...reports.terminal.screen import Line, show_lines
from ...results import manifest as names
from ...results.folder import ResultsFolder
from ...results.reporting import ReportInputs
from ...results.run import Run
from ..options.arguments import Arguments


class Outcome(NamedTuple):
    folder: ResultsFolder
    result: ValidationResult | None  # Without what is hidden; None if nothing was validated.
    is_new: bool = True  # Whether this command wrote the folder.

    @classmethod
    def of(cls, run: Run) -> Self:
        """What the run has published, or else one that overlapped it with the same task."""
        folder = ResultsFolder(run.output)
        manifest = folder.manifest
        task = manifest.command, manifest.inputs, manifest.schema_file
        if task != (run.command, run.inputs, run.schema_file):
            raise BeamgaugeError(f"{run.output}: another run has already replaced these results")
        return cls(folder, folder.result())

    @property
    def findings(self) -> ValidationResult:
        """The result or, where nothing was validated, the warnings about the reading."""
        return self.folder.manifest.unvalidated_result() if self.result is None else self.result

    def passed(self, strict: bool) -> bool:
        return self.result is None or self.result.passed(strict=strict)


def show_outcomes(given: Arguments, *outcomes: Outcome) -> int:
    """Write the outputs that are asked for, and give the exit status."""
    display, strict = given.get(Display), given.get(ValidationOptions).strict
    passed = all(outcome.passed(strict) for outcome in outcomes)
    if display.junit:
        from ...reports.junit import junit_xml

        suites = [(outcome.folder.folder, outcome.findings) for outcome in outcomes]
        files.write(display.junit, junit_xml(suites, strict=strict))
    with suppress(BrokenPipeError):  # The reader has seen enough, and the verdict stands.
        if display.json:
            entries = [_json_entry(outcome, strict) for outcome in outcomes]
            print(json.dumps(to_builtins({"passed": passed, "results": entries}), indent=1))
        elif not display.quiet:
            for outcome in outcomes:
                show_lines(_lines(outcome, given))
    return 0 if passed else 1


def _json_entry(outcome: Outcome, strict: bool) -> dict[str, object]:
    return {
        "folder": outcome.folder.folder,
        "passed": outcome.passed(strict),
        "manifest": outcome.folder.manifest,
        "result": outcome.findings,
    }


def _lines(outcome: Outcome, given: Arguments) -> Iterator[Line]:
    folder = outcome.folder
    if outcome.result is None:
        yield from _profile_lines(folder)
    else:
        verdict = verdict_line(outcome.result, outcome.passed(given.get(ValidationOptions).strict))
        yield verdict if outcome.is_new else [*verdict, f"  ({folder.folder})"]
    if outcome.is_new and (place := folder.manifest.partition):
        yield [(place.description, "dim")]
    yield from result_lines(outcome.findings, folder.manifest.read_flags)
    yield []
    if outcome.is_new:
        yield from _written(folder)
    if folder.manifest.records:
        yield from _next_steps(outcome, given)


def _profile_lines(folder: ResultsFolder) -> Iterator[Line]:
    overview = ReportInputs.of(folder).overview
    assert overview is not None
    sizes = [count(folder.manifest.records, "record"), count(overview.features, "feature")]
    if overview.slices:
        sizes.append(count(overview.slices, "slice"))
    sizes.append(count(folder.manifest.input_files, "file"))
    yield [(", ".join(sizes), "bold")]
    yield []
    yield from feature_lines(overview)


def _written(folder: ResultsFolder) -> Iterator[Line]:
    manifest = folder.manifest
    if manifest.unsampled_records:
        yield [f"The sample left out {count(manifest.unsampled_records, 'record')}."]
    if manifest.shards:
        passed, failed = map(manifest.quarantined, (names.PASSED, names.FAILED))
        yield [f"Quarantine: {passed:,} in passed/, {failed:,} in failed/, and why in reasons/."]
    for name in manifest.schemas:
        if (usual := name.replace(".new", "")) != name:
            yield [(f"{usual} has been edited or is in use, so the new one is {name}.", "yellow")]
    others = [name for name in (*manifest.schemas, *manifest.files) if name != names.REPORT]
    report = files.join(folder.folder, names.REPORT)
    yield ["Wrote ", (report, "bold"), (f", and {', '.join(others)}", "dim")]


def _next_steps(outcome: Outcome, given: Arguments) -> Iterator[Line]:
    folder, manifest = outcome.folder.folder, outcome.folder.manifest
    if outcome.result is None:
        against = "--schema", files.join(folder, manifest.schemas[-1]), "--previous", folder
        yield ["Next, check another split of this data against the suggested schema:"]
        yield command_line("validate", "DATA", "-o", "DIR", *against, *manifest.read_flags)
        yield ["For data that comes day by day, learn limits from its past instead:"]
        yield command_line("learn", "DATA", "--history", "DIR", *manifest.read_flags)
        return
    if outcome.is_new and manifest.accept_command:
        yield ["If the data is right, accept it, so that the history learns from it:"]
        yield command_line(*manifest.accept_command)
        if caveat := accept_caveat(outcome.result):
            yield [caveat]
    if update_command := manifest.update_command(folder, outcome.result):
        yield ["If the data is right, see how the schema would have to change:"]
        yield command_line(*update_command)
    has_drifted = any(finding.baseline == "previous" for finding in outcome.result.failures)
    if has_drifted and given.get(ValidationOptions).previous:
        yield [f"If the data has changed for good, give later runs --previous {folder}."]
