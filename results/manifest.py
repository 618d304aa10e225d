"""The file that says what a results folder holds. It is written last."""

from hashlib import sha256
from typing import Literal

from msgspec import Struct, field

from ..checks.findings import Finding, SetAside

MANIFEST = "manifest.json"
PROFILE = "profile.bin"
STATISTICS = "statistics.pb"
SCHEMA = "schema.pbtxt"
SUGGESTED_SCHEMA = "schema.suggested.pbtxt"
ANOMALIES = "anomalies.pbtxt"
RESULT = "anomalies.json"
REPORT = "report.html"
REPORT_BASIS = "report.bin"
SHARD_FOLDERS = PASSED, FAILED, REASONS = "passed", "failed", "reasons"

VERSION = 1


class Manifest(Struct, kw_only=True):
    version: int = VERSION
    command: Literal["profile", "validate", "merge"]
    inputs: list[str]
    input_files: int
    input_bytes: int
    records: int
    unsampled_records: int
    set_aside: SetAside
    warnings: list[Finding]  # About the reading, where there is no validation to hold them.
    schema_hash: str | None = None  # Of the schema that the records were checked against.
    verdict: Literal["passed", "failed"] | None = None
    hide_values: list[str] | None = None  # What the report and anomalies.json leave out.
    files: dict[str, str] = field(default_factory=dict)  # Hashes, by name.
    schemas: list[str] = field(default_factory=list)  # No hashes: people edit these in place.
    shards: dict[str, int] = field(default_factory=dict)  # Records, by name.

    def quarantined(self, folder: str) -> int:
        return sum(n for name, n in self.shards.items() if name.startswith(f"{folder}/"))


def content_hash(content: bytes) -> str:
    return sha256(content).hexdigest()
