"""Telling the features that only repeat the partition's date, such as its year or its month.

Their values change on days that no history could foresee: the first New Year that it meets.
"""

import calendar
from datetime import date, datetime, timedelta
from functools import lru_cache

from ...core.logical_types import show_value
from ...core.wording import as_text
from ...summaries.feature import FeatureSummary

_MOST_VALUES = 3
_LEAST_SHARE = 0.95  # The rest may have spilt over from the next partition.

# Each way to write a part of a date, and how many days the data may be from its partition's start.
_PARTS = {
    **dict.fromkeys(["{year}", "{month}", "{quarter}", "q{quarter}", "{year}{month:02}"], 7),
    **dict.fromkeys(["{month_name}", "{month_name:.3}", "{week}", "{year}{week:02}"], 7),
    **dict.fromkeys(["{day}", "{day_of_year}", "{year}{month:02}{day:02}"], 2),
}


def calendar_share(feature: FeatureSummary, start: datetime) -> float:
    """The share of its commonest value, if its values all spell one part of the date. Else 0."""
    if not (shares := _few_shares(feature)):
        return 0
    if (logical_type := feature.type_of_numbers) and logical_type.is_instant:
        # Any other time is watched by its lag.
        parts = [_first_days(start.date())]
    else:
        # Labels such as "2024-05", "2024Q2" and "FY2024" come in too many forms to list.
        labels = {v for v in shares if str(start.year) in v and not v.replace(".", "").isdigit()}
        parts = [labels, *_spellings(start.date())]
    for spellings in parts:
        if sum(share for value, share in shares.items() if value in spellings) >= _LEAST_SHARE:
            return max(shares.values())
    return 0


def _few_shares(feature: FeatureSummary) -> dict[str, float]:
    numeric = feature.numeric
    numbers = numeric.numbers.distribution
    if numbers and len(numbers.values) <= _MOST_VALUES:
        shown = (show_value(value, numeric.logical_type) for value in numbers.values.tolist())
        texts = (text.partition(" 00:00")[0] for text in shown)  # Midnight stands for its day.
        counts = dict(zip(texts, numbers.weights.tolist(), strict=True))
    elif feature.text.distinct <= _MOST_VALUES:
        counts = {as_text(text).lower().lstrip("0"): n for text, n in feature.text.counts.items()}
    else:
        counts = {}
    return {value: count / feature.value_count for value, count in counts.items()}


def _first_days(day: date) -> set[str]:
    """Of its week, which may start on a Sunday, and of its month, its quarter and its year."""
    weeks = (day - timedelta(days) for days in (day.weekday(), day.isoweekday() % 7))
    months = (date(day.year, day.month - (day.month - 1) % length, 1) for length in (1, 3, 12))
    return {first.isoformat() for first in (*weeks, *months)}


@lru_cache(maxsize=1)
def _spellings(start: date) -> list[set[str]]:
    return [
        {part.format_map(_fields(start + timedelta(days))) for days in range(-leeway, leeway + 1)}
        for part, leeway in _PARTS.items()
    ]


@lru_cache(maxsize=32)
def _fields(day: date) -> dict[str, int | str]:
    return {
        "year": day.year,
        "quarter": (day.month + 2) // 3,
        "month": day.month,
        "month_name": calendar.month_name[day.month].lower(),
        "week": day.isocalendar().week,
        "day": day.day,
        "day_of_year": day.timetuple().tm_yday,
    }
