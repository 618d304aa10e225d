"""Records, values and columns as the kernels see them: checked once, then trusted."""

from libc.stdint cimport uint64_t

from .memory cimport BYTE, INT64, borrow, borrow_as

import numpy as np

MAX_DEPTH = DEEPEST


cdef class Trusted:
    """A column that a kernel has built, which needs no check."""


cdef int require(bint holds) except -1:
    if not holds:
        raise ValueError("offsets do not fit the data that they point into")
    return 0


# The slots and the offsets of every column that has one value in each row. They need no check.
COUNTING = np.frombuffer(np.arange(1 << 17, dtype=np.int64).tobytes(), np.int64)
cdef const void* counting = borrow(COUNTING).data


cdef bint in_order(const int64_t* low, const int64_t* high, int64_t count, int64_t limit) noexcept:
    """Whether 0 <= low <= high <= limit throughout. Without branches, so that it vectorizes."""
    cdef uint64_t signs = 0, a, b
    cdef int64_t i
    for i in range(count):
        a, b = low[i], high[i]
        signs |= a | b | b - a | <uint64_t>limit - b
    return not signs >> 63


cdef int check_offsets(Array offsets, int64_t limit) except -1:
    cdef const int64_t* at = <const int64_t*>offsets.data
    require(offsets.length > 0 and 0 <= at[0] <= limit)
    if at == counting:
        return require(offsets.length - 1 <= limit)
    return require(in_order(at, at + 1, offsets.length - 1, limit))


cdef Spans borrow_spans(object records) except *:
    cdef Array data = borrow_as(records.data, BYTE)
    cdef Array starts = borrow_as(records.starts, INT64), ends = borrow_as(records.ends, INT64)
    cdef Spans spans = Spans(
        <const uint8_t*>data.data, data.length,
        <const int64_t*>starts.data, <const int64_t*>ends.data, starts.length,
    )
    require(ends.length == spans.count)
    require(in_order(spans.starts, spans.ends, spans.count, data.length))
    return spans


cdef Values borrow_values(object values) except *:
    cdef Array data, offsets
    if not hasattr(values, "offsets"):
        data = borrow(values)
        if data.element == BYTE:
            raise TypeError("strings need offsets")
        return Values(data.element, data.data, NULL, NULL, data.length)
    data, offsets = borrow_as(values.data, BYTE), borrow_as(values.offsets, INT64)
    check_offsets(offsets, data.length)
    return Values(BYTE, data.data, <const int64_t*>offsets.data, NULL, offsets.length - 1)


cdef int borrow_column(object source, Column* column) except -1:
    cdef Trusted built = source.built
    if built is not None:
        column.kind, column.depth, column.values = built.kind, built.depth, built.values
        column.levels[0], column.levels[1] = built.levels[0], built.levels[1]
        return 0
    cdef tuple levels = source.levels
    cdef Array slots, offsets
    cdef int depth
    require(0 < len(levels) <= DEEPEST)
    column.kind, column.depth = source.kind, len(levels)
    column.values = borrow_values(source.values)
    for depth in range(column.depth):
        level = levels[depth]
        slots, offsets = borrow_as(level.slots, INT64), borrow_as(level.offsets, INT64)
        require(offsets.length == slots.length + 1)
        holds_values = depth == column.depth - 1 and BYTES <= column.kind <= INT
        check_offsets(offsets, column.values.count if holds_values else 1LL << 48)
        column.levels[depth] = Level(
            <const int64_t*>slots.data, <const int64_t*>offsets.data, NULL, slots.length
        )
    return 0
