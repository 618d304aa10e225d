"""Hashes of records. Profiles store them, so a change here is a new version of that format.

A record's hash is the sum of a hash for each of its features. The order of columns then makes no
difference, and a feature that has no value adds nothing.
"""

from libc.stdint cimport int64_t, uint8_t, uint64_t

from .layout cimport BYTES, INT, STRUCT, Column, Level, Values, borrow_column, first_from
from .memory cimport BYTE, FLOAT32, FLOAT64, INT64, Array, Vector, borrow_as, extend, release
from .text cimport fold, load64, seeded_hash

from .layout import COUNTING

cdef const void* counting = borrow_as(COUNTING, INT64).data

ctypedef fused Value:
    uint8_t  # Strings.
    int64_t
    float
    double

cdef extern from *:  # As variables, they would be read again after each write to a sum.
    """
    #define SPREAD 0xD1B54A32D192ED03ULL
    #define SCRAMBLE 0xAEF17502108EF2D9ULL
    #define ANY_NAN 0x7FF8000000000000ULL
    """
    const uint64_t SPREAD, SCRAMBLE, ANY_NAN


cdef struct Feature:
    Column column
    uint64_t key  # The hash of its name.


cdef inline uint64_t mix(uint64_t a, uint64_t b) noexcept nogil:
    return fold(fold(a ^ SPREAD, b ^ SCRAMBLE), SPREAD)


cdef inline uint64_t word_of(Value number, uint64_t key) noexcept nogil:
    """The bits of the number as a double, so that every way of holding it gives the same word."""
    cdef double real = <double>number + 0.0  # The addition turns -0.0 into 0.0.
    if Value is int64_t:
        if <uint64_t>number + (1ULL << 53) >> 54 and (real >= 2.0**63 or <int64_t>real != number):
            return mix(number, key)  # No double is equal to it.
    elif real != real:
        return ANY_NAN
    return load64(&real)


cdef inline uint64_t hash_value(
    const Value* data, const Values* values, int64_t i, uint64_t key
) noexcept nogil:
    """The hash of a list that has only this value."""
    cdef uint64_t word
    if Value is uint8_t:
        return seeded_hash(
            data + values.offsets[i], values.offsets[i + 1] - values.offsets[i], key + SCRAMBLE
        )
    else:
        word = word_of(data[i], key)
        return 0 if word == ANY_NAN else fold(fold(word ^ key ^ SPREAD, key + SCRAMBLE), SPREAD)


cdef inline uint64_t hash_values(
    const Value* data, const Values* values, int64_t first, int64_t end, uint64_t key
) noexcept nogil:
    """The hash of an innermost list, or 0 if it is empty or holds just a NaN."""
    cdef uint64_t state = key + (end - first) * SCRAMBLE, mask = key ^ SPREAD
    cdef int64_t i = first
    if end - first == 1:  # By far the most common.
        return hash_value(data, values, first, key)
    if first == end:
        return 0
    if Value is uint8_t:
        for i in range(first, end):
            state = seeded_hash(
                data + values.offsets[i], values.offsets[i + 1] - values.offsets[i], state
            )
        return state
    else:
        while i + 1 < end:
            state = fold(word_of(data[i], key) ^ mask, word_of(data[i + 1], key) ^ state)
            i += 2
        if i < end:
            state = fold(word_of(data[i], key) ^ mask, state)
        return fold(state, SPREAD)


cdef uint64_t hash_list(
    const Value* data, const Column* column, int depth, int64_t index, uint64_t key
) noexcept nogil:
    """The hash of a list of lists, or of structs. It is 0 if there is no value in it."""
    cdef int64_t first = column.levels[depth].offsets[index]
    cdef int64_t end = column.levels[depth].offsets[index + 1]
    if depth == column.depth - 1:
        # The children of structs are columns of their own. Only their number is left to count.
        return mix(end - first, key) if column.kind == STRUCT and end - first > 1 else 0

    cdef const Level* inner = &column.levels[depth + 1]
    cdef bint holds_values = depth == column.depth - 2 and BYTES <= column.kind <= INT
    cdef uint64_t total = 0, list_key = mix(end - first, key)
    cdef int64_t i = first_from(inner, first)
    while i < inner.count and inner.slots[i] < end:
        key = list_key + (inner.slots[i] - first) * SPREAD
        if holds_values:
            total += hash_values(data, &column.values, inner.offsets[i], inner.offsets[i + 1], key)
        else:
            total += hash_list(data, column, depth + 1, i, key)
        i += 1
    return total


cdef inline bint has_scalars(const Level* lists) noexcept nogil:
    """Whether each list has one value and a slot of its own. Without branches, it vectorizes."""
    cdef uint64_t differs = 0
    cdef int64_t i
    if lists.offsets == counting and lists.slots == counting:
        return True
    for i in range(lists.count):
        differs |= lists.offsets[i + 1] - lists.offsets[i] - 1
    for i in range(lists.count - 1):
        differs |= (<uint64_t>lists.slots[i + 1] - lists.slots[i] - 1) >> 63
    return not differs


cdef int add_lists(
    const Value* data, const Feature* feature, uint64_t* sums, uint64_t rows
) except -1 nogil:
    cdef const Column* column = &feature.column
    cdef Level outer = column.levels[0]
    cdef Values values = column.values
    cdef bint is_flat = column.depth == 1 and BYTES <= column.kind <= INT
    cdef uint64_t key = feature.key
    cdef int64_t i, row, previous = -1
    cdef int64_t first = outer.offsets[0]
    if is_flat and has_scalars(&outer):
        for i in range(outer.count):
            if <uint64_t>outer.slots[i] >= rows:
                raise IndexError("a list belongs to no row")
            sums[outer.slots[i]] += hash_value(data, &values, first + i, key)
        return 0
    for i in range(outer.count):
        row = outer.slots[i]
        if <uint64_t>row >= rows:
            raise IndexError("a list belongs to no row")
        # Under a list of structs a row has several lists, and their order counts.
        key = mix(key, 1) if row == previous else feature.key
        previous = row
        if is_flat:
            sums[row] += hash_values(data, &values, outer.offsets[i], outer.offsets[i + 1], key)
        else:
            sums[row] += hash_list(data, column, 0, i, key)
    return 0


cdef int add_feature(const Feature* feature, uint64_t* sums, uint64_t rows) except -1 nogil:
    cdef const Values* values = &feature.column.values
    if values.element == BYTE:
        return add_lists(<const uint8_t*>values.data, feature, sums, rows)
    if values.element == FLOAT32:
        return add_lists(<const float*>values.data, feature, sums, rows)
    if values.element == FLOAT64:
        return add_lists(<const double*>values.data, feature, sums, rows)
    return add_lists(<const int64_t*>values.data, feature, sums, rows)


cdef uint64_t hash_path(path, uint64_t key) except? 0:
    cdef bytes name
    for step in path:
        name = (<str>step).encode()
        key = seeded_hash(name, len(name), key)
    return key


def add_hashes(list columns, uint64_t seed, sums):
    """Add to each row's sum the hashes of its features. Each seed gives an unrelated hash."""
    cdef Array totals = borrow_as(sums, INT64)
    cdef Vector features = Vector(NULL, 0, 0)
    cdef Feature feature
    cdef int64_t i, count = len(columns)
    try:
        for column in columns:
            borrow_column(column, &feature.column)
            feature.key = hash_path(column.path, seed)
            extend(&features, &feature, sizeof(Feature))
        with nogil:
            for i in range(count):
                add_feature(<Feature*>features.data + i, <uint64_t*>totals.data, totals.length)
    finally:
        release(&features)
