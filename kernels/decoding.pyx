"""Examples and SequenceExamples to sparse columns, one for each feature and kind."""

cimport cython
from libc.stdint cimport int64_t, uint8_t
from libc.stdlib cimport free
from libc.string cimport memset

from .builders cimport (
    Builder, Lists, add_list, add_pack, add_values, discard, drop_loose_values, drop_row, latest,
    new_builder, value_count,
)
from .built cimport Built, Counting
from .layout cimport NO_KIND, Kind, Spans, borrow_spans
from .memory cimport INT64, Vector, extend, hand_over, push, release, room
from .names cimport Feature, Features, Name, at_first_try, introduce, resize, slot_of, spell
from .text cimport is_utf8
from .wire cimport (
    BAD_NAME, FIELD_1, FIELD_2, FIELD_3, SLACK, SOUND, Fault, Field, Span, body, give_up,
    is_sole_field, read_field,
)

CAUSES = (
    None,
    "a field runs past the end of its message",
    "a varint is too long",
    "a field has an impossible tag",
    "a group is unbalanced or nested too deep",
    "packed floats are not a multiple of 4 bytes",
    "a feature's name is not UTF-8",
)


class TooManyFeatures(Exception):
    """Its argument is the index of the record that passed the limit."""


@cython.final
cdef class Decoder:
    cdef Features features
    cdef int64_t record, row
    cdef Fault fault
    cdef bint with_lists, wants_all, saw_lists
    cdef Vector faults, padded

    def __cinit__(self):
        resize(&self.features, 512)

    def __dealloc__(self):
        cdef Builder* column
        for i in range(self.features.mask + 1 if self.features.slots else 0):
            if self.features.slots[i]:
                for column in self.features.slots[i].columns:
                    discard(column)
                free(self.features.slots[i])
        free(self.features.slots)
        release(&self.faults)
        release(&self.padded)

    cdef Feature* find(self, Span key, bint is_list) except? NULL nogil:
        """The feature of this name, or NULL after a fault."""
        cdef Name name
        spell(&name, key.start, key.end - key.start, is_list)
        cdef Feature* feature = slot_of(&self.features, &name)[0]
        if feature or not self.check_name(key):
            return feature
        return introduce(&self.features, &name, self.wants_all)

    cdef bint check_name(self, Span key) noexcept nogil:
        if not is_utf8(key.start, key.end - key.start):
            give_up(key.end, BAD_NAME, &self.fault)
        return self.fault == SOUND

    cdef inline Feature* enter(self, Span key, bint is_list) except? NULL nogil:
        """The feature of a map entry, ready for its values; or NULL if they are not to be read."""
        cdef Name name
        spell(&name, key.start, key.end - key.start, is_list)
        cdef Feature* feature = at_first_try(&self.features, &name)
        if not feature:
            feature = self.find(key, is_list)
        if not feature or not feature.wanted:
            return NULL
        if feature.last_record == self.record:  # The last entry with a key replaces the others.
            self.forget_row(feature)
        feature.last_record = self.record
        return feature

    cdef inline Builder* column(self, Feature* feature, Kind kind) except NULL nogil:
        if not feature.columns[<int>kind]:
            feature.columns[<int>kind] = new_builder(kind, feature.name.is_list)
        return feature.columns[<int>kind]

    cdef void forget_row(self, Feature* feature) noexcept nogil:
        cdef Builder* column
        for column in feature.columns:
            if column:
                drop_row(column, self.row)

    cdef inline int read_values(self, Feature* feature, Span message, int kind) except -1 nogil:
        """Read a Feature message on top of one of `kind`, and give the kind that results."""
        cdef Field field = Field(0, NULL, message.start)
        while field.end < message.end:
            field = read_field(field.end, message.end, &self.fault)
            if field.tag == FIELD_1 or field.tag == FIELD_2 or field.tag == FIELD_3:
                if kind != NO_KIND and kind != <int>(field.tag >> 3):
                    drop_loose_values(feature.columns[kind])
                kind = field.tag >> 3
                add_values(self.column(feature, <Kind>kind), body(field), &self.fault)
        return kind

    cdef inline int read_feature(self, Feature* feature, Span entry) except -1 nogil:
        cdef Field field = Field(0, NULL, entry.start)
        cdef int kind = NO_KIND
        while field.end < entry.end:
            field = read_field(field.end, entry.end, &self.fault)
            if field.tag == FIELD_2:
                kind = self.read_values(feature, body(field), kind)
        cdef Builder* column = self.column(feature, <Kind>kind)
        return add_list(&column.levels[0], self.row, value_count(column, <Kind>kind))

    cdef inline int read_step(self, Feature* feature, Span step) except -1 nogil:
        cdef Kind kind = usual_kind(step)
        if kind == NO_KIND:
            return self.read_values(feature, step, NO_KIND)
        add_pack(self.column(feature, kind), kind, Span(step.start + 4, step.end), &self.fault)
        return kind

    cdef int read_feature_list(self, Feature* feature, Span entry) except -1 nogil:
        cdef Field field = Field(0, NULL, entry.start), step
        cdef Builder* column
        cdef Lists* rows
        cdef int64_t steps = 0, slot
        cdef int kind, kinds = 0
        while field.end < entry.end:
            field = read_field(field.end, entry.end, &self.fault)
            step.end = field.start
            while field.tag == FIELD_2 and step.end < field.end:
                step = read_field(step.end, field.end, &self.fault)
                if step.tag == FIELD_1:
                    kind = self.read_step(feature, body(step))
                    if kind != NO_KIND:
                        kinds |= 1 << kind
                        column = feature.columns[kind]
                        slot = latest(&column.levels[0].offsets) + steps
                        add_list(&column.levels[1], slot, value_count(column, <Kind>kind))
                    steps += 1
        for kind in range(4):
            if (kinds or 1 << NO_KIND) & 1 << kind:
                rows = &self.column(feature, <Kind>kind).levels[0]
                add_list(rows, self.row, latest(&rows.offsets) + steps)
        return 0

    cdef int read_entry(self, Span entry, bint is_list) except -1 nogil:
        cdef Field field = Field(0, NULL, entry.start)
        cdef Span key = Span(entry.start, entry.start)
        while field.end < entry.end:
            field = read_field(field.end, entry.end, &self.fault)
            if field.tag == FIELD_1:
                self.check_name(key)  # One that is replaced must be sound too.
                key = body(field)
        cdef Feature* feature = self.enter(key, is_list)
        if not feature:
            return 0
        if is_list:
            return self.read_feature_list(feature, entry)
        return self.read_feature(feature, entry)

    cdef inline int read_usual_entry(self, Span entry) except -1 nogil:
        """A short feature as every writer writes it: a key, and one pack or none. Else False."""
        cdef const uint8_t* at = entry.start
        if not ((at[0] == FIELD_1) & (at[1] + 4 <= entry.end - at) & (entry.end - at < 0x80)):
            return False
        cdef Span key = Span(at + 2, at + 2 + at[1])
        cdef Kind kind = usual_kind(Span(key.end + 2, entry.end))
        if not is_sole_field(key.end, entry.end, FIELD_2) or kind == NO_KIND and key.end[1]:
            return False
        cdef Feature* feature = self.enter(key, False)
        cdef Builder* column
        if feature:
            column = self.column(feature, kind)
            if kind != NO_KIND:
                add_pack(column, kind, Span(key.end + 6, entry.end), &self.fault)
            add_list(&column.levels[0], self.row, value_count(column, kind))
        return True

    cdef int read_record(self, const uint8_t* start, const uint8_t* end) except -1 nogil:
        cdef Field field = Field(0, NULL, start), entry
        cdef bint has_lists = False
        cdef int64_t i
        self.fault = SOUND
        while field.end < end:
            field = read_field(field.end, end, &self.fault)
            if field.tag == FIELD_1 or field.tag == FIELD_2 and self.with_lists:
                has_lists |= field.tag == FIELD_2
                entry.end = field.start
                while entry.end < field.end:
                    entry = read_field(entry.end, field.end, &self.fault)
                    if entry.tag == FIELD_1 and (
                        field.tag == FIELD_2 or not self.read_usual_entry(body(entry))
                    ):
                        self.read_entry(body(entry), field.tag == FIELD_2)
        if self.fault == SOUND:
            self.saw_lists |= has_lists
            self.row += 1
            return 0
        for i in range(self.features.mask + 1):
            if self.features.slots[i] and self.features.slots[i].last_record == self.record:
                self.forget_row(self.features.slots[i])
        push(&self.faults, self.record)
        return push(&self.faults, self.fault)

    cdef const uint8_t* pad(self, const uint8_t* start, int64_t size) except NULL nogil:
        """A copy with SLACK bytes behind it, which lasts until the next."""
        self.padded.size = 0
        memset(room(&self.padded, size + SLACK) + size, 0, SLACK)
        extend(&self.padded, start, size)
        return self.padded.data

    cdef tuple finish(self):
        cdef list columns = [], passed_over = []
        cdef Counting counting = Counting()
        cdef Feature* feature
        cdef Builder* column
        cdef int kind
        for i in range(self.features.mask + 1):
            feature = self.features.slots[i]
            if not feature:
                continue
            name = (<const char*>feature.name.text)[:feature.name.size].decode()
            key = feature.name.is_list, name
            if not feature.wanted:
                passed_over.append(key)
            for kind in range(4):
                column = feature.columns[kind]
                if not column or not column.levels[0].slots.count:
                    continue
                if kind == NO_KIND and column.leaf == 0:  # Named, but null in every row.
                    drop_row(column, 0)
                feature.columns[kind] = NULL
                columns.append(Built.adopt(column, key, counting))
        faults = hand_over(&self.faults, INT64).reshape(-1, 2).tolist()
        return columns, passed_over, [(at, CAUSES[cause]) for at, cause in faults], self.saw_lists


cdef inline Kind usual_kind(Span message) noexcept nogil:
    """The kind of a Feature that is short and has one list of one pack; else none."""
    cdef const uint8_t* at = message.start
    cdef bint is_usual = (at[0] == FIELD_1) | (at[0] == FIELD_2) | (at[0] == FIELD_3)
    is_usual &= (at[1] < 0x80) & is_sole_field(at, message.end, at[0])
    return <Kind>(at[0] >> 3) if is_usual & is_sole_field(at + 2, message.end, FIELD_1) else NO_KIND


def decode(records, bint with_lists, wanted, int64_t max_features):
    """Decode the well-formed records, which become rows 0, 1, 2 and so on.

    A feature's key is (whether it is a feature list, its name); `wanted` is a list of keys with
    encoded names, or None for all. Gives the Built columns, the keys that were not wanted,
    (index, cause) for each malformed record, and whether any record had feature lists.
    """
    cdef Spans spans = borrow_spans(records)
    cdef Decoder decoder = Decoder()
    cdef const uint8_t* name
    cdef const uint8_t* record
    cdef int64_t size
    cdef bytes encoded
    cdef Feature* feature
    decoder.with_lists, decoder.wants_all = with_lists, wanted is None
    for is_list, encoded in wanted or ():
        name = decoder.pad(encoded, len(encoded))
        feature = decoder.find(Span(name, name + len(encoded)), is_list)
        if feature:
            feature.wanted = True
    with nogil:
        while decoder.record < spans.count and decoder.features.count <= max_features:
            record = spans.data + spans.starts[decoder.record]
            size = spans.ends[decoder.record] - spans.starts[decoder.record]
            if spans.ends[decoder.record] + SLACK > spans.size:
                record = decoder.pad(record, size)
            decoder.read_record(record, record + size)
            decoder.record += 1
    if decoder.features.count > max_features:
        raise TooManyFeatures(max(decoder.record - 1, 0))
    return decoder.finish()
