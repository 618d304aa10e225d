from typing import Any

import numpy as np

def look_up(indices: np.ndarray, dictionary: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray]: ...
