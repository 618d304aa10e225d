import pytest

from beamgauge import (
    StatsOptions,
    compute_profile,
    generate_statistics,
    load_statistics,
    write_records,
)
from beamgauge.core.options import Privacy
from beamgauge.profiling.profile import state_of
from beamgauge.results.results import Results
from beamgauge.results.run import Run
from support.records import example
from support.statistics import assert_alike


@pytest.fixture
def days(tmp_path):
    for day in range(7):
        records = [example({"n": day * n, f"only_{day % 2}": "x" * day}) for n in range(20)]
        write_records(data := tmp_path / f"data/{day}", records)
        run = Run("profile", [], str(tmp_path / str(day)), StatsOptions(), Privacy())
        Results.of(run, state_of(compute_profile(data))).publish()
    return [tmp_path / str(day) for day in range(7)]


def test_seven_days_give_the_week_in_any_order_and_grouping(days, cli, tmp_path):
    expected = generate_statistics(tmp_path / "data")
    (tmp_path / "data").rename(tmp_path / "gone")
    assert cli("merge", *days[:3:-1], "-o", tmp_path / "late").status == 0
    assert (
        cli(
            "merge", days[2], tmp_path / "late", days[0], days[3], days[1], "-o", tmp_path / "week"
        ).status
        == 0
    )
    assert_alike(load_statistics(tmp_path / "week"), expected)


def test_the_same_input_twice_is_refused(days, cli, tmp_path):
    cli("merge", *days[:2], "-o", tmp_path / "two")
    status, _, err = cli("merge", tmp_path / "two", days[1], "-o", tmp_path / "out")
    assert (status, "data/1 is in two of the profiles" in err) == (2, True)


def test_a_folder_without_results_is_refused(days, cli, tmp_path):
    status, _, err = cli("merge", days[0], tmp_path / "data", "-o", tmp_path / "out")
    assert (status, "no results are there" in err) == (2, True)
    assert "if that is data, profile it first" in err


def test_results_are_not_taken_for_data(days, cli, tmp_path):
    status, _, err = cli("profile", days[0], "-o", tmp_path / "out")
    assert (status, "holds results, not data" in err) == (2, True)
