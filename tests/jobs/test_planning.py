"""Files through whole jobs."""

import pyarrow.csv
import pyarrow.parquet as pq
import pytest

import beamgauge
from beamgauge.coders.formats import planning
from support.tables import read, typed, values


@pytest.mark.parametrize("workers", [1, 3])
def test_files_are_dealt_out_for_as_many_workers_as_there_are(cli, tmp_path, monkeypatch, workers):
    planned = []

    def plan(format_, files, count):
        planned.append(count)
        return planning.plan(format_, files, count)

    monkeypatch.setattr("beamgauge.jobs.planning.plan", plan)
    (path := tmp_path / "a.csv").write_text("a\n1\n")
    assert cli("profile", path, "-o", tmp_path / "out", "--workers", workers).status == 0
    assert planned == [workers]


def test_every_piece_is_looked_at_before_any_is_read(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(planning, "_SMALLEST_PIECE", 1)
    (path := tmp_path / "a.csv").write_text("a,b\n" + "1,2\n" * 999 + "0.5,x\n")
    assert cli("profile", path, "-o", tmp_path / "out", "--workers", 3).status == 0
    [found] = beamgauge.load_statistics(tmp_path / "out/statistics.pb").datasets
    a, b = found.features
    assert (found.num_examples, a.num_stats.mean, b.string_stats.unique) == (1000, 0.9995, 2)


def test_quarantined_rows_lose_nothing_and_the_others_have_their_types(cli, tmp_path):
    (path := tmp_path / "a.csv").write_text("n,fare\n1,2\nmany,3.50\nNA,4\n")
    (schema := tmp_path / "schema.pbtxt").write_text(str(typed(n="INT", fare="FLOAT")))
    out = tmp_path / "out"
    outcome = cli("validate", path, "-o", out, "--schema", schema, "--quarantine")
    assert outcome.status == 1
    assert "row 1" in outcome.out
    rows = {part.parent.name: pq.read_table(part).to_pydict() for part in out.rglob("*.parquet")}
    assert rows["passed"] == {"n": [1, None], "fare": [2, 4]}
    assert rows["failed"] == {"n": ["many"], "fare": ["3.50"]}
    assert rows["reasons"]["row"] == [1]


def test_the_taxi_trips_agree_in_every_format(shared, tmp_path):
    source = shared / "data/taxi/trips.csv"
    table = pyarrow.csv.read_csv(
        source, convert_options=pyarrow.csv.ConvertOptions(strings_can_be_null=True)
    )
    pq.write_table(table, tmp_path / "trips.parquet", row_group_size=700)
    records = [r for batch in table.to_batches() for r in beamgauge.ExampleEncoder().encode(batch)]
    beamgauge.write_records(tmp_path / "trips.tfrecord", records)
    expected = values(read(source))
    assert len(expected) > 15
    assert values(read(tmp_path / "trips.parquet")) == expected
    rounded = values(read(tmp_path / "trips.tfrecord"))  # An Example's floats have 32 bits.
    assert rounded.keys() == expected.keys()
    for name, of_csv in expected.items():
        assert rounded[name] == (pytest.approx(of_csv, 1e-7) if "FLOAT" in name else of_csv)
