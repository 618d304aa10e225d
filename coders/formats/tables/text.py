"""Tables written as text. A piece's bounds are bytes, and rows count from the file's start.

A quoted cell may hold line breaks, so a row is never found by scanning from the middle of a file.
"""

import codecs
from abc import abstractmethod
from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np

from ....core import files
from ....core.files import File
from ....core.locations import Damage, Location
from ....kernels.rows import BLANK, LONGEST_TEXT, Scan
from ...columns import Indices
from ..format import Piece
from .chunks import Chunk, chunks_of, is_utf8
from .table import Rows, Table


class Layout(NamedTuple):
    """How one file's table lies in its text. A mark that is empty is not in use."""

    delimiter: str = ""
    quote: str = ""
    escape: str = ""
    start: int = 0
    header: bytes = b""
    names: tuple[str, ...] = ()
    is_spaced: bool = False  # Whether a space follows each delimiter.

    def scan(self, text: bytes, is_last: bool) -> Scan:
        marks = self.delimiter, self.quote, self.escape
        delimiter, quote, escape = (ord(mark) if mark else -1 for mark in marks)
        return Scan(text, delimiter, quote, escape, is_last)


class Lines(NamedTuple):
    """The consecutive rows of data in one chunk."""

    scan: Scan
    kept: Indices  # Which of the scan's rows they are.
    at: int  # Where in the file the scan's text starts.
    first: Location
    empty_rows: int  # Those that are all delimiters, and so are not among them.
    chunk: Chunk

    @property
    def starts(self) -> Indices:
        return self.scan.bounds[self.kept]

    @property
    def ends(self) -> Indices:
        return self.scan.bounds[self.kept + 1]

    def text_of(self, line: int) -> bytes:
        """With its line end."""
        start, end = self.scan.bounds[self.kept[line] :][:2]
        return self.scan.text[start:end]

    def location(self, line: int) -> Location:
        return Location(self.first.file, self.first.position + line, "row")


class TextTable(Table):
    def layout(self, file: File) -> Layout:
        return Layout()

    @abstractmethod
    def parse(self, lines: Lines, layout: Layout) -> Iterator[Rows]:
        """In order. Each line is in one of them, as a row or as damage."""

    def parse_to_inspect(
        self, lines: Lines, layout: Layout, decided: Collection[str]
    ) -> Iterator[Rows]:
        return self.parse(lines, layout)

    def cut(self, file: File, pieces: int) -> list[Piece]:
        if not self._can_seek(file):
            return [Piece(file)]
        targets, bounds = np.arange(1, pieces) * file.size // pieces, {0: 0}
        for lines in self.lines(Piece(file), self.layout(file)):
            starts = lines.at + lines.starts
            reached = starts.searchsorted(targets)
            for line in reached[reached < len(starts)].tolist():
                bounds[int(starts[line])] = lines.first.position + line
            targets = targets[reached == len(starts)]
            if not len(targets):
                break
        ends = [*list(bounds)[1:], None]
        return [Piece(file, a, b, row) for (a, row), b in zip(bounds.items(), ends, strict=True)]

    def piece_from(self, file: File, position: int) -> Piece:
        if position and self._can_seek(file):
            for lines in self.lines(Piece(file), self.layout(file)):
                if position < lines.first.position + len(lines.kept):
                    return Piece(file, lines.at + int(lines.starts[0]), None, lines.first.position)
        return Piece(file)

    def rows(self, piece: Piece) -> Iterator[Rows]:
        layout = self.layout(piece.file)
        for lines in self.lines_to_read(piece, layout):
            yield from _with_chunk_totals(lines, self.parse(lines, layout))

    def rows_to_inspect(self, piece: Piece, decided: Collection[str]) -> Iterator[Rows]:
        layout = self.layout(piece.file)
        for lines in self.lines(piece, layout):
            yield from _with_chunk_totals(lines, self.parse_to_inspect(lines, layout, decided))

    def lines_to_read(self, piece: Piece, layout: Layout) -> Iterator[Lines]:
        return self.lines(piece, layout)

    def chunks(self, piece: Piece, columns: int = 0) -> Iterator[Chunk]:
        with files.reading(piece.file) as stream:
            compression = self.compression(stream)
            yield from chunks_of(stream, piece, compression, self.options.encoding, columns)

    def _can_seek(self, file: File) -> bool:
        """Whether a position in the text is the same in the file."""
        with files.reading(file) as stream:
            return self.compression(stream) == "none" and is_utf8(self.options.encoding)

    def lines(self, piece: Piece, layout: Layout) -> Iterator[Lines]:
        at, first, rest = piece.start, piece.first_row, b""
        longest = min(self.options.max_record_bytes, LONGEST_TEXT // 2)
        for chunk in self.chunks(piece, len(layout.names)):
            text = rest + chunk.text
            if not at and text.startswith(codecs.BOM_UTF8):
                at, text = len(codecs.BOM_UTF8), text.removeprefix(codecs.BOM_UTF8)
            # Before damage, only a line end shows that a row is whole.
            scan = layout.scan(text, chunk.is_last and (not chunk.cause or text.endswith(b"\n")))
            rest, sizes = text[scan.bounds[-1] :], np.diff(scan.bounds)
            is_row = at + scan.bounds[:-1] >= layout.start
            too_long = np.flatnonzero(is_row & (sizes > longest))
            if len(too_long) or len(rest) > longest:
                is_row[too_long[0] if len(too_long) else len(is_row) :] = False
                chunk = chunk._replace(cause=_over_the_limit(longest))
            elif rest and chunk.is_last and not chunk.cause:
                chunk = chunk._replace(cause=_never_closed(rest, layout))
            kept, empty_rows = self._rows_of_data(scan, is_row, layout)
            yield Lines(scan, kept, at, Location(piece.file.path, first, "row"), empty_rows, chunk)
            if chunk.cause:
                return
            at, first = at + int(scan.bounds[-1]), first + len(kept)

    def _rows_of_data(self, scan: Scan, is_row: np.ndarray, layout: Layout) -> tuple[Indices, int]:
        """And how many were left out that might be records with every value missing."""
        is_blank = scan.states == BLANK
        is_empty = is_row & is_blank & (scan.widths == len(layout.names)) & (scan.widths > 1)
        is_data = is_row & ~is_blank
        if layout.header:  # Files that were joined end to end repeat it.
            is_data[scan.rows_like(layout.header)] = False
        if self.options.empty_rows == "keep":
            is_data |= is_empty
        are_reported = self.options.empty_rows == "auto"
        return np.flatnonzero(is_data), int(is_empty.sum()) if are_reported else 0


def _with_chunk_totals(lines: Lines, parts: Iterator[Rows]) -> Iterator[Rows]:
    """The last part carries the chunk's size, and any damage that ends the file."""
    last = next(parts, Rows())
    for part in parts:
        yield last
        last = part
    if cause := lines.chunk.cause:
        end = Damage(lines.location(len(lines.kept)), cause, rest_of_file=True)
        last = last._replace(damage=[*last.damage, end])
    yield last._replace(stored_bytes=lines.chunk.stored_bytes, empty_rows=lines.empty_rows)


def escape_advice(text: bytes, layout: Layout) -> str:
    """The end of a message about a row whose cells are wrong."""
    if layout.quote and not layout.escape and f"\\{layout.quote}".encode() in text:
        return f"; if \\{layout.quote} stands for a quote, as Spark writes it, give --escape '\\'"
    return ""


def _never_closed(rest: bytes, layout: Layout) -> str:
    advice = escape_advice(rest, layout) or ". If quotes are ordinary text, give --quote none"
    return f"a quote is never closed; the file may be truncated{advice}"


def _over_the_limit(limit: int) -> str:
    return (
        f"a row is over the limit of {limit:,} bytes; "
        "close its quote or, if it is meant, raise --max-record-bytes"
    )
