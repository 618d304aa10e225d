import json
import sys

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from deltalake import DeltaTable, write_deltalake

from beamgauge import DataError
from support.tables import read, values


def rows(k, *xs):
    return pa.table({"k": [k] * len(xs), "x": xs})


def xs(path):
    return sorted(values(read(path))["x INT"])


def commit(table, *actions):
    log = table / "_delta_log"
    number = max(int(path.stem) for path in log.glob("*.json")) + 1
    (log / f"{number:020}.json").write_text("".join(f"{json.dumps(a)}\n" for a in actions))


def actions(table, name):
    lines = (table / "_delta_log" / f"{0:020}.json").read_text().splitlines()
    return [action[name] for action in map(json.loads, lines) if name in action]


@pytest.fixture
def table(tmp_path):
    write_deltalake(tmp_path / "t", rows("a b:%", 1, 2), partition_by=["k"])
    write_deltalake(tmp_path / "t", rows("c", 3, 4), partition_by=["k"], mode="append")
    return tmp_path / "t"


@pytest.fixture
def no_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "deltalake", None)


def test_deleted_files_are_not_read_however_the_table_is_named(table):
    DeltaTable(table).delete("x = 3")
    assert xs(table) == xs(table.parent) == xs(table / "*/*.parquet") == [1, 2, 4]
    assert xs(table / "k=c") == [4]
    assert sorted(map(xs, table.glob("k=c/*.parquet"))) == [[3, 4], [4]]


def test_a_table_with_no_rows_left_says_so(table):
    DeltaTable(table).delete()
    with pytest.raises(DataError, match="the Delta table has no rows"):
        read(table)


def test_a_log_that_only_adds_needs_no_extra_even_once_it_is_cleaned_up(table, request):
    DeltaTable(table).create_checkpoint()
    write_deltalake(table, rows("c", 5), partition_by=["k"], mode="append")
    (table / "_delta_log" / f"{0:020}.json").unlink()
    pq.write_table(pa.table({"x": [99]}), table / "k=c" / "never-committed.parquet")
    request.getfixturevalue("no_extra")
    assert xs(table) == [1, 2, 3, 4, 5]


def test_without_the_extra_deleted_files_are_refused(table, no_extra):
    DeltaTable(table).delete("x = 3")
    with pytest.raises(DataError, match=r"deleted or replaced files.*beamgauge\[delta\]"):
        read(table)


@pytest.mark.parametrize(
    ("lost", "message"),
    [("k=c/*", "the Delta log lists .*k=c/part"), ("_delta_log/*0.json", "lacks the version")],
)
def test_a_lost_file_is_named(table, lost, message):
    next(table.glob(lost)).unlink()
    with pytest.raises(DataError, match=message):
        read(table)


def test_a_damaged_log_is_named(table):
    commit(table, ["no action"])
    with pytest.raises(DataError, match="the Delta log is damaged"):
        read(table)


def test_column_mapping_is_refused(table):
    [metadata] = actions(table, "metaData")
    commit(table, {"metaData": metadata | {"configuration": {"delta.columnMapping.mode": "name"}}})
    with pytest.raises(DataError, match="column mapping"):
        read(table)


def test_deletion_vectors_are_refused(tmp_path):
    enabled = {"delta.enableDeletionVectors": "true"}
    write_deltalake(tmp_path, rows("a", *range(30)), configuration=enabled)
    [added] = actions(tmp_path, "add")
    assert len(xs(tmp_path)) == 30
    # A bitmap of six rows, held in the log itself.
    vector = {
        "storageType": "i",
        "pathOrInlineDv": "^Bg9^0rr910000000000iXQKl0rr91000f55c8Xg0@@D72lkbi5=-{L",
        "sizeInBytes": 44,
        "cardinality": 6,
    }
    removed = {"path": added["path"], "dataChange": True, "deletionTimestamp": 1}
    commit(tmp_path, {"remove": removed}, {"add": added | {"deletionVector": vector}})
    with pytest.raises(DataError, match="deletion vectors"):
        read(tmp_path)


@pytest.mark.parametrize("below", ["", "data", "data/k=a", "data/*/*.parquet"])
@pytest.mark.parametrize(
    ("mark", "lake"),
    [("metadata/00001-a.metadata.json", "Iceberg"), (".hoodie/hoodie.properties", "Hudi")],
)
def test_other_lakes_are_refused_by_name(tmp_path, mark, lake, below):
    (tmp_path / "data/k=a").mkdir(parents=True)
    pq.write_table(pa.table({"x": [1]}), tmp_path / "data/k=a/part.parquet")
    (tmp_path / mark).parent.mkdir()
    (tmp_path / mark).write_text("{}")
    with pytest.raises(DataError, match=f"this is an Apache {lake} table"):
        read(tmp_path / below)
