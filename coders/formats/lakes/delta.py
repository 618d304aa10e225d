"""Which files a Delta table's latest version is made of."""

import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import unquote

import msgspec
import pyarrow as pa
import pyarrow.parquet as pq

from ....core import files
from ....core.errors import DataError
from ....core.wording import listing
from ..partitions import partition_values

LOG = "_delta_log"

_COMMIT = re.compile(r"(\d{20})\.json")
_CHECKPOINT = re.compile(r"(\d{20})\.checkpoint\..*")
# With these a table's Parquet files are still read rightly, or their use is refused by name.
_KNOWN_FEATURES = {
    *("columnMapping", "deletionVectors", "timestampNtz", "typeWidening", "typeWidening-preview"),
    *("v2Checkpoint", "vacuumProtocolCheck", "variantType", "variantType-preview"),
}


@dataclass
class _Version:
    paths: list[str] = field(default_factory=list)  # As the log writes them.
    partition_columns: list[str] = field(default_factory=list)
    configuration: dict[str, str] = field(default_factory=dict)
    reader_features: list[str] = field(default_factory=list)
    has_deleted_rows: bool = False


def live_files(root: str) -> set[str]:
    try:
        version = _by_adding(root) or _by_deltalake(root)
    except (msgspec.DecodeError, pa.ArrowException, LookupError, TypeError) as error:
        raise DataError(f"{root}: the Delta log is damaged ({error!r})") from None
    if obstacle := _obstacle(version):
        raise DataError(f"{root}: the Delta table cannot be read, as it {obstacle}")
    paths = {
        path if files.is_url(path) or path.startswith("/") else files.join(root, path)
        for path in map(unquote, version.paths)
    }
    keys = set(version.partition_columns)
    if lost := {key for path in paths for key in keys - partition_values(path).keys()}:
        names = listing(map(repr, sorted(lost)))
        message = f"{root}: the Delta table has no folders for {names}, whose values are not read"
        warnings.warn(message, stacklevel=1)
    return paths


def _obstacle(version: _Version) -> str | None:
    if version.configuration.get("delta.columnMapping.mode", "none") != "none":
        return "has column mapping: its files give the columns other names. Export it as Parquet"
    if version.has_deleted_rows:
        return (
            "has deletion vectors: its files still hold deleted rows. "
            "Run REORG TABLE ... APPLY (PURGE), or export it as Parquet"
        )
    if unknown := sorted(set(version.reader_features) - _KNOWN_FEATURES):
        return f"needs a reader of {listing(unknown)}. Export it as Parquet"
    return None


def _by_adding(root: str) -> _Version | None:
    """None unless the log does nothing but add files."""
    version = _Version()
    for action in _actions(files.join(root, LOG)):
        if action.get("remove") or action.get("sidecar"):
            return None
        if added := action.get("add"):
            version.paths.append(added["path"])
            version.has_deleted_rows |= bool(added.get("deletionVector"))
        if metadata := action.get("metaData"):
            version.partition_columns = metadata.get("partitionColumns") or []
            version.configuration = dict(metadata.get("configuration") or {})
        if protocol := action.get("protocol"):
            version.reader_features = protocol.get("readerFeatures") or []
    return version


def _actions(log: str) -> Iterator[dict[str, Any]]:
    """Those of the last checkpoint, and of the commits after it."""
    last, checkpoint = files.join(log, "_last_checkpoint"), -1
    if files.exists(last):
        checkpoint = msgspec.json.decode(files.read(last))["version"]
    reached = -1
    for file in sorted(files.listed(log)):
        name = file.path.removeprefix(files.join(log, ""))
        if (part := _CHECKPOINT.fullmatch(name)) and int(part[1]) == checkpoint:
            reached = checkpoint
        elif (commit := _COMMIT.fullmatch(name)) and int(commit[1]) > checkpoint:
            reached += 1
            if int(commit[1]) != reached:
                raise DataError(f"{log}: the Delta log lacks the version before {name}")
        else:
            continue
        content = files.read(file.path)
        if name.endswith(".json"):
            yield from msgspec.json.Decoder(dict[str, Any]).decode_lines(content)
        else:
            for batch in pq.ParquetFile(pa.BufferReader(content)).iter_batches(1024):
                yield from batch.to_pylist()


def _by_deltalake(root: str) -> _Version:
    try:
        import deltalake
    except ImportError:
        raise DataError(
            f"{root}: this Delta table has deleted or replaced files, which its folder may still "
            "hold; to read it, pip install 'beamgauge[delta]'"
        ) from None
    try:
        table = deltalake.DeltaTable(root)
        metadata, features = table.metadata(), table.protocol().reader_features or []
        return _Version(
            pa.table(table.get_add_actions())["path"].to_pylist(),
            metadata.partition_columns,
            metadata.configuration,
            features,
            "deletionVectors" in features and any(b.num_rows for b in table.deletion_vectors()),
        )
    except (deltalake.exceptions.DeltaError, OSError) as error:
        raise DataError(f"{root}: the Delta log cannot be read: {error}") from None
