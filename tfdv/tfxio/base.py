"""What all sources share: raw records, and a way to decode them into RecordBatches."""

import copy
import itertools
import os
import random
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple, Self

import apache_beam as beam
import numpy as np
import pyarrow as pa
from tensorflow_metadata.proto.v0.schema_pb2 import Schema

from ...coders.tensors.representations import representations_of, sources
from ...core import files
from ...core.errors import OptionError
from ...core.files import PathName
from ...core.schema_index import SchemaIndex
from ...transforms.base.batching import BatchRecords
from . import tensors


class RecordBatchesOptions(NamedTuple):
    batch_size: int
    drop_final_batch: bool = False
    num_epochs: int | None = None  # None repeats for ever.
    shuffle: bool = True
    shuffle_buffer_size: int = 10_000
    shuffle_seed: int | None = None


class TFXIO(ABC):
    """A source takes a PCollection of records, unless it has files to read them from."""

    _patterns: Sequence[str] = ()
    _tensor_names: Sequence[str] | None = None

    def __init__(
        self,
        schema: Schema | None,
        raw_record_column_name: str | None,
        telemetry_descriptors: Sequence[str] | None,
    ) -> None:
        self._schema = schema
        self.raw_record_column_name = raw_record_column_name
        self.telemetry_descriptors = telemetry_descriptors

    @abstractmethod
    def _decode(self, records: list[bytes], *learnt: Any) -> pa.RecordBatch: ...

    @abstractmethod
    def _read_in_beam(self, pipeline: beam.Pipeline) -> beam.PCollection: ...

    @abstractmethod
    def _read(self, path: str) -> Iterator[bytes]: ...

    def _learn(self, batches: beam.PCollection) -> Sequence[Any]:
        """Side inputs for `_decode`: what only all the records together can tell."""
        return ()

    def _name_files(self, file_pattern: PathName | Sequence[PathName], validate: bool) -> None:
        is_one = isinstance(file_pattern, str | os.PathLike)
        self._patterns = list(map(os.fspath, [file_pattern] if is_one else file_pattern))  # type: ignore[arg-type]
        if validate:
            files.find(self._patterns)

    def BeamSource(self, batch_size: int | None = None) -> beam.PTransform:
        """A transform that gives RecordBatches with a list in every cell."""
        return _Step("BeamSource", lambda start: self._batches(self._records(start), batch_size))

    def RawRecordBeamSource(self) -> beam.PTransform:
        return _Step("RawRecordBeamSource", self._records)

    def RawRecordToRecordBatch(self, batch_size: int | None = None) -> beam.PTransform:
        return _Step("RawRecordToRecordBatch", lambda records: self._batches(records, batch_size))

    def RecordBatches(self, options: RecordBatchesOptions) -> Iterator[pa.RecordBatch]:
        """Read the files without a pipeline."""
        self._required_schema()
        if not self._patterns:
            raise OptionError(f"{type(self).__name__} has no files to read")
        records = self._epochs(options)
        while batch := list(itertools.islice(records, options.batch_size)):
            if len(batch) == options.batch_size or not options.drop_final_batch:
                yield self._batch(batch)

    def ArrowSchema(self) -> pa.Schema:
        self._required_schema()
        return self._batch([]).schema

    def TensorRepresentations(self) -> tensors.TensorRepresentations:
        return representations_of(SchemaIndex(self._required_schema()), self._tensor_names)

    def TensorAdapterConfig(self) -> tensors.TensorAdapterConfig:
        return tensors.TensorAdapterConfig(self.ArrowSchema(), self.TensorRepresentations())

    def TensorAdapter(self) -> tensors.TensorAdapter:
        return tensors.TensorAdapter(self.TensorAdapterConfig())

    def Project(self, tensor_names: Sequence[str]) -> Self:
        """A source of only the columns that these tensors are made from."""
        schema = self._required_schema()
        wanted = representations_of(SchemaIndex(schema), tensor_names)
        paths = {path for tensor in wanted.values() for path in sources(tensor)}
        projected = copy.copy(self)
        projected._tensor_names = tensor_names
        projected._schema = Schema(feature=_only(schema.feature, paths))
        projected._schema.tensor_representation_group[""].MergeFrom(
            type(schema.tensor_representation_group[""])(tensor_representation=wanted)
        )
        return projected

    def _required_schema(self) -> Schema:
        if self._schema is None:
            raise OptionError(f"this needs a schema, and the {type(self).__name__} has none")
        return self._schema

    def _records(self, start: Any) -> beam.PCollection:
        return self._read_in_beam(start) if self._patterns else start

    def _batches(self, records: beam.PCollection, batch_size: int | None) -> beam.PCollection:
        batches = records | "BatchRecords" >> beam.ParDo(BatchRecords(batch_size))
        decode = beam.Map(self._batch, *self._learn(batches))
        return batches | "Decode" >> decode.with_output_types(pa.RecordBatch)

    def _batch(self, records: Iterable[bytes], *learnt: Any) -> pa.RecordBatch:
        records = list(records)
        batch = self._decode(records, *learnt)
        if (name := self.raw_record_column_name) is None:
            return batch
        if name in batch.schema.names:
            raise OptionError(f"raw_record_column_name is {name!r}, and so is a feature's name")
        offsets = np.arange(len(records) + 1)
        raw = pa.LargeListArray.from_arrays(offsets, pa.array(records, pa.large_binary()))
        return pa.RecordBatch.from_arrays([*batch.columns, raw], [*batch.schema.names, name])

    def _epochs(self, options: RecordBatchesOptions) -> Iterator[bytes]:
        paths = [file.path for file in files.find(self._patterns)]
        chance = random.Random(options.shuffle_seed)
        for _ in itertools.islice(itertools.count(), options.num_epochs):
            records = itertools.chain.from_iterable(map(self._read, paths))
            is_empty = True
            while buffer := list(itertools.islice(records, options.shuffle_buffer_size)):
                is_empty = False
                if options.shuffle:
                    chance.shuffle(buffer)
                yield from buffer
            if is_empty:
                return


class _Step(beam.PTransform):
    def __init__(self, label: str, expand: Any) -> None:
        super().__init__(label)
        self._expand = expand

    def expand(self, start: Any) -> beam.PCollection:
        return self._expand(start)


def _only(features: Iterable[Any], paths: set[Any]) -> Iterator[Any]:
    """Copies of the features on these paths."""
    for feature in features:
        if within := {path[1:] for path in paths if path[:1] == (feature.name,)}:
            kept = copy.deepcopy(feature)
            if feature.HasField("struct_domain"):
                del kept.struct_domain.feature[:]
                kept.struct_domain.feature.extend(_only(feature.struct_domain.feature, within))
            yield kept
