"""Writing the records that pass, those that fail, and why they fail."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from ..accumulators.violations import record_ids
from ..coders.arrow.retyping import RetypedBlock
from ..coders.blocks import Block
from ..coders.columns import offsets_of
from ..coders.formats.tfrecord import framed
from ..coders.records import Records
from ..core import files
from ..core.paths import FeaturePath
from ..profiling.sorting import SortedBlock
from .manifest import FAILED, PASSED, REASONS
from .staging import Shard, staging_path

_REASON = pa.struct([("feature", pa.string()), ("kind", pa.string()), ("expected", pa.string())])


def _as_read(block: Block, rows: np.ndarray) -> Records | pa.RecordBatch:
    """A failed row's cells may not fit the schema's types, so they keep those of their file."""
    return block.as_read.take(rows) if isinstance(block, RetypedBlock) else block.take_raw(rows)


class _Draft:
    """One shard in the making: TFRecord for records, Parquet for tables."""

    def __init__(
        self, output: str, folder: str, first_record: str, schema: pa.Schema | None
    ) -> None:
        suffix = ".tfrecord" if schema is None else ".parquet"
        self._shard = Shard(folder, first_record, staging_path(output), suffix)
        self._stream = files.create(self._shard.staged)
        self._table = None if schema is None else pq.ParquetWriter(self._stream, schema)

    def write(self, rows: Records | pa.RecordBatch) -> None:
        with files.writing_to(self._shard.staged):
            if self._table is None:
                self._stream.write(framed(rows))
            elif len(rows):
                self._table.write_batch(rows)
        self._shard = self._shard._replace(records=self._shard.records + len(rows))

    def close(self) -> Shard:
        with files.writing_to(self._shard.staged), self._stream:
            if self._table is not None:
                self._table.close()
            return self._shard._replace(size=self._stream.tell())


class Quarantine:
    """Writes drafts. None counts until `close` has named it."""

    def __init__(self, output: str, id_path: FeaturePath | None) -> None:
        self._output, self._id_path = output, id_path
        self._drafts: dict[tuple[str, pa.Schema | None], _Draft] = {}

    def write(self, sorted_: SortedBlock) -> None:
        block, fails = sorted_.block, sorted_.fails
        if not block.rows:
            return
        failed = np.flatnonzero(fails)
        for folder, rows in (
            (PASSED, block.take_raw(np.flatnonzero(~fails))),
            (FAILED, _as_read(block, failed)),
            (REASONS, self._reasons(sorted_, failed)),
        ):
            key = folder, None if isinstance(rows, Records) else rows.schema
            if key not in self._drafts:
                first = block.origins[0] if block.origins else None
                order = f"{first.file}\0{first.position:020}" if first else ""
                self._drafts[key] = _Draft(self._output, folder, order, key[1])
            self._drafts[key].write(rows)

    def close(self) -> Iterator[Shard]:
        return (draft.close() for draft in self._drafts.values())

    def _reasons(self, sorted_: SortedBlock, failed: np.ndarray) -> pa.RecordBatch:
        block, faults = sorted_.block, sorted_.faults
        assert block.origins is not None
        origins, sizes = block.origins.take(failed), [len(rows) for _, rows in faults]
        rows = np.concatenate([failed[:0], *(rows for _, rows in faults)])
        which = np.repeat(np.arange(len(faults)), sizes)[np.argsort(rows, kind="stable")]
        reasons = pa.array([(str(r.path), r.kind, r.expected) for r, _ in faults], _REASON)
        offsets = offsets_of(np.bincount(rows, minlength=block.rows)[failed])
        columns = {
            "file": pa.array(origins.files, pa.string()).take(origins.file_indices),
            origins.unit: pa.array(origins.positions),
            "reasons": pa.LargeListArray.from_arrays(offsets, reasons.take(which)),
        }
        if self._id_path:
            columns["id"] = pa.array(record_ids(block, self._id_path, failed), pa.string())
        return pa.record_batch(columns)
