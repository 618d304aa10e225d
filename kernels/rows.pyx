"""The rows of a text table, and the columns of their cells.

One pass finds where every cell starts. Columns are then read, as numbers where they can be.
"""

cimport cython
from libc.math cimport fabs, isnan
from libc.stdint cimport INT32_MAX, int32_t, int64_t, uint8_t, uint64_t
from libc.string cimport memchr, memcpy

from .layout cimport Values, borrow_values
from .memory cimport BYTE, INT64, Vector, hand_over, push, release, room
from .scanning cimport IS_INTEGER, IS_REAL, IS_TEXT, marks_in_16, read_number, read_short_number
from .text cimport load64, same_text, trailing_zeros

import numpy as np


cpdef enum:
    # What a row is.
    SOUND = 0
    MULTILINE = 1  # Sound, with a line end inside quotes.
    BLANK = 2  # Nothing but spaces and delimiters.
    RUNAWAY = 3  # A quote runs over the end of a line, and then closes inside a cell.
    BACKSLASHED = 4  # A quote closes inside a cell, after a backslash that is not the escape.

cdef enum:
    IS_MISSING = 2 * IS_TEXT
    TILE = 128  # So many rows stay in the processor's cache while each column is read from them.

LONGEST_TEXT = INT32_MAX - 1


cdef struct Cell:
    const uint8_t* start
    int64_t size


cdef struct Markers:
    const uint8_t* text
    const int64_t* offsets
    int64_t count


cdef struct Spelling:
    int point, separator
    Markers absent, missing


@cython.final
cdef class Scan:
    """The whole rows at the start of a text. A delimiter, quote or escape of -1 is none."""

    cdef readonly bytes text
    cdef readonly object bounds, widths, states
    cdef const uint8_t* data
    cdef int64_t size
    cdef int delimiter, quote, escape
    cdef Vector starts  # For each row, as int32: its cells' starts, and one past its last's end.
    cdef Vector firsts  # Where each row's are among them, and then their number.

    def __cinit__(self, bytes text not None, int delimiter, int quote, int escape, bint is_last):
        cdef Vector bounds = Vector(NULL, 0, 0), states = Vector(NULL, 0, 0)
        if len(text) > LONGEST_TEXT:
            raise ValueError("the text is longer than 2 GiB")
        self.text, self.data, self.size = text, text, len(text)
        self.delimiter, self.quote = delimiter, quote
        self.escape = -1 if escape == quote else escape
        with nogil:
            self.find_rows(is_last, &bounds, &states)
        self.bounds, self.states = hand_over(&bounds, INT64), hand_over(&states, BYTE)
        self.widths = np.diff(<int64_t[:self.firsts.size // 8]><int64_t*>self.firsts.data) - 1

    def __dealloc__(self):
        release(&self.starts)
        release(&self.firsts)

    cdef int find_rows(self, bint is_last, Vector* bounds, Vector* states) except -1 nogil:
        cdef const uint8_t* data = self.data
        cdef int delimiter = self.delimiter, quote = self.quote, escape = self.escape, byte
        # A mark before `resume` has been taken with the one before it.
        cdef int64_t size = self.size, base, at, resume = 0, row = 0, count = 1
        cdef bint is_quoted = False, spans_lines = False
        cdef uint8_t state = SOUND
        cdef uint64_t marks
        cdef int32_t* starts = <int32_t*>room(&self.starts, 4)
        starts[0] = 0
        push(bounds, 0)
        push(&self.firsts, 0)
        for base in range(0, size, 64):
            self.starts.size = 4 * count
            room(&self.starts, 4 * 130)
            starts = <int32_t*>self.starts.data
            marks = self.marks_from(base)
            while marks:
                at = base + trailing_zeros(marks)
                marks &= marks - 1
                byte = data[at]
                if at < resume:
                    continue
                if is_quoted:
                    # A bytes object ends in a zero, so the byte after any other can be read.
                    if byte == quote and data[at + 1] != quote:
                        is_quoted = False
                        state = max(state, self.state_after_quote(at, spans_lines))
                    elif byte == quote or byte == escape and self.is_escaped(data[at + 1]):
                        resume = at + 2
                    else:
                        spans_lines |= ends_line(byte)
                elif byte == delimiter:
                    starts[count] = at + 1
                    count += 1
                elif ends_line(byte):
                    if at + 1 == size and not is_last:  # A line feed may be yet to come.
                        return 0
                    resume = at + 1 + (byte == c'\r' and data[at + 1] == c'\n')
                    starts[count], starts[count + 1] = at + 1, resume
                    self.end_row(row, at, resume, count + 1, state, bounds, states)
                    row, count, state = resume, count + 2, SOUND
                elif byte == quote and at == starts[count - 1]:
                    is_quoted, spans_lines = True, False
                elif byte == escape and quote < 0 and self.is_escaped(data[at + 1]):
                    resume = at + 2
        if is_last and row < size and not is_quoted:
            starts[count] = size + 1
            self.end_row(row, size, size, count + 1, state, bounds, states)
        return 0

    cdef inline uint64_t marks_from(self, int64_t base) noexcept nogil:
        """A bit for each of 64 bytes that may be a delimiter, a quote, an escape or a line end."""
        cdef uint8_t[64] last
        cdef const uint8_t* at = self.data + base
        cdef uint64_t marks = 0, inside = ~0ULL
        cdef int i
        if self.size - base < 64:
            for i in range(64):
                last[i] = at[i] if i < self.size - base else 0
            at, inside = last, (1ULL << self.size - base) - 1
        for i in range(4):  # As a byte -1 is 0xFF, which UTF-8 never has.
            marks |= marks_in_16(
                at + 16 * i, self.delimiter, self.quote, self.escape, c'\r'
            ) << 16 * i
        return marks & inside

    cdef inline bint is_escaped(self, uint8_t byte) noexcept nogil:
        """Whether an escape acts on this byte. Before any other, it stands for itself."""
        if self.quote >= 0:
            return byte == self.escape or byte == self.quote
        return byte == self.escape or byte == self.delimiter or byte == c'\n'

    cdef inline uint8_t state_after_quote(self, int64_t at, bint spans_lines) noexcept nogil:
        if at + 1 == self.size or self.data[at + 1] == self.delimiter or ends_line(self.data[at + 1]):
            return MULTILINE if spans_lines else SOUND
        if self.data[at - 1] == c'\\' and self.escape < 0:
            return BACKSLASHED
        return RUNAWAY if spans_lines else SOUND

    cdef inline int end_row(
        self, int64_t at, int64_t end, int64_t next_row, int64_t next_first, uint8_t state,
        Vector* bounds, Vector* states,
    ) except -1 nogil:
        while at < end and (
            self.data[at] == c' ' or self.data[at] == c'\t' or self.data[at] == self.delimiter
        ):
            at += 1
        room(states, 1)[0] = BLANK if at == end else state
        states.size += 1
        push(bounds, next_row)
        return push(&self.firsts, next_first)

    def rows_like(self, bytes row not None):
        """The rows that are this text, with its line end."""
        cdef const int64_t[::1] bounds = self.bounds
        cdef const uint8_t* text = row
        cdef int64_t size = len(row), i
        return [
            i
            for i in range(bounds.shape[0] - 1)
            if bounds[i + 1] - bounds[i] == size and same_text(self.data + bounds[i], text, size)
        ]

    cdef int check(self, const int64_t[::1] rows, int64_t column) except -1 nogil:
        cdef const int64_t* firsts = <const int64_t*>self.firsts.data
        cdef int64_t i, count = self.firsts.size // 8 - 1
        for i in range(rows.shape[0]):
            if not (0 <= rows[i] < count and 0 <= column < firsts[rows[i] + 1] - firsts[rows[i]] - 1):
                raise IndexError("a row has no such cell")
        return 0

    cdef inline Cell cell(self, int64_t row, int64_t column) noexcept nogil:
        cdef int32_t* start = <int32_t*>self.starts.data + (<int64_t*>self.firsts.data)[row] + column
        return Cell(self.data + start[0], start[1] - start[0] - 1)

    def texts(self, const int64_t[::1] rows, int64_t column, absent, bint trims):
        """The offsets and bytes of a column's cells, and whether each has a value.

        A cell has none if it is empty, or among the `absent` Strings. `trims` drops leading spaces.
        """
        cdef int64_t count = rows.shape[0], i, size
        cdef Markers markers = markers_of(absent)
        cdef Vector found = Vector(NULL, 0, 0)
        cdef Cell cell
        cdef uint8_t* out
        results = np.zeros(count + 1, np.int64), np.empty(count, np.uint8)
        cdef int64_t[::1] offsets = results[0]
        cdef uint8_t[::1] has_value = results[1]
        with nogil:
            self.check(rows, column)
            for i in range(count):
                cell = self.cell(rows[i], column)
                out = room(&found, cell.size + 32)
                size = self.unquote(cell, out)
                if trims:
                    size = without_leading_spaces(out, size)
                if is_marker(&markers, Cell(out, size)):
                    size = 0
                found.size += size
                offsets[i + 1], has_value[i] = found.size, size > 0
        return results[0], hand_over(&found, BYTE), results[1].view(bool)

    cdef inline int64_t unquote(self, Cell cell, uint8_t* out) noexcept nogil:
        """Write the cell's value where there is room for the cell and 32 bytes more."""
        cdef const uint8_t* at = cell.start
        cdef const uint8_t* end = at + cell.size
        cdef bint is_quoted = cell.size > 0 and at[0] == self.quote
        cdef int64_t size = 0
        if self.escape < 0:
            if is_quoted and memchr(at + 1, self.quote, cell.size - 1) == end - 1:
                at, end, is_quoted = at + 1, end - 1, False
            if not is_quoted:
                if end - at <= 32 <= self.data + self.size - at:  # A fixed size needs no call.
                    memcpy(out, at, 32)
                else:
                    memcpy(out, at, end - at)
                return end - at
        at += is_quoted
        while at < end:
            if is_quoted and at[0] == self.quote:
                at += 1
                if at == end or at[0] != self.quote:
                    is_quoted = False
                    continue
            elif at[0] == self.escape and (is_quoted or self.quote < 0):
                at += at + 1 < end and self.is_escaped(at[1])
            out[size] = at[0]
            at, size = at + 1, size + 1
        return size

    def numbers(
        self, const int64_t[::1] rows, const int64_t[::1] columns, const uint8_t[::1] are_reals,
        spelling, bint keeps,
    ):
        """Each column's form and its count of numbers; and, if it `keeps` them, the numbers.

        They are the bits of floats where `are_reals` says so, and come with whether each cell has
        one. The form is TEXT if a cell needs a closer look: a word, a padded code, a very large
        number or, among integers, a fraction. `spelling` is the point, the separator of thousands,
        and the Strings that are missing in any column, and among numbers.
        """
        cdef int64_t count = rows.shape[0], width = columns.shape[0], tile, first, column
        cdef Spelling marks = Spelling(
            spelling[0], spelling[1], markers_of(spelling[2]), markers_of(spelling[3])
        )
        shape = width, max(count if keeps else TILE, 1)
        results = (
            np.zeros(width, np.uint8), np.zeros(width, np.int64),
            np.empty(shape, np.int64), np.empty(shape, np.uint8),
        )
        cdef uint8_t[::1] forms = results[0]
        cdef int64_t[::1] counts = results[1]
        cdef int64_t[:, ::1] values = results[2]
        cdef uint8_t[:, ::1] has_value = results[3]
        if are_reals.shape[0] != width or width and np.min(columns) < 0:
            raise ValueError("the columns are not those of a row")
        self.check(rows, np.max(columns, initial=0))
        with nogil:
            for tile in range((count + TILE - 1) // TILE):
                first = tile * TILE
                for column in range(width):
                    if forms[column] < IS_TEXT:
                        forms[column] |= self.read_tile(
                            &rows[first], min(TILE, count - first), columns[column],
                            are_reals[column], &marks, &values[column, first if keeps else 0],
                            &has_value[column, first if keeps else 0], &counts[column],
                        )
        return results

    cdef uint8_t read_tile(
        self, const int64_t* rows, int64_t count, int64_t column, bint are_reals,
        const Spelling* marks, int64_t* values, uint8_t* has_value, int64_t* filled,
    ) noexcept nogil:
        cdef const int32_t* starts = <const int32_t*>self.starts.data + column
        cdef const int64_t* firsts = <const int64_t*>self.firsts.data
        cdef const uint8_t* data = self.data
        cdef int64_t i, integer = 0, start, size, missing = 0
        cdef int64_t last_start = -1 if marks.absent.count else self.size - 9
        cdef int point = marks.point
        cdef double real = 0
        cdef uint8_t form, forms = IS_INTEGER
        for i in range(count):
            start = starts[firsts[rows[i]]]
            size, form = starts[firsts[rows[i]] + 1] - start - 1, IS_TEXT
            if start <= last_start:
                form = read_short_number(data + start, size, point, &integer, &real)
            if form == IS_TEXT:
                form = self.read_any_number(Cell(data + start, size), marks, &integer, &real)
                if form == IS_TEXT or are_reals and form == IS_INTEGER and fabs(real) >= 2.0**53:
                    return IS_TEXT
                if form == IS_MISSING:
                    values[i], has_value[i], missing = 0, False, missing + 1
                    continue
            forms |= form
            values[i], has_value[i] = load64(&real) if are_reals else integer, True
        filled[0] += count - missing
        return forms if are_reals or forms == IS_INTEGER else IS_TEXT

    cdef uint8_t read_any_number(
        self, Cell cell, const Spelling* marks, int64_t* integer, double* real
    ) noexcept nogil:
        if cell.size > 1 and cell.start[0] == self.quote == cell.start[cell.size - 1]:
            cell = Cell(cell.start + 1, cell.size - 2)
        if not cell.size or is_marker(&marks.absent, cell):
            return IS_MISSING
        cdef uint8_t form = read_number(
            cell.start, cell.start + cell.size, marks.point, marks.separator, integer, real
        )
        if (form == IS_TEXT or isnan(real[0])) and is_marker(&marks.missing, cell):
            return IS_MISSING
        if form == IS_INTEGER or form == IS_REAL and fabs(real[0]) < 2.0**63:
            return form
        return IS_TEXT


cdef inline bint ends_line(uint8_t byte) noexcept nogil:
    return byte == c'\n' or byte == c'\r'


cdef inline int64_t without_leading_spaces(uint8_t* text, int64_t size) noexcept nogil:
    cdef int64_t spaces = 0, i
    while spaces < size and text[spaces] == c' ':
        spaces += 1
    for i in range(size - spaces):
        text[i] = text[i + spaces]
    return size - spaces


cdef Markers markers_of(strings) except *:
    """They are borrowed, and valid while the Strings live."""
    cdef Values values = borrow_values(strings)
    if values.element != BYTE:
        raise TypeError("the markers are not strings")
    return Markers(<const uint8_t*>values.data, values.offsets, values.count)


cdef inline bint is_marker(const Markers* markers, Cell cell) noexcept nogil:
    cdef int64_t i
    for i in range(markers.count):
        if markers.offsets[i + 1] - markers.offsets[i] == cell.size and same_text(
            markers.text + markers.offsets[i], cell.start, cell.size
        ):
            return True
    return False
