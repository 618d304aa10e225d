"""Whole numbers that no int64 holds. They are ids or hashes, so they are read as text."""

import pyarrow as pa
import pyarrow.compute as pc


def may_be_long(type_: pa.DataType) -> bool:
    if pa.types.is_decimal(type_):
        return type_.scale == 0 and type_.precision > 18
    return pa.types.is_uint64(type_)


def has_long_ids(values: pa.Array | pa.ChunkedArray) -> bool:
    if not may_be_long(values.type) or values.null_count == len(values):
        return False
    ends = pc.min_max(values).as_py()
    return ends["min"] < -(2**63) or ends["max"] >= 2**63
