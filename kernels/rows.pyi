from typing import Any

import numpy as np

SOUND: int
MULTILINE: int
BLANK: int
RUNAWAY: int
BACKSLASHED: int
LONGEST_TEXT: int

class Scan:
    text: bytes
    bounds: np.ndarray
    widths: np.ndarray
    states: np.ndarray
    def __init__(
        self, text: bytes, delimiter: int, quote: int, escape: int, is_last: bool
    ) -> None: ...
    def rows_like(self, row: bytes) -> list[int]: ...
    def texts(
        self, rows: np.ndarray, column: int, absent: Any, trims: bool
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]: ...
    def numbers(
        self,
        rows: np.ndarray,
        columns: np.ndarray,
        are_reals: np.ndarray,
        spelling: tuple[int, int, Any, Any],
        keeps: bool,
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]: ...
