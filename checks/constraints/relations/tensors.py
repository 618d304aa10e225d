"""Tensor representations: the columns that they name must be there, and fit."""

import math
from collections.abc import Iterator

from tensorflow_metadata.proto.v0 import schema_pb2

from ....coders.tensors.adapter import fault_of
from ....coders.tensors.representations import Representation, sources
from ....core.kinds import Kind
from ....core.paths import FeaturePath
from ....core.schema_index import kind_of
from ....core.wording import count
from ....schemas.edits import Edit
from ..constraint import Constraint, Flaw
from ..declared import SPECIFICATION, Context, bound
from .composites import Composite
from .parts import Sorted

FIELDS = """
    Schema.tensor_representation_group TensorRepresentationGroup.tensor_representation
    TensorRepresentation.dense_tensor TensorRepresentation.DenseTensor.column_name
    TensorRepresentation.DenseTensor.shape TensorRepresentation.DenseTensor.default_value
    TensorRepresentation.DefaultValue.float_value TensorRepresentation.DefaultValue.int_value
    TensorRepresentation.DefaultValue.bytes_value TensorRepresentation.DefaultValue.uint_value
    TensorRepresentation.varlen_sparse_tensor TensorRepresentation.VarLenSparseTensor.column_name
    TensorRepresentation.sparse_tensor TensorRepresentation.SparseTensor.dense_shape
    TensorRepresentation.SparseTensor.index_column_names
    TensorRepresentation.SparseTensor.value_column_name
    TensorRepresentation.SparseTensor.already_sorted
    TensorRepresentation.ragged_tensor TensorRepresentation.RaggedTensor.feature_path
    TensorRepresentation.RaggedTensor.partition
    TensorRepresentation.RaggedTensor.Partition.uniform_row_length
    TensorRepresentation.RaggedTensor.Partition.row_length
"""


def of_schema(context: Context) -> Iterator[Constraint]:
    for key, group in sorted(context.index.schema.tensor_representation_group.items()):
        for name, tensor in sorted(group.tensor_representation.items()):
            path, parts = FeaturePath([name]), tuple(sources(tensor))
            entry = ("tensor_representation_group", key), ("tensor_representation", name)
            remedy = Edit(entry, None)
            if problem := _problem(context, tensor):
                yield Flaw(path, SPECIFICATION, problem, (remedy,))
            elif tensor.HasField("sparse_tensor"):
                composite = Composite(context, path, "SPARSE", parts, remedy)
                yield from composite.constraints()
                if composite.is_checkable:
                    sizes = [dim.size for dim in tensor.sparse_tensor.dense_shape.dim]
                    yield from composite.indices(sizes, None)
                    if tensor.sparse_tensor.already_sorted:
                        yield Sorted(path, parts, remedy)


def _problem(context: Context, tensor: Representation) -> str | None:
    features, columns = context.index.features, sources(tensor)
    if dangling := [column for column in columns if column not in features]:
        return context.dangling(dangling[0])
    kinds = {column: kind_of(features[column]) for column in columns}
    if fault := fault_of(tensor, kinds):
        return f"the tensor {fault}"
    feature, name = features[columns[0]], repr(str(columns[0]))
    if kinds[columns[0]] == Kind.STRUCT:
        return f"the tensor is made of {name}, which is a STRUCT"
    if len(feature.value_counts.value_count) > 1 and not tensor.HasField("ragged_tensor"):
        return f"{name} holds lists of lists, which only a ragged_tensor takes"
    if tensor.HasField("dense_tensor"):
        size, most = _size(tensor.dense_tensor.shape), bound(feature.value_count, "max")
        if feature.HasField("shape"):
            fits = size == _size(feature.shape)
        else:
            fits = feature.value_count.min <= size and (most is None or size <= most)
        if not fits:
            return f"the tensor takes {count(size, 'value')}, which {name} never has"
    return None


def _size(shape: schema_pb2.FixedShape) -> int:
    return math.prod(dim.size for dim in shape.dim)
