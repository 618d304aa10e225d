"""CSV and TSV. Every cell is read as text, and only then given its column's kind."""

import re
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from ....core.files import File
from ....core.wording import count
from ....kernels import cells
from ...columns import Column, Strings
from ...logical.spelling import Spelling
from ...records import Origins
from ..format import Piece
from .cell_types import see_cells
from .header import find_layout
from .looks import Seen
from .table import Rows
from .text import Fault, Layout, Lines, Parsed, TextTable, joined

# In a column of text these may well be values: NA is Namibia.
USUAL_MARKERS = ("NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "null", "NULL", "None", "\\N")

_BINARY = re.compile(rb"^.{0,15}\x00|[\x00-\x08\x0e-\x19]{2}", re.DOTALL)
_UTF16_MARKS = b"\xff\xfe", b"\xfe\xff"


class Csv(TextTable):
    name = "csv"

    @classmethod
    def recognizes(cls, head: bytes) -> bool:
        return head.startswith(_UTF16_MARKS) or not _BINARY.search(head)

    @property
    def spelling(self) -> Spelling:
        options = self.options
        markers = USUAL_MARKERS if options.missing_values is None else options.missing_values
        return Spelling(options.decimal.replace("auto", "."), options.thousands, ("", *markers))

    @property
    def _absent(self) -> list[str]:
        """What is missing in a column of any kind."""
        return ["", *(self.options.missing_values or ())]

    def layout(self, file: File) -> Layout:
        return find_layout(file.path, next(self.chunks(Piece(file))), self.options)

    def specimens(self, piece: Piece) -> Iterator[Rows]:
        if any((name,) not in self.retyping.kinds for name in self.layout(piece.file).names):
            yield from self.rows(piece)

    def parse(self, lines: Lines, layout: Layout) -> Iterator[Parsed | Fault]:
        is_sound = lines.widths == len(layout.names)
        for line in np.flatnonzero(~is_sound).tolist():
            yield Fault(line, self._fault(int(lines.widths[line]), layout))
        if len(sound := np.flatnonzero(is_sound)):
            texts = lines.texts if is_sound.all() else lines.texts[sound]
            yield Parsed(self._batch(texts, layout), sound)

    def see(self, column: Column, origins: Origins) -> Seen | None:
        assert isinstance(column.values, Strings)
        return see_cells(column.values, origins.take(column.rows), self.spelling, self.options)

    def _batch(self, texts: Strings, layout: Layout) -> pa.RecordBatch:
        names = [name or f"column_{number}" for number, name in enumerate(layout.names, 1)]
        table = pyarrow.csv.read_csv(
            joined(texts),
            pyarrow.csv.ReadOptions(
                use_threads=False, block_size=len(texts.data) + 1, column_names=names
            ),
            pyarrow.csv.ParseOptions(delimiter=chr(layout.delimiter), newlines_in_values=True),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.large_string()),
                null_values=self._absent,
                strings_can_be_null=True,
                check_utf8=False,
            ),
        )
        [batch] = table.combine_chunks().to_batches()
        if layout.is_spaced:
            batch = pa.RecordBatch.from_arrays([self._unspaced(array) for array in batch], names)
        # A delimiter at the end of each line makes no column.
        return batch.select(
            [i for i, name in enumerate(layout.names) if name or batch[i].null_count < len(batch)]
        )

    def _unspaced(self, texts: pa.Array) -> pa.Array:
        texts = pc.ascii_ltrim(texts, " ")
        markers = Strings.of([marker.encode() for marker in self._absent]).to_arrow()
        is_absent = pc.is_in(texts, markers.view(texts.type))
        return pc.if_else(is_absent, pa.nulls(len(texts), texts.type), texts)

    def _fault(self, width: int, layout: Layout) -> str:
        if width == cells.RUNAWAY:
            return "a quote is not closed on its line, and runs on into a later row"
        source = "column_names" if self.options.column_names else "the header"
        return (
            f"the row has {count(width, 'cell')} between {chr(layout.delimiter)!r}, but {source} "
            f"has {len(layout.names):,}; if all rows do, see --delimiter and --skip-rows"
        )
