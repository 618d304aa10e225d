"""What tensorflow-metadata has no field for, in a feature's `custom_stats`."""

from typing import Any, Generic, TypeVar

import numpy as np
from google.protobuf.wrappers_pb2 import BytesValue
from msgspec import Struct
from tensorflow_metadata.proto.v0.statistics_pb2 import FeatureNameStatistics

from ..core.locations import Location
from ..core.serializing import from_json, from_msgpack, to_json, to_msgpack

T = TypeVar("T")


class CustomStat(Generic[T]):
    """A number, or else JSON, or else (if it is bulky) MessagePack in a BytesValue."""

    def __init__(self, name: str, type_: type[T], *, packed: bool = False) -> None:
        self.name, self._type, self._packed = f"beamgauge.{name}", type_, packed

    def write(self, feature: FeatureNameStatistics, value: T) -> None:
        stat = feature.custom_stats.add(name=self.name)
        if self._type is float:
            stat.num = value
        elif self._packed:
            stat.any.Pack(BytesValue(value=to_msgpack(value)))
        else:
            stat.str = to_json(value, sort_keys=True).decode()  # Else in the order of merging.

    def read(self, feature: FeatureNameStatistics) -> T | None:
        stat: Any = next((stat for stat in feature.custom_stats if stat.name == self.name), None)
        if stat is None or self._type is float:
            return stat and stat.num
        if self._packed:
            return from_msgpack(BytesValue.FromString(stat.any.value).value, self._type)
        return from_json(stat.str, self._type)


class Points(Struct):
    """Ascending numbers, each with the weight of the values above the last and up to itself."""

    integral: bool
    exact: bool  # Whether these are all the finite values that there are.
    values: bytes  # Little-endian int64 or float64.
    weights: bytes

    def arrays(self) -> tuple[np.ndarray, np.ndarray]:
        return np.frombuffer(self.values, "<i8" if self.integral else "<f8"), np.frombuffer(
            self.weights
        )


class Variant(Struct):
    """One of the kinds, or depths of nesting, that a feature has."""

    kind: str
    depth: int
    count: int
    first: Location | None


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
VARIANTS = CustomStat("kinds", list[Variant])
