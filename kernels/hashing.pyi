from typing import Any

import numpy as np

def add_hashes(columns: list[Any], seed: int, sums: np.ndarray) -> None: ...
