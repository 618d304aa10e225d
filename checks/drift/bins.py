"""Bins that two samples share. Where the statistics are vague, the two are taken to agree."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...core.logical_types import show_value
from ...core.wording import Value, show
from .samples import Curve, Listing, Sample

RANGES = 20
_FEWEST_IN_RANGE, _LEAST_MASS = 10, 0.01
# Each sample shapes the ranges in proportion to its size, up to this size. So a small one cannot
# fit the ranges to its own few values, and two large ones count equally.
_FULL_WEIGHT_SIZE = 500
_LUCK = 5  # In standard errors.


class Bins(NamedTuple):
    shares: np.ndarray  # The baseline's, and the current data's.
    name: Callable[[int], Value | str]  # A bin's one value, or else words for it.
    are_ranges: bool = False


class IncomparableError(Exception):
    """Says why two samples have no bins to share."""


def shared_bins(baseline: Sample, current: Sample) -> Bins:
    sides = baseline, current
    if baseline.is_numeric != current.is_numeric:
        raise IncomparableError("one side has numbers, and the other does not")
    are_labels = not current.is_numeric or any(side.feature.is_categorical for side in sides)
    if are_labels and baseline.listing and current.listing:
        return _by_value(sides, (baseline.listing, current.listing))
    if current.is_numeric and baseline.curve and current.curve:
        return _by_range(sides, (baseline.curve, current.curve))
    raise IncomparableError("the statistics have no distribution of its values")


def _nearest(least: np.ndarray, most: np.ndarray) -> np.ndarray:
    """For both sides, the numbers within their bounds that are nearest to each other."""
    between = (np.maximum(*least) + np.minimum(*most)) / 2
    return np.minimum(np.maximum(between, least), most)


def _by_value(sides: tuple[Sample, Sample], listings: tuple[Listing, Listing]) -> Bins:
    values = list(listings[0].weights | listings[1].weights)
    listed = np.array([[side.weights.get(v, 0) for v in values] for side in listings], float)
    if not any(listing.unlisted for listing in listings):
        return Bins(listed / listed.sum(1, keepdims=True), values.__getitem__)
    sizes = np.array([(side.total, side.draws, side.one_record) for side in sides])
    totals, draws, one_record = sizes.T[..., None]
    errors, unlisted = np.array([(side.error, side.unlisted) for side in listings]).T[..., None]
    least, most = listed / totals, np.where(listed, listed + errors, unlisted) / totals
    # A value near the end of a list is on it by luck, so it is counted with the unlisted ones.
    end = (unlisted / totals).max()
    luck = _LUCK * (np.sqrt(end / draws) + 1 / draws) + one_record
    kept = np.flatnonzero((least > end + luck).any(0))
    if not len(kept):
        raise IncomparableError("its values are too many, and too rare, for the statistics to list")
    shares = _nearest(least[:, kept], most[:, kept])
    shares = np.column_stack([shares, (1 - shares.sum(1)).clip(0)])
    shares /= shares.sum(1, keepdims=True)
    return Bins(shares, lambda i: values[kept[i]] if i < len(kept) else "other values")


def _by_range(sides: tuple[Sample, Sample], curves: tuple[Curve, Curve]) -> Bins:
    knots = _at_one_precision(curves[0].knots, curves[1].knots)
    grid = np.unique(np.concatenate(knots))
    coarse = next((i for i, curve in enumerate(curves) if curve.cuts is not None), None)
    if coarse is not None:
        cuts = knots[coarse][curves[coarse].cuts]
        grid = grid[np.isin(grid, cuts) | (grid < knots[coarse][0]) | (grid > knots[coarse][-1])]
    # A cell is what lies above one place of the grid, up to the next.
    least, most = np.zeros((2, 2, len(grid) + 1))
    for i, (side, curve) in enumerate(zip(sides, curves, strict=True)):
        through = knots[i].searchsorted(grid, "right")
        places = 2 * through - (through > knots[i].searchsorted(grid))
        least[i, 1:] = curve.least[places] / side.total
        most[i, 1:] = curve.most[places] / side.total
    ranks = _nearest(least, most)
    masses = (ranks[:, 1:] - ranks[:, :-1]).clip(0)
    starts = _range_starts(masses, sides) if len(grid) > RANGES else np.arange(len(grid))
    shares = np.add.reduceat(masses, starts, axis=1)
    if specials := list(sides[0].specials | sides[1].specials):
        others = [[side.specials.get(name, 0) / side.total for name in specials] for side in sides]
        shares = np.hstack([shares, others])

    def name(i: int) -> Value | str:
        if i >= len(starts):
            return specials[i - len(starts)]
        high = grid[starts[i + 1] - 1 if i + 1 < len(starts) else -1].item()
        if coarse is not None:
            over = f"over {show(grid[starts[i] - 1].item())}, " if i else ""
            return f"{over}up to {show(high)}"
        low, logical_type = grid[starts[i]].item(), sides[1].feature.logical_type
        if low < high and logical_type and logical_type.is_temporal:
            return f"{show_value(low, logical_type)} to {show_value(high, logical_type)}"
        return low if low == high else _span(low, high)

    return Bins(shares, name, len(grid) > RANGES or coarse is not None)


def _span(low: float, high: float) -> str:
    """A range as text, with enough digits to show its width."""
    if isinstance(low, float) and math.isfinite(high - low):
        digits = max(2 - math.floor(math.log10(high - low)), 0)
        low, high = round(low, digits), round(high, digits)
    return f"{show(low)} to {show(high)}"


def _at_one_precision(*knots: np.ndarray) -> tuple[np.ndarray, ...]:
    """Both sides' numbers at one precision: 0.1 in a tf.Example is 0.1 in a table of doubles."""
    if all(side.dtype.kind == "i" for side in knots):
        return knots
    with np.errstate(over="ignore"):
        singles = tuple(side.astype(np.float32) for side in knots)
    pairs = zip(knots, singles, strict=True)
    is_single = any(side.dtype.kind == "f" and (side == single).all() for side, single in pairs)
    if is_single:
        return tuple(side.astype(float) for side in singles)
    doubles = tuple(side.astype(float) for side in knots)
    rounded = tuple(map(_to_ten_decimals, doubles))
    return rounded if any(map(np.array_equal, doubles, rounded)) else doubles


def _to_ten_decimals(numbers: np.ndarray) -> np.ndarray:
    """Round as pandas does in JSON. From about 100,000 on, a double has no more decimals."""
    return np.where(np.abs(numbers) < 1e5, numbers.clip(-1e5, 1e5).round(10), numbers)


def _range_starts(masses: np.ndarray, sides: tuple[Sample, Sample]) -> np.ndarray:
    """A value with a range's worth of mass stands alone. The other ranges share the rest evenly."""
    draws = [side.draws for side in sides]
    pooled = np.minimum(draws, _FULL_WEIGHT_SIZE) @ masses
    pooled /= pooled.sum()
    least_mass = max(_FEWEST_IN_RANGE / sum(draws), _LEAST_MASS)
    alone = pooled >= max(1 / RANGES, least_mass)
    pooled[alone] = 0
    rest = pooled.sum()
    count = max(min(RANGES - int(alone.sum()), int(rest / least_mass)), 2)
    ranges = ((pooled.cumsum() - pooled / 2) * (count / (rest or 1))).astype(int)
    is_start = np.ones(len(pooled), bool)
    is_start[1:] = (ranges[1:] != ranges[:-1]) | alone[1:] | alone[:-1]
    return np.flatnonzero(is_start)
