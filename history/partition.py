"""What a history keeps of one partition: its row in the table of metrics."""

from datetime import datetime
from typing import Literal, Self, TypeAlias
from zlib import crc32

from msgspec import DecodeError, Struct, field

from ..accumulators.accumulator import Subject
from ..accumulators.record_sample import RecordSample
from ..checks.findings import Finding
from ..core.errors import DataError
from ..core.paths import FeaturePath
from ..core.serializing import from_msgpack, to_msgpack
from ..results.manifest import content_hash
from ..results.results import Results
from .column_types import ColumnType, column_types
from .folders import time_keys
from .limits import Limits, Metrics, Series, measure

Status: TypeAlias = Literal["good", "failed", "accepted", "rejected"]

_CHECKSUM_BYTES = 4


class Partition(Struct, kw_only=True):
    """A partition's row. It is stored whole, and `hide_values` applies when it is shown."""

    time: str  # Its start, in ISO 8601 with the offset of the history's zone.
    status: Status = "good"
    records: int
    fingerprint: str  # Of its records, to tell a rerun on the same data.
    key_columns: list[FeaturePath]  # Those that the folders with its time gave it.
    types: list[ColumnType]
    metrics: Metrics
    limits: Limits = field(default_factory=Limits)  # Those that it was judged by.
    series_at_fault: list[Series] = field(default_factory=list)
    passed: bool = True
    findings: list[Finding] = field(default_factory=list)
    hide_values: list[str] | None = None

    @classmethod
    def of(cls, results: Results, start: datetime) -> Self:
        """All that can be told without the partitions before it."""
        state, summary = results.state, results.summary
        log, sample = state.read_log, state.get(Subject(), RecordSample)
        keys = [FeaturePath([key]) for key in sorted(time_keys(path for path, _ in log.files))]
        return cls(
            time=start.isoformat(),
            records=summary.records,
            fingerprint=content_hash(to_msgpack(sample.__getstate__())),
            key_columns=[path for path in keys if path[0] in log.partition_columns],
            types=column_types(summary),
            metrics=measure(summary, start),
            hide_values=results.run.privacy.hide_values,
        )

    @property
    def start(self) -> datetime:
        return datetime.fromisoformat(self.time)

    @property
    def features(self) -> list[FeaturePath]:
        return [feature.path for feature in self.metrics.features]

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
