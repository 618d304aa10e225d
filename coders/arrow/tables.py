"""Tables in memory: Arrow's, pandas', and whatever else offers an Arrow stream."""

import re
import sys
from bisect import bisect_left
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa

from ...core.errors import DataError
from ...core.options import Selection
from ...core.paths import SEQUENCE, FeaturePath
from ..blocks import Block
from ..records import Origins
from .retyping import Retyping, declared_kinds
from .sparse import is_wanted

MOST_ROWS = 1 << 16

_NAME = "the table"
_UNNAMED_INDEX = re.compile(r"__index_level_\d+__")
_REFUSALS = pa.ArrowException, OverflowError, TypeError, ValueError


def blocks_in_memory(data: Any, selection: Selection) -> Iterator[Block]:
    kinds, first = declared_kinds(selection.schema), 0
    for whole in _batches(data, selection):
        if not isinstance(whole, pa.RecordBatch):
            given = f"a {type(data).__name__} of {type(whole).__name__}"
            raise TypeError(f"expected a table, or RecordBatches, not {given}")
        whole = without_unnamed_index(whole)
        # Decoded records are laid out so, and their kinds are their own.
        decoded = {*SEQUENCE, *(f.name for f in whole.schema if pa.types.is_large_list(f.type))}
        retyping = Retyping({p: kind for p, kind in kinds.items() if p[0] not in decoded})
        for start in range(0, whole.num_rows or 1, MOST_ROWS):
            batch = whole.slice(start, min(MOST_ROWS, whole.num_rows - start))
            origins = Origins.within(_NAME, first + np.arange(batch.num_rows), "row")
            yield retyping.block(batch, origins, selection.only)
            first += batch.num_rows


def without_unnamed_index(batch: pa.RecordBatch) -> pa.RecordBatch:
    """pandas stores the row labels of a filtered frame as a column."""
    kept = [i for i, name in enumerate(batch.schema.names) if not _UNNAMED_INDEX.fullmatch(name)]
    return batch if len(kept) == batch.num_columns else batch.select(kept)


def _batches(data: Any, selection: Selection) -> Any:
    pandas = sys.modules.get("pandas")  # Whoever has a DataFrame has imported it.
    if pandas and isinstance(data, pandas.DataFrame):
        data = _table_of_frame(data, selection)
    if isinstance(data, pa.RecordBatch):
        return [data]
    if isinstance(data, pa.Table):
        return data.to_batches()
    return pa.RecordBatchReader.from_stream(data) if hasattr(data, "__arrow_c_stream__") else data


def _table_of_frame(frame: Any, selection: Selection) -> pa.Table:
    """The columns, and the levels of the index that have a name of their own. NaN is missing."""
    index = frame.index
    levels = [name for name in index.names if name is not None and name not in frame.columns]
    columns = [*((name, index.get_level_values(name)) for name in levels), *frame.items()]
    names = [str(name) for name, _ in columns]
    arrays = [
        _array(name, values)
        if is_wanted(FeaturePath([name]), selection.only)
        else pa.nulls(len(frame))
        for name, (_, values) in zip(names, columns, strict=True)
    ]
    return pa.Table.from_arrays(arrays, names)


def _array(name: str, values: Any) -> pa.Array:
    try:
        return pa.array(values, from_pandas=True)
    except _REFUSALS:
        objects = np.asarray(values, object)
    if not _is_refused(objects):  # A dtype that Arrow lacks, such as a sparse one.
        return pa.array(objects, from_pandas=True)
    row = bisect_left(range(len(objects)), True, key=lambda end: _is_refused(objects[: end + 1]))
    value = objects[row]
    raise DataError(
        f"{_NAME}, row {row}: column {name!r} cannot hold the {type(value).__name__} "
        f"{value!r:.80}{' after the values above it' * bool(row)}; "
        "give the column one type, as with astype(str)"
    )


def _is_refused(objects: np.ndarray) -> bool:
    try:
        pa.array(objects, from_pandas=True)
    except _REFUSALS:
        return True
    return False
