"""Finding equal hashes."""

from libc.stdint cimport int64_t, uint64_t
from libc.stdlib cimport free

from .memory cimport INT64, Array, allocate, borrow, borrow_as
from .text cimport fold

import numpy as np


def first_equal(hashes):
    """For each hash of two words, the index of the first that is equal to it."""
    signed = np.ascontiguousarray(hashes).view(np.int64)
    cdef Array given = borrow_as(signed, INT64)
    cdef int64_t count = given.length // 2, size = 16, i, slot, other
    result = np.empty(count, np.int64)
    cdef const uint64_t* words = <const uint64_t*>given.data
    cdef int64_t* firsts = <int64_t*>borrow(result).data
    while size < 2 * count:
        size *= 2
    # Open addressing: a slot holds an index plus one, or 0.
    cdef int64_t* table = <int64_t*>allocate(8 * size)
    with nogil:
        for i in range(count):
            slot = fold(words[2 * i] ^ words[2 * i + 1], 0x9E3779B97F4A7C15ULL) & size - 1
            while table[slot]:
                other = table[slot] - 1
                if words[2 * other] == words[2 * i] and words[2 * other + 1] == words[2 * i + 1]:
                    break
                slot = slot + 1 & size - 1
            else:
                table[slot] = i + 1
            firsts[i] = table[slot] - 1
    free(table)
    return result
