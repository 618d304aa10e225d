"""Dates and timestamps in the usual forms of ISO 8601."""

from libc.stdint cimport int64_t, uint8_t

from .layout cimport Values, borrow_values
from .memory cimport BYTE
from .scanning cimport is_digit
from .text cimport same_text

import numpy as np


cpdef enum:
    # The form of a text.
    DAY = 1  # 2024-01-31
    LOCAL = 2  # With a T or a space, 10:30, and perhaps seconds and their fraction.
    ZONED = 4  # With Z or +01:00 after that.


def read_iso(texts):
    """The microseconds since 1970, and all the forms that occur; or None if one is unusual."""
    cdef Values values = borrow_values(texts)
    if values.element != BYTE:
        raise TypeError("the values are not strings")
    results = np.empty(values.count, np.int64)
    cdef int64_t[::1] microseconds = results
    cdef const uint8_t* at
    cdef int64_t i, size, last_size = -1
    cdef int form = DAY, forms = 0
    with nogil:
        for i in range(values.count):
            at = <const uint8_t*>values.data + values.offsets[i]
            size = values.offsets[i + 1] - values.offsets[i]
            if size == last_size and same_text(at, at - size, size):  # Times come in runs.
                microseconds[i] = microseconds[i - 1]
                continue
            form = read_time(at, at + size, &microseconds[i])
            if not form:
                break
            forms, last_size = forms | form, size
    return (results, forms) if form else None


cdef inline int two_digits(const uint8_t* at, int below) noexcept nogil:
    """Their number, or one so far below zero that any sum which it is in is negative."""
    cdef int number = 10 * (at[0] - c'0') + at[1] - c'0'
    return number if is_digit(at[0]) & is_digit(at[1]) & (number < below) else -100_000


cdef inline int read_time(const uint8_t* at, const uint8_t* end, int64_t* time) noexcept nogil:
    """Gives its form, or 0."""
    if end - at < 10 or at[4] != c'-' or at[7] != c'-':
        return 0
    cdef int year = 100 * two_digits(at, 100) + two_digits(at + 2, 100)
    cdef int month = two_digits(at + 5, 13), day = two_digits(at + 8, 32)
    if year < 1 or month < 1 or day < 1:
        return 0
    cdef int64_t days = first_day(year, month) + day - 1, seconds, fraction = 0, scale = 100_000
    if day > 28 and days >= first_day(year + month // 12, month % 12 + 1):
        return 0
    time[0] = days * 86_400_000_000LL
    at += 10
    if at == end:
        return DAY
    if end - at < 6 or at[0] != c'T' and at[0] != c' ' or at[3] != c':':
        return 0
    seconds = 3600 * two_digits(at + 1, 24) + 60 * two_digits(at + 4, 60)
    at += 6
    if end - at >= 3 and at[0] == c':':
        seconds += two_digits(at + 1, 60)
        at += 3
        if end - at >= 2 and at[0] == c'.' and is_digit(at[1]):
            at += 1
            while at < end and is_digit(at[0]) and scale:
                fraction, scale, at = fraction + scale * (at[0] - c'0'), scale // 10, at + 1
    if seconds < 0:
        return 0
    time[0] += 1_000_000 * seconds + fraction
    if at == end:
        return LOCAL
    if end - at == 6 and (at[0] == c'+' or at[0] == c'-') and at[3] == c':':
        seconds = 3600 * two_digits(at + 1, 24) + 60 * two_digits(at + 4, 60)
        time[0] += 1_000_000 * (seconds if at[0] == c'-' else -seconds)
        return ZONED if seconds >= 0 else 0
    return ZONED if end - at == 1 and at[0] == c'Z' else 0


cdef inline int64_t first_day(unsigned year, unsigned month) noexcept nogil:
    """Of a month, in days since 1970. Years are counted from March, so that leap days come last."""
    year -= month < 3
    cdef unsigned in_year = (153 * ((month + 9) % 12) + 2) // 5
    return <int64_t>(365 * year + year // 4 - year // 100 + year // 400 + in_year) - 719_468
