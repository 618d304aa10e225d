"""Hours, days, weeks and months on the clocks of a zone."""

import re
from collections.abc import Sequence
from datetime import date, datetime, time, timedelta, timezone, tzinfo
from itertools import pairwise
from statistics import median_low
from typing import Literal, TypeAlias

from .errors import OptionError

Period: TypeAlias = Literal["hour", "day", "week", "month"]
Time: TypeAlias = date | str  # A datetime is a date too.

# A day on which the clocks are put forward lacks an hour.
_SHORTEST: dict[Period, timedelta] = {
    "month": timedelta(days=28, hours=-1),
    "week": timedelta(days=7, hours=-1),
    "day": timedelta(hours=23),
}
_MONTH = re.compile(r"\d{4}-\d\d")


def parse_time(at: Time) -> datetime:
    """A date, a time, or either in ISO 8601. It has a zone only if it says one."""
    if isinstance(at, datetime):
        return datetime.combine(at.date(), at.timetz())  # A subclass may count in other ways.
    if isinstance(at, date):
        return datetime.combine(at, time())
    text = str(at)
    try:
        return datetime.fromisoformat(f"{text}-01" if _MONTH.fullmatch(text) else text)
    except ValueError:
        raise OptionError(
            f"{text!r} is not a time; write it as 2024-05-17 or 2024-05-17T09:00"
        ) from None


def period_start(moment: datetime, period: Period, zone: tzinfo) -> datetime:
    """A moment with no zone is on the zone's clocks. Weeks start on Monday.

    The start has a fixed offset, so that an hour which the clocks show twice is two hours.
    """
    start = moment.astimezone(zone) if moment.tzinfo else moment.replace(tzinfo=zone)
    if period == "hour":
        start = start.replace(minute=0, second=0, microsecond=0)
    else:
        days_in = {"day": 0, "week": start.weekday(), "month": start.day - 1}[period]
        start = datetime.combine(start.date() - timedelta(days=days_in), time(), zone)
    return start.replace(tzinfo=timezone(start.utcoffset() or timedelta()), fold=0)


def period_name(moment: datetime, period: Period, zone: tzinfo) -> str:
    """The start of the moment's period, in ISO 8601."""
    start = period_start(moment, period, zone)
    return start.isoformat(timespec="minutes") if period == "hour" else start.date().isoformat()


def next_start(moment: datetime, period: Period, zone: tzinfo) -> datetime:
    """The start of the period after the moment's."""
    longest = {"hour": 1, "day": 25, "week": 7 * 24 + 1, "month": 31 * 24 + 1}[period]
    return period_start(period_start(moment, period, zone) + timedelta(hours=longest), period, zone)


def usual_period(starts: Sequence[datetime]) -> Period:
    """The period that the gaps between these times suggest. They are in order."""
    if len(starts) < 2:
        return "day"
    gap = median_low(later - earlier for earlier, later in pairwise(starts))
    return next((period for period, shortest in _SHORTEST.items() if gap >= shortest), "hour")
