"""How many lists a column has at each level, and how long they are; and the same of strings."""

from libc.stdint cimport INT64_MAX, int64_t, uint8_t
from libc.stdlib cimport free

from .feeding cimport Sink
from .layout cimport Column, Level, Values, first_from
from .memory cimport BYTE, allocate
from .ranks cimport Ranks
from .text cimport is_ascii, is_utf8


cdef class Tally:
    """Lengths: how many, their sum and their extremes."""

    cdef readonly double count, total
    cdef readonly int64_t shortest, longest

    def __cinit__(self):
        self.shortest = INT64_MAX

    cdef inline void note(self, int64_t length, double weight) noexcept nogil:
        self.count += weight
        self.total += weight * length
        self.shortest, self.longest = min(self.shortest, length), max(self.longest, length)

    def merge(self, Tally other not None):
        self.count += other.count
        self.total += other.total
        self.shortest = min(self.shortest, other.shortest)
        self.longest = max(self.longest, other.longest)

    def __getstate__(self):
        return {"count": self.count, "total": self.total, "extremes": (self.shortest, self.longest)}

    def __setstate__(self, state):
        self.count, self.total = state["count"], state["total"]
        self.shortest, self.longest = state["extremes"]


cdef class ListLengths(Sink):
    """The lengths of the lists at one level, and a link to the level inside it.

    The outermost of several levels also has `flat`: how many values lie under each of its lists.
    """

    cdef readonly Tally tally
    cdef readonly Ranks ranks
    cdef readonly ListLengths inner, flat

    def __cinit__(self):
        self.tally, self.ranks = Tally(), Ranks(True)

    def __init__(self, int depth, bint outermost=True):
        if depth > 1:
            self.inner = type(self)(depth - 1, False)
            self.flat = type(self)(1) if outermost else None

    cdef int take_in(self, const Column* column) except -1 nogil:
        if self.flat is not None:
            self.flat.add_flattened(column)
        return self.add_levels(column.levels, column.depth)

    cdef int add_flattened(self, const Column* column) except -1 nogil:
        cdef Level level = column.levels[0]
        cdef int64_t* offsets = <int64_t*>allocate(8 * (level.count + 1))
        cdef int64_t i
        cdef int depth
        for i in range(level.count + 1):
            offsets[i] = level.offsets[i]
            for depth in range(1, column.depth):
                offsets[i] = column.levels[depth].offsets[
                    first_from(&column.levels[depth], offsets[i])
                ]
        level.offsets = offsets
        self.add_levels(&level, 1)
        free(offsets)
        return 0

    cdef int add_levels(self, const Level* level, int depth) except -1 nogil:
        cdef const int64_t* offsets = level.offsets
        cdef int64_t first = 0, end, length
        cdef double weight
        while first < level.count:  # By runs, since most features have one length.
            length, end = offsets[first + 1] - offsets[first], first + 1
            while end < level.count and offsets[end + 1] - offsets[end] == length:
                if level.weights:
                    break
                end += 1
            weight = level.weights[first] if level.weights else end - first
            self.tally.note(length, weight)
            self.ranks.add(length, weight)
            first = end
        if depth > 1 and self.inner is not None:
            self.inner.add_levels(level + 1, depth - 1)
        return 0

    @property
    def nbytes(self):
        return 64 + self.ranks.nbytes + sum(part.nbytes for part in (self.inner, self.flat) if part)

    def merge(self, ListLengths other not None):
        if self.flat is not None or other.flat is not None:  # Lists of one level are their own.
            if self.flat is None:
                self.flat = type(self)(1)
                self.flat.merge_level(self)
            self.flat.merge_level(other.flat or other)
        self.merge_level(other)
        if other.inner is not None:
            self.inner = self.inner or type(self)(1)
            self.inner.merge(other.inner)

    cdef merge_level(self, ListLengths other):
        self.tally.merge(other.tally)
        self.ranks.merge(other.ranks)

    def __getstate__(self):
        parts = {"ranks": self.ranks, "inner": self.inner, "flat": self.flat}
        states = {name: part.__getstate__() for name, part in parts.items() if part is not None}
        return {**self.tally.__getstate__(), **states}

    def __setstate__(self, state):
        self.tally.__setstate__(state)
        self.ranks.__setstate__(state["ranks"])
        if "inner" in state:
            self.inner = type(self)(1)
            self.inner.__setstate__(state["inner"])
        if "flat" in state:
            self.flat = type(self)(1)
            self.flat.__setstate__(state["flat"])


cdef class TextLengths(Sink):
    """The lengths of strings in bytes, and how many of them are not UTF-8."""

    cdef readonly Tally tally
    cdef readonly int64_t invalid

    def __cinit__(self):
        self.tally = Tally()

    cdef int take_in(self, const Column* column) except -1 nogil:
        cdef const Values* values = &column.values
        cdef const uint8_t* text = <const uint8_t*>values.data
        cdef const int64_t* offsets = values.offsets
        cdef int64_t i, shortest = self.tally.shortest, longest = self.tally.longest
        if values.element != BYTE:
            raise TypeError("the values are not strings")
        for i in range(values.count):
            shortest = min(shortest, offsets[i + 1] - offsets[i])
            longest = max(longest, offsets[i + 1] - offsets[i])
        self.tally.shortest, self.tally.longest = shortest, longest
        self.tally.count += values.count
        self.tally.total += offsets[values.count] - offsets[0]
        if not is_ascii(text + offsets[0], offsets[values.count] - offsets[0]):
            for i in range(values.count):
                self.invalid += not is_utf8(text + offsets[i], offsets[i + 1] - offsets[i])
        return 0

    @property
    def nbytes(self):
        return 64

    def merge(self, TextLengths other not None):
        self.tally.merge(other.tally)
        self.invalid += <object>other.invalid  # A stored count may overflow, and must not wrap.

    def __getstate__(self):
        return {**self.tally.__getstate__(), "invalid": self.invalid}

    def __setstate__(self, state):
        self.tally.__setstate__(state)
        self.invalid = state["invalid"]
