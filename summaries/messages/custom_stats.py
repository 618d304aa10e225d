"""What tensorflow-metadata has no field for, in a feature's `custom_stats`."""

from typing import Any, Generic, Self, TypeVar

import numpy as np
from google.protobuf.wrappers_pb2 import BytesValue
from msgspec import Struct
from tensorflow_metadata.proto.v0.statistics_pb2 import FeatureNameStatistics

from ...accumulators.violations import Violations
from ...core.logical_types import LogicalType
from ...core.serializing import from_json, from_msgpack, to_json, to_msgpack
from ..distribution import Distribution
from ..feature import Variant

T = TypeVar("T")

PREFIX = "beamgauge."


class CustomStat(Generic[T]):
    """A number, or else JSON, or else (if it is bulky) MessagePack in a BytesValue."""

    def __init__(self, name: str, type_: type[T], *, packed: bool = False) -> None:
        self.name, self._type, self._packed = PREFIX + name, type_, packed

    def write(self, feature: FeatureNameStatistics, value: T) -> None:
        stat = feature.custom_stats.add(name=self.name)
        if self._type is float:
            stat.num = value
        elif self._packed:
            stat.any.Pack(BytesValue(value=to_msgpack(value)))
        else:
            # Unsorted, the keys would be in the order in which workers were merged.
            stat.str = to_json(value, sort_keys=True).decode()

    def read(self, feature: FeatureNameStatistics) -> T | None:
        stat: Any = next((stat for stat in feature.custom_stats if stat.name == self.name), None)
        if stat is None or self._type is float:
            return stat and stat.num
        if self._packed:
            return from_msgpack(BytesValue.FromString(stat.any.value).value, self._type)
        return from_json(stat.str, self._type)


class Points(Struct):
    """A Distribution, as it is stored."""

    integral: bool
    exact: bool
    values: bytes  # Little-endian int64 or float64.
    weights: bytes

    @classmethod
    def of(cls, distribution: Distribution) -> Self:
        values, weights, exact = distribution
        return cls(values.dtype.kind == "i", exact, values.tobytes(), weights.tobytes())

    def distribution(self) -> Distribution:
        values = np.frombuffer(self.values, "<i8" if self.integral else "<f8")
        return Distribution(values, np.frombuffer(self.weights), self.exact)


class Extremes(Struct):
    """Where the statistics' own fields are rounded, or are those of strings."""

    least: str
    greatest: str
    nans: int


INFINITIES = CustomStat("num_infinite", float)
EXTREMES = CustomStat("extremes", Extremes)
RANK_ERROR = CustomStat("rank_error", float)
COUNT_ERROR = CustomStat("count_error", float)
POINTS = CustomStat("distribution", Points, packed=True)
WEIGHTED_POINTS = CustomStat("weighted_distribution", Points, packed=True)
COUNTS = CustomStat("frequencies", list[tuple[float, bytes]], packed=True)
WEIGHTED_COUNTS = CustomStat("weighted_frequencies", list[tuple[float, bytes]], packed=True)
LONGEST_VALUE = CustomStat("max_num_bytes", float)
SAMPLE_RATE = CustomStat("sample_rate", float)  # Of the data set, so only on its first feature.
LOGICAL_TYPE = CustomStat("logical_type", LogicalType)
# Of text that spells booleans or times: a serialized FeatureNameStatistics of them as numbers.
AS_NUMBERS = CustomStat("as_numbers", bytes, packed=True)
NULL_COLUMN = CustomStat("null_column", bool)
PARTITION_COLUMN = CustomStat("partition_column", bool)
VARIANTS = CustomStat("kinds", list[Variant])
VIOLATIONS = CustomStat("violations", dict[str, Violations])
