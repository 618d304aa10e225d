"""The dataspec of decision forests, in memory."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from ..coders.arrow.sparse import block_from_batch
from ..coders.blocks import Block
from ..coders.columns import Column, Level, Strings, offsets_of
from ..coders.reading import Data, blocks_of
from ..core.errors import DataError, OptionError, did_you_mean
from ..core.kinds import Kind
from ..core.options import ReadOptions, Selection
from ..core.wording import count, listing
from ..dataspec.describing import describe
from ..dataspec.guides import CATEGORIES, TYPES, Guidance, Guide
from ..dataspec.messages import ColumnGuide, ColumnType
from ..dataspec.state import DataSpecState


def infer_dataspec(
    data: Data,
    guide: Guide = None,
    *,
    label: str | None = None,
    read_options: ReadOptions | None = None,
) -> Any:
    """The DataSpecification that a decision forest is trained with.

    Args:
        data: A frame of pandas, polars or Arrow; RecordBatches; or paths.
        guide: A DataSpecificationGuide, ours or ydf's, or the path of one.
        label: The column of classes, which is categorical and never pruned.
        read_options: How to read files.

    Examples:
        >>> [column.name for column in beamgauge.infer_dataspec(frame, label="city").columns]
        ['city', 'price']
    """
    guidance = Guidance(guide, label)
    return _dataspec(blocks_of(data, read_options or ReadOptions(), Selection()), guidance)


def dataspec_from_columns(
    columns: Mapping[str, Any],
    types: Mapping[str, str],
    guide: Guide = None,
    *,
    label: str | None = None,
) -> Any:
    """The DataSpecification of arrays or lists whose types are known.

    As in TensorFlow Decision Forests, integer categories are indices, and an empty string or a
    negative index is missing.

    Args:
        columns: The values of each column, by its name.
        types: The type of each, such as "NUMERICAL" or "CATEGORICAL".
        guide: A DataSpecificationGuide, ours or ydf's, or the path of one.
        label: The column of classes.

    Examples:
        >>> spec = beamgauge.dataspec_from_columns({"age": [30, 50]}, {"age": "NUMERICAL"})
        >>> spec.columns[0].numerical.mean
        40.0
    """
    if unpaired := sorted(columns.keys() ^ types.keys()):
        raise OptionError(f"only one of columns and types has {listing(map(repr, unpaired))}")
    block = block_from_batch(_batch({name: _array(name, columns[name]) for name in columns}))
    fixed = {name: ColumnGuide(type=_type(name, types[name])) for name in types}
    fed = []
    for column in block.columns:
        typed = fixed[column.path[0]]
        is_categorical = typed.type in CATEGORIES and column.kind in (Kind.INT, Kind.BYTES)
        if is_categorical and column.kind == Kind.INT:
            typed.categorial.is_already_integerized = True
        fed.append(_without_missing(column) if is_categorical else column)
    dataspec = _dataspec([replace(block, columns=fed)], Guidance(guide, label, fixed))
    for spec in dataspec.columns:
        if spec.type == ColumnType.HASH:
            spec.ClearField("count_nas")
    return dataspec


def _dataspec(blocks: Iterable[Block], guidance: Guidance) -> Any:
    state = DataSpecState()
    for block in blocks:
        state.add(block, guidance)
    return describe(state, guidance)


def _type(name: str, type_name: str) -> ColumnType:
    if type_name not in TYPES:
        hint = did_you_mean(str(type_name), TYPES) or f"; there are {', '.join(TYPES)}"
        raise OptionError(f"the type of {name!r} cannot be {type_name!r}{hint}")
    return TYPES[type_name]


def _array(name: str, values: Any) -> pa.Array:
    if isinstance(values, np.ndarray) and values.ndim == 2:
        return pa.FixedSizeListArray.from_arrays(_array(name, values.ravel()), values.shape[1])
    try:
        array = pa.array(values, from_pandas=True)
    except (pa.ArrowException, TypeError, OverflowError) as error:
        raise DataError(f"column {name!r} cannot be read: {error}") from None
    return array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array


def _batch(arrays: dict[str, pa.Array]) -> pa.RecordBatch:
    by_length = {len(array): name for name, array in arrays.items()}
    if len(by_length) > 1:
        lengths = (f"{name!r} has {count(rows, 'row')}" for rows, name in by_length.items())
        raise DataError(f"the columns differ in length: {listing(lengths)}")
    if not any(by_length):
        raise DataError("there are no rows to make a dataspec of")
    return pa.record_batch(arrays)


def _without_missing(column: Column) -> Column:
    values, (*outer, (slots, offsets)) = column.values, column.levels
    is_kept = np.diff(values.offsets) > 0 if isinstance(values, Strings) else values >= 0
    if is_kept.all():
        return column
    levels = *outer, Level(slots, offsets_of(is_kept)[offsets])
    return column.replace(levels=levels, values=values[np.flatnonzero(is_kept)])
