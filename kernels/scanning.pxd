"""Marks and numbers in text."""

from libc.math cimport INFINITY, NAN
from libc.stdint cimport INT64_MAX, int64_t, uint8_t, uint64_t
from libc.stdio cimport snprintf
from libc.stdlib cimport strtod

from .text cimport load64, trailing_zeros


cdef extern from "scanning.h" nogil:
    uint64_t marks_in_16(const uint8_t* at, uint8_t a, uint8_t b, uint8_t c, uint8_t low)
    const double[23] POWERS_OF_TEN


cdef enum:
    # The form of a text. A padded number has a zero too many in front, as codes do.
    IS_INTEGER = 0
    IS_REAL = 1
    IS_PADDED = 2
    IS_TEXT = 4
    MOST_DIGITS = 400


cdef inline uint64_t digit_values(const uint8_t* at) noexcept nogil:
    """Eight bytes, each of which is below 10 if it was a digit."""
    return load64(at) ^ 0x3030303030303030ULL


cdef inline uint64_t non_digits(uint64_t values) noexcept nogil:
    """The top bit of each byte that was no digit. Bytes after the first such may be wrong."""
    return (values + 0x7676767676767676ULL | values) & 0x8080808080808080ULL


cdef inline int64_t value_of_digits(uint64_t values, int count) noexcept nogil:
    """The number that the first 1 to 8 digits spell, with no branch on how many they are."""
    values <<= 64 - 8 * count
    values = values * 2561 >> 8 & 0x00FF00FF00FF00FFULL
    values = values * 6553601 >> 16 & 0x0000FFFF0000FFFFULL
    return values * 42949672960001ULL >> 32


cdef inline uint8_t read_short_number(
    const uint8_t* at, int64_t size, int point, int64_t* integer, double* real
) noexcept nogil:
    """Most numbers: a sign, and up to eight digits and a point. Any other text is IS_TEXT.

    Nine bytes are read, whatever the size.
    """
    cdef int is_negative = at[0] == c'-', whole
    cdef int64_t count = size - is_negative
    cdef uint64_t values = digit_values(at + is_negative), others, in_front
    if not 0 < count <= 8:
        return IS_TEXT
    others = non_digits(values) & ~0ULL >> 64 - 8 * count
    if not others:
        integer[0] = (value_of_digits(values, count) ^ -is_negative) + is_negative
        real[0] = integer[0]
        return IS_INTEGER if (values & 0xFF != 0) | (size == 1) else IS_TEXT
    whole = trailing_zeros(others) >> 3
    if others & others - 1 or at[is_negative + whole] != point or not 0 < whole < count - 1:
        return IS_TEXT
    in_front = (1ULL << 8 * whole) - 1
    real[0] = value_of_digits(values & in_front | values >> 8 & ~in_front, count - 1)
    real[0] = real[0] / POWERS_OF_TEN[count - 1 - whole] * (1 - 2 * is_negative)
    return IS_REAL if (values & 0xFF != 0) | (whole == 1) else IS_TEXT


cdef inline bint is_digit(uint8_t byte) noexcept nogil:
    return <uint8_t>(byte - c'0') < 10


cdef inline bint spells(const uint8_t* at, const uint8_t* end, const char* word) noexcept nogil:
    while at < end and word[0] and at[0] | 32 == word[0]:
        at += 1
        word += 1
    return at == end and not word[0]


cdef inline uint8_t read_number(
    const uint8_t* at, const uint8_t* end, int point, int separator, int64_t* integer, double* real
) noexcept nogil:
    cdef const uint8_t* first
    cdef const uint8_t* last
    cdef const uint8_t* mark
    cdef uint64_t mantissa = 0
    cdef Py_ssize_t digits = 0, exponent = 0, written = 0
    cdef bint is_negative, is_small
    cdef uint8_t form = IS_INTEGER

    while at < end and at[0] == c' ':
        at += 1
    while at < end and (end - 1)[0] == c' ':
        end -= 1
    if at == end or end - at > MOST_DIGITS:
        return IS_TEXT
    is_negative = at[0] == c'-'
    at += is_negative or at[0] == c'+'
    first = at
    while at < end:
        if is_digit(at[0]):
            mantissa = 10 * mantissa + (at[0] - c'0')
            digits += 1
        elif not (at[0] == separator and digits and is_group(at + 1, end)):
            break
        at += 1
    if digits > 1 and first[0] == c'0':
        form |= IS_PADDED
    if at < end and at[0] == point:
        form |= IS_REAL
        at += 1
        while at < end and is_digit(at[0]):
            mantissa = 10 * mantissa + (at[0] - c'0')
            digits += 1
            exponent -= 1
            at += 1
    if not digits:
        if spells(first, end, b"inf") or spells(first, end, b"infinity"):
            real[0] = -INFINITY if is_negative else INFINITY
            return IS_REAL
        if spells(first, end, b"nan"):
            real[0] = NAN
            return IS_REAL
        return IS_TEXT
    last = at
    if at + 1 < end and at[0] | 32 == c'e':
        form |= IS_REAL
        is_small = at[1] == c'-'
        at += 1 + (is_small or at[1] == c'+')
        mark = at
        while at < end and is_digit(at[0]) and at - mark < 3:  # More make a hash, such as 12e4567.
            written = 10 * written + (at[0] - c'0')
            at += 1
        if at == mark:
            return IS_TEXT
        exponent += -written if is_small else written
    if at < end:
        return IS_TEXT

    if digits > 19 or mantissa > <uint64_t>INT64_MAX + is_negative:
        form |= IS_REAL
    integer[0] = <int64_t>(-mantissa if is_negative else mantissa)
    if digits > 19 or mantissa >> 53 or not -22 <= exponent <= 22:
        real[0] = rounded(first, last, exponent)
    elif exponent < 0:  # Both operands are exact, so the result is correctly rounded.
        real[0] = mantissa / POWERS_OF_TEN[-exponent]
    else:
        real[0] = mantissa * POWERS_OF_TEN[exponent]
    if is_negative:
        real[0] = -real[0]
    return form


cdef inline bint is_group(const uint8_t* at, const uint8_t* end) noexcept nogil:
    return (
        end - at >= 3
        and is_digit(at[0]) and is_digit(at[1]) and is_digit(at[2])
        and (end - at == 3 or not is_digit(at[3]))
    )


cdef inline double rounded(const uint8_t* at, const uint8_t* end, int exponent) noexcept nogil:
    """The digits go to strtod without their point, whose spelling depends on the locale."""
    cdef char[MOST_DIGITS + 16] plain
    cdef Py_ssize_t size = 0
    while at < end:
        plain[size] = at[0]
        size += is_digit(at[0])
        at += 1
    snprintf(plain + size, 16, "e%d", exponent)
    return strtod(plain, NULL)
