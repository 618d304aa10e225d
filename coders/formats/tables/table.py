"""What the table formats share: a column's kind comes from the schema, or from all the input."""

import copy
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import IO, NamedTuple, Self

import pyarrow as pa

from ....core.errors import DataError
from ....core.files import File
from ....core.kinds import NUMERIC, Kind
from ....core.locations import Damage
from ....core.options import ReadOptions, Selection
from ....core.paths import FeaturePath
from ...arrow.retyping import Retyping, Spelling, declared_kinds
from ...arrow.sparse import block_from_batch
from ...blocks import Block
from ...columns import NO_VALUES, Column, Indices
from ...decoding import too_many_features
from ...records import Origins
from ..compression import compression_of
from ..format import Format, Look, Piece, head_of
from .looks import Rank, Seen, kinds_of


class Rows(NamedTuple):
    """Rows of one file as its reader gives them, and the damage among or after them."""

    batch: pa.RecordBatch = pa.RecordBatch.from_arrays([], [])
    positions: Indices = NO_VALUES
    damage: Sequence[Damage] = ()
    stored_bytes: int = 0


class Table(Format):
    def __init__(
        self, options: ReadOptions, selection: Selection, inputs: Sequence[File] = ()
    ) -> None:
        super().__init__(options, selection, inputs)
        self.kinds = declared_kinds(selection.schema)

    @property
    def spelling(self) -> Spelling | None:
        """None for a format in which text is never a number."""
        return None

    @abstractmethod
    def rows(self, piece: Piece) -> Iterator[Rows]:
        """The piece, in parts of bounded size. There is at least one, if only an empty one."""

    def specimens(self, piece: Piece) -> Iterator[Rows]:
        """As much of the piece as it takes to see its types."""
        return self.rows(piece)

    def see(self, column: Column, origins: Origins) -> Seen | None:
        """Text that can never be a number has no say: beside numbers, it is a mix of kinds."""
        ranked = (*NUMERIC, Kind.BYTES) if self.spelling else NUMERIC
        return Seen(Rank[column.kind.name]) if column.kind in ranked else None

    def look(self, pieces: Sequence[Piece]) -> Iterator[Look]:
        decided = {path[0] for path in self.kinds if len(path) == 1}
        found: set[FeaturePath] = set()
        for piece in pieces:
            for rows in self.specimens(piece):
                self._admit(rows, piece)
                names = rows.batch.schema.names
                batch = rows.batch.select([i for i, n in enumerate(names) if n not in decided])
                origins = Origins.within(piece.file.path, rows.positions, "row")
                with _naming(piece):
                    columns = block_from_batch(batch, only=self.selection.only).columns
                found.update(column.path for column in columns)
                if len(found) > self.selection.max_features:
                    raise too_many_features(self.selection.max_features, piece.file.path)
                look = {c.path: seen for c in columns if (seen := self.see(c, origins))}
                decided |= {p[0] for p in look if len(p) == 1 and look[p].is_plainly_text}
                if look:
                    yield look

    def settled(self, look: Look) -> Self:
        settled = copy.copy(self)
        settled.kinds = kinds_of(look) | self.kinds
        return settled

    def blocks(self, pieces: Sequence[Piece]) -> Iterator[Block]:
        retyping = Retyping(self.kinds, self.spelling)
        for piece in pieces:
            started = (piece.file,) * (piece.start == 0)
            for rows in self.rows(piece):
                self._admit(rows, piece)
                origins = Origins.within(piece.file.path, rows.positions, "row")
                with _naming(piece):
                    block = retyping.block(rows.batch, origins, self.selection.only)
                yield replace(
                    block, files=started, stored_bytes=rows.stored_bytes, damage=tuple(rows.damage)
                )
                started = ()

    def compression(self, stream: IO[bytes]) -> str:
        given = self.options.compression
        return compression_of(head_of(stream, 4)) if given == "auto" else given

    def _admit(self, rows: Rows, piece: Piece) -> None:
        if rows.damage and self.options.on_bad_record == "fail":
            raise DataError(str(rows.damage[0]))
        if self.selection.only is None and rows.batch.num_columns > self.selection.max_features:
            raise too_many_features(self.selection.max_features, piece.file.path)


@contextmanager
def _naming(piece: Piece) -> Iterator[None]:
    """Errors about a batch do not know its file."""
    try:
        yield
    except DataError as error:
        raise DataError(f"{piece.file.path}: {error}") from None
