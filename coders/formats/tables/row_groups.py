"""Parquet's row groups, in batches whose size in memory is bounded however they are stored."""

from collections.abc import Iterator
from typing import IO, Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ...arrow.tables import MOST_ROWS
from ..format import BLOCK_BYTES

_BUFFER_BYTES = 1 << 18  # For each column; without it, a row group is read whole.
_REMOTE_BUFFER_BYTES = 1 << 20  # Each request takes time, however small it is.
# Writers stop adding to a dictionary at about half of this, and write the later values out.
_USUAL_DICTIONARY_BYTES = 2 << 20
_TEXT_TYPES = pa.string(), pa.binary(), pa.large_string(), pa.large_binary()


class RowGroups:
    """Those of one open file."""

    def __init__(self, stream: IO[bytes], *, is_remote: bool = False) -> None:
        self._stream = stream
        self._buffer_bytes = _REMOTE_BUFFER_BYTES if is_remote else _BUFFER_BYTES
        self.table = self._open()
        metadata = self.table.metadata
        self.names = self.table.schema_arrow.names
        self.group_sizes = [metadata.row_group(i).num_rows for i in range(metadata.num_row_groups)]
        self.rows = sum(self.group_sizes)  # Some writers leave the footer's own total at 0.

    def batches(self, group: int, columns: list[str] | None) -> Iterator[pa.RecordBatch]:
        if not self.group_sizes[group]:
            return
        # Asked about a chunk that is encrypted or damaged, pyarrow aborts the process. Reading it
        # raises an exception, so one row is read first.
        first = next(self.table.iter_batches(1, [group], columns, use_threads=False), None)
        if first is None:
            raise pa.ArrowInvalid("its pages hold no rows")
        about, types = self.table.metadata.row_group(group), {f.name: f.type for f in first.schema}
        size, indexed = 1, []
        for leaf, (name, *_) in enumerate(self.table.reader.column_paths):
            if name in types:
                chunk = about.column(leaf)
                size += max(chunk.total_uncompressed_size, 8 * chunk.num_values)
                if _holds_indices(chunk) and _can_be_spelt_out(types[name]):
                    indexed.append(leaf)
        step = min(max(about.num_rows * BLOCK_BYTES // size, 1), MOST_ROWS)
        table = self.table
        if indexed:
            table = self._open(metadata=table.metadata, read_dictionary=indexed)
        for batch in table.iter_batches(step, [group], columns, use_threads=False):
            yield from _spelt_out(batch, first.schema)

    def _open(self, **settings: Any) -> pq.ParquetFile:
        return pq.ParquetFile(
            self._stream,
            buffer_size=self._buffer_bytes,
            pre_buffer=False,
            coerce_int96_timestamp_unit="us",  # Nanoseconds end in the year 2262.
            page_checksum_verification=True,
            **settings,
        )


def _holds_indices(chunk: Any) -> bool:
    """Whether it is text, and nearly all of it is stored as places in a dictionary."""
    if chunk.physical_type != "BYTE_ARRAY" or not any("DICTIONARY" in e for e in chunk.encodings):
        return False
    stored = chunk.data_page_offset - (chunk.dictionary_page_offset or chunk.data_page_offset)
    dictionary = max(_USUAL_DICTIONARY_BYTES, 4 * stored)
    return chunk.total_uncompressed_size <= dictionary + 4 * chunk.num_values


def _can_be_spelt_out(type_: pa.DataType) -> bool:
    """Arrow does not cast a dictionary to a view or an extension type."""
    if isinstance(type_, pa.BaseExtensionType) or str(type_).partition("<")[0].endswith("_view"):
        return False
    return all(_can_be_spelt_out(type_.field(i).type) for i in range(type_.num_fields))


def _spelt_out(batch: pa.RecordBatch, schema: pa.Schema) -> Iterator[pa.RecordBatch]:
    """The batch with the file's own types, in as many parts as its values need."""
    size = sum(map(_bytes_in_dictionaries, batch.columns))
    if size > 2 * BLOCK_BYTES and len(batch) > 1:
        step = max(len(batch) * BLOCK_BYTES // size, 1)
        for start in range(0, len(batch), step):
            yield from _spelt_out(batch.slice(start, step), schema)
    else:
        yield batch if batch.schema == schema else batch.cast(schema)


def _bytes_in_dictionaries(array: pa.Array) -> int:
    """Of the values that its indices stand for."""
    if isinstance(array, pa.DictionaryArray):
        if array.type.value_type not in _TEXT_TYPES:
            return 0
        return pc.sum(pc.binary_length(array.dictionary).take(array.indices)).as_py() or 0
    if isinstance(array, pa.StructArray):
        return sum(map(_bytes_in_dictionaries, array.flatten()))
    if isinstance(array, pa.MapArray):
        return _bytes_in_dictionaries(array.cast(pa.list_(array.type.field(0))))
    return _bytes_in_dictionaries(array.flatten()) if pa.types.is_nested(array.type) else 0
