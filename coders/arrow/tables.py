"""Tables in memory: Arrow's, pandas', and whatever else offers an Arrow stream."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from ...core.kinds import Kind
from ...core.options import Selection
from ...core.paths import SEQUENCE, UNNAMED_INDEX, FeaturePath
from ..blocks import Block
from ..records import Origins
from .frames import TABLE_NAME, python_columns, table_of_columns
from .long_ids import has_long_ids
from .retyping import Retyping

MOST_ROWS = 1 << 16


def blocks_in_memory(data: Any, selection: Selection) -> Iterator[Block]:
    declared, first = Retyping.of(selection.schema), 0
    polars = sys.modules.get("polars")
    if polars and isinstance(data, polars.LazyFrame):
        data = data.collect()
    if (python := python_columns(data)) is not None:
        data, mixed = table_of_columns(python, len(data), selection, declared)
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
            origins = Origins.within(TABLE_NAME, first + np.arange(batch.num_rows), "row")
            yield retyping.block(batch, origins, selection.only)
            first += batch.num_rows


def without_unnamed_index(batch: pa.RecordBatch) -> pa.RecordBatch:
    """pandas stores the row labels of a filtered frame as a column."""
    kept = [i for i, name in enumerate(batch.schema.names) if not UNNAMED_INDEX.fullmatch(name)]
    return batch if len(kept) == batch.num_columns else batch.select(kept)


def _batches(data: Any) -> Any:
    if isinstance(data, pa.RecordBatch):
        return [data]
    if isinstance(data, pa.Table):
        return data.to_batches()
    if hasattr(data, "__arrow_c_stream__"):
        with suppress(pa.ArrowInvalid):  # A lone column offers a stream too.
            return pa.RecordBatchReader.from_stream(data)
    elif isinstance(data, Iterable):
        return data
    raise TypeError(f"expected a table, or RecordBatches, not {type(data).__name__}")
