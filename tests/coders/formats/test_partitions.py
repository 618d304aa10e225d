import json

import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq
import pytest

import beamgauge as bg
from beamgauge.coders.formats.partitions import partition_values
from beamgauge.coders.reading import blocks_of, each_record
from beamgauge.core.options import ReadOptions, Selection
from support.records import example
from support.tables import typed, values

WRITERS = {
    "parquet": lambda path, rows: pq.write_table(pa.Table.from_pylist(rows), path),
    "csv": lambda path, rows: pyarrow.csv.write_csv(pa.Table.from_pylist(rows), path),
    "jsonl": lambda path, rows: path.write_text("".join(f"{json.dumps(r)}\n" for r in rows)),
    "tfrecord": lambda path, rows: bg.write_records(path, [example(**row) for row in rows]),
}


@pytest.fixture(params=WRITERS)
def save(request, tmp_path):
    def save(folder, *rows):
        (tmp_path / folder).mkdir(parents=True)
        WRITERS[request.param](tmp_path / folder / "part", list(rows))
        return tmp_path / folder

    return save


def read(path, schema=None, **options):
    selection = Selection(schema=schema, partition_columns=True)
    return values(blocks_of(path, ReadOptions(**options), selection))


def test_each_folder_gives_a_column(save, tmp_path):
    save("country=NO/month=03", {"x": 1}, {"x": 2})
    one = save("country=SE/month=11", {"x": 3})
    assert read(tmp_path) == {
        "x INT": [1, 2, 3],
        "country BYTES": [b"NO", b"NO", b"SE"],
        "month INT": [3, 3, 11],
    }
    assert read(one / "part") == {"x INT": [3], "country BYTES": [b"SE"], "month INT": [11]}
    assert read(tmp_path, partition_columns=False) == {"x INT": [1, 2, 3]}


def test_the_folders_above_a_relative_path_count(save, monkeypatch):
    monkeypatch.chdir(save("day=7", {"x": 1}))
    [(block, _)] = each_record(["part"], ReadOptions())
    assert values([block]) == {"x INT": [1], "day INT": [7]}


def test_a_files_own_column_wins(save, tmp_path):
    save("k=a", {"k": "own", "x": 1})
    save("k=b", {"x": 2})
    assert read(tmp_path) == {"k BYTES": [b"own", b"b"], "x INT": [1, 2]}


def test_all_the_paths_or_the_schema_decide_the_type(save, tmp_path):
    for code in "02134", "94110", "__HIVE_DEFAULT_PARTITION__":
        save(f"zip={code}", {"x": 1})
    assert read(tmp_path)["zip BYTES"] == [b"02134", b"94110"]
    assert read(tmp_path / "zip=94110", typed(zip="BYTES"))["zip BYTES"] == [b"94110"]
    assert read(tmp_path / "zip=94110", typed(zip="FLOAT"))["zip FLOAT"] == [94110]


def test_a_profile_is_sliced_by_them(save, tmp_path):
    save("data/k=a", {"x": 1}, {"x": 2})
    save("data/k=b", {"x": 3})
    options = bg.StatsOptions(slices=["k"], feature_allowlist=["x"])
    bg.compute_profile(tmp_path / "data", options).save(tmp_path / "profile")
    profile = bg.Profile.load(tmp_path / "profile")
    sizes = {dataset.name: dataset.num_examples for dataset in profile.statistics().datasets[1:]}
    assert sizes == {"k_a": 2, "k_b": 1}


@pytest.mark.parametrize("make_schema", [bg.infer_schema, bg.suggest_schema])
def test_they_fail_a_run_only_by_what_the_user_wrote(save, tmp_path, make_schema):
    bg.compute_profile(save("k=1", {"x": 5})).save(tmp_path / "profile")
    schema = make_schema(bg.Profile.load(tmp_path / "profile").statistics())
    assert [feature.name for feature in schema.feature] == ["x"]

    later = save("k=unknown/new=2", {"x": 5})
    checked = bg.compute_profile(later, bg.StatsOptions(schema=schema))
    for data in checked, bg.generate_statistics(later):
        assert bg.validate(data, schema).findings == []
    assert bg.update_schema(schema, checked.statistics()) == schema

    schema.feature.add(name="k", type="BYTES").string_domain.value.append("1")
    [finding] = bg.validate(later, schema).findings
    assert (finding.path, finding.records) == (("k",), 1)


def test_a_column_that_some_files_hold_themselves_is_an_ordinary_one(save, tmp_path):
    save("k=a", {"k": "own", "x": 1})
    save("k=b", {"x": 2})
    [finding] = bg.validate(tmp_path, typed(x="INT")).findings
    assert (finding.path, finding.kind) == (("k",), "SCHEMA_NEW_COLUMN")


def test_a_trainer_gets_them_only_on_request(save, tmp_path):
    save("k=7", {"x": 1})
    assert [column.name for column in bg.infer_dataspec(tmp_path).columns] == ["x"]
    asked = bg.infer_dataspec(tmp_path, read_options=ReadOptions(partition_columns=True))
    assert {column.name for column in asked.columns} == {"k", "x"}
    [batch] = bg.iter_batches(tmp_path, typed(x="INT"), 1)
    assert list(batch) == ["x"]
    [batch] = bg.iter_batches(tmp_path, typed(x="INT", k="INT"), 1)
    assert batch["k"].values.tolist() == [7]


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        (
            "s3://bucket/t/at=2024-01-01 10%3A00/a%3Db=c=d/x=1",
            {"at": "2024-01-01 10:00", "a=b": "c=d"},
        ),
        ("/t/k=/rate=5%ee/=1/plain/part", {"k": None, "rate": "5%ee"}),
        ("/k=outer/k=inner/part", {"k": "inner"}),
    ],
)
def test_folders_are_read_as_hive_writes_them(path, expected):
    assert partition_values(path) == expected
