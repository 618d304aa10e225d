"""Tables written as text. A piece's bounds are bytes, and rows count from the file's start.

A quoted cell may hold line breaks, so a row is never found by scanning from the middle of a file.
"""

import codecs
from abc import abstractmethod
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ....core import files
from ....core.files import File
from ....core.locations import Damage, Location
from ....kernels.cells import BLANK, find_rows
from ...columns import Indices, Strings, numbers_of
from ..compression import fill, inflated
from ..format import Piece
from .table import Rows, Table

CHUNK_BYTES = 2 << 20


class Layout(NamedTuple):
    """How one file's table lies in its text."""

    delimiter: int = -1  # As `find_rows` takes it.
    start: int = 0
    header: bytes = b""
    names: tuple[str, ...] = ()
    is_spaced: bool = False  # Whether a space follows each delimiter.


class Chunk(NamedTuple):
    """Some of a file in UTF-8, and why nothing after it can be read."""

    text: bytes
    is_last: bool
    cause: str | None
    stored_bytes: int


class Lines(NamedTuple):
    """Consecutive rows of data, each with its line end."""

    texts: Strings
    widths: Indices
    starts: Indices
    first: int
    chunk: Chunk


class Parsed(NamedTuple):
    batch: pa.RecordBatch
    lines: Indices


class Fault(NamedTuple):
    line: int
    cause: str


class TextTable(Table):
    def layout(self, file: File) -> Layout:
        return Layout()

    @abstractmethod
    def parse(self, lines: Lines, layout: Layout) -> Iterator[Parsed | Fault]:
        """Each line is in one batch or has one fault. The batches come in order."""

    def cut(self, file: File, pieces: int) -> list[Piece]:
        if not self._can_seek(file):
            return [Piece(file)]
        targets, bounds = np.arange(1, pieces) * file.size // pieces, {0: 0}
        for lines in self._lines(Piece(file), self.layout(file)):
            reached = lines.starts.searchsorted(targets)
            for line in reached[reached < len(lines.starts)].tolist():
                bounds[int(lines.starts[line])] = lines.first + line
            targets = targets[reached == len(lines.starts)]
            if not len(targets):
                break
        ends = [*list(bounds)[1:], None]
        return [Piece(file, a, b, row) for (a, row), b in zip(bounds.items(), ends, strict=True)]

    def piece_from(self, file: File, position: int) -> Piece:
        if position and self._can_seek(file):
            for lines in self._lines(Piece(file), self.layout(file)):
                if position < lines.first + len(lines.starts):
                    return Piece(file, int(lines.starts[0]), None, lines.first)
        return Piece(file)

    def rows(self, piece: Piece) -> Iterator[Rows]:
        path, layout = piece.file.path, self.layout(piece.file)
        for lines in self._lines(piece, layout):
            latest: list[Rows] = []  # Held back, since the last part carries the size.
            damage = []
            for found in self.parse(lines, layout) if len(lines.texts) else ():
                if isinstance(found, Fault):
                    where = Location(path, lines.first + found.line, "row")
                    damage.append(Damage(where, found.cause))
                else:
                    yield from latest
                    latest = [Rows(found.batch, lines.first + found.lines, sorted(damage))]
                    damage = []
            if cause := lines.chunk.cause:
                end = Location(path, lines.first + len(lines.texts), "row")
                damage.append(Damage(end, cause, rest_of_file=True))
            *others, last = latest + [Rows(damage=sorted(damage))] * bool(damage or not latest)
            yield from others
            yield last._replace(stored_bytes=lines.chunk.stored_bytes)

    def chunks(self, piece: Piece) -> Iterator[Chunk]:
        encoding = self.options.encoding
        decoder = codecs.getincrementaldecoder(encoding)()
        with files.reading(piece.file) as stream:
            source = inflated(stream, self.compression(stream))
            at, is_last = stream.seek(piece.start), False
            buffer = memoryview(bytearray(min(CHUNK_BYTES, 64 * piece.file.size + 1)))
            while not is_last:
                size, cause = fill(source, buffer[: None if piece.end is None else piece.end - at])
                is_last = size < len(buffer)
                try:
                    text = decoder.decode(buffer[:size], is_last and not cause)
                except UnicodeError as error:
                    is_last, text = True, _before(error, encoding)
                    cause = (
                        f"the text is not {encoding}; "
                        "name its encoding with --encoding, such as cp1252 or utf-16"
                    )
                yield Chunk(text.encode(), is_last, cause, stream.tell() - at)
                at = stream.tell()

    def _can_seek(self, file: File) -> bool:
        """Whether a position in the text is the same in the file."""
        with files.reading(file) as stream:
            is_plain = self.compression(stream) == "none"
        return is_plain and codecs.lookup(self.options.encoding).name == "utf-8"

    def _lines(self, piece: Piece, layout: Layout) -> Iterator[Lines]:
        at, first, rest = piece.start, piece.first_row, b""
        for chunk in self.chunks(piece):
            text = rest + chunk.text
            if not at and text.startswith(codecs.BOM_UTF8):
                at, text = len(codecs.BOM_UTF8), text.removeprefix(codecs.BOM_UTF8)
            # Before damage, only a line end shows that a row is whole.
            ends = chunk.is_last and (not chunk.cause or text.endswith(b"\n"))
            bounds, widths = find_rows(text, layout.delimiter, ends)
            texts, rest = Strings(bounds, np.frombuffer(text, np.uint8)), text[bounds[-1] :]
            chunk = chunk._replace(cause=chunk.cause or self._obstacle(rest, chunk.is_last))
            is_data = (widths != BLANK) & (at + bounds[:-1] >= layout.start)
            if layout.header:  # Files that were joined end to end repeat it.
                header = Strings.of([layout.header]).to_arrow()[0]
                repeats = pc.equal(texts.to_arrow(), header).cast(pa.uint8())
                is_data &= numbers_of(repeats, np.uint8) == 0
            kept = np.flatnonzero(is_data)
            texts = texts if is_data.all() else texts[kept]
            yield Lines(texts, widths[kept], at + bounds[kept], first, chunk)
            if chunk.cause:
                return
            at, first = at + int(bounds[-1]), first + len(kept)

    def _obstacle(self, unfinished: bytes, is_last: bool) -> str | None:
        if unfinished and is_last:
            return "a quote is never closed; the file may be truncated"
        if len(unfinished) > self.options.max_record_bytes:
            return (
                f"a row is over the limit of {self.options.max_record_bytes:,} bytes; "
                "close its quote or, if it is meant, raise --max-record-bytes"
            )
        return None


def joined(texts: Strings) -> pa.BufferReader:
    return pa.BufferReader(pa.py_buffer(texts.data[texts.offsets[0] : texts.offsets[-1]]))


def _before(error: UnicodeError, encoding: str) -> str:
    """The text up to the bytes that are not in the encoding, so that they can be located."""
    if isinstance(error, UnicodeDecodeError):
        return error.object[: error.start].decode(encoding, "replace")
    return ""
