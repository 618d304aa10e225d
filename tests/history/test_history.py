from datetime import date

import pandas as pd
import pytest

import beamgauge
from beamgauge import History, OptionError
from support.histories import day, filled, orders


@pytest.fixture
def history(tmp_path):
    return filled(History(tmp_path / "history"))


def test_a_usual_day_passes_and_a_short_one_fails(history):
    assert history.validate(orders(12), at=date(2024, 1, 13)).passed()
    [finding] = history.validate(orders(12, count=100), at=day(12)).failures
    assert finding.measurement.metric == "count"
    assert finding.measurement.value < finding.measurement.min


def test_a_profile_is_judged_as_its_data_is(history):
    short = orders(12, count=100)
    by_profile = history.validate(beamgauge.compute_profile(short), at=day(12))
    assert by_profile == history.validate(short, at=day(12))


def test_validating_stores_nothing(tmp_path):
    result = History(tmp_path / "history").validate(orders(0), at=day(0))
    assert result.passed(strict=True)
    assert result.unwatched
    assert not (tmp_path / "history").exists()


def test_the_metrics_are_a_table(history):
    history.reject(day(3))
    rows = [row for row in history.metrics().to_pylist() if row["metric"] == "count"]
    rows = [row for row in rows if row["feature"] is None]
    assert [row["value"] for row in rows] == [orders(number).num_rows for number in range(12)]
    assert [row["status"] for row in rows[2:5]] == ["good", "rejected", "good"]
    assert rows[0]["min"] is None
    assert rows[-1]["min"] < rows[-1]["value"] < rows[-1]["max"]


def test_a_time_with_no_partition_is_refused_with_the_nearest(history):
    with pytest.raises(OptionError, match="no partition at 2024-02-01; nearest to it: 2024-01-12"):
        history.accept("2024-02-01")


def test_a_rule_may_announce_a_feature_that_has_yet_to_come(history):
    rule = beamgauge.Rule(feature="coupon", finding="NEW_FEATURE", severity="note")
    assert history.validate(orders(12), at=day(12), rules=[rule]).passed()


def test_times_that_pandas_writes_as_numbers_are_read_by_the_historys_type(tmp_path):
    def timed(number):
        frame = orders(number).to_pandas()
        minutes = pd.to_timedelta(frame.index, "min")
        return frame.assign(placed=(pd.Timestamp(day(number)) + minutes).as_unit("us"))

    history = History(tmp_path / "history")
    for number in range(8):
        history.add(timed(number), at=day(number))
    today = timed(8)
    today["placed"] = today["placed"].dt.as_unit("ms").astype("int64")
    today.to_json(tmp_path / "today", orient="records", lines=True)
    assert history.validate(tmp_path / "today", at=day(8)).findings == []
