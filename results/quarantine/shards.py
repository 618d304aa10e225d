"""Drafting the shards of a folder: TFRecord files, or Parquet files with one set of columns."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress

import pyarrow as pa
import pyarrow.parquet as pq

from ...coders.arrow.unifying import Inexact, common_schema, conformed
from ...coders.formats.tfrecord import framed
from ...coders.records import Records
from ...core import files
from ...core.errors import BeamgaugeError
from ..staging import Shard, staging_path

_SHARD_BYTES = 1 << 30  # A shard for a bucket waits on the worker's disk until it is whole.
# Parquet has no struct without fields, and counts no rows without columns.
_EMPTY_STRUCT = pa.map_(pa.string(), pa.null())
_NO_COLUMNS = pa.schema([("no_columns", pa.null())])


class ShardWriter:
    """One task's shards of one folder. It has one file open, however often the columns change."""

    def __init__(self, staging: str, folder: str) -> None:
        self._staging, self._folder = staging, folder
        self._open: _Draft | None = None
        self._finished: list[Shard] = []

    def write(self, rows: Records | pa.RecordBatch, order: str) -> None:
        """Shards are numbered by the `order` of their first rows."""
        if self._open and not len(rows):
            return
        schema = None
        if isinstance(rows, pa.RecordBatch):
            rows = self._widened(rows)
            schema = rows.schema
        if self._open and (self._open.schema != schema or self._open.size >= _SHARD_BYTES):
            self._finish()
        if not self._open:
            self._open = _Draft(self._staging, self._folder, order, schema)
        self._open.write(rows)

    def close(self) -> list[Shard]:
        self._finish()
        return self._finished

    def _finish(self) -> None:
        if self._open:
            self._finished.append(self._open.close())
        self._open = None

    def _widened(self, rows: pa.RecordBatch) -> pa.RecordBatch:
        """The rows with the open shard's columns too, so that the columns soon stop changing."""
        if self._open and self._open.schema is not None and self._open.records:
            with suppress(Inexact):
                return conformed(rows, common_schema([self._open.schema, rows.schema]))
        return conformed(rows, common_schema([rows.schema]))


def with_common_columns(shards: Iterable[Shard]) -> list[Shard]:
    """The shards of all tasks, each drafted again if its folder has other columns than it."""
    by_folder = defaultdict(list)
    for shard in sorted(shards):
        by_folder[shard.folder].append(shard)
    return [s._replace(schema=b"") for group in by_folder.values() for s in _unified(group)]


def _unified(shards: list[Shard]) -> list[Shard]:
    if not shards[0].schema:
        return shards
    # Shards with no rows are dropped, but a folder needs one shard to be read as a table.
    shards = [shard for shard in shards if shard.records] or shards[:1]
    schemas = {shard.schema: pa.ipc.read_schema(pa.py_buffer(shard.schema)) for shard in shards}
    as_text: set[str] = set()
    while True:
        schema = common_schema(schemas.values(), as_text)
        try:
            return [
                shard if schemas[shard.schema] == schema else _redrafted(shard, schemas, schema)
                for shard in shards
            ]
        except Inexact as inexact:
            [column] = inexact.args
            if column in as_text:
                raise BeamgaugeError(
                    f"column {column!r} has types that no one Parquet column can hold"
                ) from None
            as_text.add(column)


def _redrafted(shard: Shard, schemas: dict[bytes, pa.Schema], schema: pa.Schema) -> Shard:
    staging = shard.staged.rpartition("/")[0]
    draft = _Draft(staging, shard.folder, shard.first_record, schema)
    try:
        for batch in _batches_in(shard):
            draft.write(conformed(conformed(batch, schemas[shard.schema]), schema))
    finally:
        redrafted = draft.close()
    return redrafted


def _batches_in(shard: Shard) -> Iterator[pa.RecordBatch]:
    """A row group at a time, each of which was a block."""
    with files.reading(shard.staged) as stream:
        table = pq.ParquetFile(stream, pre_buffer=False)
        for group in range(table.num_row_groups):
            yield from table.read_row_group(group, use_threads=False).to_batches()


def _storable(type_: pa.DataType) -> pa.DataType:
    if pa.types.is_struct(type_):
        fields = [field.with_type(_storable(field.type)) for field in type_]
        return pa.struct(fields) if fields else _EMPTY_STRUCT
    if pa.types.is_list(type_):
        return pa.list_(type_.value_field.with_type(_storable(type_.value_type)))
    return type_


class _Draft:
    """One shard in the making: Parquet if it has a schema, or else TFRecord."""

    def __init__(self, staging: str, folder: str, order: str, schema: pa.Schema | None) -> None:
        self.schema, self.records = schema, 0
        self._shard = Shard(folder, order, staging_path(staging), ".tfrecord")
        self._stream = files.create(self._shard.staged)
        self._table = None
        if schema is not None:
            self._shard = self._shard._replace(suffix=".parquet", schema=bytes(schema.serialize()))
            stored = pa.schema((f.name, _storable(f.type)) for f in schema)
            with files.writing_to(self._shard.staged):
                self._table = pq.ParquetWriter(self._stream, stored if len(stored) else _NO_COLUMNS)

    @property
    def size(self) -> int:
        return self._stream.tell()

    def write(self, rows: Records | pa.RecordBatch) -> None:
        with files.writing_to(self._shard.staged):
            if self._table is None:
                self._stream.write(framed(rows))
            elif len(rows):
                self._table.write_batch(conformed(rows, self._table.schema))
        self.records += len(rows)

    def close(self) -> Shard:
        with files.writing_to(self._shard.staged), self._stream:
            if self._table is not None:
                self._table.close()
            return self._shard._replace(records=self.records, size=self.size)
