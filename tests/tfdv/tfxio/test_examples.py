import apache_beam as beam
import pytest

from beamgauge import ExampleDecoder, OptionError, tfdv
from beamgauge.tfdv import tfxio
from support.pipelines import batch, rows, seen
from support.records import example, frames
from support.schemas import schema_of

SCHEMA = schema_of("""feature { name: "a" type: BYTES }
    feature { name: "n" type: INT presence { min_fraction: 1 } shape { dim { size: 1 } } }""")
RECORDS = [example(n=number, other=0.5) for number in range(5)]


@pytest.fixture
def path(tmp_path):
    (tmp_path / "in").write_bytes(frames(RECORDS))
    return str(tmp_path / "in")


def test_the_usual_pipeline(path):
    with batch() as pipeline:
        source = tfxio.TFExampleRecord(path, telemetry_descriptors=["test"]).BeamSource()
        statistics = seen(pipeline | source | tfdv.GenerateStatistics())
    assert statistics[0].datasets[0].num_examples == 5


def test_a_pcollection_is_decoded_by_the_schema_and_keeps_its_records():
    source = tfxio.TFExampleBeamRecord("memory", schema=SCHEMA, raw_record_column_name="raw")
    with batch() as pipeline:
        batches = seen(pipeline | beam.Create(RECORDS[:1]) | source.BeamSource(batch_size=2))
    assert rows(batches) == [{"a": None, "n": [0], "raw": RECORDS[:1]}]
    assert batches[0].schema == source.ArrowSchema()


def test_sequence_examples_keep_their_steps():
    record = example({"n": 1}, {"steps": [[1], [2, 3]]})
    with batch() as pipeline:
        source = tfxio.TFSequenceExampleBeamRecord("memory", ["test"]).BeamSource()
        batches = seen(pipeline | beam.Create([record]) | source)
    assert rows(batches) == [{"n": [1], "##SEQUENCE##": {"steps": [[1], [2, 3]]}}]


def test_a_projection_gives_batches_and_tensors_without_a_pipeline(path):
    source = tfxio.TFExampleRecord(path, schema=SCHEMA).Project(["n"])
    options = tfxio.RecordBatchesOptions(4, drop_final_batch=True, num_epochs=2, shuffle=False)
    tensors = map(source.TensorAdapter().ToBatchTensors, source.RecordBatches(options))
    assert [each["n"].ravel().tolist() for each in tensors] == [[0, 1, 2, 3], [4, 0, 1, 2]]
    assert source.ArrowSchema().names == ["n"]
    with pytest.raises(OptionError, match="needs a schema"):
        tfxio.TFExampleRecord(path).ArrowSchema()


def test_a_shuffled_epoch_has_each_record_once(path):
    options = tfxio.RecordBatchesOptions(5, num_epochs=1, shuffle_seed=1)
    [shuffled] = tfxio.TFExampleRecord(path, schema=SCHEMA).RecordBatches(options)
    numbers = shuffled["n"].flatten().to_pylist()
    assert sorted(numbers) == list(range(5)) != numbers


def test_batches_are_encoded_again():
    decoded = ExampleDecoder().decode(RECORDS)
    assert ExampleDecoder().decode(tfxio.RecordBatchToExamplesEncoder().encode(decoded)) == decoded
