"""How the features of paired records differ."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from ..accumulators.violations import MOST_EXAMPLES
from ..coders.columns import Column, Indices
from ..coders.hashing import short_hashes
from ..core.kinds import NUMERIC, Kind
from ..core.paths import FeaturePath
from ..joins.index import Matches
from ..joins.records import HashedRecords
from .at_fault import RecordsAtFault, shown_values
from .roles import Roles


@dataclass
class FeatureSkew:
    """The serving records in which a feature differs from training."""

    at_fault: RecordsAtFault = field(default_factory=RecordsAtFault)
    only_in_training: int = 0
    only_at_serving: int = 0

    def merge(self, other: "FeatureSkew") -> None:
        self.at_fault.merge(other.at_fault)
        self.only_in_training += other.only_in_training
        self.only_at_serving += other.only_at_serving


def skew_of(
    train: HashedRecords, serving: HashedRecords, pairs: Matches, roles: Roles, tolerance: float
) -> Iterator[tuple[FeaturePath, FeatureSkew]]:
    """For each feature that differs in any pair."""
    in_training, at_serving = train.as_block().by_path, serving.as_block().by_path
    ids = roles.id_parts(serving.columns)
    for path in in_training.keys() | at_serving.keys():
        if roles.of(path) == "id":
            continue
        trained, served = in_training.get(path, []), at_serving.get(path, [])
        before = short_hashes(trained, len(train))[pairs.indexed_rows]
        after = short_hashes(served, len(serving))[pairs.rows]
        differ = np.flatnonzero(before != after)
        if roles.of(path) == "label":
            differ = differ[(before[differ] != 0) & (after[differ] != 0)]
        if len(differ) and any(column.kind == Kind.FLOAT for column in (*trained, *served)):
            left = [column.take(pairs.indexed_rows[differ], len(train)) for column in trained]
            right = [column.take(pairs.rows[differ], len(serving)) for column in served]
            differ = differ[~_are_close(left, right, len(differ), tolerance)]
        if not len(differ):
            continue
        first = differ[:MOST_EXAMPLES]
        values = map(
            "{} → {}".format,
            shown_values(trained, pairs.indexed_rows[first]),
            shown_values(served, pairs.rows[first]),
        )
        at_fault = RecordsAtFault.of(serving, pairs.rows[differ], ids, list(values))
        lacking = (int(np.count_nonzero(side[differ] == 0)) for side in (after, before))
        yield path, FeatureSkew(at_fault, *lacking)


def _are_close(left: list[Column], right: list[Column], rows: int, tolerance: float) -> np.ndarray:
    """For each row, whether the two sides differ in nothing but small errors of their floats."""
    are_close = short_hashes(map(_zeroed, left), rows) == short_hashes(map(_zeroed, right), rows)
    if not are_close.any():
        return are_close
    (owners, a), (_, b) = _numbers(left, are_close), _numbers(right, are_close)
    dtypes = [np.asarray(c.values).dtype for c in (*left, *right) if c.kind == Kind.FLOAT]
    with np.errstate(over="ignore", invalid="ignore"):
        gap = abs(a - b)
        is_near = np.isfinite(gap) & (gap <= tolerance * np.maximum(abs(a), abs(b)).clip(1))
        if np.float32 in dtypes:
            is_near |= a.astype(np.float32) == b.astype(np.float32)
        else:  # Whole numbers are counts, ids and times, and have no error of rounding.
            is_near &= (a != np.trunc(a)) | (b != np.trunc(b))
    are_close[owners[~(is_near | (a == b) | (np.isnan(a) & np.isnan(b)))]] = False
    return are_close


def _zeroed(column: Column) -> Column:
    """With its shape, but not its numbers."""
    if column.kind not in NUMERIC:
        return column
    return column.replace(values=np.zeros_like(column.values))


def _numbers(columns: list[Column], is_wanted: np.ndarray) -> tuple[Indices, np.ndarray]:
    """The numbers of the wanted rows, with the row of each, in the order of the rows."""
    numeric = [column for column in columns if column.kind in NUMERIC]
    owners = np.concatenate([np.empty(0, np.int64), *(column.value_rows() for column in numeric)])
    numbers = np.concatenate([np.empty(0), *(np.asarray(column.values) for column in numeric)])
    kept = np.flatnonzero(is_wanted[owners])
    kept = kept[owners[kept].argsort(kind="stable")]
    return owners[kept], numbers[kept]
