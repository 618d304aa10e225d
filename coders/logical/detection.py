"""Detecting the logical type of text from the text itself."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
from msgspec import structs

from ...core.logical_types import (
    BOOLEAN,
    DATE,
    DURATION,
    TIME,
    TIMESTAMP,
    LogicalType,
    type_of_format,
)
from ..columns import Strings
from ..patterns import matching
from .parsing import is_formatted, parse, usual_iso_type

# What one value looks like in each form that needs no format.
_STANDARD_FORMS = {
    BOOLEAN: r"(?i)^ *(true|false) *$",
    DATE: r"^ *\d{4}-\d\d-\d\d *$",
    TIMESTAMP: r"^ *\d{4}-\d\d-\d\d[T ]\d\d:",
    TIME: r"^ *\d\d:\d\d",
    DURATION: r"^ *(-?\d+ days? |-?P(-?\d+D)?T\d)",
}
_SURE_DATES = "%Y/%m/%d", "%d.%m.%Y", "%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%b %d, %Y", "%B %d, %Y"
# Only a day after the 12th shows which of each pair is meant.
_SWAPPABLE_DATES = "%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y", "%m-%d-%Y"
# Nothing shows the century of these, or even that the year comes last.
_SHORT_DATES = "%d/%m/%y", "%m/%d/%y", "%d.%m.%y", "%d-%b-%y"
_DATE_START = re.compile(rb" *(\d{1,4}[-/. ]\w{1,9}[-/. ]\d|[A-Za-z]{3,9} \d\d?, )")
_CLOCK_END = re.compile(
    rb"[ T]\d\d?:\d\d(?P<seconds>:\d\d(?P<fraction>\.\d+)?)?(?P<half> [AP]M)? *$"
)


def candidate_types(texts: Strings, date_format: str | None = None) -> tuple[LogicalType, ...]:
    """The types that all the texts can be of. The user's format, if it fits, is the only one."""
    if not len(texts):
        return ()
    first = _first(texts)
    if date_format and (given := tuple(_in_formats(texts, first, [date_format]))):
        return given
    if usual := usual_iso_type(texts):
        return (usual,)
    for logical_type, form in _STANDARD_FORMS.items():
        if re.match(form.encode(), first):
            fits = matching(texts, form).all() and parse(texts, logical_type).fits.all()
            return (logical_type,) if fits else ()
    if not _DATE_START.match(first):
        return ()
    return tuple(_in_formats(texts, first, [*_SURE_DATES, *_SWAPPABLE_DATES, *_SHORT_DATES]))


def unambiguous_type(types: Sequence[LogicalType], date_format: str | None) -> LogicalType | None:
    """The type of a column, given those that fit all of it. None if that would be a guess."""
    if not types:
        return None
    if not _is_given(types[0], date_format):
        is_swappable = len(types) > 1 and types[0].format.startswith(_SWAPPABLE_DATES)
        if is_swappable or types[0].format.startswith(_SHORT_DATES):
            return None
    return types[0]


def detect_type(texts: Strings, date_format: str | None) -> LogicalType | None:
    """The type of some of a column's texts, if the rest could not show that they mean another."""
    found = unambiguous_type(candidate_types(texts, date_format), date_format)
    if found and found.format.startswith(_SWAPPABLE_DATES) and not _is_given(found, date_format):
        return None
    return found


def in_format(logical_type: LogicalType, texts: Strings, date_format: str) -> LogicalType:
    """A type that has no format, with the user's if that is one for such values."""
    given = type_of_format(date_format)
    if given is None or logical_type.format or not len(texts):
        return logical_type
    if given.is_instant and logical_type.is_instant:
        clock = _clock_format(_first(texts)) if given.name == "date" else ""
        return structs.replace(logical_type, format=date_format + clock)
    return given if given.name == logical_type.name else logical_type


def _first(texts: Strings) -> bytes:
    return texts.data[texts.offsets[0] : texts.offsets[1]].tobytes()


def _is_given(logical_type: LogicalType, date_format: str | None) -> bool:
    return bool(date_format and logical_type.format.startswith(date_format))


def _in_formats(texts: Strings, first: bytes, formats: list[str]) -> Iterator[LogicalType]:
    """A format of dates also serves for those with a time of day after them."""
    head, clock = texts[np.arange(1)], _clock_format(first)
    for format_ in formats:
        logical_type = type_of_format(format_)
        if logical_type and logical_type.name == "date":
            logical_type = type_of_format(format_ + clock)
        if logical_type and all(is_formatted(t, logical_type.format).all() for t in (head, texts)):
            yield logical_type


def _clock_format(text: bytes) -> str:
    """That of the time of day at the end of the text, with what sets it apart from the date."""
    clock = _CLOCK_END.search(text)
    if clock is None:
        return ""
    seconds = ":%S.%f" if clock["fraction"] else ":%S" if clock["seconds"] else ""
    return chr(clock[0][0]) + (f"%I:%M{seconds} %p" if clock["half"] else f"%H:%M{seconds}")
