"""The partitions that one is compared with, and their readings lined up in matrices."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...core.logical_types import DATE
from ...core.paths import ROOT, FeaturePath
from ...core.periods import Period
from ...summaries.metrics import METRICS, Metric
from ...summaries.metrics.metric import Watch
from .measuring import READING, SAMPLED, Metrics, Series, feature_ids

FEWEST_PARTITIONS = 8
# How many learnt partitions a verdict looks back over. For hours, see `_is_like_hour`.
LOOKBACK: dict[Period, int] = {"hour": 62, "day": 28, "week": 28, "month": 28}
SECONDS: dict[Period, int] = {"hour": 3600, "day": 86_400, "week": 604_800, "month": 2_629_800}

_ACCEPTED_FOR = timedelta(days=21)
_TABLE = list(METRICS.values())
_PLACES = {name: place for place, name in enumerate(METRICS)}
_SCALES = np.array([metric.scale for metric in _TABLE])
_ARE_KEYED = np.array([metric.is_keyed for metric in _TABLE])
_WATCHES = np.rec.fromrecords(
    [metric.watch or Watch(np.nan) for metric in _TABLE], dtype=list(Watch.__annotations__.items())
)


class Past(NamedTuple):
    start: datetime
    metrics: Metrics
    status: str


def farthest(period: Period) -> int:
    """How many partitions back a verdict may look, as it passes over those that were not learnt."""
    return 24 * LOOKBACK["day"] + 1 if period == "hour" else 4 * LOOKBACK[period]


def worth_reading(earlier: Sequence[datetime], start: datetime, period: Period) -> list[datetime]:
    """Those of the earlier partitions, in order of time, that a verdict may learn from."""
    earlier = earlier[-farthest(period) :]
    if period != "hour":
        return list(earlier)
    older, latest = earlier[:-FEWEST_PARTITIONS], earlier[-FEWEST_PARTITIONS:]
    return [*(each for each in older if _is_like_hour(each, start)), *latest]


def chosen(past: Sequence[Past], start: datetime, period: Period) -> list[Past]:
    """The partitions to learn from, the oldest first."""
    learnt = [each for each in past if each.status in ("good", "accepted")]
    if period == "hour":
        alike = [p for p in learnt if _is_like_hour(p.start, start) or p.status == "accepted"]
        learnt = alike if len(alike) >= FEWEST_PARTITIONS else learnt
    return learnt[-LOOKBACK[period] :]


def _is_like_hour(earlier: datetime, start: datetime) -> bool:
    """An hour is most like that of other days, and the hour before shows how each day went."""
    return (start.hour - earlier.hour) % 24 <= 1


def _position(start: datetime, period: Period) -> float:
    """In periods, by the clocks, since people keep their hours when those change."""
    if period == "month":
        return 12 * start.year + start.month
    return (start.replace(tzinfo=None) - datetime.min).total_seconds() / SECONDS[period]


class Window:
    """Each matrix has a row for each earlier partition and then today, and a column for a series.

    The series are today's, the last partition's and those that most partitions had.
    """

    def __init__(self, today: Metrics, start: datetime, past: list[Past], period: Period) -> None:
        self.start, self.period, self.past = start, period, past
        self.partitions = [*(each.metrics for each in past), today]
        starts = [*(each.start for each in past), start]
        self.times = np.round(
            [_position(each, period) - _position(start, period) for each in starts]
        )
        # The partitions that today's may be like, however unusual they were.
        self.precedents = [
            row
            for row, each in enumerate(past)
            if each is past[-1]
            or (each.status == "accepted" and start - each.start <= _ACCEPTED_FOR)
        ]

        sizes = [len(each.keys) for each in self.partitions]
        rows = np.arange(len(sizes)).repeat(sizes)
        readings = np.frombuffer(b"".join(map(_in_todays_terms, self.partitions)), READING)
        ids, first_readings, series = np.unique(
            readings["series"], return_index=True, return_inverse=True
        )
        is_usual = 2 * np.bincount(series, rows < len(past)) >= len(past)
        is_kept = is_usual.copy()
        is_kept[series[rows >= len(past) - 1]] = True
        is_kept &= readings["metric"][first_readings] < len(_TABLE)

        self.ids, self.is_usual = ids[is_kept], is_usual[is_kept]
        self._sources = (
            rows[first_readings[is_kept]],
            first_readings[is_kept],
            np.cumsum([0, *sizes]),
        )
        self.features = readings["feature"][first_readings[is_kept]]
        self._metrics = readings["metric"][first_readings[is_kept]]
        self.scales, self.watches = (
            _SCALES[self._metrics],
            _WATCHES[self._metrics].view(np.recarray),
        )

        columns, wanted = (is_kept.cumsum() - 1)[series], is_kept[series]
        self.values, self.supports, self.spreads = (
            self._matrix(rows[wanted], columns[wanted], readings[field][wanted])
            for field in ("value", "support", "spread")
        )
        self._fill_in_keys(rows, readings)
        self._fill_in_missing()
        self._fill_in_samples()
        is_passing = ~is_usual[series] & _among(readings["metric"], "value", "category")
        self.passing_shares = self._greatest(
            self.features,
            rows[is_passing],
            readings["feature"][is_passing],
            readings["value"][is_passing],
        )

    @property
    def today(self) -> np.ndarray:
        return self.values[-1]

    @property
    def records(self) -> np.ndarray:
        return self.values[:, self.where("count") & (self.features == ROOT_ID)][:, 0]

    def where(self, *names: str) -> np.ndarray:
        """Which columns are of these metrics."""
        return _among(self._metrics, *names)

    def are_dates(self) -> np.ndarray:
        """Which columns are of features that hold dates today."""
        paths = [each.path for each in self.partitions[-1].features if each.logical_type == DATE]
        return np.isin(self.features, feature_ids(paths))

    def metric(self, column: int) -> Metric:
        return _TABLE[self._metrics[column]]

    def peers(self) -> np.ndarray:
        """For each column, how many usual series its metric has, or 1."""
        return np.maximum(np.bincount(self._metrics, self.is_usual)[self._metrics], 1)

    def series(self, column: int) -> Series:
        rows, readings, offsets = self._sources
        key = self.partitions[rows[column]].keys[readings[column] - offsets[rows[column]]]
        return Series(self.paths[int(self.features[column])], self.metric(column).name, key)

    def commonest(self, path: FeaturePath) -> str:
        """The key of the feature's commonest value today."""
        are_its = self.where("value", "category") & (self.features == feature_ids([path])[0])
        return self.series(np.where(are_its, np.nan_to_num(self.today), -1).argmax().item()).key

    @cached_property
    def paths(self) -> dict[int, FeaturePath]:
        """By their ids."""
        paths = {ROOT, *(feature.path for each in self.partitions for feature in each.features)}
        return dict(zip(feature_ids(paths).tolist(), paths, strict=True))

    def _matrix(self, rows: np.ndarray, columns: np.ndarray, numbers: np.ndarray) -> np.ndarray:
        matrix = np.full((len(self.partitions), len(self.ids)), np.nan)
        matrix[rows, columns] = numbers
        return matrix

    def _greatest(
        self, of_columns: np.ndarray, rows: np.ndarray, groups: np.ndarray, numbers: np.ndarray
    ) -> np.ndarray:
        """For each row and column, the greatest of the numbers in the column's group, or 0."""
        known, places = np.unique(of_columns, return_inverse=True)
        found = np.minimum(known.searchsorted(groups), len(known) - 1)
        matches = known[found] == groups
        greatest = np.zeros((len(self.partitions), len(known)))
        np.maximum.at(greatest, (rows[matches], found[matches]), numbers[matches])
        return greatest[:, places]

    def _fill_in_keys(self, rows: np.ndarray, readings: np.ndarray) -> None:
        """A key that a partition does not list has a share of 0, if the metric applied there."""
        is_keyed = _ARE_KEYED[self._metrics]
        groups = readings["feature"] + readings["metric"]
        supports = self._greatest(self.features + self._metrics, rows, groups, readings["support"])
        is_unlisted = np.isnan(self.values) & is_keyed & (supports > 0)
        self.values[is_unlisted], self.supports[is_unlisted] = 0, supports[is_unlisted]

    def _fill_in_missing(self) -> None:
        """A feature that a partition lacks is missing from all its records."""
        records = self.records[:, None]
        is_absent = np.isnan(self.values) & self.where("missing") & (records > 0)
        self.values[is_absent] = 1
        self.supports = np.where(is_absent, records, self.supports)

    def _fill_in_samples(self) -> None:
        """The share of each sample that an earlier partition of the window has too."""
        samples = np.frombuffer(b"".join(each.packed_samples for each in self.partitions), SAMPLED)
        rows = np.arange(len(self.partitions)).repeat([len(p.samples) for p in self.partitions])
        _, firsts, which = np.unique(
            samples["series"] ^ samples["hash"], return_index=True, return_inverse=True
        )
        is_counted = np.isin(samples["series"], self.ids) & (rows[firsts][which] < rows)
        seen = np.zeros_like(self.values)
        np.add.at(seen, (rows[is_counted], self.ids.searchsorted(samples["series"][is_counted])), 1)
        columns = self.where("overlap", "known")
        self.values[:, columns] = seen[:, columns] / self.supports[:, columns]
        # The oldest has none before it, so it takes the value of the next.
        self.values[0, columns] = self.values[1, columns] if self.past else np.nan


ROOT_ID = feature_ids([ROOT])[0]


def _among(metrics: np.ndarray, *names: str) -> np.ndarray:
    is_named = np.zeros(len(METRICS) + 1, bool)
    is_named[[_PLACES[name] for name in names]] = True
    return is_named[metrics]


def _in_todays_terms(metrics: Metrics) -> bytes:
    """Its readings, with each metric's place in this release's table, or the place after it."""
    if metrics.names == list(METRICS):
        return metrics.packed_readings
    readings = metrics.readings.copy()
    readings["metric"] = np.take(
        [_PLACES.get(n, len(_PLACES)) for n in metrics.names], readings["metric"]
    )
    return readings.tobytes()
