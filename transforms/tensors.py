"""Tensors in a pipeline."""

from collections.abc import Iterable
from functools import partial
from typing import Any

import apache_beam as beam
import pyarrow as pa
from tensorflow_metadata.proto.v0.schema_pb2 import Schema

from ..coders.converting import salvage
from ..coders.tensors.adapter import TensorAdapter
from ..coders.tensors.composite import RaggedTensor, SparseTensor
from ..coders.tensors.variants import from_variant, to_variant
from .base.transform import Deferred, Transform, derived, tally


class ToTensors(Transform):
    """Each RecordBatch to a dict of tensors. The arguments are those of `TensorAdapter`.

    Examples:
        >>> with beam.Pipeline("FnApiRunner") as p:
        ...     tensors = p | beam.Create([batch]) | beamgauge.ToTensors(schema)
        ...     _ = tensors | beam.Map(lambda named: print(named["price"].shape))
        (3, 1)
    """

    schema: Schema | Deferred
    names: Iterable[str] | None = None

    _suits_dask = True

    def expand(self, batches: beam.PCollection[pa.RecordBatch]) -> beam.PCollection[dict[str, Any]]:
        names = self.names if isinstance(self.names, str | None) else list(self.names)
        adapter = derived("MakeAdapter", partial(TensorAdapter, names=names), self.schema)
        convert = self._attempt(_tensors, adapter, self._lenient)
        return batches | "Convert" >> convert.with_output_types(dict[str, Any])


def _tensors(batch: pa.RecordBatch, adapter: TensorAdapter, lenient: bool) -> list[Any]:
    tally("converted", batch.num_rows, batch.nbytes)
    return salvage(adapter.to_tensors, batch, lenient)


class VariantCoder(beam.coders.Coder):
    """Encodes a SparseTensor or a RaggedTensor as TensorFlow's CompositeTensorVariant."""

    def encode(self, value: SparseTensor | RaggedTensor) -> bytes:
        return to_variant(value)

    def decode(self, encoded: bytes) -> SparseTensor | RaggedTensor:
        return from_variant(encoded)

    def is_deterministic(self) -> bool:
        return True

    def estimate_size(self, value: SparseTensor | RaggedTensor) -> int:
        # Beam asks even where it encodes nothing, and would otherwise encode to find out.
        return sum(component.nbytes for component in value.components)


beam.coders.registry.register_coder(SparseTensor, VariantCoder)
beam.coders.registry.register_coder(RaggedTensor, VariantCoder)
