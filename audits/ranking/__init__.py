"""The features, by how well each alone predicts the label."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from ...coders.columns import Column, Indices, Strings, numbers_of
from ...coders.hashing import short_hashes
from ...core.kinds import NUMERIC, Kind
from ...core.paths import FeaturePath
from ...joins.records import HashedRecords
from ..roles import Roles
from ..sample import MOST_CLASSES
from .scoring import Grouping, Target

FEWEST_RECORDS = 20  # With fewer, some feature would predict the label by chance.
FEWEST_OF_A_CLASS = 5

_RANGES = 4, 16, 128  # Numbers are cut into so many, and the best cut counts.


class Scores(NamedTuple):
    by_feature: dict[FeaturePath, float]  # From 0 for nothing to 1 for a copy of the label.
    records: int  # That they were measured on.


def scores_of(sample: HashedRecords, copies: Indices, roles: Roles) -> Scores | None:
    """None if the label has too few records, or too few classes that have enough."""
    rows, target = _target(roles.split(sample.columns).label, copies)
    if target is None:
        return None
    if len(rows) < len(sample):
        sample = sample.take(rows)
    scores = {}
    for path, columns in sample.as_block().by_path.items():
        if roles.of(path) == "feature":
            found = (target.score(grouping) for grouping in _groupings(columns, len(sample)))
            scores[path] = round(max([0.0, *found]), 4)
    return Scores(scores, int(target.copies.sum()))


def _target(columns: list[Column], copies: Indices) -> tuple[Indices, Target | None]:
    """The rows whose label can be predicted, and their labels."""
    labels = short_hashes(columns, len(copies))
    rows = np.flatnonzero(labels)
    if copies[rows].sum() < FEWEST_RECORDS:
        return rows, None
    distinct, classes = np.unique(labels[rows], return_inverse=True)
    numbered, means = _means(columns)
    if len(distinct) > MOST_CLASSES and 2 * len(numbered) > len(rows):
        return numbered, Target.of_numbers(means, copies[numbered])
    is_frequent = np.bincount(classes, copies[rows]) >= FEWEST_OF_A_CLASS
    rows = rows[is_frequent[classes]]
    return rows, Target.of_classes(labels[rows], copies[rows]) if is_frequent.sum() > 1 else None


def _groupings(columns: list[Column], row_count: int) -> Iterator[Grouping]:
    """Ways to group rows by a feature. A row that lacks it is in no group."""
    hashes = short_hashes(columns, row_count)
    rows = np.flatnonzero(hashes != 0)
    distinct, groups = np.unique(hashes[rows], return_inverse=True)
    yield Grouping(rows, groups, is_by_value=True)
    if len(distinct) <= _RANGES[0]:
        return
    yield Grouping(rows, np.zeros(len(rows), np.int64))  # Only by whether there is a value.
    yield from _ranges(*_means(columns))
    for column in columns:
        if len(column.values) > len(rows):  # Some records have several values.
            owners, lengths = np.unique(column.value_rows(), return_counts=True)
            yield from _ranges(owners, lengths)
            if column.kind != Kind.FLOAT:
                yield _members(column)


def _means(columns: list[Column]) -> tuple[Indices, np.ndarray]:
    """The rows that have numbers, and the mean of each one's."""
    numeric = [column for column in columns if column.kind in NUMERIC]
    if not numeric:
        return np.empty(0, np.int64), np.empty(0)
    owners = np.concatenate([column.value_rows() for column in numeric])
    rows, places = np.unique(owners, return_inverse=True)
    numbers = np.concatenate([np.asarray(column.values) for column in numeric])
    means = np.bincount(places, numbers) / np.bincount(places)
    return rows[~np.isnan(means)], means[~np.isnan(means)]


def _ranges(rows: Indices, numbers: np.ndarray) -> Iterator[Grouping]:
    """By ranges with equally many records. The labels have no say, or they would leak in."""
    _, places, counts = np.unique(numbers, return_inverse=True, return_counts=True)
    middles = (counts.cumsum() - counts / 2) / len(numbers)
    for parts in _RANGES if len(numbers) else ():
        yield Grouping(rows, (middles * parts).astype(np.int64)[places])


def _members(column: Column) -> Grouping:
    """A row is in the group of each of its values."""
    if isinstance(column.values, Strings):
        codes = numbers_of(pc.dictionary_encode(column.values.to_arrow()).indices, np.int32)
    else:
        codes = np.unique(column.values, return_inverse=True)[1]
    span = int(codes.max()) + 1
    return Grouping(*np.divmod(np.unique(column.value_rows() * span + codes), span))
