"""The join by hash, as a collector of a job."""

from abc import abstractmethod
from collections.abc import Hashable, Iterable
from dataclasses import replace
from typing import Any

from ..joins.records import HashedRecords
from ..joins.routing import Chunk, Portion, Router, portions
from .job import Collected, Collector
from .keys import Key

# More would spare some partitions from being dealt again, but each costs time for every column.
_PARTITIONS_FOR_A_TASK = 2


class Join(Collector):
    """A subclass says which records to hash, and how to compare those that meet.

    A data set gets, for each partition of the hashes, a list of what `compare` gave.
    """

    def __init__(self, staging: str | None) -> None:
        self._staging = staging

    @abstractmethod
    def hashed(self, key: Key, checked: Any) -> Iterable[tuple[Hashable, HashedRecords]]:
        """The records of a block, once for each tag that they are joined under."""

    @abstractmethod
    def compare(self, portion: Portion) -> Any:
        """What is found among all the records of some hashes. It must be small."""

    def meeting_place(self, key: Key) -> Key:
        """The data set among whose records these are joined. It gets the results."""
        return key

    def start(self, tasks: int) -> None:
        self._router = Router(_PARTITIONS_FOR_A_TASK * tasks, self._staging)

    def add(self, key: Key, checked: Any) -> Iterable[Collected]:
        for tag, records in self.hashed(key, checked):
            self._router.add((self.meeting_place(key), tag), records)
        return self._addressed(self._router.dealt())

    def close(self) -> Iterable[Collected]:
        return self._addressed(self._router.chunks())

    def _addressed(self, chunks: list[tuple[int, Any]]) -> Iterable[Collected]:
        for number, chunk in chunks:
            key, tag = chunk.tag
            yield key, number, replace(chunk, tag=tag)

    def merge(self, values: Iterable[Chunk]) -> list[Any]:
        return [self.compare(portion) for portion in portions(values, self._staging)]
