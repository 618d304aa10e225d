"""Features whose values are meant to change from run to run: parts of a date, and ids.

A name is a hint at most. The values must bear it out, since a feature that is taken for one of
these goes unwatched.
"""

import calendar
import math
import re

import numpy as np

from ...coders.columns import Strings
from ...coders.logical.detection import candidate_types
from ...core.kinds import NUMERIC, Kind
from ...summaries.feature import FeatureSummary
from ...summaries.logical_types import is_named_as_id, words_of
from ..drift.samples import Sample

_YEARS = 1900, 2200
_YEAR_MONTHS, _YEAR_MONTH_DAYS = (190_001, 220_012), (19_000_101, 22_001_231)
# The ranges that the numbers may lie in, by the last word of the name.
_CALENDAR = {
    "year": [_YEARS],
    "quarter": [(1, 4)],
    "month": [(0, 12), _YEAR_MONTHS],
    "week": [(0, 53)],
    "weekday": [(0, 7)],
    "day": [(0, 31), _YEAR_MONTH_DAYS],
    **{word: [_YEAR_MONTH_DAYS] for word in ("date", "dt", "ds")},
}
# After these words it names a period in which something was counted, as in visits_per_day.
_PERIOD_WORDS = {"per", "this", "last", "next", "previous", "prev", "past", "first", "each", "to"}
_NAMES = "|".join(name[:3] for name in [*calendar.month_name[1:], *calendar.day_name])
_PERIOD = re.compile(rf"(?i)({_NAMES})[a-z]*|Q[1-4]|\d\d|\d{{4}}[-/ ]?[QW]?\d{{1,4}}".encode())
_AMOUNT_WORDS = {"price", "cost", "fare", "fee", "salary", "age", "distance", "duration", "count"}
_DECILES = np.linspace(0, 1, 11)
_MOST_GAPS = 0.05  # In a counter that starts near zero.


def is_calendar(feature: FeatureSummary) -> bool:
    """Whether it is a part of a date, or a date in a form that has no logical type."""
    *qualifiers, last = words_of(feature.path) or [""]
    is_named = last in _CALENDAR and _PERIOD_WORDS.isdisjoint(qualifiers)
    if feature.kind in NUMERIC and not is_named:
        return False
    if isinstance(values := feature.known.values, Strings):
        are_periods = is_named and all(map(_PERIOD.fullmatch, values.tolist()))
        return bool(len(values)) and (
            are_periods or any(t.is_instant for t in candidate_types(values))
        )
    if feature.numbers.extremes is None or (values != np.trunc(values)).any():
        return False
    least, most = feature.numbers.extremes
    return any(low <= least and most <= high for low, high in _CALENDAR[last])


def is_named_as_amount(feature: FeatureSummary) -> bool:
    return not _AMOUNT_WORDS.isdisjoint(words_of(feature.path))


def is_id_like(sample: Sample) -> bool:
    """Strings that seldom repeat, and integers that are named as ids or run like a counter."""
    feature = sample.feature
    if feature.kind == Kind.BYTES:
        return 2 * feature.text.distinct > feature.value_count
    if feature.kind != Kind.INT or feature.numbers.extremes is None or sample.curve is None:
        return False
    least, most = feature.numbers.extremes
    is_few = sample.points is not None and sample.points.exact
    repeats = most - least + 1 < feature.value_count or (
        is_few and len(sample.curve.knots) < feature.value_count
    )
    if is_named_as_id(feature.path):
        return not (is_few and repeats)  # Or else it is a code, such as a country's.
    return not repeats and least < most and _is_counter(sample, least, most)


def _is_counter(sample: Sample, least: int, most: int) -> bool:
    """Amounts may be spread as evenly. But a counter has few gaps, or has long since left zero."""
    span, size = most - least + 1, sample.feature.value_count
    places = [(value - least) / (most - least) for value in sample.quantiles(_DECILES)]
    if abs(places - _DECILES).max() >= 0.01 + 1.5 / math.sqrt(sample.size):
        return False
    if least > span:
        return True
    # The fewer its gaps, the nearer a counter's mean is to the middle of its range.
    gaps, offset = 1 - size / span, abs(sample.feature.numbers.mean - (least + most) / 2)
    return gaps <= _MOST_GAPS and offset <= span * (4 * math.sqrt(gaps / 12 / size) + 1e-9)
