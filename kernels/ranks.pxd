from libc.stdint cimport int64_t, uint64_t

from .feeding cimport Sink
from .layout cimport Values
from .memory cimport Vector
from .sorting cimport Item


cdef class Ranks(Sink):
    cdef readonly bint integral, exact
    cdef Vector summary  # Items, ascending.
    # Recent values: counted in a hash table, whose free slots have no weight, while the summary is
    # exact; and after that listed, until there are `patience` of them.
    cdef Item* table
    cdef Vector recent
    cdef int64_t mask, used, patience
    cdef double weight  # Of the summary.
    cdef double stride, until_pick, after_pick
    cdef uint64_t coin

    cdef double toss(self) noexcept nogil
    cdef int add(self, int64_t key, double weight) except -1 nogil
    cdef int make_room(self) except -1 nogil
    cdef int pick(self, const Values* values, int64_t* first, Item* batch) noexcept nogil
    cdef void next_stratum(self) noexcept nogil
    cdef int drain(self) except -1 nogil
    cdef int absorb(self, const Item* items, int64_t count) except -1 nogil
    cdef tuple arrays(self)
    cdef void compress(self) noexcept nogil
