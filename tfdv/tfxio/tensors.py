"""tfx_bsl's TensorAdapter, over ours."""

from typing import Any, NamedTuple, TypeAlias

import pyarrow as pa
from tensorflow_metadata.proto.v0 import schema_pb2

from ...coders.tensors import adapter
from ...coders.tensors.frameworks import to_tensorflow

TensorRepresentations: TypeAlias = dict[str, schema_pb2.TensorRepresentation]


class TensorAdapterConfig(NamedTuple):
    arrow_schema: pa.Schema
    tensor_representations: TensorRepresentations
    original_type_specs: Any = None


class TensorAdapter:
    def __init__(self, config: TensorAdapterConfig) -> None:
        tensors = config.tensor_representations
        groups = {"": schema_pb2.TensorRepresentationGroup(tensor_representation=tensors)}
        schema = schema_pb2.Schema(tensor_representation_group=groups)
        self._adapter = adapter.TensorAdapter(schema, tensors)

    def ToBatchTensors(
        self, record_batch: pa.RecordBatch, produce_eager_tensors: bool | None = None
    ) -> dict[str, Any]:
        """The tensors as NumPy arrays, or as eager tensors, which need TensorFlow."""
        tensors = self._adapter.to_tensors(record_batch)
        return to_tensorflow(tensors) if produce_eager_tensors else tensors
