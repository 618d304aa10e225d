"""A column's values as what they mean, whichever way a file holds them."""

import numpy as np
import pyarrow as pa
from msgspec import structs

from ...core.kinds import Kind
from ...core.logical_types import UNITS_PER_DAY, USUAL, LogicalType
from ..columns import Column, Level, Strings, arrow_array, numbers_of, present
from .parsing import any_has_offset, is_parsed_from_text, parse


def logical_values(column: Column) -> pa.Array:
    """An item for each of `column.values`, whose rows are `column.value_rows()`.

    Booleans are bool, dates date32 and decimals exact. Timestamps, times and durations are in
    microseconds, and a timestamp that has a zone is in UTC. A value that is not of the type which
    a schema gave its column is null. Other values are int64, float32, float64 or large_binary.
    """
    values, logical_type = column.values, column.logical_type
    if column.typed_values is not None:
        return column.typed_values
    if isinstance(values, Strings):
        return values.to_arrow()
    if logical_type is None or column.kind != Kind.INT:
        return arrow_array(values)
    return _typed(values, np.ones(len(values), bool), logical_type)


def with_type(column: Column, logical_type: LogicalType) -> Column:
    """The column as one of this logical type. Its kind and its values stay as they are."""
    typed_values = None
    if isinstance(column.values, Strings) and is_parsed_from_text(logical_type):
        logical_type = structs.replace(USUAL[logical_type.name], format=logical_type.format)
        if logical_type.name == "timestamp" and any_has_offset(column.values):
            logical_type = structs.replace(logical_type, zone="UTC")
        typed_values = _typed(*parse(column.values, logical_type), logical_type)
    return column.replace(logical_type=logical_type, typed_values=typed_values)


def as_numbers(column: Column) -> Column:
    """Text that spells booleans or times as Parquet gives them: 0 and 1, days or microseconds.

    Text that is not of the type is left out. Any other column is returned as it is.
    """
    if column.kind != Kind.BYTES or column.typed_values is None or column.logical_type is None:
        return column
    typed_values, (*outer, inner) = column.typed_values, column.levels
    if typed_values.null_count:
        inner = Level(inner.slots, np.searchsorted(present(typed_values), inner.offsets))
        typed_values = typed_values.drop_null()
    integers = (
        typed_values.view(pa.int32()) if pa.types.is_date(typed_values.type) else typed_values
    )
    numbers = numbers_of(integers.cast(pa.int64()), np.int64)
    logical_type = structs.replace(column.logical_type, format="")
    return Column(column.path, Kind.INT, (*outer, inner), numbers, logical_type)


def _typed(numbers: np.ndarray, fits: np.ndarray, logical_type: LogicalType) -> pa.Array:
    if logical_type.name == "boolean":
        return arrow_array(numbers, fits & (numbers >> 1 == 0)).cast(pa.bool_())
    if not logical_type.is_temporal:
        return arrow_array(numbers)
    is_date = logical_type.name == "date"
    held, wanted = UNITS_PER_DAY[logical_type.unit], UNITS_PER_DAY[USUAL[logical_type.name].unit]
    if held > wanted:
        numbers = numbers // (held // wanted)
    factor = max(wanted // held, 1)
    largest = (2**31 - 1 if is_date else 2**63 - 1) // factor
    fits = fits & (-largest <= numbers) & (numbers <= largest)
    if is_date:
        return arrow_array(numbers.astype(np.int32), fits).view(pa.date32())
    types = {
        "timestamp": pa.timestamp("us", "UTC" if logical_type.zone else None),
        "time": pa.time64("us"),
        "duration": pa.duration("us"),
    }
    return arrow_array(numbers * factor, fits).view(types[logical_type.name])
