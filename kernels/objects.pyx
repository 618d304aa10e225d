"""Lines of JSON objects to sparse columns, at a cost that follows their bytes.

A field has a Shape for each way in which it is filled: with scalars or with objects, in lists of
some depth. A lone value beside lists is a list of one, and an empty list fits any shape.
"""

cimport cython
from libc.math cimport INFINITY, NAN
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memcpy

from .layout cimport Spans, borrow_spans
from .memory cimport BYTE, INT64, Vector, allocate, extend, hand_over, push, release, room
from .scanning cimport IS_INTEGER, IS_TEXT, is_digit, marks_in_16, read_number, read_short_number
from .strings cimport Entry, Table, close, entry_at, insert, look_up, reindex
from .text cimport hash_text, load64, same_text, trailing_zeros


cpdef enum:
    # What a shape's lists hold.
    NOTHING = 0
    SCALARS = 1
    OBJECTS = 2

cpdef enum:
    # The form of a scalar. The last two are kept as text: a LONG is an integer beyond 64 bits.
    INTEGER = 1
    REAL = 2
    BOOLEAN = 4
    LONG = 8
    STRING = 16

cpdef enum:
    # Why a line is not read. UNUSUAL is all that is not JSON, and a name that is given twice.
    UNUSUAL = 1
    UNEVEN = 2
    TOO_DEEP = 3
    TOO_WIDE = 4

cpdef enum:
    DEEPEST = 100


cdef struct Lists:
    Vector slots  # Each one's place among the parent's objects, or among the outer lists' items.
    Vector ends
    int64_t items


cdef struct Shape:
    int64_t number, parent, name  # The name is the number of its entry in the table.
    int holds, depth, forms_seen
    Lists* levels
    Vector slots, forms  # Of the innermost values that are not null.
    Vector numbers  # An integer, a float's bits, or the end of a text.
    Vector text
    Shape* other  # The next shape of the same field.
    Shape* first_member  # Which field came first in its last object.
    # Of a field's first shape only:
    Shape* follower  # Which field came next, the last time.
    const uint8_t* spelling  # The name as a line had it, with its quotes.
    int64_t spelling_size, last_slot, last_line


@cython.final
cdef class Parser:
    cdef Vector shapes, fields  # Pointers: to all shapes, and to each name's first.
    cdef Table names  # Each is its parent's number, and then the name itself.
    cdef Vector scratch
    cdef const uint8_t* end  # Of the line.
    cdef int64_t line, names_in_line, most_names
    cdef int fault

    def __cinit__(self):
        reindex(&self.names)

    def __dealloc__(self):
        cdef Shape* shape
        for number in range(self.shapes.size // sizeof(Shape*)):
            shape = (<Shape**>self.shapes.data)[number]
            for level in range(shape.depth):
                release(&shape.levels[level].slots)
                release(&shape.levels[level].ends)
            free(shape.levels)
            release(&shape.slots)
            release(&shape.forms)
            release(&shape.numbers)
            release(&shape.text)
            free(shape)
        release(&self.shapes)
        release(&self.fields)
        release(&self.scratch)
        close(&self.names)

    cdef Shape* new_shape(self, int64_t parent, int64_t name) except NULL nogil:
        room(&self.shapes, sizeof(Shape*))
        cdef Shape* shape = <Shape*>allocate(sizeof(Shape))
        shape.number, shape.parent, shape.name = self.shapes.size // sizeof(Shape*), parent, name
        shape.last_slot = shape.last_line = -1
        extend(&self.shapes, &shape, sizeof(Shape*))
        return shape

    # Each of these reads from `at`, and gives where it stopped: NULL after a fault.

    cdef inline const uint8_t* fail(self, int fault) noexcept nogil:
        self.fault = fault
        return NULL

    cdef inline const uint8_t* token(self, const uint8_t* at) noexcept nogil:
        """The next byte that is no white space, of which there must be one."""
        while at < self.end:
            if at[0] > c' ' or not is_space(at[0]):
                return at
            at += 1
        return self.fail(UNUSUAL)

    cdef inline bint has(self, const uint8_t* at, const char* word, int size) noexcept nogil:
        return self.end - at >= size and same_text(at, <const uint8_t*>word, size)

    cdef int read_line(self, Shape* root, const uint8_t* at) except -1 nogil:
        self.fault = self.names_in_line = 0
        at = self.token(at)
        if at:
            at = self.members(root, at, self.line, 1) if at[0] == c'{' else self.fail(UNUSUAL)
        while at and at < self.end:
            at = at + 1 if is_space(at[0]) else self.fail(UNUSUAL)
        return self.fault

    cdef const uint8_t* members(
        self, Shape* owner, const uint8_t* at, int64_t slot, int nesting
    ) except? NULL nogil:
        cdef Shape** expected = &owner.first_member
        cdef Shape* field
        if nesting > DEEPEST:
            return self.fail(TOO_DEEP)
        at = self.token(at + 1)
        if at and at[0] == c'}':
            return at + 1
        while at:
            # Lines mostly have the same names in the same order.
            field = expected[0]
            if field and self.has(at, <const char*>field.spelling, field.spelling_size):
                at += field.spelling_size
            else:
                at = self.name(owner, at, expected)
                field = expected[0]
            at = self.token(at) if at else at
            if not at or at[0] != c':' or field.last_slot == slot:
                return self.fail(UNUSUAL)
            self.names_in_line += field.last_line != self.line
            if self.names_in_line > self.most_names:
                return self.fail(TOO_WIDE)
            field.last_slot, field.last_line, expected = slot, self.line, &field.follower
            at = self.token(at + 1)
            at = self.value(field, at, slot, nesting) if at else at
            at = self.token(at) if at else at
            if at and at[0] == c'}':
                return at + 1
            if at:
                at = self.token(at + 1) if at[0] == c',' else self.fail(UNUSUAL)
        return NULL

    cdef const uint8_t* name(self, Shape* owner, const uint8_t* at, Shape** field) except? NULL nogil:
        self.scratch.size = 0
        push(&self.scratch, owner.number)
        cdef const uint8_t* end = self.string(at, &self.scratch) if at[0] == c'"' else NULL
        if not end:
            return self.fail(UNUSUAL)
        cdef uint64_t hash = hash_text(self.scratch.data, self.scratch.size)
        cdef Entry* entry = look_up(&self.names, self.scratch.data, self.scratch.size, hash)
        if entry:
            field[0] = (<Shape**>self.fields.data)[entry - entry_at(&self.names, 0)]
        else:
            field[0] = self.new_shape(owner.number, self.names.count)
            extend(&self.fields, field, sizeof(Shape*))
            insert(&self.names, self.scratch.data, self.scratch.size, hash)
        field[0].spelling, field[0].spelling_size = at, end - at
        return end

    cdef inline const uint8_t* value(
        self, Shape* field, const uint8_t* at, int64_t slot, int nesting
    ) except? NULL nogil:
        cdef int depth = 0, holds = OBJECTS if at[0] == c'{' else SCALARS
        if at[0] == c'n' and self.has(at, b"null", 4):
            return at + 4
        if at[0] == c'[':
            holds = self.peek(at, &depth)
            if nesting + depth > DEEPEST:
                return self.fail(TOO_DEEP)
        cdef Shape* shape = field
        if shape.holds != holds or shape.depth != depth:
            shape = self.shape_for(field, holds, depth)
        if depth:
            return self.items(shape, 0, at, slot, nesting + 1)
        if shape.depth:
            add_list(shape.levels, slot, 1)
            slot = shape.levels.items - 1
        return self.leaf(shape, at, slot, nesting)

    cdef int peek(self, const uint8_t* at, int* depth) noexcept nogil:
        """What a list holds, going by its first value; and how deep that lies."""
        cdef int level = 0
        while at < self.end and depth[0] <= DEEPEST:
            if at[0] == c'[':
                level += 1
                depth[0] = max(depth[0], level)
            elif at[0] == c']':
                level -= 1
                if not level:
                    break
            elif self.has(at, b"null", 4):
                at += 3
            elif at[0] != c',' and not is_space(at[0]):
                depth[0] = level
                return OBJECTS if at[0] == c'{' else SCALARS
            at += 1
        return NOTHING

    cdef Shape* shape_for(self, Shape* shape, int holds, int depth) except NULL nogil:
        while not can_take(shape, holds, depth):
            if not shape.other:
                shape.other = self.new_shape(shape.parent, shape.name)
            shape = shape.other
        if shape.depth < depth:
            deepen(shape, depth)
        shape.holds = shape.holds or holds
        return shape

    cdef const uint8_t* items(
        self, Shape* shape, int level, const uint8_t* at, int64_t slot, int nesting
    ) except? NULL nogil:
        cdef int64_t first = shape.levels[level].items, count = 0
        at = self.token(at + 1)
        while at and (count or at[0] != c']'):
            if at[0] == c'n' and self.has(at, b"null", 4):
                at += 4
            elif (at[0] == c'[') != (level + 1 < shape.depth):
                return self.fail(UNEVEN)
            elif at[0] == c'[':
                at = self.items(shape, level + 1, at, first + count, nesting + 1)
            else:
                at = self.leaf(shape, at, first + count, nesting)
            count += 1
            at = self.token(at) if at else at
            if not at or at[0] == c']':
                break
            at = self.token(at + 1) if at[0] == c',' else self.fail(UNUSUAL)
        if not at:
            return NULL
        add_list(&shape.levels[level], slot, count)
        return at + 1

    cdef inline const uint8_t* leaf(
        self, Shape* shape, const uint8_t* at, int64_t slot, int nesting
    ) except? NULL nogil:
        cdef int64_t number = 0
        cdef int form = STRING
        if shape.holds != (OBJECTS if at[0] == c'{' else SCALARS):
            return self.fail(UNEVEN)
        push(&shape.slots, slot)
        if at[0] == c'{':
            return self.members(shape, at, shape.slots.size // 8 - 1, nesting + 1)
        if at[0] == c'"':
            at = self.string(at, &shape.text)
        else:
            at = self.unquoted(at, &form, &number, &shape.text)
        push(&shape.numbers, shape.text.size if form >= LONG else number)
        room(&shape.forms, 1)[0] = form
        shape.forms.size += 1
        shape.forms_seen |= form
        return at

    cdef inline const uint8_t* unquoted(
        self, const uint8_t* start, int* form, int64_t* number, Vector* text
    ) except? NULL nogil:
        cdef const uint8_t* at = start + (start[0] == c'-')
        cdef const uint8_t* end
        cdef uint8_t found
        cdef double real = 0
        if self.end - start > 16:  # Most are short numbers, right before a comma or a bracket.
            end = start + trailing_zeros(marks_in_16(start, c',', c'}', c']', c' ') | 1 << 15)
            found = read_short_number(start, end - start, c'.', number, &real)
            if found != IS_TEXT:
                form[0] = INTEGER if found == IS_INTEGER else REAL
                number[0] = number[0] if found == IS_INTEGER else load64(&real)
                return end
        if at < self.end and is_digit(at[0]):
            return self.numeral(start, at, form, number, text)
        return self.word(start, at, form, number)

    cdef const uint8_t* numeral(
        self, const uint8_t* start, const uint8_t* at, int* form, int64_t* number, Vector* text
    ) except? NULL nogil:
        cdef const uint8_t* whole = at + 1 if at[0] == c'0' else self.digits(at)
        cdef double real = 0
        at = whole
        if at < self.end and at[0] == c'.':
            at = self.digits(at + 1)
        if at and at + 1 < self.end and at[0] | 32 == c'e':
            at = self.digits(at + 1 + (at[1] == c'-' or at[1] == c'+'))
        if not at:
            return NULL
        cdef int found = read_number(start, at, c'.', -1, number, &real)
        if at == whole:
            form[0] = INTEGER if found == IS_INTEGER else LONG
            if form[0] == LONG:
                extend(text, start, at - start)
            return at
        form[0] = REAL
        memcpy(number, &real, 8)
        return self.fail(UNUSUAL) if found == IS_TEXT else at

    cdef inline const uint8_t* digits(self, const uint8_t* start) noexcept nogil:
        cdef const uint8_t* at = start
        while at < self.end and is_digit(at[0]):
            at += 1
        return at if at > start else self.fail(UNUSUAL)

    cdef const uint8_t* word(
        self, const uint8_t* start, const uint8_t* at, int* form, int64_t* number
    ) noexcept nogil:
        """NaN and Infinity are not JSON, but many writers write them."""
        cdef double real = NAN
        if self.has(start, b"true", 4) or self.has(start, b"false", 5):
            form[0], number[0] = BOOLEAN, start[0] == c't'
            return start + (4 if number[0] else 5)
        if self.has(at, b"Inf", 3):
            real = INFINITY if at == start else -INFINITY
        elif not self.has(at, b"NaN", 3):
            return self.fail(UNUSUAL)
        form[0] = REAL
        memcpy(number, &real, 8)
        return at + (8 if self.has(at, b"Infinity", 8) else 3)

    cdef inline const uint8_t* string(self, const uint8_t* at, Vector* text) except? NULL nogil:
        cdef uint8_t* out
        cdef int count
        at += 1
        while at < self.end:
            out = room(text, 32)
            if self.end - at >= 16:
                count = trailing_zeros(marks_in_16(at, c'"', c'\\', c'\\', 0x1F) | 1 << 16)
                memcpy(out, at, 16)
                at += count
                text.size += count
                if count == 16:
                    continue
            if at[0] == c'"':
                return at + 1
            if at[0] == c'\\':
                at = self.escaped(at + 1, text)
                if not at:
                    return NULL
            elif at[0] < c' ':
                break
            else:
                text.data[text.size] = at[0]
                at, text.size = at + 1, text.size + 1
        return self.fail(UNUSUAL)

    cdef const uint8_t* escaped(self, const uint8_t* at, Vector* text) noexcept nogil:
        """What follows a backslash. Half a surrogate pair has no UTF-8, and becomes U+FFFD."""
        cdef const char* letters = b'"\\/bfnrt'
        cdef const char* meanings = b'"\\/\b\f\n\r\t'
        cdef int i, point = self.code_unit(at), low
        for i in range(8 if at < self.end else 0):
            if at[0] == letters[i]:
                add_utf8(text, meanings[i])
                return at + 1
        if point < 0:
            return self.fail(UNUSUAL)
        at += 5
        low = self.code_unit(at + 1) if self.has(at, b"\\", 1) else -1
        if 0xD800 <= point < 0xDC00 <= low < 0xE000:
            point, at = 0x10000 + (point - 0xD800 << 10) + low - 0xDC00, at + 6
        add_utf8(text, 0xFFFD if 0xD800 <= point < 0xE000 else point)
        return at

    cdef int code_unit(self, const uint8_t* at) noexcept nogil:
        """Of a `u` and four hexadecimal digits; or else -1."""
        cdef int unit = 0, i
        if self.end - at < 5 or at[0] != c'u':
            return -1
        for i in range(1, 5):
            if not (is_digit(at[i]) or c'a' <= at[i] | 32 <= c'f'):
                return -1
            unit = 16 * unit + (at[i] & 15) + (0 if is_digit(at[i]) else 9)
        return unit

    cdef tuple finish(self, Shape* shape):
        cdef Entry* entry = entry_at(&self.names, shape.name)
        name = (<char*>self.names.text.data)[entry.start + 8 : entry.start + entry.size].decode()
        levels = [
            (hand_over(&shape.levels[i].slots, INT64), hand_over(&shape.levels[i].ends, INT64))
            for i in range(shape.depth)
        ]
        return (
            shape.parent - 1, name, shape.holds, levels, hand_over(&shape.slots, INT64),
            shape.forms_seen, hand_over(&shape.forms, BYTE), hand_over(&shape.numbers, INT64),
            hand_over(&shape.text, BYTE),
        )


cdef inline bint is_space(uint8_t byte) noexcept nogil:
    return byte == c' ' or byte == c'\n' or byte == c'\r' or byte == c'\t'


cdef inline void add_utf8(Vector* text, uint32_t point) noexcept nogil:
    """There must be room for four bytes."""
    cdef int following = (point >= 0x80) + (point >= 0x800) + (point >= 0x10000), i
    cdef uint8_t* out = text.data + text.size
    for i in range(following, 0, -1):
        out[i], point = 0x80 | point & 0x3F, point >> 6
    out[0] = 0xFF80 >> following & 0xFF | point if following else point
    text.size += following + 1


cdef inline int add_list(Lists* lists, int64_t slot, int64_t items) except -1 nogil:
    lists.items += items
    push(&lists.slots, slot)
    return push(&lists.ends, lists.items)


cdef inline bint can_take(const Shape* shape, int holds, int depth) noexcept nogil:
    cdef int its_depth = max(shape.depth, 1)
    if holds == NOTHING:
        return shape.holds == NOTHING or its_depth >= depth
    if shape.holds == NOTHING:
        return its_depth <= max(depth, 1)
    return shape.holds == holds and its_depth == max(depth, 1)


cdef int deepen(Shape* shape, int depth) except -1 nogil:
    """Add levels of lists. Either it holds nothing yet, or its lone values become lists of one."""
    cdef Lists* levels = <Lists*>allocate(depth * sizeof(Lists))
    cdef int64_t* slots = <int64_t*>shape.slots.data
    cdef int64_t i
    cdef int known = shape.depth
    for i in range(known):
        levels[i] = shape.levels[i]
    free(shape.levels)
    shape.levels, shape.depth = levels, depth
    for i in range(known, depth):
        push(&levels[i].ends, 0)
    for i in range(0 if known else shape.slots.size // 8):
        add_list(levels, slots[i], 1)
        slots[i] = i
    return 0


def parse(lines, int64_t most_names, int64_t most_cells):
    """Read Records of UTF-8 until they have more than `most_names`, or would fill `most_cells`.

    Gives how many lines that was; (line, why) for those that cannot be read; and, only if there
    are none of those, the shapes, with parents before their members. A shape is its parent's
    number or -1, its name, what it holds, each level's slots and offsets, and its values' slots,
    forms seen, forms, numbers and text.
    """
    cdef Parser parser = Parser()
    cdef Shape* root = parser.new_shape(-1, -1)
    cdef Spans spans = borrow_spans(lines)
    cdef list faults = []
    parser.most_names = most_names
    with nogil:
        while parser.line < spans.count:
            parser.end = spans.data + spans.ends[parser.line]
            if parser.read_line(root, spans.data + spans.starts[parser.line]):
                with gil:
                    faults.append((parser.line, parser.fault))
            parser.line += 1
            if parser.names.count > most_names or parser.names.count * parser.line > most_cells:
                break
    count = 0 if faults else parser.shapes.size // sizeof(Shape*)
    shapes = [parser.finish((<Shape**>parser.shapes.data)[number]) for number in range(1, count)]
    return parser.line, faults, shapes
