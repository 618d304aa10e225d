"""A sparse column under construction, from which the last row can be taken back."""

from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memcpy

from .layout cimport BYTES, FLOAT, INT, Kind
from .memory cimport Vector, allocate, extend, last, push, release, room
from .wire cimport (
    BAD_FLOATS, FIELD_1, FIXED32, SLACK, VARINT, Fault, Field, Span, body, give_up, read_field,
    read_varint,
)


cdef struct Series:
    # Most slots and offsets go 0, 1, 2 and so on. Nothing is stored for as long as they do.
    int64_t count
    Vector stored


cdef inline int64_t latest(const Series* series) noexcept nogil:
    return last(&series.stored) if series.stored.size else series.count - 1


cdef inline int append(Series* series, int64_t number) except -1 nogil:
    cdef int64_t i
    if series.stored.size:
        push(&series.stored, number)
    elif number != series.count:
        for i in range(series.count + 1):
            push(&series.stored, i if i < series.count else number)
    series.count += 1
    return 0


cdef inline void pop(Series* series) noexcept nogil:
    series.count -= 1
    series.stored.size = min(series.stored.size, 8 * series.count)


cdef struct Lists:
    Series slots
    Series offsets


cdef struct Builder:  # What every value touches comes first.
    Vector text
    Vector values  # Numbers, or the offsets of strings in `text`.
    Lists levels[2]
    Kind kind
    int leaf  # The level whose lists hold values: 0 for a feature, 1 for a feature list.


cdef inline Builder* new_builder(Kind kind, int leaf) except NULL nogil:
    cdef Builder* column = <Builder*>allocate(sizeof(Builder))
    column.kind, column.leaf = kind, leaf
    column.levels[0].offsets.count = column.levels[1].offsets.count = 1
    if kind == BYTES:
        push(&column.values, 0)
    return column


cdef inline void discard(Builder* column) noexcept nogil:
    cdef int level
    if column:
        for level in range(2):
            release(&column.levels[level].slots.stored)
            release(&column.levels[level].offsets.stored)
        release(&column.values)
        release(&column.text)
        free(column)


# Where these take the column's kind, it is because the wire tells it sooner than memory does.

cdef inline int64_t value_count(const Builder* column, Kind kind) noexcept nogil:
    return (column.values.size >> 3 - (kind == FLOAT)) - (kind == BYTES)


cdef inline int add_list(Lists* lists, int64_t slot, int64_t end) except -1 nogil:
    append(&lists.slots, slot)
    return append(&lists.offsets, end)


cdef inline void drop_loose_values(Builder* column) noexcept nogil:
    """Drop the values that no list holds."""
    cdef int64_t count = latest(&column.levels[column.leaf].offsets)
    column.values.size = 4 * count if column.kind == FLOAT else 8 * (count + (column.kind == BYTES))
    if column.kind == BYTES:
        column.text.size = last(&column.values)


cdef inline void drop_row(Builder* column, int64_t row) noexcept nogil:
    cdef int64_t first = row
    cdef Lists* lists
    cdef int level
    for level in range(column.leaf + 1):
        lists = &column.levels[level]
        while lists.slots.count and latest(&lists.slots) >= first:
            pop(&lists.slots)
            pop(&lists.offsets)
        first = latest(&lists.offsets)
    drop_loose_values(column)


cdef inline int add_varints(Vector* values, Span pack, Fault* fault) except -1 nogil:
    cdef const uint8_t* at = pack.start
    cdef uint64_t* out = <uint64_t*>room(values, 8 * (pack.end - at))
    while at < pack.end:
        at = read_varint(at, pack.end, 10, out, fault)
        out += 1
    values.size = <uint8_t*>out - values.data
    return 0


cdef inline int add_bytes(Vector* vector, Span pack) except -1 nogil:
    cdef int64_t size = pack.end - pack.start
    if size > SLACK:
        return extend(vector, pack.start, size)
    memcpy(room(vector, SLACK), pack.start, SLACK)  # A constant size needs no call and no branch.
    vector.size += size
    return 0


cdef inline int add_pack(Builder* column, Kind kind, Span pack, Fault* fault) except -1 nogil:
    """Add one string, or packed numbers."""
    if kind == INT:
        return add_varints(&column.values, pack, fault)
    if kind == BYTES:
        add_bytes(&column.text, pack)
        return push(&column.values, column.text.size)
    if (pack.end - pack.start) % 4:
        return give_up(pack.end, BAD_FLOATS, fault).tag
    return add_bytes(&column.values, pack)


cdef inline int add_values(Builder* column, Span message, Fault* fault) except -1 nogil:
    """Add the values of a BytesList, FloatList or Int64List. A lone number is a pack of one."""
    cdef Field field = Field(0, NULL, message.start)
    cdef uint32_t unpacked = 1 << 3 | (VARINT if column.kind == INT else FIXED32)
    while field.end < message.end:
        field = read_field(field.end, message.end, fault)
        if field.tag == FIELD_1 or field.tag == unpacked and column.kind != BYTES:
            add_pack(column, column.kind, body(field), fault)
    return 0
