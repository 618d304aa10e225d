import json

import numpy as np
import pandas as pd
import pytest

from beamgauge import History, Rule
from support.histories import day, filled, orders, write_day
from support.limits import Gate, spoilt, visits


def test_limits_take_eight_partitions_and_fewer_say_so():
    gate, short = Gate(visits, 7), visits(7, 50)
    young = gate.assess(short)
    assert young.findings == []
    assert len(young.unwatched) == 1 + len(short.columns)
    assert young.unwatched[0].reason == "limits take 8 earlier partitions, and there are 7"
    gate.add()
    assert gate.messages(visits(8, 50))


def test_a_young_feature_is_listed_as_unwatched():
    gate = Gate(lambda number: visits(number).assign(**{"tax": 1} if number > 6 else {}), 10)
    assessment = gate.assess()
    assert assessment.findings == []
    assert [each.path for each in assessment.unwatched] == [("tax",)]


def healthy(number, features, count):
    """Each day has its own mood, so days differ by more than sampling explains."""
    rng = np.random.default_rng(number)
    count = round(count * rng.lognormal(0, 0.05))
    kinds = (
        lambda mood: rng.normal(10 + mood, 1, count),
        lambda mood: rng.lognormal(mood, 1.5, count),
        lambda mood: rng.poisson(2 + mood, count),
        lambda mood: np.where(rng.random(count) < 0.1 + mood / 10, np.nan, rng.random(count)),
        lambda mood: np.char.add("c", rng.geometric(0.3 + mood / 10, count).astype(str)),
    )
    return pd.DataFrame({f"f{n}": kinds[n % 5](rng.normal(0, 0.1)) for n in range(features)})


@pytest.mark.parametrize(("features", "count"), [(5, 30), (5, 20_000), (40, 100)])
def test_healthy_days_pass_at_any_size_and_a_fault_does_not(features, count):
    gate = Gate(lambda number: healthy(number, features, count), 8)
    assert gate.replay(8) == []
    [finding] = gate.assess(spoilt(healthy(16, features, count), "f0", 0.3)).findings
    assert finding.path == ("f0",)


def test_the_blizzard_fails_flights_with_one_finding(shared):
    flights = pd.read_parquet(shared / "data/days/flights.parquet", filters=[("month", "<", 3)])
    days = [part for _, part in flights.groupby(flights.pop("date"))]
    gate = Gate(lambda number: days[number].drop(columns="time_hour"), 37)
    assert gate.replay(1) == []
    [finding] = gate.assess().findings
    assert days[38].day.iloc[0] == 8
    assert (finding.measurement.metric, round(finding.measurement.value, 1)) == ("missing", 0.5)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return filled(History(tmp_path_factory.mktemp("history"))).folder


@pytest.mark.parametrize(
    ("factor", "passes"), [(1.2, [True, True, False]), (1.6, [True, False, False])]
)
def test_sensitivity_narrows_and_widens_the_limits(factor, passes, folder):
    data = orders(12, price_factor=factor)
    gates = (History(folder, sensitivity=each) for each in (0.3, 1, 3))
    assert [gate.validate(data, day(12)).passed() for gate in gates] == passes


@pytest.mark.parametrize(
    ("feature", "metric", "passes"),
    [("price", "median", True), ("price", "missing", False), ("country", "median", False)],
)
def test_a_rule_names_a_feature_and_a_metric(feature, metric, passes, folder):
    rules = [Rule(feature=feature, metric=metric, severity="warning")]
    result = History(folder).validate(orders(12, price_factor=100), day(12), rules=rules)
    assert result.passed() == passes


def test_json_has_the_value_and_the_limits(cli, folder, tmp_path):
    data = write_day(tmp_path, 12, orders(12, count=100))
    [entry] = json.loads(cli("validate", data, "--history", folder, "--json").out)["results"]
    [finding] = entry["result"]["findings"]
    measured = finding["measurement"]
    assert (measured["metric"], measured["value"]) == ("count", orders(12, count=100).num_rows)
    assert measured["value"] < measured["min"] < 400 < measured["max"]
