"""The form in which a block's rows are written, such that each value stays what it was."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...coders.arrow.retyping import RetypedBlock
from ...coders.arrow.sparse import LISTS, plain
from ...coders.blocks import Block
from ...coders.columns import Indices, Strings
from ...coders.records import Records
from ...kernels.encoding import encode

_PADDED = r"^ *[-+]?0\d"
_LONG_INTEGER = r"^ *[-+]?\d{16,} *$"  # A float holds every shorter one.


def failed_rows(block: Block, rows: Indices) -> Records | pa.RecordBatch:
    """Their cells may not fit the schema's types, so they keep those of their file."""
    if isinstance(block, RetypedBlock):
        return block.as_read.take(rows).batch
    return _with_partition_columns(block, rows)


def passed_rows(block: Block, rows: Indices) -> Records | pa.RecordBatch:
    """A column has the schema's type, unless that would change one of its values."""
    as_read = failed_rows(block, rows)
    if not isinstance(block, RetypedBlock):
        return as_read
    typed = block.take_raw(rows)
    assert isinstance(as_read, pa.RecordBatch) and isinstance(typed, pa.RecordBatch)
    if typed.schema == as_read.schema:
        return typed
    arrays = [
        _with_nulls_of(new, old) if _changes_a_value(old, new) else new
        for old, new in zip(as_read.columns, typed.columns, strict=True)
    ]
    return pa.RecordBatch.from_arrays(arrays, typed.schema.names)


def _changes_a_value(old: pa.Array, new: pa.Array) -> bool:
    if old.type == new.type or new.null_count == len(new):
        return False
    old, new = plain(old), plain(new)
    if isinstance(new.type, LISTS):
        return _changes_a_value(old.flatten(), new.flatten())
    if pa.types.is_struct(new.type):
        return any(map(_changes_a_value, old.flatten(), new.flatten()))
    is_float = pa.types.is_floating(new.type)
    if not (is_float or pa.types.is_integer(new.type)) or pa.types.is_floating(old.type):
        return False
    texts = old.cast(pa.large_string())
    if not pa.types.is_temporal(old.type) and _matching(texts, _PADDED):
        return True
    return is_float and any(int(text) != float(text) for text in _matching(texts, _LONG_INTEGER))


def _matching(texts: pa.Array, pattern: str) -> list[str]:
    return texts.filter(pc.match_substring_regex(texts, pattern)).to_pylist()


def _with_nulls_of(new: pa.Array, old: pa.Array) -> pa.Array:
    """The old values, but for those that mark a missing one."""
    if new.null_count == old.null_count:
        return old
    return pc.if_else(new.is_valid(), old, pa.nulls(len(old), old.type))


def _with_partition_columns(block: Block, rows: Indices) -> Records | pa.RecordBatch:
    """Protobuf merges messages that follow each other, so each record keeps its own bytes."""
    records = block.take_raw(rows)
    features = [
        (path[0].encode(), column.take(np.zeros(1, np.int64), block.rows))
        for path in sorted(block.partition_columns)
        for column in block.columns_at(path)
    ]
    if not features:
        return records
    [added] = Strings(*encode(1, features, None)).tolist()
    return Records.of([record + added for record in records.tolist()])
