"""How a feature differs from its baseline, in the data's own units."""

import math
from collections.abc import Iterator

from ...core.logical_types import LogicalType, show_value
from ...core.wording import percent, show_apart
from ..findings import Drift, Move
from .distances import Comparison
from .samples import Sample

# The median is worth telling once it has moved by this much of the distance between the quartiles.
_NOTABLE_SHIFT = 0.25
# The spread is worth telling once it has grown or shrunk this many times.
_NOTABLE_SPREAD = 1.5
# Beside either, a share is worth telling once it has changed by this much.
_NOTABLE_GAP = 0.1
_LEVELS = 0.05, 0.25, 0.5, 0.75, 0.95

# What is measured, and its figures in the data and in the baseline.
_Change = tuple[str, str, str]


def difference_of(comparison: Comparison, drift: Drift, logical_type: LogicalType | None) -> str:
    """Sentences such as: The median is 2,760, and was 2.71 in the previous data."""
    sides = comparison.current, comparison.baseline
    is_quantity = comparison.bins.are_ranges and all(map(_has_finite_numbers, sides))
    changes = list(_changes_of_quantity(*sides, logical_type)) if is_quantity else []
    if changes:  # One value that stands out, such as a sentinel, may be the cause.
        moves = [m for m in drift.moves[:1] if not _is_range(m) and _gap(m) >= _NOTABLE_GAP]
    else:
        moves = drift.moves[:2]
    changes += [(share_of(m), percent(m.current), percent(m.baseline)) for m in moves]
    link = "and was" if drift.baseline == "previous" else "against"
    sentences = [f"{what} is {now}, {link} {before}" for what, now, before in changes]
    if not sentences:
        return ""
    return ". ".join([f"{sentences[0]} in the {drift.baseline} data", *sentences[1:]]) + "."


def _has_finite_numbers(side: Sample) -> bool:
    return side.curve is not None and len(side.curve.knots) > 0


def share_of(move: Move) -> str:
    """The subject of a sentence about it."""
    if not _is_range(move):
        return f"The share of {move.label}"
    return f"The share of values {'' if 'up to' in move.label else 'from '}{move.label}"


def _is_range(move: Move) -> bool:
    """A label of text is in quotes, so a " to " within it makes no range."""
    return " to " in move.label and not move.label.endswith(("'", '"'))


def _gap(move: Move) -> float:
    return abs(move.current - move.baseline)


def _changes_of_quantity(
    current: Sample, baseline: Sample, logical_type: LogicalType | None
) -> Iterator[_Change]:
    def shown(*numbers: float) -> list[str]:
        if logical_type and logical_type.is_temporal:
            return [show_value(number, logical_type) for number in numbers]
        return show_apart(*numbers)

    low, _, median, _, high = current.quantiles(_LEVELS)
    old_low, old_first, old_median, old_third, old_high = baseline.quantiles(_LEVELS)
    widening = (high - low) / (old_high - old_low) if old_high > old_low else math.inf
    if abs(median - old_median) > _NOTABLE_SHIFT * (old_third - old_first):
        now, before = shown(median, old_median)
        yield "The median", now, before
    elif high > low and not 1 / _NOTABLE_SPREAD < widening < _NOTABLE_SPREAD:
        ends = shown(low, high, old_low, old_high)
        yield "The range of the middle 90%", " to ".join(ends[:2]), " to ".join(ends[2:])
