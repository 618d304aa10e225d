"""Blocks to RecordBatches, laid out as tfx_bsl lays them out."""

from functools import lru_cache

import numpy as np
import pyarrow as pa

from ...core.errors import DataError
from ...core.kinds import Kind
from ...core.options import MAX_FEATURES
from ...core.paths import SEQUENCE, FeaturePath
from ...kernels.spreading import export_batch
from ..blocks import Block
from ..columns import NO_VALUES, Column, Level, Strings, Values, offsets_of

_VALUE_TYPES = {Kind.BYTES: pa.large_binary(), Kind.FLOAT: pa.float32(), Kind.INT: pa.int64()}
_STRUCT = Kind.STRUCT  # Looking a member up in an enum is slow.
_NO_LISTS = Level(NO_VALUES, np.zeros(1, np.int64))
_NO_VALUES: dict[Kind, Values] = {
    Kind.BYTES: Strings(np.zeros(1, np.int64), np.empty(0, np.uint8)),
    Kind.FLOAT: np.empty(0, np.float32),
}


def batch_from_block(block: Block, kinds: dict[FeaturePath, Kind] | None = None) -> pa.RecordBatch:
    """The features in `kinds`, in that order; or else all of them, in order of their names."""
    if isinstance(block.raw, pa.RecordBatch):
        return block.raw
    if kinds is None:
        paths = {column.path for column in block.columns if column.kind != _STRUCT}
        kinds = dict.fromkeys(sorted(paths), Kind.NONE)  # UTF-8 sorts as its code points do.
        has_struct = any(column.kind == Kind.STRUCT for column in block.by_path.get(SEQUENCE, ()))
    else:
        has_struct = any(len(path) > 1 for path in kinds)

    columns = [typed_column(block, path, kind) for path, kind in kinds.items()]
    context = [column for column in columns if len(column.path) == 1]
    lists = [column for column in columns if len(column.path) > 1]
    fields = [_field(column.path, column.kind) for column in context]
    if has_struct:
        fields.append(pa.field(SEQUENCE[0], pa.struct([_field(c.path, c.kind) for c in lists])))
    schema = pa.schema(fields)
    # Making each array by itself would cost more than decoding does, where there are many.
    return export_batch(
        [*context, lists] if has_struct else [*context],
        block.rows,
        lambda address: pa.RecordBatch._import_from_c(address, schema),
    )


@lru_cache(maxsize=MAX_FEATURES)
def _field(path: FeaturePath, kind: Kind) -> pa.Field:
    type_ = pa.large_list(_VALUE_TYPES[kind]) if kind else pa.null()
    return pa.field(path[-1], pa.large_list(type_) if len(path) > 1 else type_)


def typed_column(block: Block, path: FeaturePath, kind: Kind = Kind.NONE) -> Column:
    """All of a decoded feature as one column, of `kind` or else of the only kind that it has."""
    found = block.by_path.get(path, ())
    if len(found) == 1 and found[0].kind != _STRUCT and (not kind or kind == found[0].kind):
        return found[0]
    typed = sorted((c for c in found if c.kind in _VALUE_TYPES), key=lambda c: c.rows[0])
    for column in typed:
        if column.kind != (kind or typed[0].kind):
            other = "is expected" if kind else f"in {block.place(typed[0].rows[0])}"
            raise DataError(
                f"{block.place(column.rows[0])}: feature {str(path)!r} is {column.kind}, "
                f"but {kind or typed[0].kind} {other}"
            )
    empty = Column(path, kind, (_NO_LISTS,) * len(path), _NO_VALUES.get(kind, NO_VALUES))
    column, kindless = typed[0] if typed else empty, block.column(path, Kind.NONE)
    return _with_kindless_rows(column, kindless) if kindless and len(kindless.rows) else column


def _with_kindless_rows(column: Column, kindless: Column) -> Column:
    """Add the rows of a feature list in which no step has a kind."""
    (outer, steps), extra = column.levels, kindless.levels[0]
    rows = np.concatenate([outer.slots, extra.slots])
    order = np.argsort(rows)
    lengths = np.concatenate([outer.lengths, extra.lengths])[order]
    shifts = extra.offsets[np.searchsorted(extra.slots, outer.slots)]
    slots = steps.slots + shifts[outer.holders(steps.slots)]
    levels = Level(rows[order], offsets_of(lengths)), Level(slots, steps.offsets)
    return column.replace(levels=levels)


def listed_batch(block: Block) -> pa.RecordBatch:
    """The block as code written for TFDV expects it, with a list in every cell."""
    batch = batch_from_block(block)
    for index, array in enumerate(batch.columns):
        if not (pa.types.is_nested(array.type) or pa.types.is_null(array.type)):
            offsets = offsets_of(np.asarray(array.is_valid()))
            lists = pa.LargeListArray.from_arrays(offsets, array.drop_null(), mask=array.is_null())
            batch = batch.set_column(index, batch.schema.names[index], lists)
    return batch
