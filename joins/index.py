"""Comparing the records of one portion of a join."""

from typing import NamedTuple

import numpy as np

from ..coders.columns import Indices
from ..kernels.matching import first_equal
from .records import HashedRecords


class Matches(NamedTuple):
    """Pairs of records with equal hashes, in the order of the looked-up records' locations."""

    rows: Indices  # Of the records that were looked up.
    indexed_rows: Indices  # Of `Index.records`.


class Index:
    """The earliest record with each hash, by the path of its file and its position there."""

    def __init__(self) -> None:
        self.records = HashedRecords.concat([])

    def add(self, batch: HashedRecords) -> HashedRecords:
        """Take in more records. Gives those that prove to repeat an earlier one, in order.

        They may include some of an earlier batch. Over all calls, each repeat is given once.
        """
        records = HashedRecords.concat([self.records, batch])
        firsts = first_equal(records.hashes)
        # Only records that share their hash need to be put in order, and most often few do.
        shared = records.in_order(np.flatnonzero(np.bincount(firsts)[firsts] > 1))
        repeats = shared[first_equal(records.hashes.take(shared, 0)) != np.arange(len(shared))]
        self.records = records
        if len(repeats):
            self.records = records.take(np.delete(np.arange(len(records)), repeats))
        return records.take(repeats)

    def look_up(self, batch: HashedRecords) -> Matches:
        """The records whose hash is in the index, each with the one record that has it there."""
        known = len(self.records)
        firsts = first_equal(np.concatenate([self.records.hashes, batch.hashes]))[known:]
        rows = batch.in_order(np.flatnonzero(firsts < known))
        return Matches(rows, firsts[rows])
