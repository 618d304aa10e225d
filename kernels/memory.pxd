from libc.stdint cimport int64_t, uint8_t
from libc.string cimport memcpy


cdef enum Element:
    BYTE
    INT64
    FLOAT32
    FLOAT64


cdef struct Array:  # Borrowed: valid while the object that it was taken from lives.
    const void* data
    int64_t length
    Element element


cdef struct Vector:  # Owned, and empty when zeroed. Sizes are in bytes.
    uint8_t* data
    int64_t size
    int64_t capacity


cdef Array borrow(object source) except *
cdef Array borrow_as(object source, Element element) except *
cdef void* allocate(int64_t size) except NULL nogil
cdef int grow(Vector* vector, int64_t extra) except -1 nogil
cdef void trim(Vector* vector) noexcept nogil
cdef void release(Vector* vector) noexcept nogil
cdef object hand_over(Vector* vector, Element element)


cdef inline uint8_t* room(Vector* vector, int64_t extra) except NULL nogil:
    """The end of the vector, with space for `extra` more bytes behind it."""
    if vector.capacity - vector.size <= extra:
        grow(vector, extra)
    return vector.data + vector.size


cdef inline int extend(Vector* vector, const void* source, int64_t size) except -1 nogil:
    if size:
        memcpy(room(vector, size), source, size)
        vector.size += size
    return 0


cdef inline int push(Vector* vector, int64_t number) except -1 nogil:
    (<int64_t*>room(vector, 8))[0] = number
    vector.size += 8
    return 0


cdef inline int64_t last(const Vector* vector) noexcept nogil:
    return (<const int64_t*>(vector.data + vector.size - 8))[0]
