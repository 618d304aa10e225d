"""Numbers in the cells of a text table."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...kernels import cells
from ..columns import Strings, numbers_of
from ..patterns import matching

EXACT_IN_A_FLOAT = 2.0**53


class Numbers(NamedTuple):
    """Cells of text, read as numbers."""

    forms: np.ndarray  # As `kernels.cells` names them.
    integers: np.ndarray
    reals: np.ndarray
    is_missing: np.ndarray


@dataclass(frozen=True)
class NumberFormat:
    """How a text format writes numbers, and what it writes in place of one."""

    point: str = "."
    thousands: str | None = None
    missing: tuple[str, ...] = ()

    def read(self, texts: Strings) -> Numbers:
        separator = ord(self.thousands) if self.thousands else -1
        forms, integers, reals = cells.read_numbers(
            texts.offsets, texts.data, ord(self.point), separator
        )
        is_missing = np.zeros(len(texts), bool)
        if self.missing and len(others := np.flatnonzero((forms == cells.TEXT) | np.isnan(reals))):
            is_missing[others] = self.are_missing(texts[others])
        return Numbers(forms, integers, reals, is_missing)

    def are_missing(self, texts: Strings) -> np.ndarray:
        markers = Strings.of([marker.encode() for marker in self.missing]).to_arrow()
        trimmed = pc.ascii_trim_whitespace(texts.to_arrow().view(pa.large_string()))
        found = pc.is_in(trimmed.view(markers.type), markers)
        return numbers_of(found.cast(pa.uint8()), np.uint8).view(bool)

    def integers(self, texts: Strings, numbers: Numbers) -> tuple[np.ndarray, np.ndarray]:
        """The numbers as integers, and whether each is one. 4.0 and 1e3 are."""
        integers, fits = numbers.integers.copy(), numbers.forms != cells.TEXT
        pointed = np.flatnonzero(numbers.forms & cells.REAL)
        integers[pointed], fits[pointed] = whole_numbers(numbers.reals[pointed])
        # The float of a long number has lost its last digits, so they are read from the text.
        long = pointed[np.abs(numbers.reals[pointed]) >= EXACT_IN_A_FLOAT]
        if len(long := long[~matching(texts[long], "[eE]")] if len(long) else long):
            bare = pc.replace_substring_regex(texts[long].to_arrow(), f"[{self.point}]0* *$", "")
            exact = self.read(Strings.from_arrow(bare))
            integers[long], fits[long] = exact.integers, exact.forms & cells.REAL == 0
        return integers, fits


def whole_numbers(reals: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The floats as integers, and whether each is one."""
    fits = (np.trunc(reals) == reals) & (np.abs(reals) < 2.0**63)
    return np.where(fits, reals, 0).astype(np.int64), fits
