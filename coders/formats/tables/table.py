"""What the table formats share: a column's kind comes from the schema, or from all the input."""

import copy
from abc import abstractmethod
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import IO, Any, ClassVar, NamedTuple, Self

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
from ...logical.number_format import NumberFormat
from ...records import Origins
from ..compression import compression_of
from ..format import Format, Inspection, Piece, head_of
from .cell_types import inspect_strings
from .evidence import Evidence, Rank, kinds_of, report_ambiguities, types_of, warn_if_unused


class Rows(NamedTuple):
    """Rows of one file as its reader gives them, and the damage among or after them."""

    batch: pa.RecordBatch = pa.RecordBatch.from_arrays([], [])
    positions: Indices = NO_VALUES
    damage: Sequence[Damage] = ()
    stored_bytes: int = 0
    evidence: Mapping[FeaturePath, Evidence | None] = {}  # What a reader knows with no batch.
    as_read: LazyBatch | None = None  # If the batch is not that: its cells were text, say.
    shapes: Sequence[tuple[Any, ...]] = ()  # Of JSON, in place of a batch.
    empty_rows: int = 0


class Table(Format):
    advice_on_words: ClassVar[str] = ""  # For a few words that make a column of numbers text.

    def __init__(
        self, options: ReadOptions, selection: Selection, inputs: Sequence[File] = ()
    ) -> None:
        super().__init__(options, selection, inputs)
        self.retyping = Retyping.of(selection.schema, self.number_format, options.date_format)

    @property
    def number_format(self) -> NumberFormat | None:
        """None for a format in which text is never a number."""
        return None

    @abstractmethod
    def rows(self, piece: Piece) -> Iterator[Rows]:
        """The piece, in parts of bounded size. There is at least one, if only an empty one."""

    @abstractmethod
    def rows_to_inspect(self, piece: Piece, decided: Collection[str]) -> Iterator[Rows]:
        """As much of the piece as it takes to see the types of the columns not yet decided."""

    def inspect_column(self, column: Column, origins: Origins) -> Evidence | None:
        """Text that can never be a number gives none: beside numbers, it is a mix of kinds."""
        if isinstance(column.values, Strings):
            places = origins.take(column.value_rows())
            return (
                inspect_strings(column.values, places, self.options) if self.number_format else None
            )
        if column.kind not in NUMERIC:
            return None
        name = column.logical_type and column.logical_type.name
        # Where some files have dates and others timestamps, a date is its midnight.
        types = (DATE, TIMESTAMP) if name == "date" else (TIMESTAMP,) if name == "timestamp" else ()
        return Evidence(Rank[column.kind.name], types)

    def inspect(self, pieces: Sequence[Piece]) -> Iterator[Inspection]:
        declared = [*self.retyping.kinds, *self.retyping.switched_off]
        decided = {path[0] for path in declared if len(path) == 1}
        found: set[FeaturePath] = set()
        for piece in pieces:
            for rows in self.rows_to_inspect(piece, decided):
                self._admit(rows, piece)
                origins = Origins.within(piece.file.path, rows.positions, "row")
                with _naming(piece):
                    columns = self.inspect_rows(rows, origins, decided)
                columns |= rows.evidence
                found.update(columns)
                if len(found) > self.selection.max_features:
                    raise too_many_features(self.selection.max_features, piece.file.path)
                inspection = {path: evidence for path, evidence in columns.items() if evidence}
                decided |= {
                    p[0] for p in inspection if len(p) == 1 and inspection[p].is_plainly_text
                }
                if inspection:
                    yield inspection

    def inspect_rows(
        self, rows: Rows, origins: Origins, decided: Collection[str]
    ) -> dict[FeaturePath, Evidence | None]:
        names = rows.batch.schema.names
        batch = rows.batch.select([i for i, name in enumerate(names) if name not in decided])
        columns = block_from_batch(batch, only=self.selection.only).columns
        return {column.path: self.inspect_column(column, origins) for column in columns}

    def with_types(self, inspection: Inspection) -> Self:
        date_format, declared = self.options.date_format, self.retyping
        undeclared = {
            path: evidence for path, evidence in inspection.items() if path not in declared.kinds
        }
        report_ambiguities(undeclared, date_format, self.advice_on_words)
        types = types_of(undeclared, date_format)
        if date_format and self.number_format and inspection and not declared.kinds:
            warn_if_unused(date_format, types.values())
        typed = copy.copy(self)
        typed.retyping = replace(
            declared,
            kinds={**kinds_of(undeclared), **declared.kinds},
            typing=replace(declared.typing, types={**types, **declared.typing.types}),
        )
        return typed

    def blocks(self, pieces: Sequence[Piece]) -> Iterator[Block]:
        for piece in pieces:
            started = (piece.file,) if piece.start == 0 else ()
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
