"""Parquet files. They are cut between row groups, and a piece's bounds are row groups."""

from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from functools import partial
from itertools import pairwise
from tempfile import TemporaryFile

import numpy as np
import pyarrow as pa

from ....core import files
from ....core.files import File
from ....core.locations import Damage, Location
from ....core.paths import FeaturePath
from ...arrow.long_ids import may_be_long
from ...arrow.retyping import RetypedBlock
from ...arrow.tables import without_unnamed_index
from ...columns import Indices, offsets_of
from ...lazy import LazyBatch
from ...records import Origins
from ..compression import BrokenStream, inflated
from ..foreign import SIGNATURE_BYTES, foreign_file
from ..format import Inspection, Piece
from .evidence import Evidence, Rank
from .row_groups import RowGroups, with_own_types
from .table import Rows, Table

_BUFFER_BYTES = 1 << 18
_UNREADABLE = pa.ArrowException, OSError, UnicodeDecodeError


class Parquet(Table):
    name = "parquet"

    @classmethod
    def recognizes(cls, head: bytes) -> bool:
        return head.startswith(b"PAR1") and not head[4:8].decode("latin-1").isprintable()

    def cut(self, file: File, pieces: int) -> list[Piece]:
        firsts = self._first_rows(file)
        middles = (firsts[:-1] + firsts[1:]) / 2  # A group goes to the piece that has its middle.
        starts = middles.searchsorted(np.arange(1, pieces) * firsts[-1] / pieces)
        bounds = sorted({0, *starts[starts < len(firsts) - 1].tolist()})
        return [
            Piece(file, a, b, int(firsts[a])) for a, b in pairwise([*bounds, None]) if a is not None
        ]

    def piece_from(self, file: File, position: int) -> Piece:
        firsts = self._first_rows(file) if position else np.zeros(1, np.int64)
        group = int(firsts.searchsorted(position, "right")) - 1
        return Piece(file, group, None, int(firsts[group]))

    def rows_to_inspect(self, piece: Piece, decided: Collection[str] = ()) -> Iterator[Rows]:
        with suppress(BrokenStream), self._opened(piece.file) as opened:
            arrays = [pa.nulls(0, type_) for type_ in opened.schema.types]
            batch = without_unnamed_index(pa.RecordBatch.from_arrays(arrays, opened.schema.names))
            evidence: Inspection = {}
            for name, type_ in opened.types.items():
                with suppress(*_UNREADABLE):  # It is raised again if the column is read.
                    if may_be_long(type_) and name not in decided and opened.has_long_ids(name):
                        evidence[FeaturePath([name])] = Evidence(Rank.BYTES)
            yield Rows(batch, evidence=evidence)

    def block(self, rows: Rows, origins: Origins) -> RetypedBlock:
        block = super().block(rows, origins)
        return replace(block, source=block.as_read.then(self.retyping.batch))

    def rows(self, piece: Piece) -> Iterator[Rows]:
        first = piece.first_row
        try:
            with self._opened(piece.file) as opened:
                for group in range(len(opened.group_sizes))[piece.start : piece.end]:
                    yield from self._group(piece.file, opened, group, first)
                    first += opened.group_sizes[group]
        except BrokenStream as broken:
            damage = Damage(Location(piece.file.path, 0, "row"), str(broken), rest_of_file=True)
            yield Rows(damage=[damage] if piece.file.size else [])
        else:
            if first == piece.first_row:
                yield from self.rows_to_inspect(piece)

    def _group(self, file: File, opened: RowGroups, group: int, at: int) -> Iterator[Rows]:
        end, names = at + opened.group_sizes[group], opened.schema.names
        unread = self.unread(names)
        columns = [name for name in names if name not in unread] if unread else None
        try:
            for batch in opened.batches(group, columns):
                if unread:  # They are to be known as passed over.
                    arrays = batch.columns + [pa.nulls(len(batch))] * len(unread)
                    batch = pa.RecordBatch.from_arrays(arrays, batch.schema.names + list(unread))
                stored = file.size * len(batch) // opened.rows
                batch = without_unnamed_index(batch)
                as_read = LazyBatch.of(batch).then(partial(with_own_types, types=opened.types))
                yield Rows(batch, at + np.arange(len(batch)), (), stored, as_read=as_read)
                at += len(batch)
        except _UNREADABLE as error:
            _raise_if_not_damage(error)
            cause = f"the row group that ends at row {end - 1} is damaged ({_words(error)})"
            if "decrypt" in str(error):
                cause = "the file has encrypted columns; decrypt it, or list the other features"
            yield Rows(damage=[Damage(Location(file.path, at, "row"), cause, True, end)])

    def _first_rows(self, file: File) -> Indices:
        """Of each row group, and then of the end. A damaged file counts as having no groups."""
        sizes = []
        with suppress(BrokenStream), self._opened(file) as opened:
            sizes = opened.group_sizes
        return offsets_of(np.array(sizes, np.int64))

    @contextmanager
    def _opened(self, file: File) -> Iterator[RowGroups]:
        """Parquet is read from its end, so a compressed file is inflated to the disk first."""
        with files.reading(file) as stream, ExitStack() as stack:
            if (compression := self.compression(stream)) != "none":
                source, buffer = inflated(stream, compression), memoryview(bytearray(_BUFFER_BYTES))
                stream = stack.enter_context(TemporaryFile())
                while size := source.readinto(buffer):
                    stream.write(buffer[:size])
            try:
                opened = RowGroups(stream, is_remote=files.is_url(file.path))
            except _UNREADABLE as error:
                _raise_if_not_damage(error)
                stream.seek(0)
                cause = f"the file is truncated, or is not Parquet ({_words(error)})"
                raise BrokenStream(foreign_file(stream.read(SIGNATURE_BYTES)) or cause) from None
            yield opened


def _raise_if_not_damage(error: Exception) -> None:
    """Arrow gives damage as an OSError with no number. One with a number is the disk's."""
    if getattr(error, "errno", None):
        raise error


def _words(error: Exception) -> str:
    return " ".join(str(error).split())
