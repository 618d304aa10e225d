"""What the earlier partitions say of each series: where it should be, and how far it strays."""

from dataclasses import dataclass, fields, replace
from typing import Self, TypeAlias

import numpy as np

from .forecast import ORDINARY, OUTLIER, forecast
from .gapped import known, median, quantile, root_mean_square
from .window import Window

Bounds: TypeAlias = tuple[np.ndarray, np.ndarray]

_ODDS = 100  # Against a false alarm from one metric, however many series it has.
_GAP = 2  # An outlier is so many times the next smaller error.


@dataclass
class Expectations:
    """Of some columns of a window. The last axis of each array runs over them."""

    window: Window
    columns: np.ndarray
    likely: np.ndarray  # What today may be like: the forecasts, and then the precedents.
    errors: np.ndarray  # Of the earlier forecasts. Both are on the scale of `_evened`.
    past: np.ndarray
    support: np.ndarray
    usual_support: np.ndarray
    least_change: np.ndarray
    odds: np.ndarray  # Against a false alarm from this one series.

    @classmethod
    def of(cls, window: Window, columns: np.ndarray) -> Self:
        past = window.values[:-1, columns]
        evened = _evened(past, window.scales[columns])
        expected, adjusted, errors = forecast(evened, window.times, window.period)
        support, usual_support = window.supports[-1, columns], median(window.supports[:-1, columns])
        return cls(
            window,
            columns,
            np.vstack([expected, adjusted[window.precedents]]),
            errors,
            past,
            np.where(support > 0, support, usual_support),
            usual_support,
            window.watches.least_change[columns],
            _ODDS * window.peers()[columns],
        )

    def on_scale(self, scale: str) -> Self:
        wanted = self.window.scales[self.columns] == scale
        names = (field.name for field in fields(self) if field.name != "window")
        return replace(self, **{name: getattr(self, name)[..., wanted] for name in names})

    def are(self, *metrics: str) -> np.ndarray:
        return self.window.where(*metrics)[self.columns]

    @property
    def span(self) -> Bounds:
        return np.fmin.reduce(self.likely), np.fmax.reduce(self.likely)

    @property
    def chance(self) -> np.ndarray:
        """So many standard errors of sampling are exceeded only against the odds."""
        return np.sqrt(2 * np.log(self.odds))

    @property
    def shortfall(self) -> np.ndarray:
        """How many times fewer values there are than usual, or 1."""
        return np.maximum(self.usual_support / self.support, 1)

    def unusual(self, errors: np.ndarray, harmless: np.ndarray) -> np.ndarray:
        """The error that would be too rare, going by the earlier ones but for those of bad days.

        The fewer there are the less they tell, which Student's t allows for. This is a bound on it.
        """
        errors = _without_outliers(errors, harmless)
        count = np.maximum(known(errors), 1)
        return root_mean_square(errors) * np.sqrt(count * (self.odds ** (2 / count) - 1))


def _without_outliers(errors: np.ndarray, harmless: np.ndarray) -> np.ndarray:
    """A fault stands apart from the other errors, whereas rain, or a rush, comes in every size."""
    errors = np.sort(errors, axis=0)
    is_large = errors[1:] > np.maximum(OUTLIER * quantile(errors, ORDINARY), harmless)
    is_apart = errors[1:] > _GAP * errors[:-1]
    errors[1:][np.logical_or.accumulate(is_large & is_apart)] = np.nan
    return errors


def _evened(values: np.ndarray, scales: np.ndarray) -> np.ndarray:
    """On a scale where a distance means as much at any level.

    Shares become angles, whose sampling noise is the same near 0 as near a half. Sizes become
    logarithms, so that halving is as far as doubling.
    """
    evened, are_shares, are_sizes = values.copy(), scales == "share", scales == "size"
    evened[:, are_shares] = angle_of(values[:, are_shares])
    evened[:, are_sizes] = np.log1p(values[:, are_sizes])
    return evened


def angle_of(shares: np.ndarray) -> np.ndarray:
    return np.arcsin(np.sqrt(shares))


def share_of(angles: np.ndarray) -> np.ndarray:
    return np.sin(np.clip(angles, 0, np.pi / 2)) ** 2
