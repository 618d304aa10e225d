from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pytest

from beamgauge.coders.arrow.sparse import block_from_batch
from beamgauge.coders.logical.values import as_numbers, logical_values, with_type
from beamgauge.core.logical_types import BOOLEAN, DATE, TIME, TIMESTAMP, UTC_TIMESTAMP, LogicalType

TEN = datetime(2013, 1, 1, 10, tzinfo=UTC)


def column_of(values, logical_type=None):
    [column] = block_from_batch(pa.record_batch({"x": values})).columns
    return with_type(column, logical_type) if logical_type else column


@pytest.mark.parametrize(
    "values",
    [
        [True, False],
        [date(1, 1, 1), date(9999, 12, 31)],
        [TEN, TEN + timedelta(microseconds=1)],
        [datetime(9999, 12, 31), datetime(1500, 1, 1)],
        [time(1, 2, 3), time(23)],
        [timedelta(days=-3), timedelta(seconds=1)],
        [Decimal("12345678901234567890.12"), Decimal("0.10")],
        [1.5, 2.0],
        [b"a", b"\xff"],
    ],
)
def test_arrow_values_come_back_as_they_were(values):
    column = column_of([values[0], None, values[1]]).take(np.array([2, 1, 0]), 3)
    assert logical_values(column).to_pylist() == values[::-1]


@pytest.mark.parametrize(
    ("logical_type", "typed_values"),
    [
        (BOOLEAN, {"true": True, "FALSE": False, "yes": None}),
        (BOOLEAN, {1: True, 0: False, 2: None, -1: None}),
        (DATE, {"2024-02-29": date(2024, 2, 29)}),
        (DATE, {"2023-02-29": None, "2024-01-02T00:00:00.000": date(2024, 1, 2), "": None}),
        (DATE, {"2024-01-02 10:00": None, b"\xff": None}),
        (TIME, {"01:02:03.5": time(1, 2, 3, 500_000), "25:00": None}),
        (TIMESTAMP, {"2013-01-01T10:00:00.123456789": datetime(2013, 1, 1, 10, 0, 0, 123_456)}),
        (UTC_TIMESTAMP, {"2013-01-01 11:00:00+01:00": TEN, "2013-01-01T10:00Z": TEN}),
        (UTC_TIMESTAMP, {"2013-01-01 10:00:00 UTC": TEN, " 2013-01-01 10:00": TEN, "NA": None}),
        (LogicalType("timestamp", "s", "UTC"), {1_357_034_400: TEN, 2**62: None}),
        (LogicalType("timestamp", "ns", "UTC"), {1_357_034_400 * 10**9: TEN}),
        (
            LogicalType("date", "day", format="%d/%m/%Y"),
            {"03/04/2024": date(2024, 4, 3), "30/02/2024": None, "2024-04-03": date(2024, 4, 3)},
        ),
        (
            LogicalType("timestamp", "us", "UTC", "%d.%m.%Y %H:%M:%S.%f%z"),
            {"01.01.2013 11:00:00.25+0100": TEN + timedelta(seconds=0.25), "x": None},
        ),
        (LogicalType("time", "us", format="%I:%M %p"), {"1:30 PM": time(13, 30)}),
    ],
)
def test_text_and_numbers_are_read_by_their_type(logical_type, typed_values):
    values = logical_values(column_of(list(typed_values), logical_type))
    assert values.to_pylist() == list(typed_values.values())


@pytest.mark.parametrize(
    ("logical_type", "texts", "values"),
    [
        (DATE, ["2024-01-02", "soon"], [date(2024, 1, 2)]),
        (UTC_TIMESTAMP, ["soon", "2013-01-01T10:00Z"], [TEN]),
        (BOOLEAN, ["True", "maybe", "false"], [True, False]),
    ],
)
def test_text_gives_the_numbers_that_arrow_types_give(logical_type, texts, values):
    spelt, typed = as_numbers(column_of(texts, logical_type)), column_of(values)
    assert (spelt.kind, spelt.logical_type) == (typed.kind, typed.logical_type)
    assert spelt.values.tolist() == typed.values.tolist()
    assert len(spelt.value_rows()) == len(values)
