"""Telling people, and other programs, what came of a command."""

import json
from collections.abc import Iterator
from typing import NamedTuple

from msgspec import Struct, to_builtins

from ..checks.findings import ValidationResult
from ..core import files
from ..core.options import Display, Privacy, ValidationOptions
from ..core.wording import count
from ..reports.terminal.features import feature_lines
from ..reports.terminal.findings import command_line, result_lines, verdict_line
from ..reports.terminal.screen import Line, show_lines
from ..results import manifest as names
from ..results.folder import ResultsFolder
from ..results.manifest import Manifest
from ..summaries.summary import observe
from .arguments import Arguments
from .paths import SchemaFile


class Outcome(NamedTuple):
    folder: ResultsFolder
    result: ValidationResult | None  # Without what is hidden; None if nothing was validated.
    is_new: bool = True  # Whether this command wrote the folder.


class _Entry(Struct):
    folder: str
    passed: bool
    manifest: Manifest
    result: ValidationResult


def tell(given: Arguments, *outcomes: Outcome) -> int:
    """Gives the exit status."""
    display, strict = given.get(Display), given.get(ValidationOptions).strict
    entries = []
    for outcome in outcomes:
        folder, manifest = outcome.folder, outcome.folder.manifest
        reading = ValidationResult(
            records=manifest.records, findings=manifest.warnings, set_aside=manifest.set_aside
        )
        result = outcome.result or reading
        passed = outcome.result is None or result.passed(strict=strict)
        entries.append(_Entry(folder.folder, passed, manifest, result))
        if display.is_for_people:
            show_lines(_summary(outcome, entries[-1], given))

    passed = all(entry.passed for entry in entries)
    if display.junit:
        from ..reports.junit import junit_xml

        files.write(
            display.junit, junit_xml(((e.folder, e.result) for e in entries), strict=strict)
        )
    if display.json:
        print(json.dumps(to_builtins({"passed": passed, "results": entries}), indent=1))
    return int(not passed)


def _summary(outcome: Outcome, entry: _Entry, given: Arguments) -> Iterator[Line]:
    folder, manifest, schema = entry.folder, entry.manifest, given.get(SchemaFile).schema
    if outcome.result:
        yield [*verdict_line(entry.result, entry.passed), *[f"  ({folder})"] * (not outcome.is_new)]
    else:
        statistics = outcome.folder.statistics()
        data, slices = observe(statistics), len(statistics.datasets) - 1
        sizes = [count(data.records, "record"), count(len(data.features), "feature")]
        sizes += [count(slices, "slice")] * bool(slices) + [count(manifest.input_files, "file")]
        yield from ([(", ".join(sizes), "bold")], [])
        yield from feature_lines(data, given.get(Privacy))
    yield from result_lines(entry.result)
    yield []
    if outcome.is_new:
        yield from _written(folder, manifest)

    if not manifest.records:
        return
    if not outcome.result:
        suggested = files.join(folder, manifest.schemas[-1])
        yield ["Next, check new data against the suggested schema:"]
        yield command_line(
            "validate", "DATA", "-o", "DIR", "--schema", suggested, "--previous", folder
        )
    elif any(finding.change for finding in outcome.result.failures):
        environment = given.values.get("environment")
        flags = ["--environment", environment] if environment else []
        yield ["If the data is right, see how the schema would have to change:"]
        yield command_line("schema", "update", schema, "--from", folder, *flags)


def _written(folder: str, manifest: Manifest) -> Iterator[Line]:
    if manifest.unsampled_records:
        yield [f"The sample left out {count(manifest.unsampled_records, 'record')}."]
    if manifest.shards:
        passed, failed = map(manifest.quarantined, (names.PASSED, names.FAILED))
        yield [f"Quarantine: {passed:,} in passed/, {failed:,} in failed/, and why in reasons/."]
    for name in manifest.schemas:
        if ".new." in name:
            yield [
                (f"{name.replace('.new', '')} has been edited, so the new one is {name}.", "yellow")
            ]
    others = [name for name in (*manifest.schemas, *manifest.files) if name != names.REPORT]
    yield [
        "Wrote ",
        (files.join(folder, names.REPORT), "bold"),
        (f", and {', '.join(others)}", "dim"),
    ]
