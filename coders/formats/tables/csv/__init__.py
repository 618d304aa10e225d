"""CSV and TSV. A column that is not plainly numbers is read as text, and only then given a kind."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import partial
from typing import Self

import numpy as np
import pyarrow as pa

from .....core.files import File
from .....core.kinds import NUMERIC
from .....core.locations import Damage
from .....core.paths import ROOT, FeaturePath
from .....core.wording import count
from .....kernels.rows import BACKSLASHED, RUNAWAY
from ....arrow.sparse import is_wanted
from ....columns import Column, Indices, Strings
from ....lazy import LazyBatch
from ....logical.number_format import NumberFormat
from ....records import Origins
from ...foreign import foreign_file
from ...format import Inspection, Piece
from ..cell_types import inspect_cells
from ..evidence import Evidence
from ..table import Rows
from ..text import Layout, Lines, TextTable, escape_advice
from .ambiguities import Headers, with_warnings
from .cells import Cells
from .header import find_layout

# In a column of text these may well be values: NA is Namibia.
USUAL_MARKERS = ("NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "null", "NULL", "None", "\\N")

_BINARY = re.compile(rb"^.{0,15}\x00|[\x00-\x08\x0e-\x19]{2}", re.DOTALL)
_UTF16_MARKS = b"\xff\xfe", b"\xfe\xff"


class Csv(TextTable):
    name = "csv"
    advice_on_words = (
        "Remove a row of totals or units, name marks for no value with --missing-values, "
        "or give a schema"
    )

    @classmethod
    def recognizes(cls, head: bytes) -> bool:
        is_text = head.startswith(_UTF16_MARKS) or not _BINARY.search(head)
        return is_text and not foreign_file(head)

    @property
    def number_format(self) -> NumberFormat:
        options = self.options
        markers = USUAL_MARKERS if options.missing_values is None else options.missing_values
        return NumberFormat(options.decimal.replace("auto", "."), options.thousands, ("", *markers))

    def layout(self, file: File) -> Layout:
        return find_layout(file.path, next(self.chunks(Piece(file))), self.options)

    def inspect(self, pieces: Sequence[Piece]) -> Iterator[Inspection]:
        yield from super().inspect(pieces)
        for piece in pieces:
            if piece.start == 0 and (names := tuple(filter(None, self.layout(piece.file).names))):
                yield {ROOT: Headers({tuple(sorted(names)): piece.file.path})}

    def with_types(self, inspection: Inspection) -> Self:
        if ROOT in inspection:
            inspection[ROOT].warn_if_unlike()
        return super().with_types(
            {path: evidence for path, evidence in inspection.items() if path != ROOT}
        )

    def rows_to_inspect(self, piece: Piece, decided: Collection[str]) -> Iterator[Rows]:
        if any((name,) not in self.retyping.kinds for name in self.layout(piece.file).names):
            yield from super().rows_to_inspect(piece, decided)

    def lines_to_read(self, piece: Piece, layout: Layout) -> Iterator[Lines]:
        return with_warnings(self.lines(piece, layout), layout, self)

    def parse_to_inspect(
        self, lines: Lines, layout: Layout, decided: Collection[str]
    ) -> Iterator[Rows]:
        cells, (sound, damage) = self._cells(lines, layout), self._sound_lines(lines, layout)
        rows = lines.kept[sound]
        columns = {
            column: name
            for column, name in _columns(cells, rows, layout).items()
            if name not in decided and is_wanted(FeaturePath([name]), self.selection.only)
        }
        # With a date format, digits such as 20240131 need a closer look.
        numbers = cells.inspect_numbers(rows, () if self.options.date_format else columns)
        batch = cells.as_text({c: name for c, name in columns.items() if c not in numbers}, rows)
        evidence = {FeaturePath([columns[column]]): found for column, found in numbers.items()}
        yield Rows(batch, lines.first.position + sound, damage, evidence=evidence)

    def parse(self, lines: Lines, layout: Layout) -> Iterator[Rows]:
        cells, (sound, damage) = self._cells(lines, layout), self._sound_lines(lines, layout)
        rows = lines.kept[sound]
        columns = _columns(cells, rows, layout) if len(rows) else {}
        names = list(columns.values())
        unread = self.unread(names)
        kinds = {c: self.retyping.kinds.get(FeaturePath([name])) for c, name in columns.items()}
        arrays = cells.as_numbers(rows, {c: kind for c, kind in kinds.items() if kind in NUMERIC})
        for column, name in columns.items():
            if column not in arrays:
                arrays[column] = (
                    pa.nulls(len(rows)) if name in unread else cells.texts(rows, column)
                )
        batch = pa.RecordBatch.from_arrays([arrays[column] for column in columns], names)
        as_read = LazyBatch(partial(cells.as_text, columns), rows)
        yield Rows(batch, lines.first.position + sound, damage, as_read=as_read)

    def inspect_column(self, column: Column, origins: Origins) -> Evidence | None:
        assert isinstance(column.values, Strings)
        return inspect_cells(
            column.values, origins.take(column.rows), self.number_format, self.options
        )

    def _cells(self, lines: Lines, layout: Layout) -> Cells:
        absent = self.options.missing_values or ()
        return Cells(lines.scan, self.number_format, absent, layout.is_spaced)

    def _sound_lines(self, lines: Lines, layout: Layout) -> tuple[Indices, list[Damage]]:
        widths, states = lines.scan.widths[lines.kept], lines.scan.states[lines.kept]
        is_sound = (widths == len(layout.names)) & (states != RUNAWAY) & (states != BACKSLASHED)
        damage = []
        for line in np.flatnonzero(~is_sound).tolist():
            fault, advice = self._fault(int(states[line]), int(widths[line]), layout)
            advice = escape_advice(lines.text_of(line), layout) or advice
            damage.append(Damage(lines.location(line), fault + advice))
        return np.flatnonzero(is_sound), damage

    def _fault(self, state: int, width: int, layout: Layout) -> tuple[str, str]:
        if state == BACKSLASHED:
            return "a quoted cell goes on after its closing quote", ""
        if state == RUNAWAY:
            fault = "a quote is not closed on its line, and runs on into a later row"
            return fault, "; if quotes are ordinary text, give --quote none"
        source = "column_names" if self.options.column_names else "the header"
        return (
            f"the row has {count(width, 'cell')} between {layout.delimiter!r}, but {source} "
            f"has {len(layout.names):,}",
            "; if all rows do, see --delimiter and --skip-rows",
        )


def _columns(cells: Cells, rows: Indices, layout: Layout) -> dict[int, str]:
    """The names, by their place in a row. A delimiter at the end of each line makes no column."""
    return {
        column: name or f"column_{column + 1}"
        for column, name in enumerate(layout.names)
        if name or cells.texts(rows, column).null_count < len(rows)
    }
