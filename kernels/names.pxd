"""The features met so far, in a hash table by name. SLACK readable bytes must follow a name."""

from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memcmp, memcpy

from .builders cimport Builder
from .memory cimport allocate
from .text cimport fold, hash_text, load64
from .wire cimport SLACK


cdef extern from *:
    """static const uint64_t ONES_THEN_ZEROS[8] = {~0ULL, ~0ULL, ~0ULL, ~0ULL};"""
    const uint64_t* ONES_THEN_ZEROS


cdef struct Name:  # Its head is padded with zeros, so that no branch depends on its length.
    uint64_t head[4]
    int64_t size
    bint is_list
    const uint8_t* text


cdef struct Feature:
    Name name
    int64_t last_record
    bint wanted
    Builder* columns[4]  # By kind.


cdef struct Features:
    Feature** slots  # Open addressing, at most an eighth full.
    int64_t mask
    int64_t count


cdef inline void spell(Name* name, const uint8_t* text, int64_t size, bint is_list) noexcept nogil:
    cdef const uint8_t* mask = <const uint8_t*>ONES_THEN_ZEROS + SLACK - min(size, SLACK)
    cdef int i
    for i in range(4):
        name.head[i] = load64(text + 8 * i) & load64(mask + 8 * i)
    name.size, name.is_list, name.text = size, is_list, text


cdef inline uint64_t hash_head(const Name* name) noexcept nogil:
    return fold(
        fold(name.head[0] ^ 0x243F6A8885A308D3ULL, name.head[1] ^ 0xA4093822299F31D1ULL),
        fold(name.head[2] ^ 0x452821E638D01377ULL, name.head[3] ^ 0xC0AC29B7C97C50DDULL),
    )


cdef inline bint start_alike(const Name* one, const Name* other) noexcept nogil:
    cdef uint64_t differs = (one.size ^ other.size) | (one.is_list ^ other.is_list)
    cdef int i
    for i in range(4):
        differs |= one.head[i] ^ other.head[i]
    return not differs


cdef inline Feature* at_first_try(const Features* features, const Name* name) noexcept nogil:
    """The feature, if its name is short and its slot is the first that it could be in."""
    cdef Feature* feature = features.slots[hash_head(name) & features.mask]
    return feature if feature and name.size <= SLACK and start_alike(name, &feature.name) else NULL


cdef inline Feature** slot_of(const Features* features, const Name* name) noexcept nogil:
    """Where the feature of this name is, or belongs."""
    cdef uint64_t i = hash_head(name) if name.size <= SLACK else hash_text(name.text, name.size)
    cdef const Name* other
    while features.slots[i & features.mask]:
        other = &features.slots[i & features.mask].name
        if start_alike(name, other) and memcmp(name.text, other.text, name.size) == 0:
            break
        i += 1
    return features.slots + (i & features.mask)


cdef inline int resize(Features* features, int64_t size) except -1 nogil:
    cdef Features old = features[0]
    cdef int64_t i
    features.slots, features.mask = <Feature**>allocate(size * sizeof(Feature*)), size - 1
    for i in range(old.mask + 1 if old.slots else 0):
        if old.slots[i]:
            slot_of(features, &old.slots[i].name)[0] = old.slots[i]
    free(old.slots)
    return 0


cdef inline Feature* introduce(Features* features, const Name* name, bint wanted) except NULL nogil:
    if 8 * features.count > features.mask:
        resize(features, 4 * (features.mask + 1))
    cdef Feature* feature = <Feature*>allocate(sizeof(Feature) + name.size)
    feature.name, feature.last_record, feature.wanted = name[0], -1, wanted
    feature.name.text = <const uint8_t*>memcpy(feature + 1, name.text, name.size)
    slot_of(features, name)[0] = feature
    features.count += 1
    return feature
