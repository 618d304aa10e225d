"""What a history keeps of one partition: its row in the table of metrics."""

from datetime import datetime
from typing import Literal, Self, TypeAlias
from zlib import crc32

from msgspec import DecodeError, Struct, field

from ..checks.findings import Finding
from ..core.errors import DataError
from ..core.paths import FeaturePath
from ..core.serializing import from_msgpack, to_msgpack
from .column_types import ColumnType
from .stand_in import Limits, Metrics

Status: TypeAlias = Literal["good", "failed", "accepted", "rejected"]

_CHECKSUM_BYTES = 4


class Partition(Struct, kw_only=True):
    """It hides nothing: `hide_values` says what to leave out when it is shown."""

    time: str  # Its start, in ISO 8601 with the offset of the history's zone.
    status: Status = "good"
    run: str  # The id of the run that stored it.
    records: int
    fingerprint: str  # Of its records, to tell a rerun on the same data.
    key_columns: list[FeaturePath]  # Those that the folders with its time gave it.
    types: list[ColumnType]
    metrics: Metrics
    limits: Limits | None = None  # Those that it was judged by.
    passed: bool = True
    findings: list[Finding] = field(default_factory=list)
    hide_values: list[str] | None = None

    @property
    def start(self) -> datetime:
        return datetime.fromisoformat(self.time)

    @property
    def is_learnt(self) -> bool:
        return self.status in ("good", "accepted")

    def to_bytes(self) -> bytes:
        body = to_msgpack(self)
        return _checksum(body) + body

    @classmethod
    def from_bytes(cls, content: bytes, path: str) -> Self:
        body = content[_CHECKSUM_BYTES:]
        if content[:_CHECKSUM_BYTES] != _checksum(body):
            raise DataError(f"{path}: the file is damaged: its checksum is wrong")
        try:
            return from_msgpack(body, cls)
        except DecodeError as error:
            raise DataError(f"{path}: the file is damaged: {error}") from None


def _checksum(body: bytes) -> bytes:
    return crc32(body).to_bytes(_CHECKSUM_BYTES, "little")
