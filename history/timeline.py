"""How a history divides time into partitions, and names them."""

from collections.abc import Iterator, Sequence
from datetime import datetime, time, tzinfo
from itertools import pairwise
from typing import Self

from msgspec import Struct, structs

from ..core.errors import OptionError
from ..core.logical_types import time_zone
from ..core.options.fields import convert
from ..core.periods import Period, Time, next_start, parse_time, period_start, usual_period

_ENOUGH_TO_SETTLE = 8


class Timeline(Struct, frozen=True):
    """A partition is known by its start. While there is no period, that is its time to the hour."""

    period: Period | None = None
    zone: str = "UTC"

    def __post_init__(self) -> None:
        convert("period", self.period, Period | None)
        try:
            time_zone(self.zone)
        except (KeyError, OSError, ValueError):
            raise OptionError(f"there is no time zone {self.zone!r}") from None

    @property
    def clocks(self) -> tzinfo:
        return time_zone(self.zone)

    def moment_of(self, at: Time) -> datetime:
        moment = parse_time(at)
        return moment if moment.tzinfo else moment.replace(tzinfo=self.clocks)

    def start_of(self, at: Time) -> datetime:
        return period_start(parse_time(at), self.period or "hour", self.clocks)

    def name_of(self, start: datetime) -> str:
        """A partition's name, as people write it and as `--at` and `--accept` take it."""
        if self.period == "hour" or (self.period is None and start.time() != time()):
            return start.isoformat(timespec="minutes").replace("+00:00", "Z")
        return start.date().isoformat()

    def period_of(self, starts: Sequence[datetime]) -> Period:
        return self.period or usual_period(starts)

    def fits(self, starts: Sequence[datetime]) -> bool:
        return all(self.start_of(start) == start for start in starts)

    def settled(self, starts: Sequence[datetime]) -> Self:
        """The timeline with the period that the gaps suggest, if all the partitions fit that."""
        if self.period or len(starts) < _ENOUGH_TO_SETTLE:
            return self
        settled = structs.replace(self, period=usual_period(starts))
        return settled if settled.fits(starts) else self

    def missing(self, starts: Sequence[datetime], period: Period) -> Iterator[datetime]:
        """The starts of the periods between these that have no partition."""
        for earlier, later in pairwise(starts):
            start = next_start(earlier, period, self.clocks)
            while (end := next_start(start, period, self.clocks)) <= later:
                yield start
                start = end
