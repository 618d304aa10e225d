import csv
import json
import os
import random
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import beamgauge as bg
from beamgauge.coders.formats.tables import chunks
from beamgauge.core.options import ValidationOptions
from beamgauge.pipelines.jobs import results_job
from beamgauge.results.run import Run
from support.records import example
from support.schemas import schema_of

# Rows with an `ok` of 0 fail, whatever else they hold.
GATE = 'feature { name: "ok" type: INT int_domain { min: 1 } } feature { name: "n" type: INT }'


@pytest.fixture
def quarantine(tmp_path):
    """Sorts what is in tmp_path/in, and checks what must hold of every quarantine."""
    (tmp_path / "in").mkdir()

    def sort(schema="", workers=2, **options):
        out = tmp_path / "out"
        options = bg.StatsOptions(schema=schema_of(GATE + schema), **options)
        validation = ValidationOptions(quarantine=True)
        run = Run("validate", [str(tmp_path / "in")], str(out), options, validation=validation)
        results_job(run).run_locally(workers)
        counts, found = json.loads((out / "manifest.json").read_text())["shards"], {}
        for folder in "passed", "failed":
            paths = sorted((out / folder).iterdir())
            if paths[0].suffix == ".tfrecord":
                shards = [list(bg.read_records(path)) for path in paths]
            else:
                assert len({pq.read_schema(path) for path in paths}) == 1
                shards = [pq.read_table(path).to_pylist() for path in paths]
            assert list(map(len, shards)) == [counts[f"{folder}/{path.name}"] for path in paths]
            found[folder] = [row for shard in shards for row in shard]
        return found["passed"], found["failed"]

    return sort


def write_parquet(path, rows, types):
    pq.write_table(pa.Table.from_pylist(rows, pa.schema(types)), path, row_group_size=4)


def write_csv(path, rows, types):
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(types))
        writer.writeheader()
        writer.writerows(rows)


def write_json(path, rows, _=None):
    path.write_text("".join(f"{json.dumps(row)}\n" for row in rows))


# By name: the Arrow type, the kinds that a schema may give it, and its hardest values.
FLAT = {
    "id": (pa.int64(), "INT FLOAT", [0, -1, 2**53 + 1, 2**63 - 1, -(2**63)]),
    "hash": (pa.uint64(), "BYTES FLOAT", [2**64 - 1, 2**64 - 2]),
    "real": (pa.float64(), "FLOAT", [0.1, -1e-300, 1.7976931348623157e308, 2.0]),
    "word": (pa.string(), "BYTES", ["é", 'a "b", c\nd', " x", "NA", "007"]),
    "zip": (pa.string(), "BYTES INT", ["02134", "94110"]),
}
NESTED = {
    "flag": (pa.bool_(), "INT", [True, False]),
    "list": (pa.list_(pa.int64()), "INT", [[], [2**53 + 1, None], [3]]),
    "lists": (pa.list_(pa.list_(pa.string())), "BYTES", [[["a"], []], [None, ["b", "c"]]]),
    "object": (pa.struct({"a": pa.int64(), "b": pa.string()}), "", [{"a": 1, "b": "x"}]),
}
TYPED = {
    "small": (pa.float32(), "FLOAT", [0.5, 2.0**-140]),
    "money": (pa.decimal128(38, 2), "FLOAT", [Decimal("123456789012345678901234567890.12")]),
    "key": (pa.decimal128(38, 0), "INT FLOAT", [Decimal(2**53 + 1), Decimal(7)]),
    "day": (pa.date32(), "INT", [date(1, 1, 1), date(9999, 12, 31)]),
    "at": (pa.timestamp("us", "UTC"), "INT", [datetime(2024, 1, 2, 3, 4, 5, 6, UTC)]),
    "clock": (pa.time64("us"), "INT", [time(23, 59, 59, 999_999)]),
    "span": (pa.duration("s"), "INT", [timedelta(days=-3)]),
    "bytes": (pa.binary(), "BYTES", [b"\xff\x00", b""]),
    "category": (pa.dictionary(pa.int8(), pa.string()), "BYTES", ["a", "b"]),
    "map": (pa.map_(pa.string(), pa.int32()), "", [[("k", 1)], []]),
}
FORMATS = {
    "csv": (write_csv, FLAT),
    "jsonl": (write_json, FLAT | NESTED),
    "parquet": (write_parquet, FLAT | NESTED | TYPED),
}


def is_same(came_out, went_in):
    """A number may be written as its digits, and digits as their number."""
    if isinstance(came_out, str) != isinstance(went_in, str) and None not in (came_out, went_in):
        if isinstance(came_out, float) and isinstance(went_in, str):
            return str(came_out) == str(float(went_in)) and went_in[0] != "0"
        return str(came_out) == str(went_in)
    return came_out == went_in


@pytest.mark.filterwarnings("ignore:.*columns")
@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("format_", FORMATS)
def test_what_comes_out_holds_the_values_that_went_in(
    quarantine, tmp_path, monkeypatch, format_, seed
):
    monkeypatch.setattr(chunks, "CHUNK_BYTES", 700)
    draw, (write, columns), rows = random.Random(seed), FORMATS[format_], []
    for part in range(3):
        names = draw.sample(list(columns), draw.randint(1, len(columns)))
        some = [
            {"n": len(rows) + number, "ok": int(draw.random() < 0.7)}
            | {name: draw.choice([None, *columns[name][2]]) for name in names}
            for number in range(draw.randint(1, 12))
        ]
        types = {"n": pa.int64(), "ok": pa.int64()} | {name: columns[name][0] for name in names}
        (tmp_path / f"in/part={part}").mkdir()
        write(tmp_path / f"in/part={part}/data", some, types)
        rows += [row | {"part": part} for row in some]
    kinds = {name: draw.choice([*columns[name][1].split(), None]) for name in columns}
    schema = "".join(f'feature {{ name: "{n}" type: {k} }}' for n, k in kinds.items() if k)

    passed, failed = quarantine(schema, workers=draw.randint(1, 3))
    assert all(row["ok"] == 1 for row in passed)
    came_out = sorted(passed + failed, key=lambda row: int(row["n"]))
    for out, in_ in zip(came_out, rows, strict=True):
        assert not {k: (out.get(k), v) for k, v in in_.items() if not is_same(out.get(k), v)}
        assert all(value is None for name, value in out.items() if name not in in_)


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([1, 2.5], [1, 2.5]),
        ([2**53 + 1, 2.5], [str(2**53 + 1), "2.5"]),
        ([1, "x"], ["1", "x"]),
        ([True, 2], [1, 2]),
        (["a", ["b", "c"]], [["a"], ["b", "c"]]),
        ([{"a": 1}, 7], ['{"a": 1}', "7"]),
        ([{"a": 1}, {"b": [2]}], [{"a": 1, "b": None}, {"a": None, "b": [2]}]),
        ([{}, {"a": 1}], [{"a": None}, {"a": 1}]),
        ([{}, None], [[], None]),
        ([[{"a": {}}], [{"b": 1}]], [[{"a": [], "b": None}], [{"a": None, "b": 1}]]),
    ],
)
def test_unlike_types_meet_in_one_that_holds_both(quarantine, tmp_path, values, expected, workers):
    for number, value in enumerate(values):
        write_json(tmp_path / f"in/{number}", [{"n": number, "ok": 0, "x": value}])
    _, failed = quarantine(workers=workers)
    assert [row["x"] for row in failed] == expected


def test_rows_with_no_columns_are_counted(quarantine, tmp_path):
    write_json(tmp_path / "in/0", [{}, {}])
    assert len(quarantine()[0]) == 2


def test_examples_keep_their_bytes_and_gain_their_partition(quarantine, tmp_path):
    records = [example(ok=1, x=0.5), example({"ok": 0}, {"steps": [[1]]})]
    bg.write_records(tmp_path / "in/k=a/m=03/part", records)
    passed, failed = quarantine(feature_allowlist=["ok"])
    assert all(map(bytes.startswith, passed + failed, records))
    batch = bg.SequenceExampleDecoder().decode(passed + failed)
    assert batch.select(["k", "m", "ok"]).to_pydict() == {
        "k": [[b"a"], [b"a"]],
        "m": [[3], [3]],
        "ok": [[1], [0]],
    }


@pytest.mark.skipif(not os.path.isdir("/proc/self/fd"), reason="open files cannot be listed")
def test_open_files_are_few_however_often_the_columns_change(quarantine, tmp_path, monkeypatch):
    for number in range(30):
        write_json(tmp_path / f"in/{number:02}", [{"ok": ok, f"k{number}": 1} for ok in (0, 1)])
    open_files, write_batch = [], pq.ParquetWriter.write_batch

    def counting(*arguments):
        open_files.append(len(os.listdir("/proc/self/fd")))
        write_batch(*arguments)

    monkeypatch.setattr(pq.ParquetWriter, "write_batch", counting)
    passed, failed = quarantine(workers=1)
    assert max(open_files) <= open_files[0] + 5
    assert [len(row) for row in passed + failed] == [31] * 60
