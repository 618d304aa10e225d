"""Tables in memory: Arrow's, pandas', and whatever else offers an Arrow stream."""

import re
import sys
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from ...core.errors import DataError
from ...core.kinds import Kind
from ...core.options import Selection
from ...core.paths import SEQUENCE, FeaturePath
from ..blocks import Block
from ..records import Origins
from .long_ids import has_long_ids
from .retyping import Retyping
from .sparse import is_wanted

MOST_ROWS = 1 << 16

_NAME = "the table"
_UNNAMED_INDEX = re.compile(r"__index_level_\d+__")
_REFUSALS = pa.ArrowException, OverflowError, TypeError, ValueError


def blocks_in_memory(data: Any, selection: Selection) -> Iterator[Block]:
    declared, first = Retyping.of(selection.schema), 0
    pandas = sys.modules.get("pandas")  # Whoever has a DataFrame has imported it.
    if pandas and isinstance(data, pandas.DataFrame):
        data, mixed = _table_of_frame(data, selection, declared)
        declared = replace(declared, mixed=mixed)
    if isinstance(data, pa.Table | pa.RecordBatch):
        columns = zip(data.schema.names, data.columns, strict=True)
        ids = {FeaturePath([name]): Kind.BYTES for name, values in columns if has_long_ids(values)}
        declared = replace(declared, kinds={**ids, **declared.kinds})
    for whole in _batches(data):
        if not isinstance(whole, pa.RecordBatch):
            given = f"a {type(data).__name__} of {type(whole).__name__}"
            raise TypeError(f"expected a table, or RecordBatches, not {given}")
        whole = without_unnamed_index(whole)
        # Decoded records are laid out so, and their kinds are their own.
        decoded = {*SEQUENCE, *(f.name for f in whole.schema if pa.types.is_large_list(f.type))}
        kinds = {path: kind for path, kind in declared.kinds.items() if path[0] not in decoded}
        retyping = replace(declared, kinds=kinds)
        for start in range(0, whole.num_rows or 1, MOST_ROWS):
            batch = whole.slice(start, min(MOST_ROWS, whole.num_rows - start))
            origins = Origins.within(_NAME, first + np.arange(batch.num_rows), "row")
            yield retyping.block(batch, origins, selection.only)
            first += batch.num_rows


def without_unnamed_index(batch: pa.RecordBatch) -> pa.RecordBatch:
    """pandas stores the row labels of a filtered frame as a column."""
    kept = [i for i, name in enumerate(batch.schema.names) if not _UNNAMED_INDEX.fullmatch(name)]
    return batch if len(kept) == batch.num_columns else batch.select(kept)


def _batches(data: Any) -> Any:
    if isinstance(data, pa.RecordBatch):
        return [data]
    if isinstance(data, pa.Table):
        return data.to_batches()
    return pa.RecordBatchReader.from_stream(data) if hasattr(data, "__arrow_c_stream__") else data


def _table_of_frame(
    frame: Any, selection: Selection, declared: Retyping
) -> tuple[pa.Table, set[FeaturePath]]:
    """The columns, and the levels of the index that have a name of their own. NaN is missing.

    Objects of several types are given as text, like the cells of a CSV file, if a schema is there
    to judge them. The paths of those columns come second.
    """
    index = frame.index
    levels = [name for name in index.names if name is not None and name not in frame.columns]
    columns = [*((name, index.get_level_values(name)) for name in levels), *frame.items()]
    arrays, mixed = [], set()
    for name, values in columns:
        path = FeaturePath([str(name)])
        array = _array(values) if is_wanted(path, selection.only) else pa.nulls(len(frame))
        if array is None:
            cells = np.asarray(values, object)
            is_missing = np.asarray(values.isna())
            are_long_ids = all(isinstance(cell, int) for cell in cells[~is_missing])
            if not (path in declared.kinds or path in declared.switched_off or are_long_ids):
                raise _mixture(path, cells)
            array = pa.array(list(map(str, cells)), pa.large_string(), mask=is_missing)
            mixed.add(path)
        arrays.append(array)
    return pa.Table.from_arrays(arrays, [str(name) for name, _ in columns]), mixed


def _array(values: Any) -> pa.Array | None:
    try:
        return pa.array(values, from_pandas=True)
    except _REFUSALS:
        objects = np.asarray(values, object)  # Its dtype may be one that Arrow lacks.
    return None if _is_refused(objects) else pa.array(objects, from_pandas=True)


def _mixture(path: FeaturePath, objects: np.ndarray) -> DataError:
    row = bisect_left(range(len(objects)), True, key=lambda end: _is_refused(objects[: end + 1]))
    value, place = objects[row], " after the values above it" if row else ""
    return DataError(
        f"{_NAME}, row {row}: column {path[0]!r} cannot hold the {type(value).__name__} "
        f"{value!r:.80}{place}; give the column one type, as with astype(str), or give a schema"
    )


def _is_refused(objects: np.ndarray) -> bool:
    try:
        pa.array(objects, from_pandas=True)
    except _REFUSALS:
        return True
    return False
