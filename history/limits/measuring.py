"""All that is kept of one partition to learn limits from. It is made without the others."""

import math
from collections.abc import Collection, Iterator, Sequence
from datetime import datetime
from itertools import islice
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from ...coders.columns import Strings
from ...core.logical_types import LogicalType
from ...core.paths import ROOT, FeaturePath
from ...kernels.frequencies import hashes
from ...summaries.metrics import METRICS, readings_of
from ...summaries.metrics.metric import Reading
from ...summaries.summary import Summary
from .calendars import calendar_share

# Series and features are known by hashes of their names, so that NumPy can line up partitions.
READING = np.dtype(
    [
        ("series", "<u8"),
        ("feature", "<u8"),
        ("metric", "u1"),  # Its place in `Metrics.names`.
        ("value", "<f8"),
        ("support", "<f8"),
        ("spread", "<f8"),
    ]
)
SAMPLED = np.dtype([("series", "<u8"), ("hash", "<u8")])

_SAMPLED_RECORDS, _SAMPLED_VALUES = 256, 32


class Series(NamedTuple):
    """One number that is followed over time. Its key may be a value from the data."""

    path: FeaturePath
    metric: str
    key: str = ""


class Feature(Struct, array_like=True):
    path: FeaturePath
    logical_type: LogicalType | None  # What its numbers mean.
    calendar: float  # See `calendar_share`.


class Metrics(Struct):
    features: list[Feature]
    names: list[str]  # Of the metrics.
    keys: list[str]  # One for each reading.
    packed_readings: bytes
    packed_samples: bytes  # The hashes of some records and values, to find them again later.

    @property
    def readings(self) -> np.ndarray:
        return np.frombuffer(self.packed_readings, READING)

    @property
    def samples(self) -> np.ndarray:
        return np.frombuffer(self.packed_samples, SAMPLED)

    def values(self) -> dict[Series, float]:
        paths = [ROOT, *(feature.path for feature in self.features)]
        by_id = dict(zip(feature_ids(paths).tolist(), paths, strict=True))
        rows = self.readings[["feature", "metric", "value"]].tolist()
        return {
            Series(by_id[feature], self.names[metric], key): value
            for (feature, metric, value), key in zip(rows, self.keys, strict=True)
            if not math.isnan(value)
        }

    def values_of(self, series: Sequence[Series]) -> np.ndarray:
        """NaN for none. A key that is gone has a share of 0, and a feature is all missing."""
        readings = self.readings
        values = looked_up(readings, series_ids(series))["value"]
        for place in np.flatnonzero(np.isnan(values)).tolist():
            path, metric, key = series[place]
            measured = readings["metric"][readings["feature"] == feature_ids([path])[0]]
            if key and metric in self.names and self.names.index(metric) in measured:
                values[place] = 0
            elif metric == "missing" and not len(measured):
                values[place] = 1
        return values


def looked_up(rows: np.ndarray, ids: np.ndarray) -> np.ndarray:
    """The row of each of these series, or one of NaNs."""
    blank = np.zeros(1, rows.dtype)
    for name in rows.dtype.names or ():
        if rows.dtype[name].kind == "f":
            blank[name] = np.nan
    ordered = np.concatenate([rows[rows["series"].argsort()], blank])
    places = ordered["series"][:-1].searchsorted(ids)
    return ordered[np.where(ordered["series"][places] == ids, places, -1)]


def measure(data: Summary, start: datetime) -> Metrics:
    rows = [
        (Series(path, metric.name, reading.key), reading)
        for metric in METRICS.values()
        for path, reading in readings_of(metric, data, start)
        if math.isfinite(reading.value)
    ]
    samples = dict(_samples(data))
    # How much of a sample was seen before depends on the window, which fills in these values.
    rows += [(series, Reading(np.nan, len(sample))) for series, sample in samples.items()]

    names = list(METRICS)
    readings = np.zeros(len(rows), READING)
    readings["series"] = series_ids([series for series, _ in rows])
    readings["feature"] = feature_ids([series.path for series, _ in rows])
    readings["metric"] = [names.index(series.metric) for series, _ in rows]
    for field in ("value", "support", "spread"):
        readings[field] = [getattr(reading, field) for _, reading in rows]

    sampled = np.zeros(sum(map(len, samples.values())), SAMPLED)
    sampled["series"] = series_ids(samples).repeat([len(sample) for sample in samples.values()])
    sampled["hash"] = np.concatenate([sampled["hash"][:0], *samples.values()])

    features = [
        Feature(path, feature.type_of_numbers, calendar_share(feature, start))
        for path, feature in data.features.items()
    ]
    keys = [series.key for series, _ in rows]
    return Metrics(features, names, keys, readings.tobytes(), sampled.tobytes())


def _samples(data: Summary) -> Iterator[tuple[Series, np.ndarray]]:
    if data.records and data.sample:
        yield Series(ROOT, "overlap"), data.sample.hashes[:_SAMPLED_RECORDS]
    for path, feature in data.features.items():
        if feature.text.counts and not feature.as_numbers:
            yield Series(path, "known"), _hashes(list(islice(feature.text.counts, _SAMPLED_VALUES)))


def series_ids(series: Collection[Series]) -> np.ndarray:
    return _hashes(["\0".join([*path, metric, key]).encode() for path, metric, key in series])


def feature_ids(paths: Collection[FeaturePath]) -> np.ndarray:
    return _hashes(["\0".join([*path, ""]).encode() for path in paths])


def _hashes(strings: list[bytes]) -> np.ndarray:
    return hashes(Strings.of(strings)).view(np.uint64)
