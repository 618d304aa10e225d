"""Finding the delimiter and the header of a CSV file, and asking where they are in doubt."""

import codecs
import csv
import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ....core.errors import DataError
from ....core.options import ReadOptions
from ....core.wording import cut, show
from ....kernels.cells import BLANK, find_rows
from .text import Chunk, Layout

_DELIMITERS = ",\t;|"
_ROWS_TO_JUDGE_BY = 50
_NUMBER = re.compile(r"[-+]?\d+([.,]\d+)?")


class _Row(NamedTuple):
    number: int  # Empty rows count.
    end: int
    text: str
    width: int


def find_layout(path: str, start: Chunk, options: ReadOptions) -> Layout:
    """`start` is the start of the file."""
    skipped = options.skip_rows or 0
    candidates = options.delimiter or [d for d in _DELIMITERS if d == "," or ord(d) in start.text]
    readings = {d: _first_rows(start, d, skipped) for d in candidates}
    delimiter = max(readings, key=lambda d: _evenness(readings[d]))
    rows = readings[delimiter]
    if not rows:
        if start.is_last or (options.column_names and not skipped):
            names = tuple(options.column_names or ())
            return Layout(ord(delimiter), len(start.text) * start.is_last, b"", names)
        raise DataError(
            f"{path}: the table's first row does not end within {len(start.text):,} bytes"
        )
    first, text = rows[0], rows[0].text.encode()
    if options.column_names:
        return Layout(ord(delimiter), first.end - len(text), b"", tuple(options.column_names))

    names = _cells(path, first.text, delimiter)
    if options.skip_rows is None:
        _refuse_title(path, rows, delimiter)
        _refuse_data(path, first, names)
    if len(names) == 1:  # Its name may well be a value too.
        return Layout(ord(delimiter), first.end, b"", names)
    is_spaced = first.text.count(f"{delimiter} ") == first.text.count(delimiter)
    return Layout(ord(delimiter), first.end, text, names, is_spaced)


def _first_rows(start: Chunk, delimiter: str, skipped: int) -> list[_Row]:
    text = start.text.removeprefix(codecs.BOM_UTF8)
    bounds, widths = find_rows(text, ord(delimiter), start.is_last and not start.cause)
    bounds += len(start.text) - len(text)
    numbers = skipped + np.flatnonzero(widths[skipped:] != BLANK)[:_ROWS_TO_JUDGE_BY]
    return [
        _Row(n, int(bounds[n + 1]), start.text[bounds[n] : bounds[n + 1]].decode(), int(widths[n]))
        for n in numbers.tolist()
    ]


def _usual_width(rows: list[_Row]) -> tuple[int, int]:
    """The commonest number of cells, or the larger of two as common; and how many rows have it."""
    counts = Counter(row.width for row in rows)
    return max(counts.items(), key=lambda item: item[::-1], default=(0, 0))


def _evenness(rows: list[_Row]) -> tuple[float, int]:
    width, agreeing = _usual_width(rows)
    return (agreeing / len(rows), width) if width > 1 else (0, 0)


def _cells(path: str, text: str, delimiter: str) -> tuple[str, ...]:
    try:
        [cells] = csv.reader([text], delimiter=delimiter)
    except csv.Error as error:
        raise DataError(f"{path}: the header cannot be read: {error}") from None
    return tuple(cell.strip() for cell in cells)


def _refuse_title(path: str, rows: list[_Row], delimiter: str) -> None:
    """A title fills few cells, though a spreadsheet pads it with empty ones."""

    def filled(row: _Row) -> int:
        return sum(bool(cell.strip('" \r\n')) for cell in row.text.split(delimiter))

    width, _ = _usual_width(rows)
    most = min(width, max(filled(row) for row in rows if row.width == width))
    header = (
        next(r for r in rows if 2 * filled(r) > most or r.text.startswith(delimiter))
        if most > 0
        else rows[0]
    )
    if header is not rows[0]:
        raise DataError(
            f"{path}: {_quoted(rows[0])} looks like a title; give --skip-rows {header.number} if "
            f"the header is {_quoted(header)}, or else --skip-rows {rows[0].number} or --delimiter"
        )


def _refuse_data(path: str, row: _Row, names: tuple[str, ...]) -> None:
    """Numbers make plausible names only if they count up, as years and pandas' defaults do."""
    numbers = [name for name in names if _NUMBER.fullmatch(name)]
    counts_up = all(map(str.isdigit, numbers)) and all(
        int(a) + 1 == int(b) for a, b in pairwise(numbers)
    )
    if numbers and not (counts_up and len(numbers) > 1):
        raise DataError(
            f"{path}: {_quoted(row)} looks like data, not a header; name the columns with "
            f"--column-names or, if it is the header, give --skip-rows {row.number}"
        )


def _quoted(row: _Row) -> str:
    return show(cut(row.text.strip(), 60))
