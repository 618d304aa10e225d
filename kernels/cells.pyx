"""The rows of a text table, and the numbers in its cells."""

from libc.math cimport INFINITY, NAN
from libc.stdint cimport INT64_MAX, int64_t, uint8_t, uint64_t
from libc.stdio cimport snprintf
from libc.stdlib cimport strtod
from libc.string cimport memcpy

from .memory cimport INT64, Vector, hand_over, push

import numpy as np


cpdef enum:
    # What a cell holds. A PADDED number has a zero too many in front, as codes do.
    INTEGER = 0
    REAL = 1
    PADDED = 2
    TEXT = 4

cpdef enum:
    # In place of a row's number of cells.
    BLANK = 0
    RUNAWAY = -1

cdef enum:
    MOST_DIGITS = 400

cdef uint64_t ONES = 0x0101010101010101ULL
cdef double[23] POWERS = [float(10**exponent) for exponent in range(23)]


def find_rows(const uint8_t[::1] text, int delimiter, bint is_last):
    """The bounds of the whole rows, and how many cells each has. Quotes count as Arrow counts them.

    A row of nothing but spaces and delimiters is BLANK. A RUNAWAY has a quote that runs over the
    end of a line, and then closes inside a cell. With a delimiter of -1, rows are simply lines.
    """
    cdef Py_ssize_t size = text.shape[0], at = 0, singly_to = 0, start
    cdef Vector bounds = Vector(NULL, 0, 0), widths = Vector(NULL, 0, 0)
    cdef const uint8_t* data = &text[0] if size else NULL
    cdef int64_t width
    cdef uint64_t word
    cdef uint8_t byte
    cdef bint is_blank, is_runaway, spans_lines
    push(&bounds, 0)
    with nogil:
        while at < size:
            start, width, is_runaway = at, 1, False
            while at < size and (data[at] == c' ' or data[at] == c'\t' or data[at] == delimiter):
                width += data[at] == delimiter
                at += 1
            is_blank = at == size or _ends_line(data[at])
            while at < size:
                if at >= singly_to and at + 8 <= size:
                    memcpy(&word, data + at, 8)
                    if not _has_byte_below(word, c'"' + 1):
                        width += _count_of(word, delimiter) if delimiter >= 0 else 0
                        at += 8
                        continue
                    singly_to = at + 8
                byte = data[at]
                width += byte == delimiter
                if byte <= c'"':
                    if _ends_line(byte):
                        break
                    if byte == c'"' and delimiter >= 0 and (
                        at == start or data[at - 1] == delimiter
                    ):
                        at = _closing_quote(data, at + 1, size, &spans_lines)
                        if spans_lines and at + 1 < size:
                            is_runaway |= data[at + 1] != delimiter and not _ends_line(data[at + 1])
                at += 1
            if at > size or (not is_last and at + 1 >= size):  # A line feed may be yet to come.
                break
            if at < size:
                at += 1 + (data[at] == c'\r' and at + 1 < size and data[at + 1] == c'\n')
            push(&widths, BLANK if is_blank else RUNAWAY if is_runaway else width)
            push(&bounds, at)
    return hand_over(&bounds, INT64), hand_over(&widths, INT64)


cdef inline bint _has_byte_below(uint64_t word, uint8_t bound) noexcept nogil:
    return (word - ONES * bound) & ~word & ONES << 7 != 0


cdef inline int _count_of(uint64_t word, uint8_t byte) noexcept nogil:
    cdef uint64_t differences = word ^ ONES * byte, low = ONES * 0x7F
    cdef uint64_t same = ~((differences & low) + low | differences | low)
    return (same >> 7) * ONES >> 56


cdef inline bint _ends_line(uint8_t byte) noexcept nogil:
    return byte == c'\n' or byte == c'\r'


cdef inline Py_ssize_t _closing_quote(
    const uint8_t* data, Py_ssize_t at, Py_ssize_t size, bint* spans_lines
) noexcept nogil:
    spans_lines[0] = False
    while at < size:
        if data[at] == c'"':
            if at + 1 == size or data[at + 1] != c'"':
                return at
            at += 1
        spans_lines[0] |= _ends_line(data[at])
        at += 1
    return size


def read_numbers(const int64_t[::1] offsets, const uint8_t[::1] text, int point, int separator):
    """What each cell holds, its value if that is an INTEGER, and its value as a float.

    `separator` may stand between groups of three digits; -1 allows none.
    """
    cdef Py_ssize_t count = offsets.shape[0] - 1, i
    results = np.empty(count, np.uint8), np.zeros(count, np.int64), np.zeros(count, np.float64)
    cdef uint8_t[::1] forms = results[0]
    cdef int64_t[::1] integers = results[1]
    cdef double[::1] reals = results[2]
    cdef const uint8_t* data = &text[0] if text.shape[0] else NULL
    if count and (offsets[0] < 0 or offsets[count] > text.shape[0]):
        raise ValueError("the offsets lie outside the text")
    with nogil:
        for i in range(count):
            forms[i] = _number(
                data + offsets[i], data + offsets[i + 1], point, separator, &integers[i], &reals[i]
            )
    return results


cdef inline bint _is_digit(uint8_t byte) noexcept nogil:
    return <uint8_t>(byte - c'0') < 10


cdef inline bint _spells(const uint8_t* at, const uint8_t* end, const char* word) noexcept nogil:
    while at < end and word[0] and at[0] | 32 == word[0]:
        at += 1
        word += 1
    return at == end and not word[0]


cdef inline uint8_t _number(
    const uint8_t* at, const uint8_t* end, int point, int separator, int64_t* integer, double* real
) noexcept nogil:
    cdef const uint8_t* first
    cdef const uint8_t* last
    cdef const uint8_t* mark
    cdef uint64_t mantissa = 0
    cdef Py_ssize_t digits = 0, exponent = 0, written = 0
    cdef bint is_negative, is_small
    cdef uint8_t form = INTEGER

    while at < end and at[0] == c' ':
        at += 1
    while at < end and (end - 1)[0] == c' ':
        end -= 1
    if at == end or end - at > MOST_DIGITS:
        return TEXT
    is_negative = at[0] == c'-'
    at += is_negative or at[0] == c'+'
    first = at
    while at < end:
        if _is_digit(at[0]):
            mantissa = 10 * mantissa + (at[0] - c'0')
            digits += 1
        elif not (at[0] == separator and digits and _is_group(at + 1, end)):
            break
        at += 1
    if digits > 1 and first[0] == c'0':
        form |= PADDED
    if at < end and at[0] == point:
        form |= REAL
        at += 1
        while at < end and _is_digit(at[0]):
            mantissa = 10 * mantissa + (at[0] - c'0')
            digits += 1
            exponent -= 1
            at += 1
    if not digits:
        if _spells(first, end, b"inf") or _spells(first, end, b"infinity"):
            real[0] = -INFINITY if is_negative else INFINITY
            return REAL
        if _spells(first, end, b"nan"):
            real[0] = NAN
            return REAL
        return TEXT
    last = at
    if at + 1 < end and at[0] | 32 == c'e':
        form |= REAL
        is_small = at[1] == c'-'
        at += 1 + (is_small or at[1] == c'+')
        mark = at
        while at < end and _is_digit(at[0]) and at - mark < 3:  # More make a hash, such as 12e4567.
            written = 10 * written + (at[0] - c'0')
            at += 1
        if at == mark:
            return TEXT
        exponent += -written if is_small else written
    if at < end:
        return TEXT

    if digits > 19 or mantissa > <uint64_t>INT64_MAX + is_negative:
        form |= REAL
    integer[0] = <int64_t>(-mantissa if is_negative else mantissa)
    if digits > 19 or mantissa >> 53 or not -22 <= exponent <= 22:
        real[0] = _rounded(first, last, exponent)
    elif exponent < 0:  # Both operands are exact, so the result is correctly rounded.
        real[0] = mantissa / POWERS[-exponent]
    else:
        real[0] = mantissa * POWERS[exponent]
    if is_negative:
        real[0] = -real[0]
    return form


cdef inline bint _is_group(const uint8_t* at, const uint8_t* end) noexcept nogil:
    return (
        end - at >= 3
        and _is_digit(at[0]) and _is_digit(at[1]) and _is_digit(at[2])
        and (end - at == 3 or not _is_digit(at[3]))
    )


cdef double _rounded(const uint8_t* at, const uint8_t* end, int exponent) noexcept nogil:
    """The digits go to strtod without their point, whose spelling depends on the locale."""
    cdef char[MOST_DIGITS + 16] plain
    cdef Py_ssize_t size = 0
    while at < end:
        plain[size] = at[0]
        size += _is_digit(at[0])
        at += 1
    snprintf(plain + size, 16, "e%d", exponent)
    return strtod(plain, NULL)
