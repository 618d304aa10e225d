"""The common record checks. Each gives the indices of what breaks it, and is cheap if none does."""

from libc.stdint cimport int64_t, uint8_t, uint64_t

from .layout cimport Values, borrow_values
from .memory cimport BYTE, FLOAT32, INT64, Array, Vector, borrow_as, hand_over, push
from .strings cimport Table, close, insert, look_up, reindex
from .text cimport hash_text, is_utf8

import numpy as np

ctypedef fused Number:
    int64_t
    float
    double

NOTHING = np.empty(0, np.int64)
NOTHING.flags.writeable = False


cdef object indices(Vector* found):
    return hand_over(found, INT64) if found.size else NOTHING


cdef Values borrow_strings(strings) except *:
    cdef Values values = borrow_values(strings)
    if values.element != BYTE:
        raise TypeError("the values are not strings")
    return values


cdef object find_outside(const Number* values, int64_t count, Number low, Number high):
    cdef Vector found = Vector(NULL, 0, 0)
    cdef int64_t i
    cdef int outside = 0
    for i in range(count):  # Without branches first, so that it vectorizes.
        outside |= (values[i] < low) | (values[i] > high)
    for i in range(count if outside else 0):
        if values[i] < low or values[i] > high:
            push(&found, i)
    return indices(&found)


def values_outside(source, low, high):
    """The numbers below `low` or above `high`, compared in the numbers' own type."""
    cdef Values values = borrow_values(source)
    if values.element == BYTE:
        raise TypeError("the values are not numbers")
    if values.element == INT64:
        return find_outside[int64_t](<const int64_t*>values.data, values.count, low, high)
    if values.element == FLOAT32:
        return find_outside[float](<const float*>values.data, values.count, low, high)
    return find_outside[double](<const double*>values.data, values.count, low, high)


def lengths_outside(offsets, uint64_t low, uint64_t high):
    """The lists, or strings, shorter than `low` or longer than `high`."""
    cdef Array array = borrow_as(offsets, INT64)
    cdef const uint64_t* at = <const uint64_t*>array.data
    cdef Vector found = Vector(NULL, 0, 0)
    cdef int64_t i
    for i in range(array.length - 1):
        if not low <= at[i + 1] - at[i] <= high:
            push(&found, i)
    return indices(&found)


def not_utf8(strings):
    """The strings that are not text."""
    cdef Values values = borrow_strings(strings)
    cdef const uint8_t* data = <const uint8_t*>values.data
    cdef Vector found = Vector(NULL, 0, 0)
    cdef int64_t i
    for i in range(values.count):
        if not is_utf8(data + values.offsets[i], values.offsets[i + 1] - values.offsets[i]):
            push(&found, i)
    return indices(&found)


cdef class StringSet:
    cdef Table table

    def __cinit__(self, members):
        cdef bytes member
        reindex(&self.table)
        for member in set(members):
            insert(&self.table, member, len(member), hash_text(member, len(member)))

    def __dealloc__(self):
        close(&self.table)

    def non_members(self, strings):
        """The strings that are not members."""
        cdef Values values = borrow_strings(strings)
        cdef Vector found = Vector(NULL, 0, 0)
        cdef const uint8_t* text
        cdef int64_t i, size
        for i in range(values.count):
            text = <const uint8_t*>values.data + values.offsets[i]
            size = values.offsets[i + 1] - values.offsets[i]
            if not look_up(&self.table, text, size, hash_text(text, size)):
                push(&found, i)
        return indices(&found)
