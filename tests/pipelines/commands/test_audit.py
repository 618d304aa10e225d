import json
from xml.etree import ElementTree

import pandas as pd
import pytest

from support.records import example, frames


@pytest.fixture
def sides(tmp_path, monkeypatch):
    """Each data set in another format."""
    monkeypatch.chdir(tmp_path)
    rows = [
        {"id": f"u{n}", "x": n / 10, "y": ["<b>no", "<b>yes"][n % 2], "leak": n % 2}
        for n in range(200)
    ]
    (tmp_path / "train").mkdir()
    pd.DataFrame(rows[:100]).to_parquet("train/a.parquet")
    pd.DataFrame(rows[98:150]).to_parquet("train/b.parquet")
    (tmp_path / "test").write_bytes(frames(map(example, rows[147:])))
    pd.DataFrame(rows[:20]).assign(x=1.5).drop(columns="y").to_csv("logs.csv", index=False)
    return (
        "train",
        "-o",
        "out",
        "--label",
        "y",
        "--id",
        "id",
        "--test",
        "test",
        "--serving",
        "logs.csv",
    )


def test_every_output_has_the_findings_and_the_figures(cli, sides, tmp_path):
    status, out, _ = cli("audit", *sides, "--junit", "junit.xml")
    assert status == 1
    assert (
        "repeat an earlier one 2 " in " ".join(out.split())
        and "head train/b.parquet --row 0" in out
    )
    result = json.loads((tmp_path / "out/anomalies.json").read_text())
    figures = {name: result["audit"][name] for name in ("shared_ids", "shared_records", "matched")}
    assert figures == {"shared_ids": 3, "shared_records": 3, "matched": 20}
    assert [(skew["feature"], skew["pairs"]) for skew in result["audit"]["skew"]] == [("x", 19)]
    failures = {each.get("type") for each in ElementTree.parse("junit.xml").iter("failure")}
    assert {"LABEL_LEAK", "TEST_SHARES_IDS", "SERVING_SKEW"} <= failures
    page = (tmp_path / "out/report.html").read_text()
    for section in "label", "ranking", "duplicates", "test-data", "skew", "no-use":
        assert f'<section id="{section}">' in page
    assert "<b>" not in page and "schema update" not in page
    assert not (tmp_path / "out/.staging").exists()


def test_hidden_values_are_in_no_shared_output(cli, sides, tmp_path):
    _, out, _ = cli("audit", *sides, "--hide-values")
    assert cli("report", "out")[0] == 0
    for text in (
        out,
        *((tmp_path / "out" / n).read_text() for n in ("report.html", "anomalies.json")),
    ):
        assert "LABEL_LEAK" in text
        assert not [value for value in ("b>yes", "b&gt;yes", "u147", "→ 1.5") if value in text]


def test_a_config_gives_rules_and_cannot_sample_the_counts(cli, sides, tmp_path):
    config = {
        "sample_rate": 0.1,
        "serving": ["another/command"],
        "serving_data": ["logs.csv"],
        "id": "id",
        "rules": [{"finding": "SERVING_SKEW", "severity": "warning"}],
    }
    (tmp_path / "config.yaml").write_text(json.dumps(config))
    status, out, _ = cli("audit", "train", "-o", "out", "--config", "config.yaml", "--json")
    audit = json.loads(out)["results"][0]["result"]["audit"]
    assert (status, audit["duplicates"], audit["matched"]) == (0, 2, 20)


def test_results_may_not_lie_among_the_test_data(cli, sides):
    status, _, err = cli("audit", "logs.csv", "-o", "train/out", "--test", "train")
    assert status == 2 and "overlap" in err


@pytest.mark.parametrize("flag", ["--label", "--id"])
def test_a_misspelt_name_is_refused_by_the_header_before_any_job(cli, sides, monkeypatch, flag):
    monkeypatch.setattr("beamgauge.pipelines.running.launch_job", None)
    status, _, err = cli("audit", "train", "-o", "out", flag, "laek")
    assert (status, "which no training record has; did you mean 'leak'?" in err) == (2, True)


def test_a_config_may_hold_the_checks_of_validate_and_their_rules(cli, sides, tmp_path):
    (tmp_path / "a.yaml").write_text(
        "checks: [{name: big, row: x > 99}]\nrules: [{check: big, severity: warning}]"
    )
    assert cli("audit", "train", "-o", "out", "--config", "a.yaml").status == 0
