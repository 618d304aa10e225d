"""Python's own tables as Arrow's: DataFrames, dicts of columns, and rows with named fields."""

import sys
from bisect import bisect_left
from collections.abc import Mapping
from typing import Any

import numpy as np
import pyarrow as pa

from ...core.errors import DataError
from ...core.options import Selection
from ...core.paths import FeaturePath
from .retyping import Retyping
from .sparse import is_wanted

TABLE_NAME = "the table"  # In place of a file's, where a row in memory is located.

_REFUSALS = pa.ArrowException, OverflowError, TypeError, ValueError


def is_row(value: Any) -> bool:
    """A dict, a NamedTuple or a beam.Row."""
    return isinstance(value, Mapping) or hasattr(value, "_asdict")


def python_columns(data: Any) -> list[tuple[Any, Any]] | None:
    """Each column's name and values, or None if the data is none of Python's tables."""
    pandas = sys.modules.get("pandas")  # Whoever has a DataFrame has imported it.
    if pandas and isinstance(data, pandas.DataFrame):
        index = data.index
        levels = [name for name in index.names if name is not None and name not in data.columns]
        return [*((name, index.get_level_values(name)) for name in levels), *data.items()]
    if isinstance(data, Mapping):
        return list(data.items())
    if isinstance(data, list | tuple) and data and all(map(is_row, data)):
        rows = [row if isinstance(row, Mapping) else row._asdict() for row in data]
        names = dict.fromkeys(name for row in rows for name in row)
        return [(name, [row.get(name) for row in rows]) for name in names]
    return None


def table_of_columns(
    columns: list[tuple[Any, Any]], rows: int, selection: Selection, declared: Retyping
) -> tuple[pa.Table, set[FeaturePath]]:
    """NaN is missing.

    Objects of several types are given as text, like the cells of a CSV file, if a schema is there
    to judge them. The paths of those columns come second.
    """
    if not columns:  # Rows that have no field are still rows.
        return pa.table({"": pa.nulls(rows)}).select([]), set()
    arrays, mixed = [], set()
    for name, values in columns:
        path = FeaturePath([str(name)])
        array = _array(values) if is_wanted(path, selection.only) else pa.nulls(len(values))
        if array is None:
            cells = _objects(values)
            is_missing = np.array([_is_missing(cell) for cell in cells], bool)
            are_long_ids = all(isinstance(cell, int) for cell in cells[~is_missing])
            if not (path in declared.kinds or path in declared.switched_off or are_long_ids):
                raise _mixture(path, cells)
            array = pa.array(list(map(str, cells)), pa.large_string(), mask=is_missing)
            mixed.add(path)
        arrays.append(array)
    return pa.Table.from_arrays(arrays, [str(name) for name, _ in columns]), mixed


def _objects(values: Any) -> np.ndarray:
    return np.fromiter(values, object, len(values))


def _is_missing(cell: Any) -> bool:
    pandas = sys.modules.get("pandas")
    if pandas and (cell is pandas.NA or cell is pandas.NaT):
        return True
    return cell is None or (isinstance(cell, float) and np.isnan(cell))


def _array(values: Any) -> pa.Array | None:
    try:
        return pa.array(values, from_pandas=True)
    except _REFUSALS:
        objects = _objects(values)  # Its dtype may be one that Arrow lacks.
    return None if _is_refused(objects) else pa.array(objects, from_pandas=True)


def _mixture(path: FeaturePath, objects: np.ndarray) -> DataError:
    row = bisect_left(range(len(objects)), True, key=lambda end: _is_refused(objects[: end + 1]))
    value, place = objects[row], " after the values above it" if row else ""
    return DataError(
        f"{TABLE_NAME}, row {row}: column {path[0]!r} cannot hold the {type(value).__name__} "
        f"{value!r:.80}{place}; give the column one type, as with astype(str), or give a schema"
    )


def _is_refused(objects: np.ndarray) -> bool:
    try:
        pa.array(objects, from_pandas=True)
    except _REFUSALS:
        return True
    return False
