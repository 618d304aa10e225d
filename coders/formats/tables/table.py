"""What the table formats share: a column's kind comes from the schema, or from all the input."""

import copy
from abc import abstractmethod
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import IO, Any, NamedTuple, Self

import pyarrow as pa

from ....core.errors import DataError
from ....core.files import File
from ....core.kinds import NUMERIC
from ....core.locations import Damage
from ....core.logical_types import DATE, TIMESTAMP
from ....core.options import ReadOptions, Selection
from ....core.paths import FeaturePath
from ...arrow.retyping import RetypedBlock, Retyping
from ...arrow.sparse import block_from_batch
from ...blocks import Block
from ...columns import NO_VALUES, Column, Indices, Strings
from ...decoding import too_many_features
from ...lazy import LazyBatch
from ...logical.spelling import Spelling
from ...records import Origins
from ..compression import compression_of
from ..format import Format, Look, Piece, head_of
from .cell_types import see_strings
from .looks import Rank, Seen, kinds_of, types_of, voice_doubts, warn_if_unused


class Rows(NamedTuple):
    """Rows of one file as its reader gives them, and the damage among or after them."""

    batch: pa.RecordBatch = pa.RecordBatch.from_arrays([], [])
    positions: Indices = NO_VALUES
    damage: Sequence[Damage] = ()
    stored_bytes: int = 0
    seen: Mapping[FeaturePath, Seen | None] = {}  # What a reader can tell with no batch.
    as_read: LazyBatch | None = None  # If the batch is not that: its cells were text, say.
    shapes: Sequence[tuple[Any, ...]] = ()  # Of JSON, in place of a batch.
    empty_rows: int = 0


class Table(Format):
    def __init__(
        self, options: ReadOptions, selection: Selection, inputs: Sequence[File] = ()
    ) -> None:
        super().__init__(options, selection, inputs)
        self.retyping = Retyping.of(selection.schema, self.spelling, options.date_format)

    @property
    def spelling(self) -> Spelling | None:
        """None for a format in which text is never a number."""
        return None

    @abstractmethod
    def rows(self, piece: Piece) -> Iterator[Rows]:
        """The piece, in parts of bounded size. There is at least one, if only an empty one."""

    @abstractmethod
    def specimens(self, piece: Piece, decided: Collection[str]) -> Iterator[Rows]:
        """As much of the piece as it takes to see the types of the columns not yet decided."""

    def see(self, column: Column, origins: Origins) -> Seen | None:
        """Text that can never be a number has no say: beside numbers, it is a mix of kinds."""
        if isinstance(column.values, Strings):
            places = origins.take(column.value_rows())
            return see_strings(column.values, places, self.options) if self.spelling else None
        if column.kind not in NUMERIC:
            return None
        name = column.logical_type and column.logical_type.name
        # Where some files have dates and others timestamps, a date is its midnight.
        types = (DATE, TIMESTAMP) if name == "date" else (TIMESTAMP,) if name == "timestamp" else ()
        return Seen(Rank[column.kind.name], types)

    def look(self, pieces: Sequence[Piece]) -> Iterator[Look]:
        declared = [*self.retyping.kinds, *self.retyping.switched_off]
        decided = {path[0] for path in declared if len(path) == 1}
        found: set[FeaturePath] = set()
        for piece in pieces:
            for rows in self.specimens(piece, decided):
                self._admit(rows, piece)
                origins = Origins.within(piece.file.path, rows.positions, "row")
                with _naming(piece):
                    columns = self.look_at(rows, origins, decided)
                columns |= rows.seen
                found.update(columns)
                if len(found) > self.selection.max_features:
                    raise too_many_features(self.selection.max_features, piece.file.path)
                look = {path: seen for path, seen in columns.items() if seen}
                decided |= {p[0] for p in look if len(p) == 1 and look[p].is_plainly_text}
                if look:
                    yield look

    def look_at(
        self, rows: Rows, origins: Origins, decided: Collection[str]
    ) -> dict[FeaturePath, Seen | None]:
        names = rows.batch.schema.names
        batch = rows.batch.select([i for i, name in enumerate(names) if name not in decided])
        columns = block_from_batch(batch, only=self.selection.only).columns
        return {column.path: self.see(column, origins) for column in columns}

    def settled(self, look: Look) -> Self:
        date_format, declared = self.options.date_format, self.retyping
        undeclared = {path: seen for path, seen in look.items() if path not in declared.kinds}
        voice_doubts(undeclared, date_format)
        types = types_of(undeclared, date_format)
        if date_format and self.spelling and look and not declared.kinds:
            warn_if_unused(date_format, types.values())
        settled = copy.copy(self)
        settled.retyping = replace(
            declared,
            kinds={**kinds_of(undeclared), **declared.kinds},
            typing=replace(declared.typing, types={**types, **declared.typing.types}),
        )
        return settled

    def blocks(self, pieces: Sequence[Piece]) -> Iterator[Block]:
        for piece in pieces:
            started = (piece.file,) * (piece.start == 0)
            for rows in self.rows(piece):
                self._admit(rows, piece)
                origins = Origins.within(piece.file.path, rows.positions, "row")
                with _naming(piece):
                    block = self.block(rows, origins)
                yield replace(
                    block,
                    files=started,
                    stored_bytes=rows.stored_bytes,
                    damage=tuple(rows.damage),
                    empty_rows=rows.empty_rows,
                )
                started = ()

    def block(self, rows: Rows, origins: Origins) -> RetypedBlock:
        block = self.retyping.block(rows.batch, origins, self.selection.only)
        return replace(block, as_read=rows.as_read or block.as_read)

    def unread(self, names: list[str]) -> dict[str, None]:
        """In order. Under a schema rows may be quarantined, which takes all their columns."""
        only = self.selection.only
        if only is None or self.selection.schema is not None:
            return {}
        wanted = {path[0] for path in only}
        if wanted.isdisjoint(names):
            return {}
        return dict.fromkeys(name for name in names if name not in wanted)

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
