"""Strings that are given as places in a dictionary."""

from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.string cimport memcpy

from .layout cimport Values, borrow_values
from .memory cimport BYTE, Vector, hand_over, room

import numpy as np


def look_up(const int32_t[::1] indices, dictionary):
    """The offsets and the bytes of the strings, and how often each entry is among them."""
    cdef Values entries = borrow_values(dictionary)
    if entries.element != BYTE:
        raise TypeError("the dictionary is not of strings")
    cdef int64_t count = indices.shape[0], i, size = 0, start
    cdef int64_t text_size = entries.offsets[entries.count]
    results = np.empty(count + 1, np.int64), np.zeros(entries.count, np.int64)
    cdef int64_t[::1] offsets = results[0], uses = results[1]
    cdef Vector found = Vector(NULL, 0, 0)
    cdef const uint8_t* text = <const uint8_t*>entries.data
    cdef uint8_t* out
    offsets[0] = 0
    with nogil:
        for i in range(count):
            if not 0 <= indices[i] < entries.count:
                raise IndexError("an index lies outside its dictionary")
            size += entries.offsets[indices[i] + 1] - entries.offsets[indices[i]]
            offsets[i + 1] = size
            uses[indices[i]] += 1
        out = room(&found, size + 16)
        found.size = size
        for i in range(count):
            start, size = entries.offsets[indices[i]], offsets[i + 1] - offsets[i]
            if size <= 16 <= text_size - start:  # A fixed size needs no call.
                memcpy(out + offsets[i], text + start, 16)
            elif size:
                memcpy(out + offsets[i], text + start, size)
    return results[0], hand_over(&found, BYTE), results[1]
