"""The numbers in cells of text."""

from libc.stdint cimport int64_t, uint8_t

from .scanning cimport IS_INTEGER, IS_PADDED, IS_REAL, IS_TEXT, read_number

import numpy as np

INTEGER, REAL, PADDED, TEXT = IS_INTEGER, IS_REAL, IS_PADDED, IS_TEXT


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
            forms[i] = read_number(
                data + offsets[i], data + offsets[i + 1], point, separator, &integers[i], &reals[i]
            )
    return results
