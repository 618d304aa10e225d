import apache_beam as beam
import pyarrow as pa
from apache_beam.testing.util import assert_that, equal_to
from tensorflow_metadata.proto.v0 import schema_pb2

from beamgauge.coders.tensors import RaggedTensor, SparseTensor, to_variant
from beamgauge.transforms.tensors import ToTensors


def test_batches_become_tensors_that_survive_a_shuffle():
    schema = schema_pb2.Schema(
        feature=[{"name": "s", "type": "BYTES"}, {"name": "unwanted", "type": "INT"}]
    )
    batches = [pa.record_batch({"s": [["a", "b"], None]}), pa.record_batch({"s": [["c"]]})]
    expected = [
        SparseTensor([[0, 0], [0, 1]], ["a", "b"], [2, 2]),
        SparseTensor([[0, 0]], ["c"], [1, 1]),
    ]
    with beam.Pipeline("FnApiRunner") as pipeline:
        dicts = pipeline | beam.Create(batches) | ToTensors(schema, ["s"]) | beam.Reshuffle()
        typed = dicts | beam.Map(lambda tensors: tensors["s"]).with_output_types(SparseTensor)
        assert_that(dicts, equal_to([{"s": tensor} for tensor in expected]), "in dicts")
        assert_that(typed | "as variants" >> beam.Reshuffle(), equal_to(expected), "alone")


def test_one_name_is_not_taken_for_its_letters():
    schema = schema_pb2.Schema(feature=[{"name": "age", "type": "INT"}])
    with beam.Pipeline("FnApiRunner") as pipeline:
        dicts = pipeline | beam.Create([pa.record_batch({"age": [1]})]) | ToTensors(schema, "age")
        assert_that(dicts | beam.Map(list), equal_to([["age"]]))


def test_the_coder_of_our_tensors_is_the_variant():
    for tensor in RaggedTensor([1.5, 2], [[0, 0, 2]]), SparseTensor([[1]], ["a"], [3]):
        coder = beam.coders.registry.get_coder(type(tensor))
        assert coder.encode(tensor) == to_variant(tensor)
        assert coder.decode(to_variant(tensor)) == tensor
