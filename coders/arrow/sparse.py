"""Arrow arrays to sparse columns."""

from collections import Counter
from collections.abc import Collection, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...core.errors import DataError
from ...core.kinds import Kind
from ...core.logical_types import BOOLEAN, DATE, DURATION, TIME, LogicalType
from ...core.paths import ROOT, SEQUENCE, FeaturePath, lineage
from ...kernels.dictionaries import look_up
from ...kernels.layout import MAX_DEPTH
from ..blocks import Block
from ..columns import (
    NO_VALUES,
    Column,
    Indices,
    Level,
    Strings,
    Values,
    counting,
    numbers_of,
    offsets_of,
    present,
)
from ..lazy import LazyBatch
from ..records import Origins

TEXT_TYPES = pa.string(), pa.binary(), pa.large_string(), pa.large_binary()
LISTS = (pa.ListType, pa.LargeListType, pa.FixedSizeListType, pa.ListViewType, pa.LargeListViewType)
_AS_THEY_ARE: dict[int, tuple[Kind, type[np.number]]] = {
    pa.int64().id: (Kind.INT, np.int64),
    pa.float32().id: (Kind.FLOAT, np.float32),
    pa.float64().id: (Kind.FLOAT, np.float64),
}


def block_from_batch(
    batch: pa.RecordBatch,
    origins: Origins | None = None,
    only: Collection[FeaturePath] | None = None,
    optional: Collection[FeaturePath] = (),
) -> Block:
    """A flat column is read as lists of one value, and a null inside a list is no value.

    An optional column that cannot be read is passed over.
    """
    if not isinstance(batch, pa.RecordBatch):
        raise TypeError(f"expected a pyarrow.RecordBatch, not {type(batch).__name__}")
    fields = list(zip(batch.schema.names, batch.columns, strict=True))
    passed_over: list[FeaturePath] = []
    columns = list(_fields(ROOT, fields, None, only, optional, passed_over))
    return Block(
        batch.num_rows, columns, LazyBatch.of(batch), origins, passed_over=tuple(passed_over)
    )


def is_wanted(
    path: FeaturePath, only: Collection[FeaturePath] | None, kind: Kind = Kind.STRUCT
) -> bool:
    """A listed feature brings its descendants with it, and the structs around it."""
    return (
        only is None
        or any(step in only for step in lineage(path))
        or (kind == Kind.STRUCT and any(listed[: len(path)] == path for listed in only))
    )


def _fields(
    parent: FeaturePath,
    fields: list[tuple[str, pa.Array]],
    rows: Indices | None,
    only: Collection[FeaturePath] | None,
    optional: Collection[FeaturePath],
    passed_over: list[FeaturePath],
) -> Iterator[Column]:
    """`rows` are those of the parent's structs, or None at the top."""
    for name, uses in Counter(name for name, _ in fields).items():
        if uses > 1 and is_wanted(path := parent.child(name), only):
            if path not in optional:
                raise DataError(f"{uses} columns are named {str(path)!r}")
            passed_over.append(path)
            fields = [field for field in fields if field[0] != name]
    for name, array in fields:
        path = parent.child(name)
        if not is_wanted(path, only):
            passed_over.append(path)
            continue
        if is_indexed_text(array):
            yield _indexed_column(path, array, rows)
            continue
        try:
            levels, leaves = _unnest(path, array, rows)
            kind, values = values_of(path, leaves)
        except DataError:
            if path not in optional:
                raise
            passed_over.append(path)
            continue
        column = Column(path, kind, levels, values, logical_type_of(leaves.type))
        if pa.types.is_decimal(leaves.type):
            column.typed_values = leaves
        yield column
        if kind == Kind.STRUCT:
            children = list(zip((f.name for f in leaves.type), leaves.flatten(), strict=True))
            yield from _fields(path, children, column.value_rows(), only, optional, passed_over)


def is_indexed_text(array: pa.Array) -> bool:
    return (
        isinstance(array, pa.DictionaryArray)
        and array.type.value_type in TEXT_TYPES
        and not array.dictionary.null_count
    )


def _indexed_column(path: FeaturePath, array: pa.Array, rows: Indices | None) -> Column:
    slots, dictionary = present(array), Strings.from_arrow(array.dictionary)
    indices = numbers_of(array.indices.drop_null().cast(pa.int32()), np.int32)
    offsets, text, uses = look_up(indices, dictionary)
    level = Level(slots if rows is None else rows[slots], counting(len(slots) + 1))
    column = Column(path, Kind.BYTES, (level,), Strings(offsets, text))
    column.tally = dictionary, uses
    return column


def plain(array: pa.Array) -> pa.Array:
    """The array without the wrappers that do not change what it holds."""
    if array.type.id in _AS_THEY_ARE:
        return array
    if isinstance(array.type, pa.BaseExtensionType):
        return plain(array.storage)
    if pa.types.is_dictionary(array.type):
        return plain(array.dictionary_decode())
    if pa.types.is_map(array.type):
        entry = pa.struct([array.type.key_field, array.type.item_field])
        return array.view(pa.list_(pa.field("entries", entry, nullable=False)))
    if pa.types.is_run_end_encoded(array.type):
        return plain(pc.run_end_decode(array))
    if array.type in (pa.string_view(), pa.binary_view()):
        return array.cast(pa.large_binary())
    return array


def _unnest(
    path: FeaturePath, array: pa.Array, rows: Indices | None
) -> tuple[tuple[Level, ...], pa.Array]:
    """The levels of an array, and the values in its innermost lists."""
    levels: list[Level] = []
    array = plain(array)
    while isinstance(array.type, LISTS):
        lengths = pc.list_value_length(array).drop_null().cast(pa.int64())
        levels.append(Level(present(array), offsets_of(numbers_of(lengths, np.int64))))
        array = plain(array.flatten())
    if len(levels) >= MAX_DEPTH:
        raise DataError(f"the lists of {str(path)!r} are nested {MAX_DEPTH} deep or more")

    if not levels:
        slots = present(array)
        levels.append(Level(slots, counting(len(slots) + 1)))
    elif pa.types.is_null(array.type) and path[:1] == SEQUENCE:
        # Steps with no kind: they are lists in another batch.
        levels.append(Level(NO_VALUES, np.zeros(1, np.int64)))
    elif array.null_count:
        slots, offsets = levels.pop()
        levels.append(Level(slots, np.searchsorted(present(array), offsets)))
    if rows is not None:
        levels[0] = Level(rows[levels[0].slots], levels[0].offsets)
    return tuple(levels), array.drop_null() if array.null_count else array


def logical_type_of(type_: pa.DataType) -> LogicalType | None:
    """That of the values which `values_of` gives."""
    if pa.types.is_timestamp(type_):
        return LogicalType("timestamp", "us", type_.tz or "")
    if pa.types.is_decimal(type_):
        return LogicalType("decimal", digits=max(type_.scale, 0))
    if pa.types.is_boolean(type_):
        return BOOLEAN
    if pa.types.is_date(type_):
        return DATE
    if pa.types.is_time(type_):
        return TIME
    return DURATION if pa.types.is_duration(type_) else None


def values_of(path: FeaturePath, array: pa.Array) -> tuple[Kind, Values]:
    """Booleans are 0 and 1, decimals are floats, dates are days and other times microseconds."""
    types, type_ = pa.types, array.type
    if held := _AS_THEY_ARE.get(type_.id):
        return held[0], numbers_of(array, held[1])
    try:
        if types.is_null(type_) or types.is_struct(type_):
            return Kind.STRUCT if types.is_struct(type_) else Kind.NONE, NO_VALUES
        if types.is_temporal(type_):
            array = _ticks(array)
        if types.is_decimal(type_):  # Arrow's direct cast can miss the nearest float.
            array = array.cast(pa.string())
        if types.is_integer(array.type) or types.is_boolean(type_):
            return Kind.INT, numbers_of(array.cast(pa.int64()), np.int64)
        if types.is_float16(type_):
            return Kind.FLOAT, numbers_of(array.cast(pa.float32()), np.float32)
        if types.is_decimal(type_):
            return Kind.FLOAT, numbers_of(array.cast(pa.float64()), np.float64)
        return Kind.BYTES, Strings.from_arrow(array)
    except (pa.ArrowException, ValueError) as error:
        raise DataError(f"column {str(path)!r} of type {type_} cannot be read: {error}") from None


def _ticks(times: pa.Array) -> pa.Array:
    """Writers choose units as they please, so one unit for each type keeps data sets comparable."""
    if pa.types.is_date(times.type):
        return _in_unit(times, pa.date32()).view(pa.int32())
    if pa.types.is_timestamp(times.type):
        unit = pa.timestamp("us", times.type.tz)
    else:
        unit = pa.time64("us") if pa.types.is_time(times.type) else pa.duration("us")
    return _in_unit(times, unit).view(pa.int64())


def _in_unit(times: pa.Array, unit: pa.DataType) -> pa.Array:
    """Nanoseconds are dropped, but a time that the unit cannot reach is an error."""
    return pc.cast(times, options=pc.CastOptions(unit, allow_time_truncate=True))
