"""Users' checks, through the commands."""

import json
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
import pytest
import yaml

from beamgauge import ValidationResult, load_anomalies_text
from beamgauge.joins import routing
from beamgauge.pipelines import running
from support.checks import CHECKS, by_pandas, counts_of, examples_file, trips
from support.records import example

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "data").mkdir()
    for start in range(0, 600, 150):
        trips()[start : start + 150].to_parquet(f"data/{start:03}.parquet", index=False)
    return tmp_path


def config(*checks, **more):
    Path("checks.yaml").write_text(yaml.safe_dump({"checks": list(checks), **more}))
    return "--config", "checks.yaml"


def result_of(outcome):
    return ValidationResult.from_json(json.dumps(json.loads(outcome.out)["results"][0]["result"]))


@pytest.mark.parametrize(("workers", "memory"), [(1, 1 << 20), (3, 1000)])
def test_counts_equal_those_of_pandas_and_are_stored(folder, cli, monkeypatch, workers, memory):
    monkeypatch.setattr(routing, "BUFFER_BYTES", memory)
    checks = config(*CHECKS)
    outcome = cli("validate", "data", "-o", "out", *checks, "--workers", workers, "--json")
    assert (outcome.status, counts_of(result_of(outcome))) == (1, by_pandas(trips()))
    assert result_of(cli("validate", "--from", "out", *checks, "--json")) == result_of(outcome)
    assert not list(folder.glob("out/**/spill-*"))


def test_findings_reach_every_output_and_records_the_quarantine(folder, cli):
    checks = config(
        {"name": "modest tips", "row": "tip <= fare"},
        {"feature": "city", "in": ["Oslo", "Rome"]},
        {"row": "fare < 50", "severity": "warning"},
        {"share": "tip is null", "max": 0},
        {"unique": "driver"},
        {"name": "known days", "row": "day < 7"},
    )
    status, out, _ = cli(
        "validate", "data", "-o", "out", *checks, "--quarantine", "--junit", "j.xml"
    )
    frame = trips()
    failing = frame[(frame.tip > frame.fare) | (frame.city == "Lima")]
    assert sorted(pd.read_parquet("out/failed").to_csv(index=False).splitlines()) == sorted(
        failing.to_csv(index=False).splitlines()
    )
    assert status == 1 and "not quarantined" in out
    for text in out, Path("out/report.html").read_text():
        assert "modest tips" in text and "known days" in text
    cases = {case.get("name"): len(case) for case in ElementTree.parse("j.xml").iter("testcase")}
    assert (cases["modest tips"], cases["known days"]) == (1, 0)
    anomalies = load_anomalies_text("out/anomalies.pbtxt")
    assert "tip <= fare" in anomalies.dataset_anomaly_info.description
    assert "'Lima'" in anomalies.anomaly_info["city"].description


def test_hidden_values_are_in_no_shared_output(folder, cli):
    checks = config(
        {"feature": "city", "in": ["Oslo", "Rome"]},
        {"row": "fare < 90", "by": "city"},
        {"metric": "mean", "feature": "fare", "max": 1},
        {"metric": "mean", "feature": "fare", "min": 1},
    )
    arguments = "validate", "data", "-o", "out", *checks, "--hide-values", "city", "fare"
    shown = cli(*arguments, "--junit", "j.xml").out + cli(*arguments, "--json").out
    for name in "j.xml", "out/report.html", "out/anomalies.json":
        shown += Path(name).read_text()
    assert "Lima" not in shown and str(trips().fare.mean())[:6] not in shown


def test_a_history_judges_by_checks_too(folder, cli):
    checks = config({"name": "fresh", "fresh": "date", "within": "1d"}, {"unique": "n"})
    for day, dates in ("2024-01-01", "2024-01-01"), ("2024-01-05", "2024-01-01"):
        Path("day.csv").write_text(f"date,n\n{dates},1\n{dates},1\n")
        outcome = cli("validate", "day.csv", "--history", "history", "--at", day, *checks, "--json")
    assert set(counts_of(result_of(outcome))) >= {("fresh", None), ("unique n", None)}


def test_a_misspelt_feature_is_refused_with_its_line_before_any_job(folder, cli, monkeypatch):
    monkeypatch.setattr(running, "launch_job", None)
    Path("checks.yaml").write_text("strict: true\nchecks:\n  - row: tip > 0\n  - row: fair > 0\n")
    status, _, err = cli("validate", "data", "-o", "out", "--config", "checks.yaml")
    assert status == 2
    assert "checks.yaml, line 4: there is no feature 'fair'; did you mean 'fare'?" in err


def test_sql_that_does_not_fit_parquets_types_is_refused_before_any_job(folder, cli, monkeypatch):
    monkeypatch.setattr(running, "launch_job", None)
    status, _, err = cli("validate", "data", "-o", "out", *config({"row": "city > 3"}))
    assert (status, "line 2: 'city > 3' cannot work" in err) == (2, True)


def test_workers_must_be_able_to_reach_a_reference(folder, cli, monkeypatch):
    reached = []
    monkeypatch.setattr(running, "launch_job", lambda *arguments: reached.extend(arguments[-1]))
    cli("validate", "data", "-o", "out", *config({"feature": "city", "in": "data/000.parquet"}))
    assert "data/000.parquet" in reached


def test_a_feature_may_be_in_a_later_file_or_in_a_path(folder, cli):
    Path("more/site=a").mkdir(parents=True)
    Path("more/site=a/1.csv").write_text("n\n1\n")
    Path("more/site=a/2.csv").write_text("n,m\n1,2\n")
    assert (
        cli("validate", "more", "-o", "out", *config({"row": "m > n and site = 'a'"})).status == 0
    )


def test_without_a_schema_examples_show_a_misspelt_feature_at_the_end(folder, cli):
    file = examples_file(folder, [example(fare=1)])
    status, _, err = cli("validate", file, "-o", "out", *config({"row": "fair > 0"}))
    assert (status, "line 2: there is no feature 'fair'" in err) == (2, True)


def test_the_example_config_fits_flights(shared, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(ROOT)
    flights = shared / "data/days/flights.parquet"
    arguments = "--config", "configs/flights.yaml", "--at", "2014-01-01", "--strict", "--json"
    outcome = cli("validate", flights, "-o", tmp_path, *arguments)
    result = result_of(outcome)
    assert (outcome.status, len(result.checks)) == (0, 7)
    frame = pd.read_parquet(flights, columns=["distance", "air_time"]).dropna()
    implausible = ~(frame.distance / (frame.air_time / 60)).between(100, 600)
    assert counts_of(result) == {("plausible speed", None): implausible.sum()}
