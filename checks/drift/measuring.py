"""Measuring a feature's drift between two data sets."""

from collections.abc import Container
from contextlib import suppress
from typing import Literal

import numpy as np

from ...core.logical_types import show_value
from ...core.paths import FeaturePath
from ...core.wording import Value
from ...summaries.logical_types import in_one_unit
from ...summaries.summary import Summary
from ..findings import Drift, Move
from .bins import IncomparableError, shared_bins
from .distances import JENSEN_SHANNON, Comparison, Distance
from .samples import Sample
from .wording import difference_of

# The least Jensen-Shannon divergence that is worth anyone's attention.
LEAST_EFFECT = 0.01
# How often chance may fail a healthy data set. Its features share this, and slices are many.
_FALSE_ALARMS, _SLICES = 0.001, 100
_MOST_MOVES = 5
_ROUNDING = 1e-9


def significance_level(data: Summary) -> float:
    """The probability of a false alarm that each measurement is allowed."""
    return _FALSE_ALARMS / len(data.features) / (_SLICES if data.is_slice else 1)


def has_values(data: Summary, path: FeaturePath) -> bool:
    return path in data.features and data.features[path].by_weight.value_count > 0


class Contrast:
    """One feature in two data sets. Raises IncomparableError if there is nothing to measure."""

    def __init__(self, path: FeaturePath, current: Summary, baseline: Summary) -> None:
        if not (has_values(current, path) and has_values(baseline, path)):
            side = "baseline" if has_values(current, path) else "data"
            raise IncomparableError(f"the {side} has no values of it")
        self._path, self._level = path, significance_level(current)
        before, now = in_one_unit(baseline.features[path], current.features[path])
        if not (before.by_weight.value_count and now.by_weight.value_count):
            raise IncomparableError("on one side, none of its values is of its logical type")
        sides = Sample(baseline, before), Sample(current, now)
        self._logical_type = now.logical_type
        self._is_own_unit = current.features[path].type_of_numbers == now.logical_type
        bins = shared_bins(*sides)
        self._comparison = Comparison(bins, *sides)
        gaps = abs(bins.shares[1] - bins.shares[0])
        largest = np.argsort(-gaps.round(9), kind="stable")[:_MOST_MOVES].tolist()
        old, new = bins.shares[:, largest].round(12).tolist()
        self._moved = [
            (bins.name(i), a, b) for i, a, b in zip(largest, old, new, strict=True) if a != b
        ]

    @property
    def moved_values(self) -> list[Value]:
        """The values whose shares moved most. There are none if their unit was converted."""
        return [
            name for name, _, _ in self._moved if self._is_own_unit and not isinstance(name, str)
        ]

    def difference(self, drift: Drift) -> str:
        """How the data differs from the baseline, in sentences and in the data's own units."""
        return difference_of(self._comparison, drift, self._logical_type)

    def measure(
        self, distance: Distance, threshold: float, baseline: Literal["previous", "serving"]
    ) -> Drift:
        """Rounding must not lift a score over a threshold, or a chance, that it equals."""
        score = round(distance.score(self._comparison), 12)
        chance = float(distance.chance(self._comparison, self._level)) + _ROUNDING
        return Drift(
            path=self._path,
            baseline=baseline,
            metric=distance.name,
            score=min(max(0.0, score), 1.0),
            threshold=threshold,
            chance=min(chance, 1.0),
            baseline_size=self._comparison.baseline.size,
            current_size=self._comparison.current.size,
            moves=[
                Move(
                    name if isinstance(name, str) else show_value(name, self._logical_type),
                    before,
                    now,
                )
                for name, before, now in self._moved
            ],
        )


def compare(
    current: Summary, baseline: Summary, excluding: Container[FeaturePath] = ()
) -> list[Drift]:
    """The Jensen-Shannon divergence of each feature that can be compared, with no schema."""
    found = []
    for path in (path for path in current.features if path not in excluding):
        with suppress(IncomparableError):
            contrast = Contrast(path, current, baseline)
            found.append(contrast.measure(JENSEN_SHANNON, LEAST_EFFECT, "previous"))
    return found
