"""Text that spells booleans and times, read as the numbers that Arrow's own types give."""

import re
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...core.logical_types import DATE, TIMESTAMP, UNITS_PER_DAY, LogicalType
from ...kernels.times import DAY, LOCAL, ZONED, read_iso
from ..columns import Strings, numbers_of, present
from ..patterns import matching
from ..times import are_times
from .number_format import NumberFormat

_CLOCK = r"([01]\d|2[0-3]):[0-5]\d(:[0-5]\d(\.\d{1,9})?)?"
_OFFSET = r"( ?(Z|UTC|[-+]([01]\d|2[0-3])(:?[0-5]\d)?))"
_DAY = r"\d{4}-\d\d-\d\d"
_SECONDS = r"(?P<s>\d{1,9}(?:\.\d+)?)"
_DURATIONS = (
    rf"^ *(?P<sign>)(?:(?P<d>-?\d{{1,7}}) days?,? \+?)?(?P<h>\d\d?):(?P<m>\d\d):{_SECONDS} *$",
    rf"^ *(?P<sign>-?)P(?:(?P<d>-?\d{{1,7}})D)?"
    rf"(?:T(?:(?P<h>\d{{1,7}})H)?(?:(?P<m>\d{{1,7}})M)?(?:{_SECONDS}S)?)? *$",
)
_DAY_LENGTH = len("2024-01-31")


class Parsed(NamedTuple):
    numbers: np.ndarray  # 0 and 1, days for a date, or microseconds.
    fits: np.ndarray  # Whether each text is of the type. If not, its number means nothing.


def is_parsed_from_text(logical_type: LogicalType) -> bool:
    """Whether text of this type stands for a number."""
    return logical_type.name == "boolean" or logical_type.is_temporal


def parse(texts: Strings, logical_type: LogicalType) -> Parsed:
    """A timestamp with no offset is in UTC, and one at midnight passes as a date."""
    if logical_type.name == "boolean":
        is_true = matching(texts, "(?i)^ *(true|1) *$")
        return Parsed(is_true.astype(np.int64), is_true | matching(texts, "(?i)^ *(false|0) *$"))
    if logical_type.name == "duration":
        microseconds, fits = _durations(texts)
    elif logical_type.format:
        microseconds, fits = _formatted(texts, logical_type.format)
        if len(others := np.flatnonzero(~fits)):
            microseconds[others], fits[others] = _iso(texts[others], logical_type.name == "time")
    else:
        microseconds, fits = _iso(texts, logical_type.name == "time")
    day = UNITS_PER_DAY["us"]
    if logical_type.name == "date":
        return Parsed(microseconds // day, fits & (microseconds % day == 0))
    return Parsed(microseconds % day if logical_type.name == "time" else microseconds, fits)


def usual_iso_type(texts: Strings) -> LogicalType | None:
    """A quick answer, if all are dates or all are timestamps in the commonest forms."""
    usual = read_iso(texts) if len(texts) else None
    if usual is None or (usual[1] & DAY and usual[1] & (LOCAL | ZONED)):
        return None
    return DATE if usual[1] == DAY else TIMESTAMP


def any_has_offset(texts: Strings) -> bool:
    if not len(texts) or has_offset(texts[np.arange(1)])[0]:
        return bool(len(texts))
    usual = read_iso(texts)
    return bool(usual[1] & ZONED if usual else has_offset(texts).any())


def has_offset(texts: Strings) -> np.ndarray:
    """For each timestamp, whether it names its zone."""
    return matching(texts, f"{_CLOCK}{_OFFSET} *$")


def is_formatted(texts: Strings, format_: str) -> np.ndarray:
    return are_times(Strings.from_arrow(pc.ascii_trim_whitespace(_as_text(texts))), format_)


def _iso(texts: Strings, is_time_of_day: bool) -> Parsed:
    if not is_time_of_day and (usual := read_iso(texts)):
        return Parsed(usual[0], np.ones(len(texts), bool))
    array = _as_text(texts)
    if is_time_of_day:
        array = pc.replace_substring_regex(array, r"^ *(\d\d:)", r"1970-01-01T\1")
    # Arrow reads a column quickly if it is clean, and has an offset everywhere or nowhere.
    for zone in None, "UTC":
        with suppress(pa.ArrowInvalid):
            array[:1].cast(pa.timestamp("us", zone))  # A failure costs as much as it is long.
            return Parsed(_microseconds(array, zone).copy(), np.ones(len(texts), bool))

    texts = Strings.from_arrow(pc.ascii_trim_whitespace(array))
    fits = matching(texts, f"^{_DAY}([T ]{_CLOCK}{_OFFSET}?)?$")
    days = pc.binary_slice(texts.to_arrow(), 0, _DAY_LENGTH)
    fits &= are_times(Strings.from_arrow(days), "%Y-%m-%d")
    microseconds, is_zoned = np.zeros(len(texts), np.int64), has_offset(texts)
    for zone, chosen in (None, fits & ~is_zoned), ("UTC", fits & is_zoned):
        array = _as_text(texts[np.flatnonzero(chosen)])
        for pattern, clean in (r"(\.\d{6})\d+", r"\1"), ("UTC$", "Z"), (" ([-+Z])", r"\1"):
            array = pc.replace_substring_regex(array, pattern, clean)
        microseconds[chosen] = _microseconds(array, zone)
    return Parsed(microseconds, fits)


def _formatted(texts: Strings, format_: str) -> Parsed:
    """Arrow's strptime takes 30 February and lacks %f, so both are handled here."""
    texts = Strings.from_arrow(pc.ascii_trim_whitespace(_as_text(texts)))
    try:
        fits = are_times(texts, format_).copy()
    except ValueError:  # The schema's format is faulty, which is a finding of its own.
        return Parsed(np.zeros(len(texts), np.int64), np.zeros(len(texts), bool))
    chosen = np.flatnonzero(fits)
    array, microseconds = _as_text(texts[chosen]), np.zeros(len(texts), np.int64)
    if "%f" in format_:
        seconds = r"^(.*:\d\d?)[.,](\d+)(.*)$"
        digits = pc.replace_substring_regex(array, f"{seconds}|^.*$", r"\2")
        digits = pc.utf8_slice_codeunits(pc.ascii_rpad(digits, 6, "0"), 0, 6)
        microseconds[chosen] = numbers_of(digits.cast(pa.int64()), np.int64)
        array = pc.replace_substring_regex(array, seconds, r"\1\3")
    times = pc.strptime(array, re.sub("[.,]%f", "", format_), "us", error_is_null=True)
    fits[chosen] = numbers_of(times.is_valid().cast(pa.uint8()), np.uint8)
    microseconds[fits] += numbers_of(times.drop_null(), np.int64)
    return Parsed(microseconds, fits)


def _durations(texts: Strings) -> Parsed:
    """As pandas and Python write them, `1 days 02:30:00`, or as ISO 8601 does, `P1DT2H30M`."""
    microseconds, fits = np.zeros(len(texts), np.int64), np.zeros(len(texts), bool)
    for pattern in _DURATIONS:
        parts = pc.extract_regex(texts.to_arrow(), pattern)
        chosen = present(parts)
        sign, *counts = (Strings.from_arrow(part) for part in parts.drop_null().flatten())
        days, hours, minutes, seconds = (NumberFormat().read(count).reals for count in counts)
        whole = (days * 86_400 + hours * 3_600 + minutes * 60).astype(np.int64) * 10**6
        total = whole + np.rint(seconds * 10**6).astype(np.int64)
        microseconds[chosen], fits[chosen] = np.where(matching(sign, "-"), -total, total), True
    return Parsed(microseconds, fits)


def _as_text(texts: Strings) -> pa.Array:
    return texts.to_arrow().view(pa.large_string())


def _microseconds(array: pa.Array, zone: str | None) -> np.ndarray:
    return numbers_of(array.cast(pa.timestamp("us", zone)), np.int64)
