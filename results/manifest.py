"""The file that says what a results folder holds. It is written last."""

from hashlib import sha256
from typing import Literal

from msgspec import DecodeError, Struct, field

from ..checks.findings import Finding
from ..checks.result import SetAside, ValidationResult
from ..core import files
from ..core.errors import DataError
from ..core.serializing import from_versioned_json
from ..core.wording import count

MANIFEST = "manifest.json"
PROFILE = "profile.bin"
STATISTICS = "statistics.pb"
SCHEMA = "schema.pbtxt"
SUGGESTED_SCHEMA = "schema.suggested.pbtxt"
ANOMALIES = "anomalies.pbtxt"
RESULT = "anomalies.json"
REPORT = "report.html"
REPORT_INPUTS = "report.bin"
ALWAYS_WRITTEN = PROFILE, STATISTICS, REPORT, REPORT_INPUTS
SHARD_FOLDERS = PASSED, FAILED, REASONS = "passed", "failed", "reasons"

VERSION = 1


class PlaceInHistory(Struct):
    """Which partition the results are of, and what it was judged by."""

    history: str
    at: str
    period: str
    compared_with: int  # The earlier partitions that its limits were learnt from.
    missing_before: int  # The periods with no partition, just before it.

    @property
    def description(self) -> str:
        if not self.compared_with:  # A slip in the folder's name would start a new history.
            return f"{self.at}, with nothing in {self.history} to compare it with"
        text = f"{self.at}, against {count(self.compared_with, f'earlier {self.period}')}"
        if self.missing_before:
            return f"{text}; no data for {count(self.missing_before, self.period)} before it"
        return text


class Manifest(Struct, kw_only=True):
    version: int = VERSION
    command: str
    run: str = ""  # The id of the run that wrote it.
    inputs: list[str]
    read_flags: list[str] = field(default_factory=list)  # To read the inputs in the same way.
    input_files: int
    input_bytes: int
    records: int
    unsampled_records: int
    set_aside: SetAside
    warnings: list[Finding]  # About the reading, where there is no validation to hold them.
    schema_file: str | None = None
    schema_flags: list[str] = field(default_factory=list)  # To apply it in the same way.
    schema_hash: str | None = None  # Of the schema that the records were checked against.
    verdict: Literal["passed", "failed"] | None = None
    partition: PlaceInHistory | None = None
    hide_values: list[str] | None = None  # What the report and anomalies.json leave out.
    files: dict[str, str] = field(default_factory=dict)  # Hashes, by name.
    schemas: list[str] = field(default_factory=list)  # No hashes: people edit these in place.
    shards: dict[str, int] = field(default_factory=dict)  # Records, by name.

    @property
    def accept_command(self) -> list[str]:
        """The words of the command by which a history accepts the data, if it has refused that."""
        is_refused = self.command == "validate" and self.verdict == "failed" and self.records
        if self.partition and is_refused:
            return ["history", self.partition.history, "--accept", self.partition.at]
        return []

    def update_command(self, folder: str, result: ValidationResult) -> list[str]:
        """The words of the command that shows how the schema would accept the data, if it can.

        That command has no baseline, so it cannot mend what is found by comparing.
        """
        if self.schema_file and any(each.change and not each.baseline for each in result.failures):
            return ["schema", "update", self.schema_file, "--from", folder, *self.schema_flags]
        return []

    def quarantined(self, folder: str) -> int:
        return sum(n for name, n in self.shards.items() if name.startswith(f"{folder}/"))

    def unvalidated_result(self) -> ValidationResult:
        """What can be said of data that was read, and not validated."""
        return ValidationResult(
            records=self.records, findings=self.warnings, set_aside=self.set_aside
        )


def read_manifest(path: str) -> Manifest:
    content = files.read(path)
    try:
        return from_versioned_json(content, Manifest, VERSION, path)
    except DecodeError as error:
        raise DataError(f"{path}: the manifest is damaged: {error}") from None


def content_hash(content: bytes) -> str:
    return sha256(content).hexdigest()
