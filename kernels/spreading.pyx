"""Sparse lists to Arrow's dense form, one level at a time or as a whole RecordBatch."""

cimport cython
from cpython.ref cimport Py_DECREF, Py_INCREF, PyObject
from libc.stdint cimport int64_t, uint8_t, uintptr_t
from libc.stdlib cimport free

from .layout cimport BYTES, NO_KIND, Column, Level, borrow_column
from .memory cimport INT64, Array, Vector, allocate, borrow, borrow_as, push, release, room

import numpy as np


cdef int fill_dense(const Level* level, int64_t size, uint8_t* bits, int64_t* offsets) except -1:
    """Into zeroed memory. A running maximum fills the gaps, so no branch depends on them."""
    cdef int64_t i, slot = -1, end = level.offsets[0]
    for i in range(level.count):
        if not slot < level.slots[i] < size:
            raise ValueError("slots must ascend, below the size")
        slot = level.slots[i]
        offsets[slot + 1] = level.offsets[i + 1]
        bits[slot >> 3] |= 1 << (slot & 7)
    for i in range(size + 1):
        end = offsets[i] = max(end, offsets[i])
    return 0


def spread(slots, offsets, int64_t size):
    """The validity bitmap and the offsets of `size` lists, of which those at `slots` are given."""
    cdef Array given = borrow_as(slots, INT64), bounds = borrow_as(offsets, INT64)
    cdef Level level = Level(
        <const int64_t*>given.data, <const int64_t*>bounds.data, NULL, given.length
    )
    if size < 0 or bounds.length != given.length + 1:
        raise ValueError("there is not one offset more than there are slots")
    bitmap, dense = np.zeros(size // 8 + 1, np.uint8), np.zeros(size + 1, np.int64)
    fill_dense(&level, size, <uint8_t*>borrow(bitmap).data, <int64_t*>borrow(dense).data)
    return bitmap, dense


cdef struct ArrowArray:  # As Arrow's C data interface lays it out.
    int64_t length
    int64_t null_count
    int64_t offset
    int64_t n_buffers
    int64_t n_children
    const void** buffers
    ArrowArray** children
    ArrowArray* dictionary
    void (*release)(ArrowArray*) noexcept nogil
    void* private_data


cdef void release_child(ArrowArray* array) noexcept nogil:
    array.release = NULL


cdef void release_root(ArrowArray* array) noexcept nogil:
    array.release = NULL
    with gil:
        Py_DECREF(<object>array.private_data)


@cython.final
cdef class Export:
    """Owns what a RecordBatch points into, until Arrow releases it."""

    cdef Vector allocations
    cdef object columns

    def __dealloc__(self):
        for i in range(self.allocations.size // 8):
            free((<void**>self.allocations.data)[i])
        release(&self.allocations)

    cdef ArrowArray* array(
        self, int64_t length, int buffers, int64_t children, int64_t extra
    ) except NULL:
        """An array with room for its pointers, and `extra` bytes after them."""
        room(&self.allocations, 8)
        cdef ArrowArray* array = <ArrowArray*>allocate(
            sizeof(ArrowArray) + 8 * (3 + children) + extra
        )
        push(&self.allocations, <int64_t>array)
        array.length, array.n_buffers, array.n_children = length, buffers, children
        array.buffers, array.children = <const void**>(array + 1), <ArrowArray**>(array + 1) + 3
        array.release = release_child
        return array

    cdef ArrowArray* lists(self, const Column* column, int depth, int64_t size) except NULL:
        cdef ArrowArray* array
        if column.kind == NO_KIND and depth == column.depth - 1:
            array = self.array(size, 0, 0, 0)
            array.null_count = size
            return array
        if depth == column.depth:
            array = self.array(size, 2 + (column.kind == BYTES), 0, 0)
            array.buffers[1] = column.values.offsets
            array.buffers[array.n_buffers - 1] = column.values.data
            return array

        cdef const Level* level = &column.levels[depth]
        cdef bint is_sparse = level.count != size
        array = self.array(size, 2, 1, is_sparse * (8 * (size + 1) + size // 8 + 1))
        cdef int64_t* offsets = <int64_t*>(array.children + 1)
        array.null_count, array.buffers[1] = size - level.count, level.offsets
        if is_sparse:
            fill_dense(level, size, <uint8_t*>(offsets + size + 1), offsets)
            array.buffers[0], array.buffers[1] = offsets + size + 1, offsets
        array.children[0] = self.lists(column, depth + 1, level.offsets[level.count])
        return array

    cdef ArrowArray* fields(self, list fields, int64_t rows) except NULL:
        cdef ArrowArray* array = self.array(rows, 1, len(fields), 0)
        cdef Column column
        cdef int64_t i
        for i, field in enumerate(fields):
            if type(field) is list:
                array.children[i] = self.fields(field, rows)
            else:
                borrow_column(field, &column)
                array.children[i] = self.lists(&column, 0, rows)
        return array


def export_batch(list fields, int64_t rows, importer):
    """Columns as nested large lists; a list of columns among them becomes a struct.

    `importer` takes the address of the ArrowArray, and its result is returned.
    """
    cdef Export export = Export()
    export.columns = fields
    cdef ArrowArray root = export.fields(fields, rows)[0]
    Py_INCREF(export)
    root.release, root.private_data = release_root, <PyObject*>export
    try:
        return importer(<uintptr_t>&root)
    finally:
        if root.release:  # Arrow did not take it over.
            root.release(&root)
