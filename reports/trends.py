"""A metric over time, inside the limits that each partition was judged by."""

import math
from typing import Any, Literal, Self, TypeAlias

from msgspec import Struct, field

from ..checks.findings import Finding
from ..core.options import Privacy
from ..core.paths import FeaturePath
from ..core.wording import printable
from .hiding import hides_metric

Unit: TypeAlias = Literal["share", "seconds", "number"]


class Trend(Struct):
    """Each list has a number for each partition, or NaN."""

    path: FeaturePath
    metric: str
    title: str
    unit: Unit
    values: list[float]
    lows: list[float]
    highs: list[float]

    def drawn(self) -> dict[str, Any]:
        """What trends.js takes. The numbers have no more digits than a chart can show."""
        digits = self._digits()
        return {
            "title": printable(self.title),
            "unit": self.unit,
            "values": [_rounded(number, digits) for number in self.values],
            "lows": [_rounded(number, digits) for number in self.lows],
            "highs": [_rounded(number, digits) for number in self.highs],
            "outside": [
                place
                for place, value in enumerate(self.values)
                if value < self.lows[place] or value > self.highs[place]
            ],
        }

    def _digits(self) -> int:
        """The digits to draw. A latitude, which varies only in its later digits, needs more."""
        known = list(filter(math.isfinite, self.values)) or [0]
        size, spread = max(map(abs, known)), max(known) - min(known)
        return 4 + (math.floor(math.log10(size / spread)) if 0 < spread < size else 0)


class Trends(Struct):
    """The trends of several metrics over the same partitions."""

    times: list[str] = field(default_factory=list)  # The partitions' names, in order.
    trends: list[Trend] = field(default_factory=list)

    def shown(self, privacy: Privacy) -> Self:
        shown = [each for each in self.trends if not hides_metric(privacy, each.path, each.metric)]
        return type(self)(self.times, shown)

    def behind(self, finding: Finding) -> int | None:
        """The place of the trend behind a finding of the last partition."""
        if finding.slice is not None or (measured := finding.measurement) is None:
            return None
        # Of several keys of its metric, the finding's is the one with its value.
        distances = {
            place: abs(trend.values[-1] - measured.value)
            for place, trend in enumerate(self.trends)
            if (trend.path, trend.metric) == (finding.path, measured.metric)
        }
        return min(distances, key=distances.__getitem__, default=None)


def _rounded(number: float, digits: int) -> float | None:
    """A whole number is left whole, so that a count is exact and JSON is short."""
    if not math.isfinite(number):
        return None
    if number.is_integer() and abs(number) < 2**53:
        return int(number)
    return float(f"{number:.{digits}g}")
