"""Dealing records into partitions by their hashes, and spilling what does not fit in memory."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..core.parcels import Spilled, spill, unpack
from .records import HashedRecords

BUFFER_BYTES = 16 << 20  # What a router holds before it spills.
PORTION_BYTES = 80 << 20  # What is joined at once. The work takes a few times as much.

_MOST_PARTITIONS = 256
_MOST_ROUNDS = 4  # Each round of dealing goes by another 16 bits of the hash.


@dataclass(frozen=True)
class Chunk:
    """Some records of one partition, or where they were spilt. It is what a job shuffles."""

    tag: Hashable  # Tells apart the sets of records that meet in a join.
    nbytes: int
    content: HashedRecords | Spilled

    def load(self) -> HashedRecords:
        return self.content if isinstance(self.content, HashedRecords) else unpack(self.content)


class Router:
    """Deals one reader's records into numbered chunks. Equal hashes get the same number.

    All the routers of a join must have the same number of partitions. With a staging folder,
    records beyond the buffer are written there, and their chunks hold only a file's name.
    """

    def __init__(self, partitions: int, staging: str | None, round_: int = 0) -> None:
        self._partitions = min(partitions, _MOST_PARTITIONS)
        self._staging, self._round = staging, round_
        self._buffer: dict[Hashable, list[HashedRecords]] = defaultdict(list)
        self._buffered_bytes = 0
        self._chunks: list[tuple[int, Chunk]] = []

    def add(self, tag: Hashable, records: HashedRecords) -> None:
        self._buffer[tag].append(records)
        self._buffered_bytes += records.nbytes
        if self._buffered_bytes > BUFFER_BYTES:
            self._chunks += _spill(self._deal(), self._staging) if self._staging else self._deal()

    def chunks(self) -> list[tuple[int, Chunk]]:
        """All that has not been given yet, with the numbers of the partitions."""
        return [*self.dealt(), *self._deal()]

    def dealt(self) -> list[tuple[int, Chunk]]:
        """As `chunks`, but what is in the buffer stays there."""
        chunks, self._chunks = self._chunks, []
        return chunks

    def _deal(self) -> Iterator[tuple[int, Chunk]]:
        self._buffered_bytes = 0
        while self._buffer:
            tag, parts = self._buffer.popitem()
            records = HashedRecords.concat(parts)
            bits = (records.hashes[:, 0] >> np.uint64(16 * self._round)).astype(np.uint16)
            numbers = (bits % np.uint16(self._partitions)).astype(np.uint8)
            if self._partitions > 1:
                records = records.take(numbers.argsort(kind="stable"))
            for number, (first, end) in enumerate(pairwise([0, *np.bincount(numbers).cumsum()])):
                if first < end:
                    part = records.slice(first, end)
                    yield number, Chunk(tag, part.nbytes, part)


def _spill(chunks: Iterable[tuple[int, Chunk]], staging: str) -> Iterator[tuple[int, Chunk]]:
    """Not deflated: hashes do not shrink, and the attempt costs more than the rest of a join."""
    labelled = (((number, chunk.tag, chunk.nbytes), chunk.content) for number, chunk in chunks)
    for (number, tag, nbytes), place in spill(staging, labelled, deflate=False):
        yield number, Chunk(tag, nbytes, place)


class Portion:
    """Chunks that hold all the records of some hashes."""

    def __init__(self, chunks: Sequence[Chunk]) -> None:
        self._chunks = chunks

    def batches(self, tag: Hashable) -> Iterator[HashedRecords]:
        """The records of a tag. They are in one batch, unless very many have one hash."""
        batch, size = [], 0
        for chunk in self._chunks:
            if chunk.tag == tag:
                batch.append(chunk.load())
                size += chunk.nbytes
            if size > PORTION_BYTES:
                yield HashedRecords.concat(batch)
                batch, size = [], 0
        if batch:
            yield HashedRecords.concat(batch)


def portions(chunks: Iterable[Chunk], staging: str | None, round_: int = 1) -> Iterator[Portion]:
    """One partition's chunks, dealt again until the distinct records of each part fit in memory."""
    chunks = list(chunks)
    size = sum(chunk.nbytes for chunk in chunks)
    if size <= PORTION_BYTES or round_ == _MOST_ROUNDS:
        yield Portion(chunks)
        return
    router = Router(math.ceil(2 * size / PORTION_BYTES), staging, round_)
    for chunk in chunks:
        router.add(chunk.tag, chunk.load())
    by_number = defaultdict(list)
    for number, chunk in router.chunks():
        by_number[number].append(chunk)
    for part in by_number.values():
        yield from portions(part, staging, round_ + 1)
