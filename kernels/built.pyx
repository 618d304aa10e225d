"""Decoded columns. Most go straight to another kernel, so arrays are made only on demand."""

from .builders cimport discard, value_count
from .layout cimport BYTES, FLOAT, Level, Values
from .memory cimport BYTE, FLOAT32, INT64, borrow, hand_over, room

import numpy as np


cdef class Counting:
    """0, 1, 2 and so on, for all the series that store nothing."""

    def __cinit__(self):
        self.arrays = []  # The shorter ones are still pointed into.

    cdef const int64_t* up_to(self, int64_t length) except? NULL:
        if self.length <= length:
            self.length = 2 * length + 1
            self.arrays.append(np.arange(self.length))
            self.numbers = <const int64_t*>borrow(self.arrays[len(self.arrays) - 1]).data
        return self.numbers


cdef class Built(Trusted):
    def __dealloc__(self):
        discard(self.builder)

    @staticmethod
    cdef Built adopt(Builder* builder, object key, Counting counting):
        cdef Built built = Built.__new__(Built)
        cdef int depth
        built.builder, built.key, built.counting = builder, key, counting
        built.kind, built.depth = builder.kind, builder.leaf + 1
        for depth in range(built.depth):
            built.levels[depth] = Level(
                built.numbers_of(&builder.levels[depth].slots),
                built.numbers_of(&builder.levels[depth].offsets),
                NULL,
                builder.levels[depth].slots.count,
            )
        room(&builder.values, 0)  # Arrow wants a buffer even for no values.
        built.values = Values(
            FLOAT32 if builder.kind == FLOAT else INT64, builder.values.data, NULL, NULL,
            value_count(builder, builder.kind),
        )
        if builder.kind == BYTES:
            room(&builder.text, 0)
            built.values.element, built.values.data = BYTE, builder.text.data
            built.values.offsets = <const int64_t*>builder.values.data
        return built

    cdef const int64_t* numbers_of(self, const Series* series) except? NULL:
        if series.stored.size:
            return <const int64_t*>series.stored.data
        return self.counting.up_to(series.count)

    cdef object array_of(self, Series* series):
        if series.stored.size:
            return hand_over(&series.stored, INT64)
        return self.counting.arrays[len(self.counting.arrays) - 1][:series.count]

    def arrays(self):
        """Each level's slots and offsets; the numbers, or the strings' offsets; and their text."""
        cdef Builder* builder = self.builder
        cdef int depth
        if self.handed_over is None:
            self.handed_over = (
                [
                    (
                        self.array_of(&builder.levels[depth].slots),
                        self.array_of(&builder.levels[depth].offsets),
                    )
                    for depth in range(self.depth)
                ],
                hand_over(&builder.values, FLOAT32 if builder.kind == FLOAT else INT64),
                hand_over(&builder.text, BYTE) if builder.kind == BYTES else None,
            )
        return self.handed_over
