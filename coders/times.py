"""Recognising times: strings in a strptime format, and integers in a unit since 1970.

A format becomes one regular expression, calendar and all, because Arrow's strptime accepts
30 February and lacks %f, and Python's would need a call for each value.
"""

import re
from collections.abc import Iterable
from datetime import date
from functools import cache

import numpy as np

from .columns import Strings
from .patterns import matching

# The units in a day, by the names of TimeDomain.IntegerTimeFormat.
UNIX_UNITS = {
    "UNIX_DAYS": 1,
    "UNIX_SECONDS": 86_400,
    "UNIX_MILLISECONDS": 86_400 * 10**3,
    "UNIX_MICROSECONDS": 86_400 * 10**6,
    "UNIX_NANOSECONDS": 86_400 * 10**9,
}

_CLOCKS = ("%H:%M", "%H:%M:%S", "%H:%M:%S.%f", "%I:%M %p", "%I:%M:%S %p")
_DATES = ("%Y-%m-%d", "%Y/%m/%d", "%m/%d/%Y", "%d/%m/%Y", "%m-%d-%Y", "%d-%m-%Y", "%d.%m.%Y")
COMMON_FORMATS = (
    *_DATES,
    *_CLOCKS,
    *(f"{day} {clock}" for day in _DATES for clock in _CLOCKS),
    *(f"%Y-%m-%dT{clock}" for clock in _CLOCKS[:3]),
    *(f"%Y-%m-%d{gap}{clock}%z" for gap in "T " for clock in _CLOCKS[:3]),
)
_COMMON_START = re.compile(rb"\d{1,4}[-/.]\d\d?[-/.]\d|\d\d?:\d")

_SHORTHANDS = {
    "c": "%a %b %d %H:%M:%S %Y",
    "D": "%m/%d/%y",
    "F": "%Y-%m-%d",
    "R": "%H:%M",
    "r": "%I:%M:%S %p",
    "T": "%H:%M:%S",
    "X": "%H:%M:%S",
    "x": "%m/%d/%y",
    "e": "%d",
    "h": "%b",
    "k": "%H",
    "l": "%I",
    "n": " ",
    "t": " ",
}
_WEEKDAYS = "monday|tuesday|wednesday|thursday|friday|saturday|sunday"
_MONTHS = "january february march april may june july august september october november december"
_FIELDS = {
    "%": "%",
    "A": _WEEKDAYS,
    "a": "|".join(day[:3] for day in _WEEKDAYS.split("|")),
    "f": r"\d{1,9}",
    "G": r"\d{4}",
    "H": r"[01]?\d|2[0-3]",
    "I": "0?[1-9]|1[0-2]",
    "j": r"0{0,2}[1-9]|0?[1-9]\d|[12]\d\d|3[0-5]\d|36[0-5]",
    "M": r"[0-5]?\d",
    "p": "[ap]m",
    "S": r"[0-5]?\d|60",
    "s": r"-?\d{1,12}",
    **dict.fromkeys("UVW", r"[0-4]?\d|5[0-3]"),
    "u": "[1-7]",
    "w": "[0-6]",
    "Y": r"[1-9]\d{3}|0[1-9]\d\d|00[1-9]\d|000[1-9]",
    "y": r"\d\d",
    "Z": "[a-z]{3,5}",
    "z": r"z|[-+](?:[01]\d|2[0-3])(?::?[0-5]\d){0,2}",
}
_FOURS = "0[48]|[2468][048]|[13579][26]"
_LEAP_YEAR = {"Y": rf"\d\d(?:{_FOURS})|(?:{_FOURS})00", "y": f"00|{_FOURS}", "j": "366"}


def _days(days: str, months: Iterable[int]) -> dict[str, str]:
    names = {number: _MONTHS.split()[number - 1] for number in months}
    return {
        "d": days,
        "m": "|".join(f"0?{number}" if number < 10 else str(number) for number in names),
        "B": "|".join(names.values()),
        "b": "|".join(name[:3] for name in names.values()),
    }


# A real date is of one of these sorts.
_CALENDAR = (
    _days(r"[0 ]?[1-9]|1\d|2[0-8]", range(1, 13)),
    _days("29|30", (1, *range(3, 13))),
    _days("31", (1, 3, 5, 7, 8, 10, 12)),
    _days("29", (2,)) | _LEAP_YEAR,
)


@cache
def time_pattern(format_: str) -> str:
    """The expression for a format, in the C locale. An unknown directive is a ValueError."""
    expanded = re.sub("%(.)", lambda found: _SHORTHANDS.get(found[1], found[0]), format_)
    pieces = re.findall(rb"%.?|\s+|.", expanded.encode(), re.DOTALL)
    sorts = ("".join(_piece(piece, _FIELDS | sort) for piece in pieces) for sort in _CALENDAR)
    return f"(?i)^(?:{'|'.join(dict.fromkeys(sorts))})$"


def _piece(piece: bytes, fields: dict[str, str]) -> str:
    if not piece.startswith(b"%"):
        return r"\s+" if piece.isspace() else rf"\x{piece.hex()}"
    directive = piece.decode(errors="replace")
    if directive[1:] not in fields:
        raise ValueError(f"{directive!r} is not a directive of strptime")
    return f"(?:{fields[directive[1:]]})"


def are_times(values: Strings, format_: str) -> np.ndarray:
    """For each string, whether all of it is a real date or time in the format."""
    return matching(values, time_pattern(format_))


def fitting_formats(values: Strings, formats: Iterable[str] = COMMON_FORMATS) -> list[str]:
    """Those of the common formats that every string, of one or more, is in."""
    first = values[np.arange(1)]
    if not _COMMON_START.match(first.tolist()[0]):
        return []
    return [f for f in formats if are_times(first, f)[0] and are_times(values, f).all()]


def time_format_of(values: Strings) -> str | None:
    """The one common format of all the strings. None too if days cannot be told from months."""
    formats = fitting_formats(values) if len(values) else []
    return formats[0] if len(formats) == 1 else None


def unix_range(unit: str, first_year: int, last_year: int) -> tuple[int, int]:
    """The least and the greatest time in these years."""
    epoch, per_day = date(1970, 1, 1), UNIX_UNITS[unit]
    start, end = (date(first_year, 1, 1) - epoch).days, (date(last_year, 12, 31) - epoch).days + 1
    return start * per_day, end * per_day - 1
