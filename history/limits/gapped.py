"""Statistics of each column of a matrix that has NaN in its gaps.

NumPy's own functions for that are many times slower, and warn of empty columns.
"""

import numpy as np


def quantile(values: np.ndarray, rank: float) -> np.ndarray:
    """Along the first axis. Between two values, the lower."""
    ordered, last = _ordered(values)
    return _at(ordered, (rank * last).astype(int))


def median(values: np.ndarray) -> np.ndarray:
    lower, upper = middles(values)
    return (lower + upper) / 2


def middles(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    ordered, last = _ordered(values)
    return _at(ordered, last // 2), _at(ordered, (last + 1) // 2)


def _ordered(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """With the NaNs at the end, and the place of the last number."""
    return np.sort(values, axis=0), np.maximum(known(values) - 1, 0)


def _at(ordered: np.ndarray, places: np.ndarray) -> np.ndarray:
    return ordered.take(places * places.size + np.arange(places.size).reshape(places.shape))


def known(values: np.ndarray) -> np.ndarray:
    return len(values) - np.isnan(values).sum(axis=0)


def mean(values: np.ndarray) -> np.ndarray:
    """Of numbers that are never negative."""
    return np.fmax(values, 0).sum(axis=0) / np.maximum(known(values), 1)


def root_mean_square(values: np.ndarray) -> np.ndarray:
    return np.sqrt(mean(values**2))
