import gzip
from datetime import UTC, datetime
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import beamgauge


@pytest.mark.parametrize("name", ["a.csv", "a.csv.gz", "a.jsonl", "a.parquet"])
def test_a_row_is_found_by_its_number(cli, tmp_path, name):
    text = "n\n" + "".join(f"{n}\n" for n in range(50))
    (tmp_path / "a.csv").write_text(text)
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress(text.encode()))
    (tmp_path / "a.jsonl").write_text("".join(f'{{"n": {n}}}\n' for n in range(50)))
    pq.write_table(pa.table({"n": range(50)}), tmp_path / "a.parquet", row_group_size=7)
    path = tmp_path / name
    assert cli("head", path, "--row", 30).out == f"{path}, row 30\n  n  INT    [30]\n"
    assert "no record starts at 50" in cli("head", path, "--row", 50).err


def test_a_record_is_found_by_its_offset(cli, tmp_path):
    records = beamgauge.ExampleEncoder().encode(pa.record_batch({"s": ["a", "\x1b[2J"]}))
    beamgauge.write_records(path := tmp_path / "a", records)
    second = len(records[0]) + 16
    assert cli("head", path, "--offset", second).out.endswith("  s  BYTES  ['\\x1b[2J']\n")
    assert f"the next is at {second}" in cli("head", path, "--offset", 1).err


def test_damage_counts_only_once_it_is_reached(cli, tmp_path):
    (path := tmp_path / "a.csv").write_text("a,b\n1,2\n3,4\n5\n")
    assert cli("head", path, "-n", 2).status == 0
    assert "row 2: the row has 1 cell" in cli("head", path).err


def test_values_are_shown_as_people_write_them(cli, tmp_path):
    row = {"at": [datetime(2013, 1, 1, 10, tzinfo=UTC)], "id": [Decimal(2**53 + 1)], "ok": [True]}
    pq.write_table(pa.table(row | {"unix": [1_357_034_400]}), tmp_path / "a")
    assert cli("head", tmp_path / "a").out.splitlines()[1:] == [
        "  at    timestamp  [2013-01-01 10:00 UTC]",
        "  id    decimal    [9007199254740993]",
        "  ok    boolean    [true]",
        "  unix  timestamp  [2013-01-01 10:00 UTC]",
    ]
