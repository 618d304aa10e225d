from datetime import UTC, date, datetime, timedelta

import pyarrow as pa
import pytest

from beamgauge import OptionError, StatsOptions, compute_profile
from support.checks import checked

DATA = {
    "fare": [0.0, 2.0, 10.0, None],
    "city": ["Oslo", "Oslo", "Rome", "Lima"],
    "day": [date(2024, 1, 1), date(2024, 1, 9), date(2024, 1, 5), date(2024, 1, 9)],
}


@pytest.mark.parametrize(
    ("metric", "feature", "value"),
    [
        ("count", None, 4),
        ("duplicates", None, 0),
        ("count", "fare", 3),
        ("missing", "fare", 0.25),
        ("mean", "fare", 4),
        ("median", "fare", 2),
        ("max", "fare", 10),
        ("distinct", "city", 3),
    ],
)
def test_bounds_are_inclusive(metric, feature, value):
    check = {"metric": metric, "feature": feature}
    result = checked(DATA, {**check, "min": value, "max": value})
    assert result.passed(strict=True) and result.checks[0].value == value
    too_tight = [{"min": value + 0.01}, {"max": value - 0.01}] if value else [{"min": 0.01}]
    for bound in too_tight:
        [finding] = checked(DATA, check | bound).findings
        assert (finding.measurement.metric, finding.measurement.value) == (metric, value)
        assert (finding.path, finding.records) == ((feature,) if feature else (), None)


def test_a_finding_reads_in_the_features_own_terms():
    checks = (
        {"metric": "mean", "feature": "fare", "min": 5, "max": 60},
        {"metric": "missing", "feature": "fare", "max": "1e-1"},
        {"metric": "min", "feature": "day", "min": date(2024, 1, 2)},
    )
    assert [finding.description for finding in checked(DATA, *checks).findings] == [
        "The check expects the mean to be from 5 to 60, but the mean is lower: 4.",
        "The check expects the share missing to be at most 10%, but the share missing is 25%.",
        "The check expects the least value to be at least 2024-01-02, "
        "but the least value is lower: 2024-01-01.",
    ]


def test_a_bound_holds_a_32_bit_float_that_is_written_alike():
    data = {"x": pa.array([0.1], pa.float32())}
    assert checked(data, {"metric": "max", "feature": "x", "min": 0.1, "max": 0.1}).passed()


def test_each_group_is_measured_apart_and_a_small_one_can_be_tolerated():
    check = {"metric": "mean", "feature": "fare", "max": 0.5, "by": "city", "tolerance": 0.25}
    result = checked(DATA, check)
    assert [(f.slice, f.measurement.value, f.severity) for f in result.findings] == [
        ("city_Oslo", 1, "error"),
        ("city_Rome", 10, "note"),
    ]
    assert [skipped.slice for skipped in result.not_run] == ["city_Lima"]


def test_when_chooses_the_records_of_a_metric():
    [finding] = checked(
        DATA, {"metric": "mean", "feature": "fare", "max": 5, "when": "fare > 0"}
    ).findings
    assert (finding.slice, finding.measurement.value) == (None, 6)


def test_groups_are_no_slices_of_the_statistics_and_are_limited():
    checks = [{"metric": "count", "min": 1, "by": "city"}]
    profile = compute_profile(pa.table(DATA), StatsOptions(checks=checks))
    assert len(profile.statistics().datasets) == 1
    assert checked(profile.statistics(), *checks).not_run
    with pytest.raises(OptionError, match="more than 2 groups"):
        checked(DATA, *checks, options=StatsOptions(max_slices=2))


def test_a_metric_needs_only_statistics():
    statistics = compute_profile(pa.table(DATA)).statistics()
    assert not checked(statistics, {"metric": "mean", "feature": "fare", "max": 1}).passed()


@pytest.mark.parametrize(
    "times",
    [
        [datetime(2024, 1, 9, 12, tzinfo=UTC), datetime(2020, 1, 1, tzinfo=UTC)],
        [datetime(2024, 1, 9, 12), None],
        [1_704_801_600, 0],
        [1_704_801_600_000, 0],
    ],
)
def test_fresh_goes_by_the_newest_time(times):
    def findings(at):
        return checked({"t": times}, {"fresh": "t", "within": "1d 12h"}, at=at).findings

    assert not findings("2024-01-11") and not findings("2024-01-09")
    [finding] = findings("2024-01-11T01:01+01:00")
    assert (finding.seen, finding.measurement.value) == (
        "it is 1d 12h 1m old",
        129_660,
    )


def test_the_age_of_a_date_is_in_whole_days(tmp_path):
    (tmp_path / "a.csv").write_text("day\n2024-01-09\n")
    for data in DATA, tmp_path / "a.csv":
        assert checked(data, {"fresh": "day", "within": "1d"}, at="2024-01-10T23:00").passed()
        [finding] = checked(data, {"fresh": "day", "within": "1d"}, at="2024-01-11").findings
        assert finding.values == ["2024-01-09"]


def test_fresh_counts_from_now_and_in_each_group():
    now = datetime.now(UTC)
    data = {"t": [now, now - timedelta(hours=3)], "feed": ["a", "b"]}
    check = {"fresh": "t", "within": timedelta(hours=2)}
    assert checked(data, check).passed()
    assert [finding.slice for finding in checked(data, {**check, "by": "feed"}).findings] == [
        "feed_b"
    ]
