"""Memory shared with NumPy and Arrow, without copying it or linking to either."""

cimport cython
from cpython.buffer cimport (
    PyBUF_C_CONTIGUOUS, PyBUF_FORMAT, PyBuffer_FillInfo, PyBuffer_Release, PyObject_GetBuffer,
)
from libc.stdlib cimport calloc, free, realloc

import numpy as np

cdef tuple DTYPES = tuple(map(np.dtype, ["uint8", "int64", "float32", "float64"]))
cdef object frombuffer = np.frombuffer

# glibc gives freed memory back to the system, only to fault it in again for the next block, until
# it has seen a large allocation come and go. This one is never touched.
np.empty(30 << 20, np.uint8)


cdef Array borrow(object source) except *:
    cdef Py_buffer view
    PyObject_GetBuffer(source, &view, PyBUF_C_CONTIGUOUS | PyBUF_FORMAT)
    cdef Array array = Array(view.buf, view.len // view.itemsize, BYTE)
    cdef int size = view.itemsize
    cdef char code = view.format[1] if view.format[0] in b"<=@" else view.format[0]
    PyBuffer_Release(&view)
    if code in b"lq" and size == 8:
        array.element = INT64
    elif code in b"fd":
        array.element = FLOAT32 if size == 4 else FLOAT64
    elif size != 1:
        raise TypeError("a kernel takes arrays of bytes, int64, float32 or float64")
    return array


cdef Array borrow_as(object source, Element element) except *:
    cdef Array array = borrow(source)
    if array.element != element:
        raise TypeError(f"expected {DTYPES[element]}, not {DTYPES[array.element]}")
    return array


cdef void* allocate(int64_t size) except NULL nogil:
    """Zeroed memory."""
    cdef void* memory = calloc(1, size + 1)
    if memory == NULL:
        with gil:
            raise MemoryError
    return memory


cdef int grow(Vector* vector, int64_t extra) except -1 nogil:
    # Not powers of two: columns that grow in step would all compete for one set of the cache.
    cdef int64_t capacity = max(2 * vector.capacity, vector.size + extra) + 184
    cdef void* data = realloc(vector.data, capacity)
    if data == NULL:
        with gil:
            raise MemoryError
    vector.data = <uint8_t*>data
    vector.capacity = capacity
    return 0


cdef void trim(Vector* vector) noexcept nogil:
    cdef void* data = realloc(vector.data, vector.size + 1)
    if data:
        vector.data, vector.capacity = <uint8_t*>data, vector.size + 1


cdef void release(Vector* vector) noexcept nogil:
    free(vector.data)
    vector[0] = Vector(NULL, 0, 0)


@cython.final
cdef class Owner:
    cdef Vector vector

    def __getbuffer__(self, Py_buffer* view, int flags):
        PyBuffer_FillInfo(view, self, self.vector.data, self.vector.size, False, flags)

    def __dealloc__(self):
        release(&self.vector)


cdef object hand_over(Vector* vector, Element element):
    """Move the vector's content into a NumPy array, and leave the vector empty."""
    if not vector.data:
        grow(vector, 0)
    cdef Owner owner = Owner.__new__(Owner)
    owner.vector = vector[0]
    vector[0] = Vector(NULL, 0, 0)
    return frombuffer(owner, DTYPES[element])
