"""Finding the delimiter and the header of a CSV file, and asking where they are in doubt."""

import codecs
import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from .....core.errors import DataError
from .....core.options import ReadOptions
from .....core.wording import cut, show
from .....kernels.rows import BLANK, Scan
from ....columns import Strings
from ..chunks import Chunk
from ..text import Layout

_DELIMITERS = ",\t;|"
_ROWS_TO_JUDGE_BY = 50
_NUMBER = re.compile(r"[-+]?\d+([.,]\d+)?")


class _Row(NamedTuple):
    number: int  # Empty rows count.
    end: int
    text: str
    width: int
    scan: Scan


def find_layout(path: str, start: Chunk, options: ReadOptions) -> Layout:
    """`start` is the start of the file."""
    skipped = options.skip_rows or 0
    head = bytes(start.text)
    candidates = options.delimiter or [d for d in _DELIMITERS if d == "," or ord(d) in head]
    quote = {"auto": '"', "none": ""}.get(options.quote, options.quote)
    layouts = [Layout(delimiter, quote, options.escape or "") for delimiter in candidates]
    readings = {layout: _first_rows(start, layout, skipped) for layout in layouts}
    layout = max(readings, key=lambda layout: _evenness(readings[layout]))
    rows, delimiter = readings[layout], layout.delimiter
    if not rows:
        if start.is_last or (options.column_names and not skipped):
            names = tuple(options.column_names or ())
            return layout._replace(start=len(start.text) if start.is_last else 0, names=names)
        raise DataError(
            f"{path}: the table's first row does not end within {len(start.text):,} bytes"
        )
    first, text = rows[0], rows[0].text.encode()
    if options.column_names:
        return layout._replace(start=first.end - len(text), names=tuple(options.column_names))

    layout = layout._replace(start=first.end, names=_cells(first))
    if options.skip_rows is None:
        _refuse_title(path, rows, delimiter)
        _refuse_data(path, first, layout.names)
    if len(layout.names) == 1:  # Its name may well be a value too.
        return layout
    is_spaced = first.text.count(f"{delimiter} ") == first.text.count(delimiter)
    return layout._replace(header=text, is_spaced=is_spaced)


def _first_rows(start: Chunk, layout: Layout, skipped: int) -> list[_Row]:
    whole = bytes(start.text)
    text = whole.removeprefix(codecs.BOM_UTF8)
    scan = layout.scan(text, start.is_last and not start.cause)
    bounds = scan.bounds + len(whole) - len(text)
    numbers = skipped + np.flatnonzero(scan.states[skipped:] != BLANK)[:_ROWS_TO_JUDGE_BY]
    rows = []
    for number in numbers.tolist():
        first, end = bounds[number : number + 2].tolist()
        rows.append(_Row(number, end, whole[first:end].decode(), int(scan.widths[number]), scan))
    return rows


def _usual_width(rows: list[_Row]) -> tuple[int, int]:
    """The commonest number of cells, or the larger of two as common; and how many rows have it."""
    counts = Counter(row.width for row in rows)
    return max(counts.items(), key=lambda item: item[::-1], default=(0, 0))


def _evenness(rows: list[_Row]) -> tuple[float, int]:
    width, agreeing = _usual_width(rows)
    return (agreeing / len(rows), width) if width > 1 else (0, 0)


def _cells(row: _Row) -> tuple[str, ...]:
    only, no_markers = np.array([row.number]), Strings.of([])
    cells = (row.scan.texts(only, column, no_markers, False)[1] for column in range(row.width))
    return tuple(cell.tobytes().decode().strip() for cell in cells)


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
