"""Hashing, comparing and checking byte strings."""

from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcmp


cdef extern from "machine.h" nogil:
    uint64_t load64(const void* at)
    uint32_t load32(const void* at)
    uint64_t fold(uint64_t a, uint64_t b)
    int trailing_zeros(uint64_t word)
    int leading_zeros(uint64_t word)
    void prefetch(const void* at)


cdef inline uint64_t hash_text(const uint8_t* at, int64_t size) noexcept nogil:
    return seeded_hash(at, size, 0x243F6A8885A308D3ULL)


cdef inline uint64_t seeded_hash(const uint8_t* at, int64_t size, uint64_t seed) noexcept nogil:
    # Stored profiles depend on this function: changing it changes their format.
    cdef uint64_t state = seed ^ <uint64_t>size * 0x9E3779B97F4A7C15ULL
    cdef uint64_t head = 0, tail = 0
    while size > 16:
        state = fold(load64(at) ^ 0xA4093822299F31D1ULL, load64(at + 8) ^ state)
        at += 16
        size -= 16
    if size >= 8:
        head, tail = load64(at), load64(at + size - 8)
    elif size >= 4:
        head, tail = load32(at), load32(at + size - 4)
    elif size:
        head = at[0] | at[size >> 1] << 8 | at[size - 1] << 16
    return fold(fold(head ^ 0xA4093822299F31D1ULL, tail ^ state), 0xC0AC29B7C97C50DDULL)


cdef inline bint same_text(const uint8_t* a, const uint8_t* b, int64_t size) noexcept nogil:
    # Most values are short, and a call to memcmp would cost more than the lookup.
    if 8 <= size <= 16:
        return load64(a) == load64(b) and load64(a + size - 8) == load64(b + size - 8)
    if 0 < size < 4:
        return (a[0] == b[0]) & (a[size >> 1] == b[size >> 1]) & (a[size - 1] == b[size - 1])
    if 4 <= size < 8:
        return load32(a) == load32(b) and load32(a + size - 4) == load32(b + size - 4)
    return size == 0 or memcmp(a, b, size) == 0


cdef inline bint is_ascii(const uint8_t* at, int64_t size) noexcept nogil:
    cdef uint8_t bits = 0
    cdef int64_t i
    for i in range(size):
        bits |= at[i]
    return bits < 0x80


cdef inline bint is_utf8(const uint8_t* at, int64_t size) noexcept nogil:
    cdef const uint8_t* end = at + size
    cdef uint32_t point
    cdef int following, i
    while at < end:
        point = at[0]
        at += 1
        if point < 0x80:
            continue
        following = 1 + (point >= 0xE0) + (point >= 0xF0)
        if not 0xC2 <= point <= 0xF4 or end - at < following:
            return False
        point &= 0x3F >> following
        for i in range(following):
            if at[i] & 0xC0 != 0x80:
                return False
            point = point << 6 | at[i] & 0x3F
        at += following
        if point < 1U << 5 * following + 1 or point > 0x10FFFF or 0xD800 <= point <= 0xDFFF:
            return False
    return True
