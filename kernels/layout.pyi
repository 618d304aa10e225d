import numpy as np

MAX_DEPTH: int
COUNTING: np.ndarray
