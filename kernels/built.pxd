cimport cython
from libc.stdint cimport int64_t

from .builders cimport Builder, Series
from .layout cimport Trusted


@cython.final
cdef class Counting:
    cdef list arrays
    cdef const int64_t* numbers
    cdef int64_t length

    cdef const int64_t* up_to(self, int64_t length) except? NULL


@cython.final
cdef class Built(Trusted):
    cdef readonly object key
    cdef Builder* builder
    cdef Counting counting
    cdef tuple handed_over

    @staticmethod
    cdef Built adopt(Builder* builder, object key, Counting counting)
    cdef const int64_t* numbers_of(self, const Series* series) except? NULL
    cdef object array_of(self, Series* series)
