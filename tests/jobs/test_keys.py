from datetime import UTC, date, datetime

import pyarrow as pa
import pytest

from beamgauge import DataError, OptionError
from beamgauge.coders.arrow.sparse import block_from_batch
from beamgauge.coders.decoding import decode_block
from beamgauge.coders.records import Records
from beamgauge.jobs.keys import Partitioning
from support.records import example


def partitions(values, *settings):
    """The rows of each partition that has any."""
    block = block_from_batch(pa.record_batch({"t": values, "row": range(len(values))}))
    parts = Partitioning("t", *settings).split(block)
    return {name: part.columns[1].values.tolist() for name, part in parts if part.rows}


def test_each_value_is_a_partition_and_a_missing_one_is_in_none():
    assert partitions(["b", "a", None, "b", ""]) == {"a": [1], "b": [0, 3], "": [2, 4]}
    assert partitions([date(2024, 1, 31), None]) == {"2024-01-31": [0], "": [1]}
    assert partitions([1.5, float("nan")]) == {"1.5": [0], "": [1]}


@pytest.mark.parametrize(
    ("period", "zone", "expected"),
    [
        ("hour", "UTC", "2024-02-29T20:00+00:00"),
        ("hour", "Asia/Kathmandu", "2024-03-01T02:00+05:45"),
        ("day", "UTC", "2024-02-29"),
        ("day", "Asia/Tokyo", "2024-03-01"),
        ("week", "UTC", "2024-02-26"),
        ("month", "-05:00", "2024-02-01"),
        ("month", "Asia/Tokyo", "2024-03-01"),
    ],
)
def test_a_time_has_one_period_however_it_is_held(period, zone, expected):
    moment = datetime(2024, 2, 29, 20, 20, tzinfo=UTC)
    seconds = int(moment.timestamp())
    for values in (
        pa.array([moment], pa.timestamp("ns", "America/New_York")),
        pa.array([moment], pa.timestamp("s", "UTC")),
        [moment.isoformat()],
        [seconds],
        [seconds * 1000],
        [seconds + 0.5],
    ):
        assert partitions(values, period, zone) == {expected: [0]}


def test_dates_and_times_with_no_zone_are_on_the_clocks_of_the_zone():
    for values in [datetime(2024, 2, 29, 23)], [date(2024, 2, 29)], ["2024-02-29"], [20240229]:
        assert partitions(values, "day", "Asia/Tokyo") == {"2024-02-29": [0]}


def test_the_hour_that_clocks_show_twice_is_two_partitions():
    moments = [datetime(2013, 11, 3, hour, 30, tzinfo=UTC) for hour in (5, 6)]
    found = partitions(moments, "hour", "America/New_York")
    assert found == {"2013-11-03T01:00-04:00": [0], "2013-11-03T01:00-05:00": [1]}


def test_a_partition_of_examples_has_only_its_own_features():
    records = [example(t="b", late=[1, 2]), example(t="a", early="x"), example(t="b", late=3)]
    parts = dict(Partitioning("t").split(decode_block(Records.of(records))))
    assert {str(column.path) for column in parts["a"].columns} == {"t", "early"}
    [late] = parts["b"].columns_named(("late",))
    assert (late.value_rows().tolist(), late.values.tolist()) == ([0, 0, 1], [1, 2, 3])
    assert parts["b"].raw.tolist() == records[::2]


def test_what_cannot_be_a_key_is_refused():
    with pytest.raises(DataError, match=r"record 1 of the batch: 't' has .03/04/2024., which is"):
        partitions(["2024-04-03", "03/04/2024"], "day")
    with pytest.raises(DataError, match="has 7, which is not a date or a time"):
        partitions([7], "day")
    with pytest.raises(DataError, match="record 1 of the batch: 't' has 2 values"):
        partitions([["a"], ["a", "b"]])
    with pytest.raises(OptionError, match="no time zone 'Mars/Olympus'"):
        Partitioning("t", "day", "Mars/Olympus")
    with pytest.raises(OptionError, match="not 'year'"):
        Partitioning("t", "year")
