"""Writing the records that pass, those that fail, and why they fail."""

import numpy as np
import pyarrow as pa

from ...accumulators.violations import record_ids
from ...coders.columns import offsets_of
from ...core.paths import FeaturePath
from ...profiling.sorting import SortedBlock
from ..manifest import FAILED, PASSED, REASONS
from ..staging import Shard
from .rows import failed_rows, passed_rows
from .shards import ShardWriter

_REASON = pa.struct([("feature", pa.string()), ("kind", pa.string()), ("expected", pa.string())])


class Quarantine:
    """Writes one task's drafts. None counts until `close` has named it."""

    def __init__(self, staging: str, id_path: FeaturePath | None) -> None:
        self._id_path = id_path
        self._writers = {name: ShardWriter(staging, name) for name in (PASSED, FAILED, REASONS)}

    def write(self, sorted_: SortedBlock) -> None:
        block, fails = sorted_.block, sorted_.fails
        if not block.rows:
            return
        assert block.origins is not None
        order = f"{block.origins.first.file}\0{block.origins.first.position:020}"
        failed = np.flatnonzero(fails)
        self._writers[PASSED].write(passed_rows(block, np.flatnonzero(~fails)), order)
        self._writers[FAILED].write(failed_rows(block, failed), order)
        self._writers[REASONS].write(self._reasons(sorted_, failed), order)

    def close(self) -> list[Shard]:
        return [shard for writer in self._writers.values() for shard in writer.close()]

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
