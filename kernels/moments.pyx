"""Extremes, counts, mean and deviation of numbers.

The sum is kept in two doubles (Knuth's TwoSum), so cancellation does not spoil a small mean.
Squares are taken about the running mean and merged by Chan's formula. That mean is measured from
the first value, in the values' own type, so a large offset does not spoil a small deviation.
"""

from libc.math cimport INFINITY, fabs, llround, sqrt
from libc.stdint cimport INT64_MAX, INT64_MIN, int64_t

from .feeding cimport Sink
from .layout cimport Column
from .memory cimport FLOAT32, FLOAT64, INT64


cdef extern from "machine.h" nogil:
    ctypedef double Pair  # Arithmetic works on both halves.
    Pair pair(double first, double second)
    double half(Pair both, int which)
    Pair lesser(Pair a, Pair b)
    Pair greater(Pair a, Pair b)
    Pair one_if_zero(Pair a)


ctypedef fused Real:
    float
    double

cdef enum:
    CHUNK = 512  # The mean catches up after so many values.
    SMALL = 1 << 25  # The squares of a chunk's gaps then add up to less than 2**63.

cdef double TWO_TO_32 = 4294967296.0
# Values beyond VAST have a sum of their own, in units of SCALE, so that no sum overflows.
cdef double VAST = 2.0**400, SCALE = 2.0**600


cdef struct Sum:
    double high
    double low


cdef inline Sum plus(Sum total, double term) noexcept nogil:
    cdef double high = total.high + term
    cdef double taken = high - total.high
    return Sum(high, total.low + ((total.high - (high - taken)) + (term - taken)))


cdef class Moments(Sink):
    cdef readonly bint integral
    cdef readonly double weight, zeros, nans, negative_infinities, positive_infinities
    cdef double shift, squares  # The mean less the anchor, and the squares about the mean.
    cdef Sum total, vast_total
    cdef int64_t int_anchor, int_low, int_high
    cdef double real_anchor, real_low, real_high

    def __init__(self, bint integral):
        self.integral = integral
        self.int_low, self.int_high = INT64_MAX, INT64_MIN
        self.real_low, self.real_high = INFINITY, -INFINITY

    cdef int take_in(self, const Column* column) except -1 nogil:
        cdef const void* data = column.values.data
        cdef const double* weights = NULL
        cdef int64_t at = 0, count
        if column.values.count and self.integral != (column.values.element == INT64):
            raise TypeError("the values are not of the accumulator's type")
        while at < column.values.count:
            # Until there is a mean, go one value at a time: the first with a weight is the anchor.
            count = min(CHUNK if self.weight else 1, column.values.count - at)
            if column.values.weights:
                weights = column.values.weights + at
            if column.values.element == INT64:
                self.add_ints(<const int64_t*>data + at, weights, count)
            elif column.values.element == FLOAT32:
                add_reals(self, <const float*>data + at, weights, count)
            elif column.values.element == FLOAT64:
                add_reals(self, <const double*>data + at, weights, count)
            at += count
        return 0

    cdef void add_ints(
        self, const int64_t* values, const double* weights, int64_t count
    ) noexcept nogil:
        if not self.weight:
            self.int_anchor = values[0]
        if not weights and self.add_small_ints(values, count):
            return
        cdef int64_t low = self.int_low, high = self.int_high, i, upper, lower, zeros = 0
        cdef int64_t anchor_upper = self.int_anchor >> 32
        cdef int64_t anchor_lower = self.int_anchor & 0xFFFFFFFFLL
        cdef double uppers = 0, lowers = 0, gaps = 0, squares = 0, added = 0
        cdef double shift = self.shift, weight, gap
        for i in range(count):
            weight = weights[i] if weights else 1
            if not weight:
                continue
            low, high = min(low, values[i]), max(high, values[i])
            zeros += values[i] == 0
            upper, lower = values[i] >> 32, values[i] & 0xFFFFFFFFLL  # Halves add up exactly.
            uppers += weight * upper
            lowers += weight * lower
            gap = (upper - anchor_upper) * TWO_TO_32 + (lower - anchor_lower) - shift
            added += weight
            gaps += weight * gap
            squares += weight * gap * gap
        self.int_low, self.int_high = low, high
        self.zeros += zeros
        self.total = plus(plus(self.total, uppers * TWO_TO_32), lowers)
        self.recenter(added, gaps, squares)

    cdef bint add_small_ints(self, const int64_t* values, int64_t count) noexcept nogil:
        """The usual case, in integers. False, and nothing done, if their sums could overflow."""
        cdef int64_t low = self.int_low, high = self.int_high, zeros = 0, total = 0, squares = 0
        cdef int64_t center, gaps, i
        for i in range(count):
            low, high = min(low, values[i]), max(high, values[i])
        if low < -SMALL or high > SMALL:
            return False
        center = llround(self.int_anchor + self.shift)
        for i in range(count):
            zeros += values[i] == 0
            total += values[i]
            squares += (values[i] - center) * (values[i] - center)
        self.int_low, self.int_high = low, high
        self.zeros += zeros
        self.total = plus(self.total, total)
        cdef double rest = self.shift - (center - self.int_anchor)
        gaps = total - count * center
        self.recenter(count, gaps - count * rest, squares - rest * (2 * gaps - count * rest))
        return True

    cdef void recenter(self, double weight, double gaps, double squares) noexcept nogil:
        """Take in values whose gaps to the mean, and the squares of those, add up as given."""
        if weight:
            self.weight += weight
            self.shift += gaps / self.weight
            squares -= gaps / self.weight * gaps
            self.squares += max(0.0, squares) if squares == squares else INFINITY  # It overflowed.

    @property
    def extremes(self):
        """The least and the greatest finite value."""
        if self.integral:
            return self.int_low, self.int_high
        return self.real_low, self.real_high

    @property
    def mean(self):
        cdef double vast = (self.vast_total.high + self.vast_total.low) / self.weight
        cdef double mean = (self.total.high + self.total.low) / self.weight + vast * SCALE
        return min(max(mean, self.real_low), self.real_high) if vast else mean

    @property
    def deviation(self):
        return sqrt(self.squares / self.weight)

    @property
    def nbytes(self):
        return 128

    def merge(self, Moments other not None):
        cdef double gap
        if not self.weight:
            self.int_anchor, self.real_anchor = other.int_anchor, other.real_anchor
        gap = <object>other.int_anchor - <object>self.int_anchor
        gap += (other.real_anchor - self.real_anchor) + (other.shift - self.shift)
        self.recenter(other.weight, other.weight * gap, 0)
        if other.weight:
            self.squares += other.squares
            self.squares += gap * gap * other.weight * (1 - other.weight / self.weight)
        self.total = plus(plus(self.total, other.total.high), other.total.low)
        self.vast_total = plus(plus(self.vast_total, other.vast_total.high), other.vast_total.low)
        self.int_low = min(self.int_low, other.int_low)
        self.int_high = max(self.int_high, other.int_high)
        self.real_low = min(self.real_low, other.real_low)
        self.real_high = max(self.real_high, other.real_high)
        self.zeros += other.zeros
        self.nans += other.nans
        self.negative_infinities += other.negative_infinities
        self.positive_infinities += other.positive_infinities

    def __getstate__(self):
        return {
            "integral": self.integral,
            "weight": self.weight,
            "extremes": self.extremes,
            "sum": (self.total.high, self.total.low),
            "vast_sum": (self.vast_total.high, self.vast_total.low),
            "mean": (
                <object>self.int_anchor if self.integral else <object>self.real_anchor, self.shift
            ),
            "squares": self.squares,
            "zeros": self.zeros,
            "nans": self.nans,
            "infinities": (self.negative_infinities, self.positive_infinities),
        }

    def __setstate__(self, state):
        Moments.__init__(self, state["integral"])
        if self.integral:
            self.int_low, self.int_high = state["extremes"]
            self.int_anchor, self.shift = state["mean"]
        else:
            self.real_low, self.real_high = state["extremes"]
            self.real_anchor, self.shift = state["mean"]
        self.weight, self.squares = state["weight"], state["squares"]
        self.total.high, self.total.low = state["sum"]
        self.vast_total.high, self.vast_total.low = state.get("vast_sum", (0, 0))
        self.zeros, self.nans = state["zeros"], state["nans"]
        self.negative_infinities, self.positive_infinities = state["infinities"]


cdef int64_t add_pairs(Moments self, const Real* values, int64_t count) noexcept nogil:
    """The usual case, two values at a time. Gives how many it took: none, if any is vast."""
    cdef Pair anchor = pair(self.real_anchor, self.real_anchor)
    cdef Pair shift = pair(self.shift, self.shift)
    cdef Pair low = anchor, high = anchor, zeros = pair(0, 0), value, gap, total, taken
    cdef Pair gaps = zeros, squares = zeros, total_high = zeros, total_low = zeros
    cdef int64_t i
    cdef int which
    for i in range(count // 2):
        value = pair(values[2 * i], values[2 * i + 1])
        low, high, zeros = lesser(low, value), greater(high, value), zeros + one_if_zero(value)
        total = total_high + value
        taken = total - total_high
        total_low += (total_high - (total - taken)) + (value - taken)
        total_high = total
        gap = value - anchor - shift
        gaps += gap
        squares += gap * gap
    if not half(squares, 0) + half(squares, 1) < INFINITY:
        return 0
    if max(-half(low, 0), -half(low, 1), half(high, 0), half(high, 1)) > VAST:
        return 0
    for which in range(2):
        self.real_low = min(self.real_low, half(low, which))
        self.real_high = max(self.real_high, half(high, which))
        self.zeros += half(zeros, which)
        self.total = plus(plus(self.total, half(total_high, which)), half(total_low, which))
    count -= count % 2
    self.recenter(count, half(gaps, 0) + half(gaps, 1), half(squares, 0) + half(squares, 1))
    return count


cdef void add_reals(
    Moments self, const Real* values, const double* weights, int64_t count
) noexcept nogil:
    cdef int64_t first = add_pairs(self, values, count) if self.weight and not weights else 0
    if not self.weight and fabs(values[0]) < INFINITY:
        self.real_anchor = values[0]
    cdef double low = self.real_low, high = self.real_high
    cdef double anchor = self.real_anchor, shift = self.shift
    cdef double gaps = 0, squares = 0, added = 0, value, weight, gap
    cdef Sum total = self.total
    cdef int64_t i, zeros = 0
    for i in range(first, count):
        value, weight = values[i], weights[i] if weights else 1
        if not weight:
            continue
        if fabs(value) < INFINITY:
            low, high = min(low, value), max(high, value)
            zeros += value == 0
            if fabs(value) <= VAST:
                total = plus(total, weight * value)
            else:
                self.vast_total = plus(self.vast_total, weight * (value / SCALE))
            gap = value - anchor - shift
            added += weight
            gaps += weight * gap
            squares += weight * gap * gap
        elif value > 0:
            self.positive_infinities += weight
        elif value < 0:
            self.negative_infinities += weight
        else:
            self.nans += weight
    self.real_low, self.real_high, self.total = low, high, total
    self.zeros += zeros
    self.recenter(added, gaps, squares)
