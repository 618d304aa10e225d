"""What a feature's values mean, beside the kind that holds them, and how people write them."""

import math
import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta, tzinfo
from typing import Literal, TypeAlias
from zoneinfo import ZoneInfo

import msgspec
import numpy as np

from .wording import Value, show

Name: TypeAlias = Literal[
    "boolean", "date", "timestamp", "time", "duration", "decimal", "code", "text"
]
Unit: TypeAlias = Literal["", "day", "s", "ms", "us", "ns"]

UNITS_PER_DAY: dict[Unit, int] = {
    "day": 1,
    "s": 86_400,
    "ms": 86_400 * 10**3,
    "us": 86_400 * 10**6,
    "ns": 86_400 * 10**9,
}
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_ERA = [(datetime(year, 1, 1, tzinfo=UTC) - _EPOCH).days for year in (1990, 2050)]


class LogicalType(msgspec.Struct, frozen=True, order=True, omit_defaults=True):
    """A date is a date whether it is held as a count of days or as text."""

    name: Name
    unit: Unit = ""  # What a time counts as a number: since 1970, since midnight or in all.
    zone: str = ""  # A timestamp's, if it has one. Its numbers are in UTC either way.
    format: str = ""  # How text spells a time, for strptime. Empty is ISO 8601.
    digits: int = 0  # Of a decimal after its point, or of a code that has one length.

    @property
    def is_temporal(self) -> bool:
        return bool(self.unit)

    @property
    def is_instant(self) -> bool:
        """Whether its values are places in the calendar."""
        return self.name in ("date", "timestamp")

    def microseconds(self, number: float) -> int:
        """A time that is held as a number, in the one unit in which all can be compared."""
        if isinstance(number, float) and not number.is_integer():
            return round(number * UNITS_PER_DAY["us"] / UNITS_PER_DAY[self.unit])
        return int(number) * UNITS_PER_DAY["us"] // UNITS_PER_DAY[self.unit]


BOOLEAN = LogicalType("boolean")
DATE = LogicalType("date", "day")
TIMESTAMP = LogicalType("timestamp", "us")
UTC_TIMESTAMP = LogicalType("timestamp", "us", "UTC")
TIME = LogicalType("time", "us")
DURATION = LogicalType("duration", "us")
DECIMAL = LogicalType("decimal")
CODE = LogicalType("code")
TEXT = LogicalType("text")
# Each type as the columns of Arrow and Parquet hold it.
USUAL: dict[str, LogicalType] = {
    each.name: each for each in (BOOLEAN, DATE, TIMESTAMP, TIME, DURATION, DECIMAL, CODE, TEXT)
}


def type_of_format(format_: str) -> LogicalType | None:
    """The type of text in a format of strptime, or None if that has no day or time of day."""
    directives = set(re.findall("%(.)", format_))
    if not directives <= set("%AaBbDdeFfHhIjklMmpRrSTXxYyZz"):
        return None
    has_day = all(directives & set(part + "FDx") for part in ("Yy", "mbBhj", "dej"))
    has_clock = bool(directives & set("HIklRrTX"))
    if has_day and not has_clock:
        return LogicalType("date", "day", format=format_)
    if has_clock and (has_day or not directives & set("YymbBdej")):
        return LogicalType("timestamp" if has_day else "time", "us", format=format_)
    return None


def unix_type(least: float, most: float) -> LogicalType | None:
    """The timestamps that whole numbers plainly are, if all lie in our era in one unit.

    Days are left out, since too many ordinary numbers lie in their range.
    """
    first, last = _ERA
    for unit, per_day in UNITS_PER_DAY.items():
        if unit != "day" and first * per_day <= least and most < last * per_day:
            return LogicalType("timestamp", unit, "UTC")
    return None


def show_value(value: Value | str, logical_type: LogicalType | None) -> str:
    """A value as it is held, or a statistic such as its median, as people write it."""
    if logical_type is None or isinstance(value, bytes | str) or not math.isfinite(value):
        return show(value)
    match logical_type.name:
        case "boolean" if value in (0, 1):
            return "true" if value else "false"
        case "date":
            return _day(logical_type.microseconds(value) // UNITS_PER_DAY["us"])
        case "timestamp":
            return _timestamp(logical_type.microseconds(value), logical_type.zone)
        case "time":
            return _clock(logical_type.microseconds(value))
        case "duration":
            return show_duration(logical_type.microseconds(value))
        case "decimal":
            # A float's further digits would be those of its rounding error.
            whole, _, fraction = np.format_float_positional(value, trim="-").partition(".")
            return f"{whole}.{fraction.ljust(logical_type.digits, '0')}".removesuffix(".")
    return show(value)


def show_duration(microseconds: int) -> str:
    """A duration as people write it, such as `2d 3h`, `1h 30m` or `0.25s`."""
    minutes, rest = divmod(abs(microseconds), 60 * 10**6)
    hours, minutes = divmod(minutes, 60)
    days, hours = divmod(hours, 24)
    counts = {"d": days, "h": hours, "m": minutes, "s": rest / 10**6}
    parts = [
        np.format_float_positional(count, trim="-") + unit
        for unit, count in counts.items()
        if count
    ]
    sign = "-" if microseconds < 0 else ""
    return sign + (" ".join(parts) or "0s")


def time_zone(name: str) -> tzinfo:
    """A zone by its name or its offset, as Arrow writes them."""
    if name in ("", "UTC"):
        return UTC
    if name.startswith(("+", "-")):
        return datetime.strptime(name, "%z").tzinfo or UTC
    return ZoneInfo(name)


def _day(days: int) -> str:
    """NumPy's calendar goes on beyond the year 9999."""
    return str(np.datetime64(days, "D")) if abs(days) < 2**62 else f"day {days}"


def _clock(microseconds: int) -> str:
    seconds, fraction = divmod(microseconds, 10**6)
    minutes, seconds = divmod(seconds, 60)
    clock = f"{minutes // 60:02}:{minutes % 60:02}"
    if fraction:
        return f"{clock}:{seconds:02}.{fraction:06}".rstrip("0")
    return f"{clock}:{seconds:02}" if seconds else clock


def _timestamp(microseconds: int, zone: str) -> str:
    label = "UTC" if zone else ""
    # A zone that is not known here, or a year that Python lacks, is shown in UTC.
    with suppress(KeyError, OSError, OverflowError, ValueError):
        local = (_EPOCH + timedelta(microseconds=microseconds)).astimezone(time_zone(zone))
        microseconds += (local.utcoffset() or timedelta()) // timedelta(microseconds=1)
        label = f"{local:%Z}" if zone else ""
    days, rest = divmod(microseconds, UNITS_PER_DAY["us"])
    return f"{_day(days)} {_clock(rest)} {label}".rstrip()
