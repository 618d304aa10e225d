import pytest

from beamgauge.history.timeline import Timeline

PARIS = "Europe/Paris"


def starts(timeline, times):
    return [timeline.start_of(time) for time in times]


@pytest.mark.parametrize(
    ("times", "period", "is_settled"),
    [
        ([f"2024-03-31T{hour:02}:00Z" for hour in range(8)], "hour", True),
        ([f"2024-03-{day}" for day in (22, 25, 26, 27, 28, 29, 30, 31)], "day", True),
        ([f"2024-W{week:02}" for week in range(8, 16)], "week", True),
        ([f"2024-{month:02}" for month in range(1, 9)], "month", True),
        ([f"2024-W{week:02}-7" for week in range(8, 16)], "week", False),
        ([f"2024-03-0{day}T03:1{day}" for day in range(1, 9)], "day", False),
        (["2024-01-01", "2024-01-08"], "week", False),
    ],
)
def test_gaps_give_the_period_which_is_kept_if_no_partition_moves(times, period, is_settled):
    timeline = Timeline(zone=PARIS)
    assert timeline.period_of(starts(timeline, times)) == period
    assert timeline.settled(starts(timeline, times)).period == (period if is_settled else None)


@pytest.mark.parametrize(
    ("period", "times", "missing"),
    [
        ("day", ["2024-03-30", "2024-04-02"], ["2024-03-31", "2024-04-01"]),
        ("day", ["2024-10-26", "2024-10-29"], ["2024-10-27", "2024-10-28"]),
        ("month", ["2024-01-31", "2024-04-01"], ["2024-02-01", "2024-03-01"]),
        ("hour", ["2024-03-31T01:00", "2024-03-31T03:00"], []),
        (
            "hour",
            ["2024-10-27T01:00", "2024-10-27T03:00"],
            ["2024-10-27T02:00+02:00", "2024-10-27T02:00+01:00"],
        ),
    ],
)
def test_missing_periods_go_by_the_clocks(period, times, missing):
    timeline = Timeline(period, PARIS)
    found = list(timeline.missing(starts(timeline, times), period))
    assert list(map(timeline.name_of, found)) == missing
    assert starts(timeline, missing) == found
