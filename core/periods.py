"""Hours, days, weeks and months on the clocks of a zone."""

from datetime import datetime, timedelta, tzinfo
from typing import Literal, TypeAlias

Period: TypeAlias = Literal["hour", "day", "week", "month"]


def period_name(moment: datetime, period: Period, zone: tzinfo) -> str:
    """The start of the moment's period, in ISO 8601. A moment with no zone is on the zone's clocks.

    Weeks start on Monday. An hour has its offset, since clocks that are put back show it twice.
    """
    local = moment.astimezone(zone) if moment.tzinfo else moment.replace(tzinfo=zone)
    match period:
        case "hour":
            return local.replace(minute=0).isoformat(timespec="minutes")
        case "day":
            return local.date().isoformat()
        case "week":
            return (local.date() - timedelta(days=local.weekday())).isoformat()
        case "month":
            return local.date().replace(day=1).isoformat()
