"""Where a discretized column is cut: into bins of like counts, and around 0 and its mean."""

from collections.abc import Iterator
from itertools import islice

import numpy as np


def boundaries(
    values: np.ndarray, counts: np.ndarray, mean: float, most_bins: int, least_count: int
) -> list[float]:
    """`values` are the distinct float32s, ascending."""
    points = np.array([0, mean][: 1 if np.isnan(mean) else 2], np.float32)
    inside = np.count_nonzero((values[0] < points) & (points < values[-1])) if len(values) else 0
    bins = max(1, most_bins - 2 - int(inside))
    if len(values) <= bins:
        ends = list(_full_enough(counts, least_count))
    else:
        balanced = _balanced(counts, max(1, min(bins, int(counts.sum()) // least_count)))
        ends = list(islice(balanced, max(1, bins - 1)))
    last = np.array(ends, np.int64)
    cuts = ((values[last].astype(float) + values[last + 1]) / 2).astype(np.float32).tolist()
    for point in points:
        cuts = _isolating(point, cuts)
    return sorted(cuts)


def _full_enough(counts: np.ndarray, least_count: int) -> Iterator[int]:
    """The last value of each bin but the last, where there are bins to spare."""
    run = 0
    for index, count in enumerate(counts[:-1].tolist()):
        run += count
        if run >= least_count:
            yield index
            run = 0


def _balanced(counts: np.ndarray, bins: int) -> Iterator[int]:
    """The same, where a heavy value ends a bin, and the light ones share the bins that are left."""
    is_heavy = counts >= counts.sum() // bins
    final = len(counts) - 1
    heavy = np.append(np.flatnonzero(is_heavy), final + 2)
    passed, light = counts.cumsum(), np.where(is_heavy, 0, counts).cumsum()
    slots = max(1, bins - int(is_heavy.sum()))
    start, before, target = 0, 0, light[-1] // slots
    while True:
        next_heavy = heavy[heavy.searchsorted(start)]
        end = min(next_heavy, max(start, passed.searchsorted(before + target)))
        if start < end == next_heavy and passed[end - 1] - before >= max(1, target // 2):
            end -= 1
        if end >= final:
            return
        yield int(end)
        start, before = end + 1, passed[end]
        if not is_heavy[end]:
            slots = max(1, slots - 1)
            target = (light[-1] - light[end]) // slots


def _isolating(point: np.float32, cuts: list[float]) -> list[float]:
    """The cuts, with the point's two neighbours where there is another cut beyond them."""
    low, high = np.nextafter(point, np.array([-np.inf, np.inf], np.float32)).tolist()
    below, above = [cut for cut in cuts if cut < low], [cut for cut in cuts if cut > high]
    if not below and not above:
        return [low, high]
    lower = [*below, low] if below else []
    upper = [high, *above] if above else []
    return lower + upper
