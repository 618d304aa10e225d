"""Parquet's row groups, in batches whose size in memory is bounded however they are stored."""

from collections.abc import Iterator
from typing import IO, Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ...arrow.sparse import TEXT_TYPES
from ...arrow.tables import MOST_ROWS
from ..format import BLOCK_BYTES, COLUMN_BYTES

_BUFFER_BYTES = 1 << 18  # For each column; without it, a row group is read whole.
_REMOTE_BUFFER_BYTES = 1 << 20  # Each request takes time, however small it is.
# Writers stop adding to a dictionary at about half of this, and write the later values out.
_USUAL_DICTIONARY_BYTES = 2 << 20
_SHORT_ENTRY = 16


class RowGroups:
    """Those of one open file."""

    def __init__(self, stream: IO[bytes], *, is_remote: bool = False) -> None:
        self._stream = stream
        self._buffer_bytes = _REMOTE_BUFFER_BYTES if is_remote else _BUFFER_BYTES
        self.table = self._open()
        metadata = self.table.metadata
        self.schema = self.table.schema_arrow
        self.types = dict(zip(self.schema.names, self.schema.types, strict=True))
        self._leaf_names = [path[0] for path in self.table.reader.column_paths]
        self.group_sizes = [metadata.row_group(i).num_rows for i in range(metadata.num_row_groups)]
        self.rows = sum(self.group_sizes)  # Some writers leave the footer's own total at 0.

    def batches(self, group: int, columns: list[str] | None) -> Iterator[pa.RecordBatch]:
        """Text may be left as indices, which `with_own_types` expands."""
        if not self.group_sizes[group]:
            return
        size, indexed, chunks = 1, [], self._chunks(group, columns)
        for leaf, (name, chunk) in chunks.items():
            size += max(chunk.total_uncompressed_size, 8 * chunk.num_values)
            if _holds_indices(chunk) and _can_be_expanded(self.types[name]):
                indexed.append(leaf)
        budget = max(BLOCK_BYTES, COLUMN_BYTES * len(chunks))
        step = min(max(self.group_sizes[group] * budget // size, 1), MOST_ROWS)
        table = self.table
        if indexed:
            table = self._open(metadata=table.metadata, read_dictionary=indexed)
        for batch in table.iter_batches(step, [group], columns, use_threads=False):
            yield from _bounded(batch, budget) if indexed else [batch]

    def has_long_ids(self, name: str) -> bool:
        """Whether the footer shows the column to have whole numbers beyond 64 bits."""
        for group in range(len(self.group_sizes)):
            for _, chunk in self._chunks(group, [name]).values() if self.group_sizes[group] else ():
                ends = chunk.statistics
                if ends and ends.has_min_max and (ends.min < -(2**63) or ends.max >= 2**63):
                    return True
        return False

    def _chunks(self, group: int, columns: list[str] | None) -> dict[int, tuple[str, Any]]:
        """By leaf, the name of its column and what the footer says of its chunk."""
        # Asked about a chunk that is encrypted or damaged, pyarrow aborts the process. Reading it
        # raises an exception, so one row is read first.
        first = next(self.table.iter_batches(1, [group], columns, use_threads=False), None)
        if first is None:
            raise pa.ArrowInvalid("its pages hold no rows")
        about, names = self.table.metadata.row_group(group), set(first.schema.names)
        leaves = enumerate(self._leaf_names)
        return {leaf: (name, about.column(leaf)) for leaf, name in leaves if name in names}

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


def _can_be_expanded(type_: pa.DataType) -> bool:
    """Arrow does not cast a dictionary to a view or an extension type."""
    if isinstance(type_, pa.BaseExtensionType) or str(type_).partition("<")[0].endswith("_view"):
        return False
    return all(_can_be_expanded(type_.field(i).type) for i in range(type_.num_fields))


def with_own_types(batch: pa.RecordBatch, types: dict[str, pa.DataType]) -> pa.RecordBatch:
    """`types` are those that the file gives its columns."""
    arrays = [
        array if array.type == pa.null() else array.cast(types[name])
        for name, array in zip(batch.schema.names, batch.columns, strict=True)
    ]
    return pa.RecordBatch.from_arrays(arrays, batch.schema.names) if arrays else batch


def _bounded(batch: pa.RecordBatch, budget: int) -> Iterator[pa.RecordBatch]:
    """In as many parts as its values will need when they are expanded."""
    size = sum(map(_bytes_in_dictionaries, batch.columns))
    if size <= 2 * budget or len(batch) == 1:
        yield batch
        return
    step = max(len(batch) * budget // size, 1)
    for start in range(0, len(batch), step):
        yield from _bounded(batch.slice(start, step), budget)


def _bytes_in_dictionaries(array: pa.Array) -> int:
    """Of the values that its indices stand for; or a little more, if all the entries are short."""
    if isinstance(array, pa.DictionaryArray):
        if array.type.value_type not in TEXT_TYPES:
            return 0
        lengths = pc.binary_length(array.dictionary)
        if (longest := pc.max(lengths).as_py() or 0) <= _SHORT_ENTRY:
            return longest * len(array)
        return pc.sum(lengths.take(array.indices)).as_py() or 0
    if isinstance(array, pa.StructArray):
        return sum(map(_bytes_in_dictionaries, array.flatten()))
    if isinstance(array, pa.MapArray):
        return _bytes_in_dictionaries(array.cast(pa.list_(array.type.field(0))))
    return _bytes_in_dictionaries(array.flatten()) if pa.types.is_nested(array.type) else 0
