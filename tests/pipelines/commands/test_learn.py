import json
import shlex
from datetime import UTC, datetime, timedelta

import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq
import pytest

import beamgauge
from support.histories import day, orders, write_day
from support.records import example


def listed(cli, history):
    return json.loads(cli("history", history, "--json").out)


def test_a_backtest_names_the_bad_day_and_all_are_stored_as_good(cli, tmp_path):
    for number in range(40):
        write_day(tmp_path / "data", number, orders(number, count=60 if number == 35 else 400))
    learnt = cli("learn", tmp_path / "data", "--history", tmp_path / "history", "--by", "date")
    assert learnt.status == 0
    assert "Learnt 40 days, 2024-01-01 to 2024-02-09" in learnt.out
    assert "1 would have failed.\n  2024-02-05  The number of records" in learnt.out
    partitions = listed(cli, tmp_path / "history")["partitions"]
    assert {each["status"] for each in partitions} == {"good"}
    assert [each["at"] for each in partitions if not each["passed"]] == [day(35)]
    assert not (tmp_path / "history/.staging").exists()

    assert "8 days came too early to have limits." in learnt.out
    report = tmp_path / "history/partitions" / day(35) / "report.html"
    assert "--accept" not in report.read_text()  # It is learnt already.

    [command] = [line for line in learnt.out.splitlines() if "--reject" in line]
    assert cli(*shlex.split(command)[2:]).status == 0
    assert listed(cli, tmp_path / "history")["partitions"][35]["status"] == "rejected"


def test_a_backtest_that_judged_nothing_says_so_and_how_to_go_on(cli, tmp_path):
    (data := tmp_path / "orders.csv").write_text("at;price\n2024-01-01;1\n2024-01-02;2\n")
    learnt = cli("learn", data, "--history", tmp_path / "history", "--by=at", "--delimiter=;")
    assert "none could be judged" in learnt.out
    assert learnt.out.endswith("--at TIME '--delimiter=;'\n")


def test_a_partition_is_the_same_by_learn_by_validate_and_from_python(cli, tmp_path):
    folders = [write_day(tmp_path / "data", number) for number in range(10)]
    assert cli("learn", *folders[:9], "--history", tmp_path / "mixed").status == 0
    assert cli("validate", folders[9], "--history", tmp_path / "mixed").status == 0
    assert cli("learn", tmp_path / "data", "--history", tmp_path / "learnt").status == 0
    added = beamgauge.History(tmp_path / "added")
    for number, folder in enumerate(folders):
        added.add(folder, at=day(number))
    for name in "mixed", "learnt":
        assert beamgauge.History(tmp_path / name).metrics().equals(added.metrics())


def test_processes_and_beam_learn_what_one_thread_does(cli, tmp_path):
    for number in range(64):
        write_day(tmp_path / "data", number)
    ways = "--workers=1", "--workers=2", "--runner=DirectRunner"
    for way in ways:
        assert cli("learn", tmp_path / "data", "--history", tmp_path / way[2:], way).status == 0
    first, *others = (beamgauge.History(tmp_path / way[2:]).metrics() for way in ways)
    assert all(map(first.equals, others))


TIMES = [datetime(2024, 3, 1, 22, tzinfo=UTC) + timedelta(hours=hours) for hours in (0, 1, 1, 60)]


@pytest.mark.parametrize("format_", ["parquet", "csv", "jsonl", "tfrecord"])
def test_a_time_column_of_any_format_gives_the_partitions(format_, cli, tmp_path):
    path, table = tmp_path / f"events.{format_}", pa.table({"at": [*TIMES, None], "n": range(5)})
    if format_ == "parquet":
        pq.write_table(table, path)
    elif format_ == "csv":
        pyarrow.csv.write_csv(table, path)
    elif format_ == "jsonl":
        rows = (json.dumps(row, default=datetime.isoformat) for row in table.to_pylist())
        path.write_text("\n".join(rows))
    else:
        records = [example(at=[int(time.timestamp())], n=[1]) for time in TIMES]
        beamgauge.write_records(path, [*records, example(n=[1])])
    history = tmp_path / "history"
    learnt = cli("learn", path, "--history", history, "--by", "at", "--timezone", "Europe/Paris")
    assert "Left out 1 record with no time." in learnt.out
    document = listed(cli, history)
    records = {each["at"]: each["records"] for each in document["partitions"]}
    assert records == {"2024-03-01": 1, "2024-03-02": 2, "2024-03-04": 1}
    assert (document["missing"], document["zone"]) == (["2024-03-03"], "Europe/Paris")


@pytest.mark.parametrize(
    ("by", "names"),
    [
        ([], ["2024-01-31T09:00Z", "2024-01-31T10:00Z", "2024-02-01"]),
        (["--by", "day"], ["2024-01-31", "2024-02-01"]),
        (["--by", "day:week"], ["2024-01-29"]),
        (["--by", "month"], ["2024-01-01", "2024-02-01"]),
    ],
)
def test_nested_folders_give_partitions_as_fine_as_is_asked(by, names, cli, tmp_path):
    for rest in "month=01/day=31/hour=09", "month=01/day=31/hour=10", "month=02/day=01/hour=00":
        (folder := tmp_path / "data/year=2024" / rest).mkdir(parents=True)
        pq.write_table(orders(0), folder / "part-0.parquet")
    learnt = cli("learn", tmp_path / "data", "--history", tmp_path / "history", "--json", *by)
    assert [each["at"] for each in json.loads(learnt.out)["partitions"]] == names


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ([], "name a column with --by"),
        (["--by", "prize"], "no record has a time in 'prize'; did you mean 'price'?"),
        (["--by", "country"], "which is not a date or a time"),
        (["--by", "price:year"], "not in :year"),
    ],
)
def test_data_that_gives_no_time_is_refused(flags, message, cli, tmp_path):
    pq.write_table(orders(0), tmp_path / "orders.parquet")
    refused = cli("learn", tmp_path / "orders.parquet", "--history", tmp_path / "history", *flags)
    assert refused.status == 2
    assert message in refused.err
    assert not (tmp_path / "history/history.json").exists()
