"""The cells of some CSV rows, as Arrow arrays."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from .....core.kinds import Kind
from .....kernels.rows import Scan
from ....columns import Indices, Strings, arrow_array
from ....logical.spelling import Spelling


@dataclass
class Cells:
    scan: Scan
    spelling: Spelling
    absent: Sequence[str]  # What is missing in a column of any kind, beside an empty cell.
    is_spaced: bool

    def __post_init__(self) -> None:
        self._absent = Strings.of([marker.encode() for marker in self.absent])
        self._missing = Strings.of([marker.encode() for marker in self.spelling.missing])

    def as_text(self, columns: Mapping[int, str], rows: Indices) -> pa.RecordBatch:
        arrays = [self.texts(rows, column) for column in columns]
        return pa.RecordBatch.from_arrays(arrays, list(columns.values()))

    def array(self, rows: Indices, column: int, kinds: Sequence[Kind]) -> pa.Array:
        """As the first of these kinds of number that every cell plainly is, or else as text."""
        if self.is_spaced and self.absent:  # A marker such as -1 is known only once it is trimmed.
            return self.texts(rows, column)
        point, thousands = self.spelling.point, self.spelling.thousands
        marks = ord(point), ord(thousands) if thousands else -1
        for kind in kinds:
            are_reals = kind == Kind.FLOAT
            found = self.scan.numbers(rows, column, are_reals, *marks, self._absent, self._missing)
            if found is not None:
                numbers, has_value = found
                return arrow_array(numbers, None if has_value.all() else has_value)
        return self.texts(rows, column)

    def texts(self, rows: Indices, column: int) -> pa.Array:
        offsets, text, has_value = self.scan.texts(rows, column, self._absent, self.is_spaced)
        buffers = np.packbits(has_value, bitorder="little"), offsets, text
        return pa.Array.from_buffers(pa.large_string(), len(rows), list(map(pa.py_buffer, buffers)))
