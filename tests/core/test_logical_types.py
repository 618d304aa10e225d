import pytest

from beamgauge.core.logical_types import (
    BOOLEAN,
    DATE,
    DURATION,
    TIME,
    TIMESTAMP,
    UTC_TIMESTAMP,
    LogicalType,
    show_value,
)

TEN = 1_357_034_400 * 10**6


@pytest.mark.parametrize(
    ("value", "logical_type", "shown"),
    [
        (TEN, UTC_TIMESTAMP, "2013-01-01 10:00 UTC"),
        (float(TEN), TIMESTAMP, "2013-01-01 10:00"),
        (TEN + 1_250_000, TIMESTAMP, "2013-01-01 10:00:01.25"),
        (TEN, LogicalType("timestamp", "us", "America/New_York"), "2013-01-01 05:00 EST"),
        (TEN, LogicalType("timestamp", "us", "+05:30"), "2013-01-01 15:30 UTC+05:30"),
        (TEN, LogicalType("timestamp", "us", "Mars/Olympus"), "2013-01-01 10:00 UTC"),
        (TEN // 10**6, LogicalType("timestamp", "s", "UTC"), "2013-01-01 10:00 UTC"),
        (TEN // 10**3, LogicalType("timestamp", "s", "UTC"), "44972-09-15 16:00 UTC"),
        (18_262, DATE, "2020-01-01"),
        (-0.5, DATE, "1969-12-31"),
        (3_723 * 10**6, TIME, "01:02:03"),
        (-5_400 * 10**6, DURATION, "-1h 30m"),
        (86_400_250_000, DURATION, "1d 0.25s"),
        (0, DURATION, "0s"),
        (1, BOOLEAN, "true"),
        (2, BOOLEAN, "2"),
        (7.5, LogicalType("decimal", digits=2), "7.50"),
        (7.0, LogicalType("decimal"), "7"),
        (float("nan"), DATE, "nan"),
        (b"soon", DATE, "'soon'"),
        (2013, None, "2013"),
    ],
)
def test_values_are_shown_as_people_write_them(value, logical_type, shown):
    assert show_value(value, logical_type) == shown
