"""A seeded sample of whole records, of bounded size."""

from collections.abc import Sequence

import numpy as np

from ..coders.columns import Column, Indices
from ..coders.hashing import Hashes, short_hashes
from ..coders.sampling import draws_for
from ..joins.records import HashedRecords
from ..kernels.matching import first_equal
from .roles import Roles, compact

MOST_CLASSES = 20

# A sample holds this many values. Each record counts for no fewer and no more than the next two,
# so there are from 2,000 to 50,000 records.
_VALUES, _FEWEST_IN_A_RECORD, _MOST_IN_A_RECORD = 2_000_000, 40, 1000
_ANY_DRAW = np.uint64(2**64 - 1)


class Sample:
    """The distinct records with the lowest draws, each with its number of copies.

    A record's draw follows from its content, so no split of the data changes the sample. While the
    label has few values, each of them also keeps its own lowest draws, so that rare ones are there.
    """

    def __init__(self, roles: Roles, seed: int) -> None:
        self._roles, self._seed = roles, seed
        self._parts: list[tuple[HashedRecords, Indices]] = []
        self._trimmed_size = 0
        self._limit = _ANY_DRAW
        self._limits_by_label: dict[int, np.uint64] | None = {}  # None if the labels are many.
        self.is_whole = True  # Whether it has every record.

    def add(self, records: HashedRecords, labels: Hashes) -> None:
        draws = draws_for(records.hashes[:, 0], self._seed)
        is_wanted = draws <= self._limit
        if self._limits_by_label is not None:
            is_beyond = np.zeros(len(records), bool)
            for label, limit in self._limits_by_label.items():
                is_beyond |= (labels == np.uint64(label)) & (draws > limit)
            is_wanted |= ~is_beyond
        rows = np.flatnonzero(is_wanted)
        self.is_whole &= len(rows) == len(records)
        new, copies = self._count_copies(records.hashes.take(rows, 0))
        records = records.take(rows[new])
        records.columns = list(map(compact, records.columns))
        self._include([(records, copies)])

    def _count_copies(self, hashes: Hashes) -> tuple[Indices, Indices]:
        """Count the copies of records held here. Gives each other record once, with its copies."""
        known = [records.hashes for records, _ in self._parts]
        bounds = np.cumsum([0, *map(len, known)])
        firsts = first_equal(np.concatenate([*known, hashes]))[bounds[-1] :]
        *of_known, of_new = np.split(np.bincount(firsts, minlength=bounds[-1]), bounds[1:])
        for (_, copies), more in zip(self._parts, of_known, strict=True):
            copies += more
        new = np.flatnonzero(of_new)
        return new, of_new[new]

    def merge(self, other: "Sample") -> None:
        self.is_whole &= other.is_whole
        if other._limits_by_label is None:
            self._limits_by_label = None
        self._include(other._parts)

    def _include(self, parts: Sequence[tuple[HashedRecords, Indices]]) -> None:
        self._parts += [(records, copies) for records, copies in parts if len(records)]
        if sum(len(records) for records, _ in self._parts) > 2 * self._trimmed_size:
            self.trimmed()

    def trimmed(self) -> tuple[HashedRecords, Indices]:
        """The records, in the order of their locations, and the copies of each."""
        if len(self._parts) == 1 and len(self._parts[0][0]) == self._trimmed_size:
            return self._parts[0]
        records = HashedRecords.concat([records for records, _ in self._parts])
        copies = np.concatenate([np.empty(0, np.int64), *(copies for _, copies in self._parts)])
        order = records.in_order(np.arange(len(records)))
        firsts = first_equal(records.hashes.take(order, 0))
        copies = np.bincount(firsts, copies[order], len(records)).astype(np.int64)
        distinct = np.flatnonzero(copies)
        kept = distinct[self._choose(records, order[distinct])]
        self.is_whole &= len(kept) == len(distinct)
        self._parts = [(records.take(order[kept]), copies[kept])]
        self._trimmed_size = len(kept)
        return self._parts[0]

    def _choose(self, records: HashedRecords, rows: Indices) -> np.ndarray:
        """Which of these rows are within the limits, which are set anew."""
        draws = draws_for(records.hashes[rows, 0], self._seed)
        sizes = _value_counts(records.columns, len(records))[rows]
        sizes = sizes.clip(_FEWEST_IN_A_RECORD, _MOST_IN_A_RECORD)
        self._limit = _limit(draws, sizes, _VALUES)
        is_kept = draws <= self._limit
        labels = short_hashes(self._roles.split(records.columns).label, len(records))[rows]
        classes = np.unique(labels)
        if self._limits_by_label is None or np.count_nonzero(classes) > MOST_CLASSES:
            self._limits_by_label = None
            return is_kept
        for label in classes:
            has_it = labels == label
            limit = _limit(draws[has_it], sizes[has_it], _VALUES // MOST_CLASSES)
            self._limits_by_label[int(label)] = limit
            is_kept |= has_it & (draws <= limit)
        return is_kept


def _value_counts(columns: list[Column], rows: int) -> np.ndarray:
    counts = np.zeros(rows, np.int64)
    for column in columns:
        if len(column.values):
            counts += np.bincount(column.value_rows(), minlength=rows)
    return counts


def _limit(draws: Hashes, sizes: np.ndarray, room: int) -> np.uint64:
    """The draw of the record that fills the room, if they are taken from the lowest up."""
    if sizes.sum() < room:
        return _ANY_DRAW
    order = draws.argsort()
    return draws[order[sizes[order].cumsum().searchsorted(room)]]
