"""Statistics that look closely at a sample: what strings are made of, and the norms of vectors.

The first 4,096 items are all looked at. After that one is drawn from each run of items, and stands
for the whole run. A run is 1/4,096 as long as all that came before it, so the cost grows with the
logarithm of the data, and a share is as precise as in a random sample of about 8,000.
"""

from libc.math cimport INFINITY, sqrt
from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memcpy

from .layout cimport Column, Level, Values
from .memory cimport BYTE, FLOAT32, FLOAT64
from .ranks cimport Ranks
from .text cimport trailing_zeros

import string

cdef enum:
    ALL_LOOKED_AT = 4096
    LONGEST_READ = 256

cdef enum:
    UPPER, LOWER, DIGIT, SPACE, CONTROL, NON_ASCII, CAPITAL_FIRST, PADDED, FIRST_MARK
    TRAIT_COUNT = FIRST_MARK + 32

SAMPLE_SIZE = 2 * ALL_LOOKED_AT
# Stored profiles use these names. Each mark of punctuation is a trait of its own.
TRAITS = (
    *("upper", "lower", "digit", "space", "control", "non_ascii", "capital_first", "padded"),
    *string.punctuation,
)

cdef uint64_t[256] TRAIT_OF_BYTE


cdef void classify_bytes():
    cdef int byte, trait
    members = {
        UPPER: string.ascii_uppercase,
        LOWER: string.ascii_lowercase,
        DIGIT: string.digits,
        SPACE: " ",
        **dict(enumerate(string.punctuation, FIRST_MARK)),
    }
    for byte in range(256):
        TRAIT_OF_BYTE[byte] = 1ULL << (CONTROL if byte < 128 else NON_ASCII)
    for trait, characters in members.items():
        for byte in characters.encode():
            TRAIT_OF_BYTE[byte] = 1ULL << trait


classify_bytes()


cdef inline uint64_t traits_of(const uint8_t* text, int64_t size) noexcept nogil:
    cdef uint64_t traits = 0
    cdef int64_t i
    for i in range(min(size, LONGEST_READ)):
        traits |= TRAIT_OF_BYTE[text[i]]
    if size and TRAIT_OF_BYTE[text[0]] == 1ULL << UPPER:
        traits |= 1ULL << CAPITAL_FIRST
    if size and (text[0] <= 0x20 or text[size - 1] <= 0x20):
        traits |= 1ULL << PADDED
    return traits


cdef inline double norm_of(const Values* values, int64_t first, int64_t end) noexcept nogil:
    cdef double squares = 0, value
    cdef int64_t i
    for i in range(first, end):
        if values.element == FLOAT32:
            value = (<const float*>values.data)[i]
        else:
            value = (<const double*>values.data)[i]
        squares += value * value
    return sqrt(squares)


cdef class Probe(Ranks):
    """The ranks of a number that is worked out for each item of the sample."""

    cdef int64_t passed

    cdef int sample(self, const Column* column, int64_t count) except -1 nogil:
        cdef int64_t first = 0, run
        while first < count:
            run = min(1 + self.passed // ALL_LOOKED_AT, count - first)
            self.look_at(column, first + <int64_t>(self.toss() * run), run)
            self.passed += run
            first += run
        return 0

    cdef int look_at(self, const Column* column, int64_t item, double weight) except -1 nogil:
        with gil:
            raise NotImplementedError


cdef class TextShapes(Probe):
    """The lengths of strings in bytes, and how many strings have each trait."""

    cdef double[TRAIT_COUNT] counts

    def __init__(self):
        Ranks.__init__(self, True)

    cdef int take_in(self, const Column* column) except -1 nogil:
        if column.values.element != BYTE:
            raise TypeError("the values are not strings")
        return self.sample(column, column.values.count)

    cdef int look_at(self, const Column* column, int64_t item, double weight) except -1 nogil:
        cdef int64_t start = column.values.offsets[item]
        cdef int64_t size = column.values.offsets[item + 1] - start
        cdef uint64_t traits = traits_of(<const uint8_t*>column.values.data + start, size)
        while traits:
            self.counts[trailing_zeros(traits)] += weight
            traits &= traits - 1
        return self.add(size, weight)

    @property
    def traits(self):
        return {name: self.counts[i] for i, name in enumerate(TRAITS) if self.counts[i]}

    @property
    def nbytes(self):
        return super().nbytes + sizeof(self.counts)

    def merge(self, TextShapes other not None):
        Ranks.merge(self, other)
        for i in range(TRAIT_COUNT):
            self.counts[i] += other.counts[i]

    def __getstate__(self):
        return {**Ranks.__getstate__(self), "traits": self.traits}

    def __setstate__(self, state):
        Ranks.__setstate__(self, state)
        for name, count in state["traits"].items():
            self.counts[TRAITS.index(name)] = count


cdef class Norms(Probe):
    """The Euclidean norms of the innermost lists of floats. One number alone is no vector."""

    def __init__(self):
        Ranks.__init__(self, False)

    cdef int take_in(self, const Column* column) except -1 nogil:
        cdef int64_t i, count = column.levels[column.depth - 1].count
        cdef const int64_t* offsets = column.levels[column.depth - 1].offsets
        if column.values.element != FLOAT32 and column.values.element != FLOAT64:
            if column.values.count:
                raise TypeError("the values are not floats")
            return 0
        for i in range(count):  # Most features hold single numbers, and so cost only this loop.
            if offsets[i + 1] - offsets[i] > 1:
                return self.sample(column, count)
        return 0

    cdef int look_at(self, const Column* column, int64_t item, double weight) except -1 nogil:
        cdef const Level* lists = &column.levels[column.depth - 1]
        cdef int64_t first = lists.offsets[item] - lists.offsets[0]
        cdef int64_t end = lists.offsets[item + 1] - lists.offsets[0]
        cdef double norm = norm_of(&column.values, first, end)
        cdef int64_t key
        if end - first < 2 or not norm < INFINITY:
            return 0
        memcpy(&key, &norm, 8)  # The bits of a positive number sort as it does.
        return self.add(key, weight)
