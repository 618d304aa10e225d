"""RecordBatches to tensors, by a schema's TensorRepresentations."""

from collections.abc import Iterable
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
from tensorflow_metadata.proto.v0 import schema_pb2

from ...core.errors import DataError, OptionError, SchemaError
from ...core.kinds import Kind
from ...core.paths import FeaturePath
from ...core.schema_index import SchemaIndex, kind_of
from . import layouts
from .arrow import lists_in_batch
from .composite import Tensor
from .dense import Dense, Shape, as_feeder
from .lists import Lists, Place
from .partitions import RowLengths
from .representations import Representation, representations_of, sources

_DEFAULT_KINDS = {
    "float_value": Kind.FLOAT,
    "int_value": Kind.INT,
    "uint_value": Kind.INT,
    "bytes_value": Kind.BYTES,
}


class TensorAdapter:
    """Makes tensors of RecordBatches.

    Args:
        schema: Its tensor representations say what to make. Without any, its features imply them.
        names: Make only these tensors.

    Examples:
        >>> beamgauge.TensorAdapter(schema).to_tensors(batch)["price"].tolist()
        [[9.5], [12.0], [-1.0]]
    """

    def __init__(self, schema: schema_pb2.Schema, names: Iterable[str] | None = None) -> None:
        self._plan = Plan(schema, names)

    @property
    def representations(self) -> dict[str, Representation]:
        return dict(self._plan.representations)

    def to_tensors(self, batch: pa.RecordBatch) -> dict[str, Tensor]:
        """The tensors may share the batch's memory."""
        if not isinstance(batch, pa.RecordBatch):
            raise TypeError(f"expected a pyarrow.RecordBatch, not {type(batch).__name__}")
        return self._plan.build(self._plan.read(batch, "record {} of the batch".format))


class Plan:
    """An adapter's two steps, so that columns can be read once for many small batches."""

    def __init__(self, schema: schema_pb2.Schema, names: Iterable[str] | None) -> None:
        if not isinstance(schema, schema_pb2.Schema):
            raise TypeError(f"expected a Schema message, not {type(schema).__name__}")
        index = SchemaIndex(schema)
        self.representations = representations_of(index, names)
        self._sources = {name: sources(r) for name, r in self.representations.items()}
        # The columns that are read. NONE is for one whose type the schema leaves to the batch.
        self.columns = {
            path: kind_of(index.features[path]) if path in index.features else Kind.NONE
            for paths in self._sources.values()
            for path in paths
        }
        for name, representation in self.representations.items():
            if fault := fault_of(representation, self.columns):
                raise SchemaError(f"tensor {name!r} {fault}")
        for paths in self._sources.values():
            self.columns |= dict.fromkeys(paths[1:], Kind.INT)

    def read(self, batch: pa.RecordBatch, place: Place) -> list[Lists]:
        return [lists_in_batch(batch, path, kind, place) for path, kind in self.columns.items()]

    def build(self, columns: Iterable[Lists]) -> dict[str, Tensor]:
        by_path = {lists.path: lists for lists in columns}
        return {
            name: _tensor(representation, *[by_path[path] for path in self._sources[name]])
            for name, representation in self.representations.items()
        }


def fault_of(representation: Representation, kinds: dict[FeaturePath, Kind]) -> str | None:
    """What is wrong with a representation, whatever the data."""
    paths = sources(representation)
    if not paths or not paths[0]:
        return "names no column"
    for path in paths[1:]:
        if kinds[path] not in (Kind.NONE, Kind.INT):
            return f"needs integers in {str(path)!r}, which is {kinds[path]}"
    dense, sparse = representation.dense_tensor, representation.sparse_tensor
    if any(size < 0 for size in _sizes(dense.shape)):
        return f"has a negative size in its shape {list(_sizes(dense.shape))}"
    default = dense.default_value.WhichOneof("kind")
    if default and kinds[paths[0]] not in (Kind.NONE, _DEFAULT_KINDS[default]):
        return f"has a default of the kind {default}, but its column is {kinds[paths[0]]}"
    sizes = _sizes(sparse.dense_shape)
    if representation.HasField("sparse_tensor") and (
        not 0 < len(sizes) == len(sparse.index_column_names) or min(sizes) < -1
    ):
        return "needs index columns, and in dense_shape a size of -1 or more for each"
    for partition in representation.ragged_tensor.partition:
        if not partition.HasField("row_length") and partition.uniform_row_length <= 0:
            return "has a partition with neither a row_length nor a positive uniform_row_length"
    return None


def _tensor(representation: Representation, lists: Lists, *others: Lists) -> Tensor:
    kind = representation.WhichOneof("kind")
    spec = getattr(representation, kind)
    if kind == "ragged_tensor":
        keyed = iter(others)
        cuts = [
            p.uniform_row_length or partial(RowLengths(p.row_length)._cut, next(keyed))
            for p in spec.partition
        ]
        is_narrow = spec.row_partition_dtype == Representation.INT32
        return layouts.ragged(lists, cuts, np.dtype(np.int32 if is_narrow else np.int64))
    if len(lists.splits) > 1:
        raise DataError(
            f"column {str(lists.path)!r} holds lists of lists, which take a ragged_tensor, "
            f"not a {kind}"
        )
    if kind == "dense_tensor":
        return layouts.fixed(lists, _sizes(spec.shape), _default(spec.default_value, lists))
    if kind == "sparse_tensor":
        return layouts.sparse(lists, others, _sizes(spec.dense_shape), sort=False)
    return layouts.var_len(lists)


def _sizes(shape: schema_pb2.FixedShape) -> Shape:
    return tuple(dim.size for dim in shape.dim)


def _default(default: Any, lists: Lists) -> Dense | None:
    kind = default.WhichOneof("kind")
    try:
        return kind and as_feeder(getattr(default, kind), lists.values.dtype)
    except OptionError as error:
        raise SchemaError(f"column {str(lists.path)!r}: {error}") from None
