"""Features that tell when, or which: their values are meant to change from one run to the next."""

import math
import re

import numpy as np

from ...coders.columns import Strings
from ...coders.times import UNIX_UNITS, fitting_formats, unix_range
from ...core.kinds import Kind
from ...summaries.feature import FeatureSummary
from ..drift.samples import Sample

# Counts of days are left out, as they look like any other number.
_EPOCHS = {unit: unix_range(unit, 1990, 2100) for unit in UNIX_UNITS if unit != "UNIX_DAYS"}
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_CALENDAR = {"year", "quarter", "month", "week", "weekday", "day", "date", "datetime", "timestamp"}
_IDENTITY = {"id", "ids", "uid", "uuid", "guid"}
_DECILES = np.linspace(0, 1, 11)


def unix_unit(seen: FeatureSummary) -> str | None:
    """The unit in which all the numbers are times of our era."""
    least, most = seen.numbers.extremes or (0, 0)
    return next((unit for unit, (a, b) in _EPOCHS.items() if a <= least and most <= b), None)


def is_time_like(seen: FeatureSummary) -> bool:
    words = _words(seen)
    if _CALENDAR.intersection(words[-1:]) and "per" not in words:
        return True
    if seen.kind == Kind.BYTES and isinstance(strings := seen.known.values, Strings):
        return bool(len(strings) and fitting_formats(strings))
    return unix_unit(seen) is not None


def is_id_like(sample: Sample) -> bool:
    """Strings that seldom repeat, and integers that are named as ids or run like a counter."""
    seen = sample.seen
    if seen.kind == Kind.BYTES:
        return 2 * seen.text.distinct > seen.value_count
    if seen.kind != Kind.INT or seen.numbers.extremes is None or sample.curve is None:
        return False
    least, most = seen.numbers.extremes
    is_few = sample.points is not None and sample.points.exact
    repeats = most - least + 1 < seen.value_count or (
        is_few and len(sample.curve.knots) < seen.value_count
    )
    if _IDENTITY.intersection(_words(seen)[-1:]):
        return not (is_few and repeats)  # Or else it is a code, such as a country's.
    if repeats or least == most:
        return False
    places = [(value - least) / (most - least) for value in sample.quantiles(_DECILES)]
    return abs(places - _DECILES).max() < 0.01 + 1.5 / math.sqrt(sample.size)


def _words(seen: FeatureSummary) -> list[str]:
    return [word.lower() for word in _WORD.findall(seen.path[-1])]
