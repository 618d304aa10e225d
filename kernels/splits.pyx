"""Loops over row splits, where NumPy's several passes would cost as much as decoding does."""

from libc.stdint cimport int64_t

from .memory cimport INT64, Array, Vector, borrow_as, hand_over, push, release, room


def first_not_of_length(splits, among, int64_t length):
    """The first of the lists at these positions that has another length, or None."""
    cdef Array bounds = borrow_as(splits, INT64), lists = borrow_as(among, INT64)
    cdef const int64_t* starts = <const int64_t*>bounds.data
    cdef int64_t i, at
    for i in range(lists.length):
        at = (<const int64_t*>lists.data)[i]
        if not 0 <= at < bounds.length - 1:
            raise IndexError(at)
        if starts[at + 1] - starts[at] != length:
            return at


def index_items(splits, outer, int64_t rank):
    """Each item's index, end to end, and the length of the longest list.

    An index is the `rank` numbers that `outer` has for the list, and the position in the list.
    """
    cdef Array bounds = borrow_as(splits, INT64), given = borrow_as(outer, INT64)
    cdef const int64_t* starts = <const int64_t*>bounds.data
    cdef const int64_t* prefix = <const int64_t*>given.data
    cdef int64_t lists = bounds.length - 1, longest = 0, i, position, axis
    if lists < 0 or starts[0] or not 0 < rank < 64 or given.length != rank * lists:
        raise ValueError("splits must start at 0, and there must be an index for each list")
    for i in range(lists):
        if not starts[i] <= starts[i + 1] < 1LL << 48:
            raise ValueError("splits must ascend")
        longest = max(longest, starts[i + 1] - starts[i])

    cdef Vector indices = Vector(NULL, 0, 0)
    cdef int64_t size = 8 * (rank + 1) * starts[lists]
    cdef int64_t* out = <int64_t*>room(&indices, size)
    for i in range(lists):
        for position in range(starts[i + 1] - starts[i]):
            out[0] = prefix[0]
            for axis in range(1, rank):
                out[axis] = prefix[axis]
            out[rank] = position
            out += rank + 1
        prefix += rank
    indices.size = size
    return hand_over(&indices, INT64), longest


def take_lists(slots, offsets, wanted, int64_t slot_count):
    """The lists in the wanted slots, in that order: their new slots and offsets, and their items.

    The slots ascend, and each is below `slot_count`.
    """
    cdef Array old_slots = borrow_as(slots, INT64), old_offsets = borrow_as(offsets, INT64)
    cdef Array chosen = borrow_as(wanted, INT64)
    if old_offsets.length != old_slots.length + 1 or not 0 <= slot_count < 1LL << 48:
        raise ValueError("there must be an offset for each list, and one more")
    cdef Vector firsts = Vector(NULL, 0, 0)
    cdef Vector[3] taken
    cdef int i
    for i in range(3):
        taken[i] = firsts
    try:
        with nogil:
            index_slots(old_slots, slot_count, <int64_t*>room(&firsts, 8 * (slot_count + 1)))
            gather_lists(<int64_t*>firsts.data, slot_count, old_offsets, chosen, taken)
        return hand_over(taken, INT64), hand_over(taken + 1, INT64), hand_over(taken + 2, INT64)
    finally:
        release(&firsts)
        for i in range(3):
            release(&taken[i])


cdef void index_slots(Array slots, int64_t slot_count, int64_t* firsts) noexcept nogil:
    """For each slot, and for the end, the first list that is in it or after it."""
    cdef int64_t slot, i = 0
    for slot in range(slot_count + 1):
        while i < slots.length and (<const int64_t*>slots.data)[i] < slot:
            i += 1
        firsts[slot] = i


cdef int gather_lists(
    const int64_t* firsts, int64_t slot_count, Array offsets, Array wanted, Vector* taken
) except -1 nogil:
    cdef const int64_t* bounds = <const int64_t*>offsets.data
    cdef int64_t place, slot, i, item
    for i in range(3):
        room(&taken[i], 8 * (wanted.length + 1))
    push(&taken[1], 0)
    for place in range(wanted.length):
        slot = (<const int64_t*>wanted.data)[place]
        if not 0 <= slot < slot_count:
            raise IndexError("a wanted row is not there")
        for i in range(firsts[slot], firsts[slot + 1]):
            for item in range(bounds[i], bounds[i + 1]):
                push(&taken[2], item)
            push(&taken[0], place)
            push(&taken[1], taken[2].size // 8)
    return 0
