from typing import Any

import numpy as np

DAY: int
LOCAL: int
ZONED: int

def read_iso(texts: Any) -> tuple[np.ndarray, int] | None: ...
