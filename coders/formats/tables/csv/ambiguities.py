"""Warnings about CSV that can be read, but perhaps not as it was meant."""

import re
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from .....core.options import ReadOptions
from .....core.options.reading import EMPTY_ROW_ADVICE
from .....core.wording import count, listing
from .....kernels.rows import MULTILINE
from ...format import Format
from ..text import Layout, Lines

_MOST_HEADERS = 8
_GROUPED = rb"[1-9]\d{0,2}\.\d{3}"
_GROUPED_CELL = re.compile(rb'(?:^|;)[ "]*(-?%s)[ "\r]*(?:;|$)' % _GROUPED, re.MULTILINE)
_FRACTION_CELL = re.compile(
    rb'(?:^|;)[ "]*-?(?!%s\b)\d+\.\d+[ "\r]*(?:;|$)' % _GROUPED, re.MULTILINE
)


@dataclass(frozen=True)
class Headers:
    """The first few sets of column names, each with the first file that has it."""

    files: dict[tuple[str, ...], str]

    def __or__(self, other: "Headers") -> "Headers":
        found = sorted([*self.files.items(), *other.files.items()], key=lambda item: item[1])
        firsts: dict[tuple[str, ...], str] = {}
        for names, file in found:
            if len(firsts) < _MOST_HEADERS:
                firsts.setdefault(names, file)
        return Headers(firsts)

    def warn_if_unlike(self) -> None:
        """A column that is only added is no cause: it shows as missing from the earlier files."""
        for names, file in self.files.items():
            for other_names, other in self.files.items():
                only_here, only_there = {*names} - {*other_names}, {*other_names} - {*names}
                if only_here and only_there:
                    warnings.warn(
                        f"the files have different headers, and are read as one table: only {file} "
                        f"has {_listed(only_here)}, and only {other} has {_listed(only_there)}",
                        stacklevel=1,
                    )
                    return


def _listed(names: set[str]) -> str:
    return listing(map(repr, sorted(names)))


def with_warnings(chunks: Iterable[Lines], layout: Layout, reader: Format) -> Iterator[Lines]:
    """The same lines, with at most one warning of each sort."""
    warns_of_quotes = reader.options.quote == "auto"
    warns_of_empty_rows = reader.selection.schema is None  # Under a schema they are a finding.
    for lines in chunks:
        if lines.first.position == 0:
            at_start = _grouped_digits(lines, layout, reader.options), _row_labels(lines, layout)
            for warning in filter(None, at_start):
                warnings.warn(warning, stacklevel=1)
        if warns_of_quotes and (message := _stray_quotes(lines, layout)):
            warnings.warn(message, stacklevel=1)
            warns_of_quotes = False
        if warns_of_empty_rows and lines.empty_rows:
            message = f"{lines.first.file}: rows that have only delimiters are not read"
            warnings.warn(f"{message}. {EMPTY_ROW_ADVICE}", stacklevel=1)
            warns_of_empty_rows = False
        yield lines


def _grouped_digits(lines: Lines, layout: Layout, options: ReadOptions) -> str | None:
    """Where a spreadsheet writes semicolons between cells, it often writes 1500 as 1.500."""
    if layout.delimiter != ";" or options.decimal != "auto" or options.thousands:
        return None
    grouped = _GROUPED_CELL.search(lines.scan.text, max(layout.start - lines.at, 0))
    if not grouped or _FRACTION_CELL.search(lines.scan.text):
        return None
    line = int(lines.ends.searchsorted(grouped.start(1), "right"))
    return (
        f"{lines.location(line)}: the point in {grouped[1].decode()} is read as a decimal point. "
        "Give --decimal , --thousands . if it stands between thousands, or --decimal . if not"
    )


def _row_labels(lines: Lines, layout: Layout) -> str | None:
    """pandas and R write a frame's row labels as a first column with no name."""
    if not layout.names or layout.names[0] or not len(lines.kept):
        return None
    if lines.text_of(0).startswith(layout.delimiter.encode()):
        return None
    return (
        f"{lines.first.file}: the first column has no name, and is read as 'column_1'. "
        "If it is a frame's index, save the file with to_csv(index=False)"
    )


def _stray_quotes(lines: Lines, layout: Layout) -> str | None:
    """Where a quoted cell spans lines that would each be a whole row."""
    delimiter = layout.delimiter.encode()
    # Commas are common in prose, so two lines of it may have the right number by chance.
    fewest = 3 if delimiter == b"," else 2
    for line in np.flatnonzero(lines.scan.states[lines.kept] == MULTILINE).tolist():
        parts = lines.text_of(line).splitlines()
        widths = {part.count(delimiter) + 1 for part in parts}
        if len(parts) >= fewest and widths == {len(layout.names)} != {1}:
            return (
                f"{lines.location(line)}: quotes make one row of {count(len(parts), 'line')} that "
                "each look like a row. Give --quote none if quotes are ordinary text, or "
                f"--quote {layout.quote!r} if this is meant"
            )
    return None
