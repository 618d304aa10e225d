import pytest
from google.protobuf import text_format
from tensorflow_metadata.proto.v0 import schema_pb2

from beamgauge import DataError, ExampleDecoder, OptionError, ReadOptions, write_records
from beamgauge.api.batches import iter_batches
from beamgauge.coders.formats import tfrecord
from beamgauge.coders.tensors import TensorAdapter
from support.records import example, frames
from support.tensors import described

SCHEMA = text_format.Parse(
    """
    feature { name: "id" type: INT shape {} presence { min_fraction: 1 } }
    feature { name: "tags" type: BYTES }
    feature { name: "##SEQUENCE##" type: STRUCT struct_domain { feature { name: "s" type: INT } } }
    represent_variable_length_as_ragged: true
    """,
    schema_pb2.Schema(),
)


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(tfrecord, "BLOCK_BYTES", 1000)


def record(n):
    return example({"id": n, "tags": [str(n)] * (n % 3) or None}, {"s": [n] * (n % 2)})


def write(folder, sizes, compression="none"):
    ids = iter(range(sum(sizes)))
    for number, size in enumerate(sizes):
        write_records(folder / f"{number}", [record(next(ids)) for _ in range(size)], compression)
    return folder


def ids(*args, **options):
    """The ids in each batch, after a check that their other features have stayed with them."""
    batches = []
    for batch in iter_batches(*args, **options):
        batches.append(batch["id"].tolist())
        assert batch["tags"].tolist() == [[b"%d" % n] * (n % 3) for n in batches[-1]]
        assert batch["##SEQUENCE##.s"].tolist() == [[[n]] * (n % 2) for n in batches[-1]]
    return batches


def joined(batches):
    return [n for batch in batches for n in batch]


@pytest.mark.parametrize("size", [7, 50, 64, 1000])
def test_batches_are_full_and_in_order_across_files(tmp_path, size):
    write(tmp_path, [60, 0, 1, 89])
    expected = [list(range(150))[start : start + size] for start in range(0, 150, size)]
    assert ids(tmp_path, SCHEMA, size) == expected
    assert ids([tmp_path], SCHEMA, size, drop_remainder=True) == expected[: 150 // size]


def test_an_empty_file_has_no_batches(tmp_path):
    assert ids(write(tmp_path, [0]), SCHEMA, 4, shuffle=True, shard=(1, 2)) == []


@pytest.mark.parametrize("buffer", [1, 40, 10_000])
def test_a_shuffle_keeps_every_record_and_follows_its_seed(tmp_path, buffer):
    write(tmp_path, [100, 100])
    first, again, other = (
        ids(tmp_path, SCHEMA, 32, shuffle=True, seed=seed, shuffle_buffer=buffer)
        for seed in (1, 1, 2)
    )
    assert first == again != other
    assert sorted(joined(first)) == list(range(200))
    assert list(map(len, first)) == [32] * 6 + [8]


def test_a_large_buffer_mixes_the_files(tmp_path):
    for batch in ids(write(tmp_path, [100, 100]), SCHEMA, 50, shuffle=True):
        assert 15 < sum(n < 100 for n in batch) < 35


@pytest.mark.parametrize("compression", ["none", "gzip"])
@pytest.mark.parametrize("sizes", [[120], [60, 60], [24] * 5])
def test_shards_share_out_every_record_once(tmp_path, sizes, compression):
    write(tmp_path, sizes, compression)
    shards = [
        joined(ids(tmp_path, SCHEMA, 16, shard=(i, 3), shuffle=True, seed=i)) for i in range(3)
    ]
    assert sorted(joined(shards)) == list(range(120))
    assert min(map(len, shards)) >= 24


def test_readers_who_share_a_piece_keep_their_turns_from_block_to_block(tmp_path):
    write(tmp_path, [300], "gzip")  # A compressed file cannot be cut.
    for index in range(7):
        assert joined(ids(tmp_path, SCHEMA, 16, shard=(index, 7))) == list(range(index, 300, 7))


def test_an_error_names_the_file_and_the_offset_after_a_shuffle(tmp_path):
    good = [record(n) for n in range(50)]
    write_records(tmp_path / "data", [*good, example(id=[1, 2]), *good])
    where = f"data, offset {len(frames(good))}"
    with pytest.raises(DataError, match=f"{where}: feature 'id' has 2 values"):
        list(iter_batches(tmp_path, SCHEMA, 8, shuffle=True))
    assert [list(b) for b in iter_batches(tmp_path, SCHEMA, 200, names=["tags"])] == [["tags"]]


def test_a_bad_record_stops_the_loop_or_is_skipped_aloud(tmp_path):
    write_records(tmp_path / "data", [record(0), b"\xff", record(1)])
    with pytest.raises(DataError, match="not an Example"):
        ids(tmp_path, SCHEMA, 8)
    with pytest.warns(UserWarning, match="skipped .*data, offset"):
        assert ids(tmp_path, SCHEMA, 8, read_options=ReadOptions(on_bad_record="skip")) == [[0, 1]]


@pytest.mark.parametrize(
    "options", [{"batch_size": 0}, {"batch_size": 1.5}, {"shard": (2, 2)}, {"seed": -1}]
)
def test_options_are_checked_at_the_call(tmp_path, options):
    with pytest.raises(OptionError):
        iter_batches(tmp_path, SCHEMA, **{"batch_size": 1} | options)


def test_shards_are_numbered_from_zero(tmp_path):
    with pytest.raises(OptionError, match="index counts from 0, so must be below 2, not 2"):
        iter_batches(tmp_path, SCHEMA, 1, shard=(2, 2))


def test_every_batch_has_what_the_adapter_makes_of_its_records(tmp_path):
    schema = text_format.Parse(
        """
        feature { name: "id" type: INT } feature { name: "s" type: BYTES }
        tensor_representation_group { key: "" value { tensor_representation { key: "s" value {
            dense_tensor { column_name: "s" default_value { bytes_value: "" } }
        } } } }
        """,
        schema_pb2.Schema(),
    )
    records = [example(id=[n] * (n % 4) or None, s=str(n) if n % 3 else None) for n in range(90)]
    write_records(tmp_path / "data", records)
    adapter, whole = TensorAdapter(schema), ExampleDecoder().decode(records)
    expected = [described(adapter.to_tensors(whole[n : n + 7])) for n in range(0, 90, 7)]
    assert list(map(described, iter_batches(tmp_path, schema, 7))) == expected


def test_a_table_gives_a_type_to_a_feature_that_has_none(tmp_path):
    (tmp_path / "a").write_text("x\n1\n")
    (tmp_path / "b").write_text("x\n2.5\n")
    schema = schema_pb2.Schema(feature=[{"name": "x"}])
    [tensors] = iter_batches(tmp_path, schema, 5, shard=(0, 2))
    assert (tensors["x"].dtype.kind, tensors["x"].values.tolist()) == ("f", [1])
