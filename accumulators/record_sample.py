"""A sample of records by their hashes, which shows duplicates and overlap without a shuffle."""

from math import sqrt
from typing import Any, NamedTuple

import numpy as np

from ..coders.blocks import Block
from ..coders.hashing import Hashes, short_hashes
from .accumulator import Accumulator

SIZE = 4096
_LARGEST_HASH = 2**64 - 1

# A record with no values hashes to 0. This moves it to where it is as rarely sampled as any other.
_OFFSET = np.uint64(0x3C6EF372FE94F82B)


class Estimate(NamedTuple):
    """A share of records, and its standard error, which is 0 if every record was looked at."""

    share: float
    noise: float


class RecordSample(Accumulator):
    """The smallest hashes of records, each with the number of records that have it.

    Equal records hash alike, so the sample has all copies of a record or none, in every data set.
    The section's version is also that of the hash.
    """

    section = "record_sample"

    def __init__(self) -> None:
        self.records = 0  # Fewer than the profile's, if it was merged with one that has no sample.
        self.hashes: Hashes = np.empty(0, np.uint64)  # Ascending.
        self.counts = np.empty(0, np.int64)

    def add(self, block: Block) -> None:
        """Partition columns are left out, so that an old load in a new folder shows as a copy."""
        columns = [c for c in block.columns if c.path not in block.partition_columns]
        hashes = short_hashes(columns, block.rows) + _OFFSET
        self.records += block.rows
        self._include(*np.unique(hashes[hashes <= self._limit], return_counts=True))

    def merge(self, other: "RecordSample") -> None:
        self.records += other.records
        self._include(other.hashes, other.counts)

    def _include(self, hashes: Hashes, counts: np.ndarray) -> None:
        if not len(hashes):
            return
        hashes = np.concatenate([self.hashes, hashes[:SIZE]])
        counts = np.concatenate([self.counts, counts[:SIZE]])
        order = hashes.argsort(kind="stable")  # This kind is quick on two ascending runs.
        hashes, counts = hashes[order], counts[order]
        firsts = np.flatnonzero(np.concatenate([[True], hashes[1:] != hashes[:-1]]))
        self.hashes = hashes[firsts[:SIZE]]
        self.counts = np.add.reduceat(counts, firsts)[:SIZE].copy()

    @property
    def _limit(self) -> np.uint64:
        """Every record with a hash up to this one is in the sample."""
        return self.hashes[-1] if len(self.hashes) == SIZE else np.uint64(_LARGEST_HASH)

    def duplicates(self) -> Estimate:
        """The share of records that repeat an earlier one."""
        if not self.records:
            return Estimate(0.0, 0.0)
        rate = _rate(self._limit)
        by_counts = _share(self.counts - 1, self.counts, rate)
        if rate == 1:
            return by_counts
        # The counts mislead if a few records have most of the copies, whether the sample holds
        # those or not. How densely the hashes lie tells the number of distinct records even then.
        distinct = (SIZE - 1) / rate / self.records
        by_density = Estimate(max(1 - distinct, 0.0), distinct * sqrt((1 - rate) / SIZE))
        disagree = abs(by_counts.share - by_density.share) > 5 * by_density.noise
        return by_density if disagree or by_density.noise < by_counts.noise else by_counts

    @property
    def nbytes(self) -> int:
        return self.hashes.nbytes + self.counts.nbytes

    def __getstate__(self) -> dict[str, Any]:
        counts = self.counts.tolist()  # Most are 1, which takes one byte in this form.
        return {"records": self.records, "hashes": self.hashes.tobytes(), "counts": counts}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.records = state["records"]
        self.hashes = np.frombuffer(state["hashes"], np.uint64)
        self.counts = np.array(state["counts"], np.int64)
        if self.counts.shape != self.hashes.shape or not 0 <= self.counts.sum() <= self.records:
            raise ValueError("the sample's counts do not fit its hashes and its records")


def _rate(limit: np.uint64) -> float:
    """The chance that a record's hash is within the limit."""
    return int(limit) / _LARGEST_HASH


def _share(parts: np.ndarray, counts: np.ndarray, rate: float) -> Estimate:
    """The share of all records, given how many of the copies of each sampled one belong to it."""
    total = counts.sum()
    share = parts.sum() / total
    # A sample that shows no spread still cannot tell what is rarer than one of its records.
    spread = max(np.square(parts - share * counts).sum() / total**2, 1 / len(counts) ** 2)
    return Estimate(float(share), sqrt(spread * (1 - rate)))
