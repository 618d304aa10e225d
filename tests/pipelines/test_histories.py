import json
import shlex
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from beamgauge import History
from support.histories import day, filled, orders, write_day


@pytest.fixture
def history(tmp_path):
    return filled(History(tmp_path / "history")).folder


def statuses(cli, history):
    partitions = json.loads(cli("history", history, "--json").out)["partitions"]
    return {each["at"]: each["status"] for each in partitions}


def test_a_failed_day_is_learnt_only_by_the_command_that_the_run_gives(cli, history, tmp_path):
    def validate(number):
        folder = write_day(tmp_path / "data", number, orders(number, count=1600))
        return cli("validate", folder, "--history", history)

    assert validate(12).status == 1
    failed = validate(13)
    assert failed.status == 1
    assert "2024-01-14, against 12 earlier days" in failed.out
    assert cli(*shlex.split(failed.out.splitlines()[-1])[2:]).status == 0
    assert validate(14).status == 0
    assert validate(13).status == 0  # The same records stay accepted when their task is run again.
    assert list(statuses(cli, history).values())[-3:] == ["failed", "accepted", "good"]


def test_a_rerun_replaces_its_partition_and_is_not_compared_with_it(cli, history, tmp_path):
    short = write_day(tmp_path / "data", 12, orders(12, count=50))
    assert cli("validate", short, "--history", history).status == 1
    for _ in range(2):
        rerun = cli("validate", write_day(tmp_path / "data", 12), "--history", history)
        assert rerun.status == 0
        assert "against 12 earlier days" in rerun.out
    assert list(statuses(cli, history).values()) == ["good"] * 13


def test_missing_days_are_shown_and_fail_nothing(cli, history, tmp_path):
    late = cli("validate", write_day(tmp_path / "data", 15), "--history", history, "--strict")
    assert late.status == 0
    assert "no data for 3 days before it" in late.out
    assert "2024-01-13  missing: 3 days, to 2024-01-15" in cli("history", history).out


def test_a_young_history_says_what_it_does_not_watch(cli, tmp_path):
    first = cli("validate", write_day(tmp_path, 0), "--history", tmp_path / "new", "--strict")
    assert first.status == 0
    assert "not watched" in first.out


@pytest.mark.parametrize("has_output", [False, True])
def test_a_schema_slices_and_quarantine_still_apply(has_output, cli, history, tmp_path):
    schema = tmp_path / "schema.pbtxt"
    schema.write_text("""
        feature { name: "price" type: FLOAT }
        feature { name: "country" type: BYTES string_domain { value: ["DE", "FR"] } }
    """)
    pq.write_table(table := orders(12), tmp_path / "today.parquet")
    flags = ["--at", day(12), "--schema", schema, "--slice", "country", "--quarantine", "--json"]
    flags += ["-o", tmp_path / "out"] if has_output else []
    run = cli("validate", tmp_path / "today.parquet", "--history", history, *flags)
    [entry] = json.loads(run.out)["results"]
    assert {finding["slice"] for finding in entry["result"]["findings"]} == {None, "country_NL"}
    assert entry["manifest"]["partition"]["at"] == day(12)
    assert statuses(cli, history)[day(12)] == "failed"
    assert cli("history", history, "--accept", day(12)).status == 0
    assert entry["folder"].endswith("out" if has_output else day(12))
    failed = pq.read_table(f"{entry['folder']}/failed")
    assert failed.num_rows == table["country"].to_pylist().count("NL")


@pytest.mark.parametrize(("check", "is_told"), [("price > 0", False), ("price < 0", True)])
def test_a_run_says_what_accepting_will_not_excuse(cli, history, tmp_path, check, is_told):
    (config := tmp_path / "gate.yaml").write_text(f"checks: [row: {check}]")
    data = write_day(tmp_path / "data", 12, orders(12, count=50))
    out = cli("validate", data, "--history", history, "--config", config).out
    assert ("--accept" in out, "A rerun still fails" in out) == (True, is_told)
    page = Path(history, "partitions", day(12), "report.html").read_text()
    assert ("A rerun still fails" in page) == is_told


def test_stored_results_are_judged_and_the_history_stays_as_it_is(cli, history, tmp_path):
    cli("profile", write_day(tmp_path / "data", 12, orders(12, count=50)), "-o", tmp_path / "out")
    assert cli("validate", "--from", tmp_path / "out", "--history", history).status == 1
    assert day(12) not in statuses(cli, history)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("plain.parquet --history history", "give that with --at"),
        ("data --history history", "the input has 2 partitions (2024-01-13, 2024-01-14)"),
        ("plain.parquet --history history --at 13/01/2024", "'13/01/2024' is not a time"),
        ("data --history history --at 2024-01-13 --timezone Asia/Tokyo", "clocks of UTC"),
        ("data --history data/history --at 2024-01-13", "choose another --history"),
        ("data --history plain.parquet --at 2024-01-13", "is a file"),
        ("data --history history -o history/ --at 2024-01-13", "name one folder"),
    ],
)
def test_what_is_unclear_is_refused(arguments, message, cli, history, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pq.write_table(orders(12), "plain.parquet")
    for number in 12, 13:
        write_day(tmp_path / "data", number)
    refused = cli("validate", *arguments.split())
    assert refused.status == 2
    assert message in refused.err
