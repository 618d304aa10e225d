import numpy as np

INTEGER: int
REAL: int
PADDED: int
TEXT: int

def read_numbers(
    offsets: np.ndarray, text: np.ndarray, point: int, separator: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]: ...
