"""A history in version 1 of the format, beside its days and its metrics. It is never written anew.

It learnt ten days on the clocks of Paris. A day is then missing, and the next failed with its
prices in cents, under --hide-values country. The second day was rejected.
"""

import json
import shutil
import tarfile
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from beamgauge import History
from support.histories import day, orders


@pytest.fixture(autouse=True)
def stored(tmp_path, monkeypatch):
    with tarfile.open(Path(__file__).with_name("version_1.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("has_table", [True, False])
def test_it_gives_the_metrics_stored_beside_it(has_table):
    if not has_table:
        shutil.rmtree("history/metrics")
    assert History("history").metrics().to_pylist() == pq.read_table("metrics.parquet").to_pylist()


def test_it_is_listed_and_drawn(cli):
    listed = json.loads(cli("history", "history", "--json").out)
    assert (listed["period"], listed["zone"]) == ("day", "Europe/Paris")
    assert listed["missing"] == [day(10)]
    statuses = [each["status"] for each in listed["partitions"]]
    assert statuses == ["good", "rejected", *["good"] * 8, "failed"]
    assert listed["partitions"][-1]["findings"][0]["path"] == ["price"]
    page = Path("history/history.html").read_text()
    assert "the median" in page and "NL" not in page.partition('id="history"')[2]
    assert cli("report", f"history/partitions/{day(11)}").status == 0


def test_its_limits_and_its_records_judge_new_days():
    history = History("history")
    usual = history.validate(orders(12, 200), at=day(12))
    assert usual.passed() and not usual.unwatched
    [stale] = history.validate(f"days/date={day(9)}", at=day(12)).failures
    assert stale.measurement.metric == "overlap"


def test_a_decision_holds_for_the_records_that_it_stored(cli):
    rerun = "validate", f"days/date={day(11)}", "--history", "history"
    assert cli("history", "history", "--accept", day(11)).status == 0
    assert cli(*rerun).status == 0
    assert History("history").validate(orders(12, 200, 100), at=day(12)).passed()
