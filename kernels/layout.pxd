from libc.stdint cimport int64_t, uint8_t

from .memory cimport Array, Element


cdef enum Kind:  # The first three are the field numbers of tf.train.Feature.
    NO_KIND
    BYTES
    FLOAT
    INT
    STRUCT


cdef enum:
    DEEPEST = 16


cdef struct Spans:
    const uint8_t* data
    int64_t size
    const int64_t* starts
    const int64_t* ends
    int64_t count


cdef struct Level:
    const int64_t* slots
    const int64_t* offsets
    const double* weights  # One for each list, or NULL.
    int64_t count


cdef struct Values:
    Element element  # BYTE stands for strings.
    const void* data
    const int64_t* offsets  # Of strings only.
    const double* weights  # One for each value, or NULL.
    int64_t count


cdef struct Column:
    Kind kind
    int depth
    Level levels[DEEPEST]
    Values values


cdef class Trusted:
    cdef readonly Kind kind
    cdef readonly int depth
    cdef Level levels[2]
    cdef Values values


cdef Spans borrow_spans(object records) except *
cdef Values borrow_values(object values) except *
cdef int borrow_column(object source, Column* column) except -1


cdef inline int64_t first_from(const Level* level, int64_t slot) noexcept nogil:
    """The index of the first list at `slot` or after it."""
    cdef int64_t low = 0, high = level.count, middle = slot - level.slots[0] if high else 0
    if 0 < middle < high and level.slots[middle - 1] < slot <= level.slots[middle]:
        return middle  # As it is where no list is null.
    while low < high:
        middle = (low + high) // 2
        if level.slots[middle] < slot:
            low = middle + 1
        else:
            high = middle
    return low
