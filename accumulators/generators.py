"""Users' own statistics, as TFDV's CombinerStatsGenerators."""

from collections.abc import Iterable, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa
from tensorflow_metadata.proto.v0 import schema_pb2
from tensorflow_metadata.proto.v0.statistics_pb2 import DatasetFeatureStatistics

from .accumulator import Accumulator


class CombinerStatsGenerator:
    """Subclass it, and list an instance in `StatsOptions.generators`. Its state must pickle."""

    def __init__(self, name: str, schema: schema_pb2.Schema | None = None) -> None:
        self._name, self._schema = name, schema

    @property
    def name(self) -> str:
        return self._name

    @property
    def schema(self) -> schema_pb2.Schema | None:
        return self._schema

    def setup(self) -> None:
        """Called before any other method, in each process that uses the generator."""

    def create_accumulator(self) -> Any:
        raise NotImplementedError

    def add_input(self, accumulator: Any, input_record_batch: pa.RecordBatch) -> Any:
        raise NotImplementedError

    def merge_accumulators(self, accumulators: Iterable[Any]) -> Any:
        raise NotImplementedError

    def compact(self, accumulator: Any) -> Any:
        """Called on what `merge_accumulators` gives."""
        return accumulator

    def extract_output(self, accumulator: Any) -> DatasetFeatureStatistics:
        raise NotImplementedError


@dataclass
class Generated(Accumulator):
    """The generators' states for one slice.

    Generators need not pickle as states do, so they are not kept here. A merge therefore only
    collects states, which are combined when the generators are next at hand.
    """

    section = "generated"
    stored = False

    partials: list[list[Any]] = field(default_factory=list)  # Each has a state for each generator.

    def merge(self, other: "Generated") -> None:
        self.partials += deepcopy(other.partials)

    def copy(self) -> "Generated":
        return deepcopy(self)

    def _states(self, generators: Sequence[CombinerStatsGenerator]) -> list[Any]:
        if not self.partials:
            self.partials = [[generator.create_accumulator() for generator in generators]]
        elif len(self.partials) > 1:
            by_generator = zip(generators, zip(*self.partials, strict=True), strict=True)
            self.partials = [[g.compact(g.merge_accumulators(list(s))) for g, s in by_generator]]
        return self.partials[0]

    def add(self, generators: Sequence[CombinerStatsGenerator], batch: pa.RecordBatch) -> None:
        pairs = zip(generators, self._states(generators), strict=True)
        self.partials = [[generator.add_input(state, batch) for generator, state in pairs]]

    def output(self, generators: Sequence[CombinerStatsGenerator]) -> DatasetFeatureStatistics:
        """What all the generators give, with one entry for each feature."""
        dataset, features = DatasetFeatureStatistics(), {}
        for generator in generators:
            generator.setup()
        for generator, state in zip(generators, self.copy()._states(generators), strict=True):
            output = generator.extract_output(state)
            dataset.cross_features.extend(output.cross_features)
            for feature in output.features:
                path = tuple(feature.path.step or [feature.name])
                if path not in features:
                    features[path] = dataset.features.add(path={"step": path})
                feature.ClearField("field_id")
                features[path].MergeFrom(feature)
        return dataset
