"""The hashed keys of the records, held until all of them can be compared."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from ..joins import routing
from ..joins.index import Index
from ..joins.records import HashedRecords
from ..joins.routing import Chunk, Router, portions
from .accumulator import Accumulator

_PARTITIONS = 64


@dataclass
class Keys(Accumulator):
    """Keys grow with the data, so they are spread over workers by hash, and are never stored.

    With a staging folder, what does not fit in a buffer waits there. Each set of keys has a tag.
    """

    section = "keys"
    stored = False

    staging: str | None = None
    buffer: list[Chunk] = field(default_factory=list)
    dealt: list[tuple[int, Chunk]] = field(default_factory=list)  # With their partitions.

    def add(self, tag: str, records: HashedRecords) -> None:
        self.buffer.append(Chunk(tag, records.nbytes, records))
        if sum(chunk.nbytes for chunk in self.buffer) > routing.BUFFER_BYTES:
            self._deal()

    def merge(self, other: "Keys") -> None:
        self.buffer += other.buffer
        self.dealt += other.dealt

    def copy(self) -> "Keys":
        return Keys(self.staging, list(self.buffer), list(self.dealt))

    @property
    def nbytes(self) -> int:
        chunks = [*self.buffer, *(chunk for _, chunk in self.dealt)]
        return sum(chunk.nbytes for chunk in chunks if isinstance(chunk.content, HashedRecords))

    def spread(self, parts: int) -> list[tuple[int, "Keys"]]:
        self._deal()
        spread: dict[int, Keys] = defaultdict(lambda: Keys(self.staging))
        for number, chunk in self.dealt:
            spread[number % parts].dealt.append((number, chunk))
        return list(spread.items())

    def repeats(self) -> Iterator[tuple[str, HashedRecords]]:
        """The records whose key an earlier one has. All keys with these hashes must be here."""
        if self.dealt:
            self._deal()
        partitions = defaultdict(list, {0: list(self.buffer)})
        for number, chunk in self.dealt:
            partitions[number].append(chunk)
        for chunks in partitions.values():
            tags = sorted({str(chunk.tag) for chunk in chunks})
            for portion in portions(chunks, self.staging):
                for tag in tags:
                    index = Index()
                    yield from ((tag, index.add(batch)) for batch in portion.batches(tag))

    def _deal(self) -> None:
        router = Router(_PARTITIONS, self.staging)
        for chunk in self.buffer:
            router.add(chunk.tag, chunk.load())
        self.buffer, self.dealt = [], self.dealt + router.chunks()
