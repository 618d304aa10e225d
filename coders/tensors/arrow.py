"""Arrow columns as lists. Numbers keep their width and, where the layout allows, their memory."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...core.errors import DataError
from ...core.kinds import NUMERIC, Kind
from ...core.paths import FeaturePath
from ..arrow.sparse import LISTS, plain, present, values_of
from ..columns import NO_VALUES, Indices, Strings, numbers_of, offsets_of
from .dense import Dense, StringTensor
from .lists import Lists, Place

_USUAL = {Kind.BYTES: pa.large_binary(), Kind.FLOAT: pa.float32(), Kind.INT: pa.int64()}
_DTYPES = {
    pa.from_numpy_dtype(dtype): np.dtype(dtype).type
    for dtype in ("i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8")
}


def lists_in_batch(batch: pa.RecordBatch, path: FeaturePath, kind: Kind, place: Place) -> Lists:
    """A level for each list along the path. A flat column is read as lists of one value or none.

    A column that is absent or has no type, as when no record of a batch has it, is missing
    throughout. With no kind given, any is taken.
    """
    splits: list[Indices] = []
    array, rows = batch, NO_VALUES
    for step in path:
        array = _child(array, step, path)
        while isinstance(array.type, LISTS):
            rows = rows if splits else present(array)
            items = array.flatten()
            splits.append(_offsets(array, len(items)))
            array = plain(items)

    if pa.types.is_null(array.type):
        if kind not in _USUAL:
            raise DataError(f"neither the batch nor the schema gives {str(path)!r} a type")
        while len(splits) < len(path):
            splits.append(np.zeros(len(array) + 1, np.int64))
            array = array[:0]
        array = array.cast(_USUAL[kind])
    is_flat = not splits
    if is_flat:
        rows = present(array)
        splits.append(offsets_of(np.bincount(rows, minlength=len(array))))
        array = array.drop_null() if array.null_count else array

    lists = Lists(path, batch.num_rows, rows, tuple(splits), NO_VALUES, place)
    if array.null_count:
        null = pc.index(array.is_null(), True).as_py()
        lists.refuse(lists.holder(null), "has a null inside a list, which no tensor can hold")
    found, values = _dense(path, array)
    if kind in (Kind.NONE, found) and found in _USUAL:
        return replace(lists, values=values)
    if is_flat and kind in NUMERIC and found in NUMERIC:
        return _recast(lists, np.asarray(values), kind)
    where = f"{place(rows[0])}: " if len(rows) else ""
    raise DataError(f"{where}feature {str(path)!r} is {found}, but {kind or 'a value'} is expected")


def _child(parent: pa.RecordBatch | pa.Array, name: str, path: FeaturePath) -> pa.Array:
    is_batch = isinstance(parent, pa.RecordBatch)
    fields = parent.schema if is_batch else parent.type
    if not isinstance(fields, pa.Schema | pa.StructType) and fields != pa.null():
        raise DataError(f"the path {str(path)!r} leads through {fields}, which is not a struct")
    match [] if isinstance(parent, pa.NullArray) else fields.get_all_field_indices(name):
        case []:
            return pa.nulls(len(parent))
        case [index]:
            return plain(parent.column(index) if is_batch else pc.struct_field(parent, [index]))
        case several:
            raise DataError(f"{len(several)} columns are named {str(path)!r}")


def _offsets(array: pa.Array, items: int) -> Indices:
    if len(array) and not isinstance(array.type, pa.FixedSizeListType):
        bounds = array.offsets
        offsets = numbers_of(bounds, _DTYPES[bounds.type]).astype(np.int64, copy=False)
        if offsets[-1] - offsets[0] == items:  # Otherwise null lists hide some items.
            return offsets - offsets[0] if offsets[0] else offsets
    lengths = pc.list_value_length(array).cast(pa.int64()).fill_null(0)
    return offsets_of(numbers_of(lengths, np.int64))


def _dense(path: FeaturePath, array: pa.Array) -> tuple[Kind, Dense]:
    if array.type in _DTYPES:
        numbers = numbers_of(array, _DTYPES[array.type])
        return Kind.FLOAT if numbers.dtype.kind == "f" else Kind.INT, numbers
    kind, values = values_of(path, array)
    if isinstance(values, Strings):
        return kind, StringTensor(values)
    return kind, values.astype(bool) if pa.types.is_boolean(array.type) else values


def _recast(lists: Lists, numbers: np.ndarray, kind: Kind) -> Lists:
    """In a table, whole numbers pass as integers and as floats, as they do in validation."""
    with np.errstate(invalid="ignore"):
        values = numbers.astype(_DTYPES[_USUAL[kind]])
    if kind == Kind.INT and (wrong := values != numbers).any():
        at = wrong.argmax()
        lists.refuse(lists.holder(at), f"has the value {numbers[at]}, but INT is expected")
    return replace(lists, values=values)
