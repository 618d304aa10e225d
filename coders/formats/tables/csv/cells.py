"""The cells of some CSV rows, as Arrow arrays."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from .....core.kinds import Kind
from .....kernels.cells import REAL, TEXT
from .....kernels.rows import Scan
from ....columns import Indices, Strings, arrow_array
from ....logical.number_format import NumberFormat
from ..evidence import Evidence, Rank


@dataclass
class Cells:
    scan: Scan
    number_format: NumberFormat
    absent: Sequence[str]  # What is missing in a column of any kind, beside an empty cell.
    is_spaced: bool

    def __post_init__(self) -> None:
        self._absent = Strings.of([marker.encode() for marker in self.absent])
        self._missing = Strings.of([marker.encode() for marker in self.number_format.missing])

    def as_text(self, columns: Mapping[int, str], rows: Indices) -> pa.RecordBatch:
        arrays = [self.texts(rows, column) for column in columns]
        return pa.RecordBatch.from_arrays(arrays, list(columns.values()))

    def as_numbers(self, rows: Indices, kinds: Mapping[int, Kind]) -> dict[int, pa.Array]:
        """Those of the columns whose every cell is plainly of its kind, or missing."""
        forms, counts, values, has_value = self._numbers(rows, kinds, keeps=True)
        arrays = {}
        for index, (column, kind) in enumerate(kinds.items()):
            if forms[index] < TEXT:
                numbers = values[index].view(np.float64) if kind == Kind.FLOAT else values[index]
                is_full = counts[index] == len(rows)
                arrays[column] = arrow_array(numbers, None if is_full else has_value[index])
        return arrays

    def inspect_numbers(self, rows: Indices, columns: Iterable[int]) -> dict[int, Evidence | None]:
        """The same columns, of either kind. One whose cells are all missing gives None."""
        kinds = dict.fromkeys(columns, Kind.FLOAT)
        forms, counts, _, _ = self._numbers(rows, kinds, keeps=False)
        return {
            column: Evidence(Rank.FLOAT if form == REAL else Rank.INT, excess_numbers=count)
            if count
            else None
            for column, form, count in zip(kinds, forms.tolist(), counts.tolist(), strict=True)
            if form < TEXT
        }

    def _numbers(
        self, rows: Indices, kinds: Mapping[int, Kind], keeps: bool
    ) -> tuple[np.ndarray, ...]:
        columns = np.array(list(kinds), np.int64)
        are_reals = np.array([kind == Kind.FLOAT for kind in kinds.values()], np.uint8)
        point, thousands = self.number_format.point, self.number_format.thousands
        number_format = ord(point), ord(thousands) if thousands else -1, self._absent, self._missing
        found = self.scan.numbers(rows, columns, are_reals, number_format, keeps)
        if self.is_spaced and self.absent:  # A marker such as -1 is known only once it is trimmed.
            found[0].fill(TEXT)
        return found

    def texts(self, rows: Indices, column: int) -> pa.Array:
        offsets, text, has_value = self.scan.texts(rows, column, self._absent, self.is_spaced)
        buffers = np.packbits(has_value, bitorder="little"), offsets, text
        return pa.Array.from_buffers(pa.large_string(), len(rows), list(map(pa.py_buffer, buffers)))
