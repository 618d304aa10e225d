"""Logical types are stored and merged, and shown."""

from datetime import UTC, date, datetime
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import beamgauge
from beamgauge import DataError, Profile, StatsOptions, compute_profile, generate_statistics
from beamgauge.accumulators.accumulator import Subject
from beamgauge.core.logical_types import BOOLEAN, DATE, TEXT, UTC_TIMESTAMP, LogicalType
from beamgauge.core.options import Privacy
from beamgauge.profiling.profile import state_of
from beamgauge.reports.terminal.features import overview_of
from beamgauge.summaries.logical_types import apparent_type
from beamgauge.summaries.messages.importing import from_statistics

TEN = datetime(2013, 1, 1, 10, tzinfo=UTC)


def profile(values):
    return compute_profile(pa.table({"x": values}))


def feature(*profiles):
    [found] = from_statistics(Profile.merged(profiles).statistics()).features.values()
    return found


@pytest.mark.parametrize(
    ("first", "second", "logical_type"),
    [
        (["2024-01-01"], ["2024-01-02", None], DATE),
        (["2024-01-01"], [None], DATE),
        (["2024-01-01"], ["soon"], None),
        (["2024-01-01"], ["2024-01-01 10:00"], None),
        ([True], [False], BOOLEAN),
        ([True], [2], None),
        ([Decimal("1.5")], [Decimal("1.25")], LogicalType("decimal", digits=2)),
        ([TEN], pa.array([TEN], pa.timestamp("s", "Asia/Tokyo")), UTC_TIMESTAMP),
    ],
)
def test_a_type_is_that_of_all_the_parts(first, second, logical_type):
    assert feature(profile(first), profile(second)).logical_type == logical_type


@pytest.mark.parametrize(
    ("other", "named"), [([date(2013, 1, 1)], "dates"), ([7], "plain integers")]
)
def test_times_in_two_units_are_refused_by_name(tmp_path, other, named):
    for name, values in ("a", [TEN]), ("b", other):
        pq.write_table(pa.table({"x": values}), tmp_path / name)
    with pytest.raises(DataError, match=f"'x' has {named}.* in .*/b, timestamps.* in .*/a;"):
        feature(compute_profile(tmp_path / "a"), compute_profile(tmp_path / "b"))


@pytest.mark.parametrize(("values", "merged"), [([date(2013, 1, 1)], DATE), (["2013-01-01"], None)])
def test_a_profile_that_stored_no_types_merges(values, merged):
    old = profile(values)
    groups = state_of(old).groups
    del groups[Subject()]["logical_types"]
    for parsed in [subject for subject in groups if subject.parsed]:
        del groups[parsed]
    found = feature(old, profile(values))
    assert (found.logical_type, found.value_count, found.as_numbers) == (merged, 2, None)


def test_the_message_keeps_each_kind():
    table = pa.table({"days": [date(1970, 1, 3)], "text": ["1970-01-03"]})
    days, text = generate_statistics(table).datasets[0].features
    assert (days.num_stats.max, text.string_stats.top_values[0].value) == (2, "1970-01-03")


def test_a_column_with_no_values_gets_no_type():
    schema = beamgauge.infer_schema(generate_statistics(pa.table({"x": [None] * 3})))
    assert beamgauge.validate(profile([1, 2]), schema).passed()


@pytest.mark.parametrize(
    ("values", "logical_type"),
    [
        (["00501", "10001"], LogicalType("code", digits=5)),
        (["00501", "501"], LogicalType("code")),
        (["the room was clean", "we had no towels"], TEXT),
        (["New York City"] * 3, None),
        ([1_357_034_400_000], LogicalType("timestamp", "ms", "UTC")),
        ([1_357_034_400, 7], None),
    ],
)
def test_codes_text_and_unix_times_are_told_from_the_values(values, logical_type):
    assert apparent_type(feature(profile(values))) == logical_type


TABLE = {
    "at": [TEN] * 3,
    "day": [date(2020, 1, 1), date(2020, 1, 2), None],
    "flag": [True, True, False],
    "text": ["2020-01-01", "2020-03-01", None],
    "year": [2013, 2014, 2015],
}


def test_the_terminal_shows_values_as_people_write_them():
    rows = overview_of(from_statistics(generate_statistics(pa.table(TABLE))), Privacy()).rows
    assert [(row[1], row[-1]) for row in rows] == [
        ("timestamp", "2013-01-01 10:00 UTC"),
        ("date", "2020-01-01 to 2020-01-02"),
        ("boolean", "66.7% true"),
        ("date", "2020-01-01 to 2020-03-01"),
        ("INT", "2013 to 2015, mean 2014"),
    ]


@pytest.mark.parametrize("slices", ["day", "day=2020-01-01,18263"])
def test_slices_of_dates_are_named_by_them(slices):
    datasets = generate_statistics(pa.table(TABLE), StatsOptions(slices=[slices])).datasets
    assert [dataset.name for dataset in datasets[1:]] == ["day_2020-01-01", "day_2020-01-02"]
