"""What a file format has to offer."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import IO, Any, ClassVar, NamedTuple, Self, TypeAlias

from ...core.files import File
from ...core.options import ReadOptions, Selection
from ...core.paths import FeaturePath
from ..blocks import Block
from .partitions import PartitionColumns

BLOCK_BYTES = 6 << 20
# Each column of each block has a cost, so a wide table's blocks have at least so much of each.
COLUMN_BYTES = 1 << 12

# What some of the input shows of each feature, in a form that merges by `|`.
Inspection: TypeAlias = dict[FeaturePath, Any]


class Piece(NamedTuple):
    """A file, or the part of it between two bounds in its format's own unit."""

    file: File
    start: int = 0
    end: int | None = None
    first_row: int = 0  # Of a table.


class Format(ABC):
    """A format, with the options to read it by. It travels to workers, so it must pickle."""

    name: ClassVar[str]

    def __init__(
        self, options: ReadOptions, selection: Selection, inputs: Sequence[File] = ()
    ) -> None:
        self.options, self.selection = options, selection
        self.partitions = PartitionColumns.of(inputs, options, selection)

    @classmethod
    @abstractmethod
    def recognizes(cls, head: bytes) -> bool:
        """Whether a file whose inflated content starts so is of this format."""

    def cut(self, file: File, pieces: int) -> list[Piece]:
        """At most so many pieces of about one size, which together hold each record once."""
        return [Piece(file)]

    def piece_from(self, file: File, position: int) -> Piece:
        """A piece that holds the record at this position, and as few before it as is easy."""
        return Piece(file)

    def inspect(self, pieces: Sequence[Piece]) -> Iterator[Inspection]:
        """What the pieces show, bit by bit, that must be known before any input is read."""
        return iter(())

    def with_types(self, inspection: Inspection) -> Self:
        """The format to read by, given the merged inspections of all the input."""
        return self

    def read(self, pieces: Sequence[Piece]) -> Iterator[Block]:
        """The pieces, in order. Damage is raised as a DataError, or carried by a block."""
        if not self.partitions:
            yield from self.blocks(pieces)
            return
        for piece in pieces:
            yield from self.partitions.add_to(self.blocks([piece]), piece.file.path)

    @abstractmethod
    def blocks(self, pieces: Sequence[Piece]) -> Iterator[Block]:
        """What the pieces themselves hold.

        A reader may sample, if that saves work; blocks that it does not sample are sampled later.
        """


def merge_inspections(inspections: Iterable[Inspection]) -> Inspection:
    merged: Inspection = {}
    for inspection in inspections:
        for path, evidence in inspection.items():
            merged[path] = merged[path] | evidence if path in merged else evidence
    return merged


def head_of(stream: IO[bytes], size: int) -> bytes:
    """The first bytes of a stream, which is left at its start."""
    head = b""
    while len(head) < size and (more := stream.read(size - len(head))):
        head += more
    stream.seek(0)
    return head
