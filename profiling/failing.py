"""The rows of a frame that are at fault."""

import sys
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from ..accumulators.keys import Keys
from ..checks.checklist import Checklist
from ..checks.result import ValidationResult
from ..coders.arrow.tables import blocks_in_memory
from ..coders.lazy import take_rows
from ..core.errors import OptionError
from ..core.options import Rule, StatsOptions
from .profiler import Profiler
from .repeats import add_keys, repeats_among
from .sorting import Reason, SortedBlock


def reasons_by_row(
    table: Any, profiler: Profiler, rules: Sequence[Rule]
) -> dict[int, list[Reason]]:
    reasons: dict[int, list[Reason]] = {}
    first, keys = 0, Keys()
    for block in blocks_in_memory(table, profiler.selection):
        checked = profiler.check(block)
        add_keys(keys, checked, None)
        found = SortedBlock.of(checked, rules).reasons()
        reasons |= {first + row: why for row, why in found.items()}
        first += block.rows
    for repeats in repeats_among(keys, profiler.checklist) if profiler.checklist else ():
        assert repeats.block.origins
        for row, why in SortedBlock.of(repeats, rules).reasons().items():
            reasons.setdefault(int(repeats.block.origins.positions[row]), []).extend(why)
    return dict(sorted(reasons.items()))


def _failing_rows(
    frame: Any, options: StatsOptions, rules: Sequence[Rule], column: str | None
) -> Any:
    """The rows at fault, as a frame of the same sort. `column` names one for the reasons."""
    pandas, polars = sys.modules.get("pandas"), sys.modules.get("polars")
    if polars and isinstance(frame, polars.LazyFrame):
        frame = frame.collect()
    profiler = Profiler(options)
    reasons = reasons_by_row(frame, profiler, Checklist.of(options, profiler.settings, rules).rules)
    rows, texts = list(reasons), ["; ".join(map(str, why)) for why in reasons.values()]
    is_arrow = isinstance(frame, pa.Table | pa.RecordBatch)
    if column is not None and column in (frame.schema.names if is_arrow else frame.columns):
        raise OptionError(f"the frame has a column {column!r}: name another for the reasons")
    if pandas and isinstance(frame, pandas.DataFrame):
        found = frame.iloc[rows]
        return found if column is None else found.assign(**{column: texts})
    if is_arrow:
        found = take_rows(frame, np.array(rows, np.int64))
        return (
            found if column is None else found.append_column(column, pa.array(texts, pa.string()))
        )
    assert polars
    found = frame.select(polars.all().gather(polars.Series(rows, dtype=polars.Int64)))
    return (
        found if column is None else found.with_columns(polars.Series(column, texts, polars.String))
    )


def is_frame(data: Any) -> bool:
    """Whether it is a table of pandas, polars or Arrow, which can be read more than once."""
    libraries = {kind.__module__.partition(".")[0] for kind in type(data).__mro__}
    return isinstance(data, pa.Table | pa.RecordBatch) or bool(libraries & {"pandas", "polars"})


def remember_rows(
    result: ValidationResult, data: Any, options: StatsOptions, rules: Sequence[Rule]
) -> ValidationResult:
    """Let the result of a frame give its failing rows. They are found when they are asked for."""
    if is_frame(data):
        vars(result)["_find_rows"] = partial(_failing_rows, data, options, rules)
    return result
