"""Numbers in ascending order, with their weights."""

from typing import NamedTuple

import numpy as np

MOST_POINTS = 256
# Equal steps alone would say nothing of a thin tail, so the steps shrink towards each end.
_TAIL = 2 ** -np.arange(7, 30, 0.5)
_KEPT_SHARES = np.sort([*_TAIL, *np.linspace(0, 1, MOST_POINTS + 1), *(1 - _TAIL)])
_WIDEST_GAPS = 8


class Distribution(NamedTuple):
    """Each value has the weight of the numbers above the value before it, and up to itself."""

    values: np.ndarray
    weights: np.ndarray
    exact: bool  # Whether these are all the finite numbers that there are.

    def quantiles(self, parts: int) -> np.ndarray:
        """The least number, and the upper end of each of so many equal parts."""
        return self.values[quantile_indices(self.weights.cumsum(), parts)]

    def at_shares(self, shares: list[float]) -> list[float]:
        """The number below which each of these shares of the weight lies."""
        cumulative = self.weights.cumsum()
        places = _indices_of_ranks(cumulative, np.multiply(shares, cumulative[-1]))
        return self.values[places].astype(float).tolist()

    def thinned(self) -> "Distribution":
        """Few enough points to store and to draw: quantiles, and the ends of the widest gaps."""
        if len(self.values) <= MOST_POINTS:
            return self
        cumulative = self.weights.cumsum()
        is_kept = np.zeros(len(cumulative), bool)
        is_kept[_indices_of_ranks(cumulative, _KEPT_SHARES * cumulative[-1])] = True
        # The values are halved so that no difference overflows.
        gaps = np.diff(self.values / 2).argpartition(-_WIDEST_GAPS)[-_WIDEST_GAPS:]
        is_kept[gaps] = is_kept[gaps + 1] = True
        kept = np.flatnonzero(is_kept)
        weights = cumulative[kept]
        weights[1:] -= cumulative[kept[:-1]]
        return Distribution(self.values[kept], weights, exact=False)

    def anchored(self, extremes: tuple[float, float], total: float) -> "Distribution":
        """A sketch, made to agree with the exact extremes and the exact total weight."""
        if self.exact:
            return self
        values, weights = self.values, self.weights * (total / self.weights.sum())
        low, high = extremes
        if low < values[0]:
            share = min(1, weights[0] / 2)
            values = np.concatenate([[low], values])
            weights = np.concatenate([[share, weights[0] - share], weights[1:]])
        if high > values[-1]:
            share = min(1, weights[-1] / 2)
            values = np.concatenate([values, [high]])
            weights = np.concatenate([weights[:-1], [weights[-1] - share, share]])
        return Distribution(values, weights, exact=False)


def quantile_indices(cumulative: np.ndarray, parts: int) -> np.ndarray:
    """Where each of the `parts` + 1 quantiles is. At a tie between two values, the upper one."""
    return _indices_of_ranks(cumulative, np.arange(parts + 1) * cumulative[-1] / parts)


def _indices_of_ranks(cumulative: np.ndarray, ranks: np.ndarray) -> np.ndarray:
    return np.minimum(cumulative.searchsorted(ranks, "right"), len(cumulative) - 1)
