"""A mergeable summary of the ranks of weighted, finite numbers.

Up to 1,024 distinct numbers are kept exactly. Beyond that, neighbours that together weigh at most
1/1,024 of the whole (less near the ends, so that tails keep their detail) give their weight to one
of them, drawn by weight. Once the whole weighs over 2**18 values, the stream is first thinned to
one value from each stratum of 2**-18 of it, as in Karnin, Lang and Liberty's "Optimal Quantile
Approximation in Streams". Both steps are unbiased, so errors add up like a random walk: a rank's
standard error is about 0.1%, and 0.5% is five of those. The coin is seeded from the content.
"""

from cpython.bytes cimport PyBytes_FromStringAndSize
from libc.math cimport INFINITY, fabs, floor
from libc.stdint cimport INT64_MIN
from libc.stdlib cimport free
from libc.string cimport memcpy

from .layout cimport Column
from .memory cimport BYTE, FLOAT32, FLOAT64, INT64, allocate, extend, release, room, trim
from .sorting cimport sort_items
from .text cimport fold, prefetch

import numpy as np

cdef enum:
    EXACT = 1024
    GROUPS = 1024
    TAIL_GROUPS = 8  # A group weighs at most this fraction of all that lies beyond it.
    # Each compression adds to the error, so they come ever more rarely, up to this many values.
    LONGEST_WAIT = 1 << 14
    STRATA = 1 << 18
    BATCH = 64
    LONG_COLUMN = 4096  # So many values bring the table into the cache, and then profit from it.

cdef uint64_t GOLDEN = 0x9E3779B97F4A7C15ULL


cdef inline int64_t key_of(double value) noexcept nogil:
    """An integer that sorts as the value does."""
    cdef int64_t bits
    memcpy(&bits, &value, 8)
    return -(bits & 0x7FFFFFFFFFFFFFFFLL) if bits < 0 else bits


cdef inline void read_key(const Values* values, Item* item) noexcept nogil:
    """Replace an index by the key of its value. What is not finite loses its weight."""
    cdef double value
    if values.element == INT64:
        item.key = (<const int64_t*>values.data)[item.key]
        return
    if values.element == FLOAT32:
        value = (<const float*>values.data)[item.key]
    else:
        value = (<const double*>values.data)[item.key]
    item[0] = Item(key_of(value), item.weight if fabs(value) < INFINITY else 0)


cdef inline int64_t home_of(int64_t key, int64_t mask) noexcept nogil:
    return fold(key, GOLDEN) >> 20 & mask


cdef inline Item* slot_of(Item* table, int64_t mask, int64_t key) noexcept nogil:
    cdef int64_t i = home_of(key, mask)
    while table[i].key != key and table[i].weight:
        i = i + 1 & mask
    return table + i


cdef int64_t count_exactly(Ranks ranks, const Values* given) except -1 nogil:
    """Add values of weight 1 for as long as the ranks stay exact, and give how many that was."""
    cdef Values values = given[0]
    cdef Item item
    cdef Item* slot
    cdef int64_t i
    for i in range(values.count):
        if not ranks.exact:
            return i
        item = Item(i, 1)
        read_key(&values, &item)
        if 2 * ranks.used < ranks.mask:
            slot = slot_of(ranks.table, ranks.mask, item.key)
            if slot.weight:
                slot.weight += item.weight
                continue
        Ranks.add(ranks, item.key, item.weight)
    return values.count


cdef class Ranks(Sink):
    def __cinit__(self):
        self.exact, self.patience = True, EXACT

    def __init__(self, bint integral):
        self.integral = integral

    def __dealloc__(self):
        free(self.table)
        release(&self.summary)
        release(&self.recent)

    cdef double toss(self) noexcept nogil:
        self.coin += GOLDEN
        return (fold(self.coin, self.coin ^ 0xD1B54A32D192ED03ULL) >> 11) / 9007199254740992.0

    cdef int take_in(self, const Column* column) except -1 nogil:
        cdef const Values* values = &column.values
        cdef int64_t first = 0
        cdef int count, i
        cdef Item[BATCH] batch
        if values.element == BYTE:
            raise TypeError("ranks are of numbers")
        if not values.weights and values.count > LONG_COLUMN:
            first = count_exactly(self, values)
        while first < values.count:  # In three sweeps, so that the cache misses overlap.
            count = Ranks.pick(self, values, &first, batch)
            for i in range(count):
                read_key(values, batch + i)
            for i in range(count if self.mask > BATCH else 0):
                prefetch(self.table + home_of(batch[i].key, self.mask))
            for i in range(count):
                Ranks.add(self, batch[i].key, batch[i].weight)
        return 0

    cdef int pick(self, const Values* values, int64_t* first, Item* batch) noexcept nogil:
        """The indices of the next values to keep, with their weights. Moves `first` past them."""
        cdef int64_t i = first[0], skipped
        cdef int count = 0
        cdef double weight
        while i < values.count and count < BATCH:
            weight = values.weights[i] if values.weights else 1
            if weight >= self.stride:
                batch[count] = Item(i, weight)
                count += 1
                i += 1
                continue
            if not values.weights:
                skipped = min(<int64_t>self.until_pick, values.count - i - 1)
                self.until_pick -= skipped
                i += skipped
            if self.until_pick < weight:  # It may be picked again, from the next stratum.
                batch[count] = Item(i, self.stride)
                count += 1
                Ranks.next_stratum(self)
            else:
                self.until_pick -= weight
                i += 1
        first[0] = i
        return count

    cdef void next_stratum(self) noexcept nogil:
        # Whole strides keep whole counts whole.
        cdef double stride = self.weight / STRATA
        self.stride = max(self.stride, floor(stride) if stride >= 1 else stride)
        cdef double before_pick = self.toss() * self.stride
        self.until_pick += self.after_pick + before_pick
        self.after_pick = self.stride - before_pick

    cdef int add(self, int64_t key, double weight) except -1 nogil:
        cdef Item item = Item(key, weight)
        if not weight > 0:
            return 0
        if self.exact and 2 * self.used >= self.mask:
            self.make_room()
        if not self.exact:
            extend(&self.recent, &item, sizeof(Item))
            return self.drain() if self.recent.size >= self.patience * <int64_t>sizeof(Item) else 0
        cdef Item* slot = slot_of(self.table, self.mask, key)
        self.used += slot.weight == 0
        slot.key = key
        slot.weight += weight
        return 0

    cdef int make_room(self) except -1 nogil:
        if self.used >= EXACT:
            self.drain()
        if not self.exact:
            return 0
        cdef Item* old = self.table
        cdef int64_t i, size = self.mask + 1 if old else 0, grown = max(8, 4 * size)
        self.table = <Item*>allocate(grown * sizeof(Item))
        self.mask = grown - 1
        for i in range(size):
            if old[i].weight:
                slot_of(self.table, self.mask, old[i].key)[0] = old[i]
        free(old)
        return 0

    cdef int drain(self) except -1 nogil:
        """Move the recent values into the summary."""
        cdef Item* recent = <Item*>room(&self.recent, (self.used + 1) * sizeof(Item))
        cdef int64_t i, count = 0
        for i in range(self.mask + 1 if self.table else 0):
            recent[count] = self.table[i]
            count += self.table[i].weight != 0
        free(self.table)
        self.table, self.mask, self.used = NULL, 0, 0
        count += self.recent.size // sizeof(Item)
        if count:
            room(&self.recent, 2 * count * sizeof(Item) - self.recent.size)
            recent = <Item*>self.recent.data
            sort_items(recent, recent + count, count)
            self.absorb(recent, count)
            self.patience = min(self.patience + count // 8, LONGEST_WAIT)
        release(&self.recent)
        return 0

    cdef int absorb(self, const Item* items, int64_t count) except -1 nogil:
        """Merge ascending items into the summary, from the back and in place."""
        room(&self.summary, count * sizeof(Item))
        cdef Item* summary = <Item*>self.summary.data
        cdef int64_t mine = self.summary.size // sizeof(Item), total = mine + count, i, kept = 0
        cdef bint takes_mine
        while count and mine:
            takes_mine = summary[mine - 1].key > items[count - 1].key
            summary[mine + count - 1] = (
                summary + mine - 1 if takes_mine else <Item*>items + count - 1
            )[0]
            mine -= takes_mine
            count -= not takes_mine
        for i in range(count):
            summary[i] = items[i]
        self.weight = 0
        for i in range(total):
            self.weight += summary[i].weight
            if kept and summary[kept - 1].key == summary[i].key:
                summary[kept - 1].weight += summary[i].weight
            else:
                summary[kept] = summary[i]
                kept += 1
        self.summary.size = kept * sizeof(Item)
        if kept > EXACT:
            self.compress()
        trim(&self.summary)
        return 0

    cdef void compress(self) noexcept nogil:
        cdef Item* summary = <Item*>self.summary.data
        cdef int64_t count = self.summary.size // sizeof(Item), first = 0, end, kept = 0
        cdef double below = 0, limit, weight, pick
        self.coin = fold(self.coin ^ summary[count // 2].key, GOLDEN) + count
        while first < count:
            limit = min(below, self.weight - below) / TAIL_GROUPS
            limit = min(max(limit, self.weight * 1e-9), self.weight / GROUPS)
            weight, end = summary[first].weight, first + 1
            while end < count and weight + summary[end].weight <= limit:
                weight += summary[end].weight
                end += 1
            if end > first + 1:
                pick = Ranks.toss(self) * weight
                while first < end - 1 and pick >= summary[first].weight:
                    pick -= summary[first].weight
                    first += 1
            summary[kept] = Item(summary[first].key, weight)
            kept += 1
            below += weight
            first = end
        self.summary.size = kept * sizeof(Item)
        self.exact = False
        if not self.stride:
            self.next_stratum()
        elif self.weight >= 2 * STRATA * self.stride:  # Nothing was light enough to be thinned.
            self.until_pick = self.after_pick = 0
            self.next_stratum()

    cdef tuple arrays(self):
        """The values, ascending, and their weights, as bytes."""
        self.drain()
        cdef const Item* items = <const Item*>self.summary.data
        cdef int64_t count = self.summary.size // sizeof(Item), i, bits
        cdef bytes values = PyBytes_FromStringAndSize(NULL, 8 * count)
        cdef bytes weights = PyBytes_FromStringAndSize(NULL, 8 * count)
        for i in range(count):
            bits = items[i].key if self.integral or items[i].key >= 0 else INT64_MIN - items[i].key
            memcpy(<char*>values + 8 * i, &bits, 8)
            memcpy(<char*>weights + 8 * i, &items[i].weight, 8)
        return values, weights

    def items(self):
        values, weights = self.arrays()
        return np.frombuffer(
            values, np.int64 if self.integral else np.float64
        ), np.frombuffer(weights)

    @property
    def nbytes(self):
        return 128 + self.summary.capacity + self.recent.capacity + self.mask * sizeof(Item)

    def merge(self, Ranks other not None):
        other.drain()
        cdef const Item* items = <const Item*>other.summary.data
        cdef int64_t i
        if self.exact and not other.exact:
            self.drain()
            self.exact = False
        for i in range(other.summary.size // <int64_t>sizeof(Item)):
            self.add(items[i].key, items[i].weight)

    def __getstate__(self):
        values, weights = self.arrays()
        return {
            "integral": self.integral, "exact": self.exact, "values": values, "weights": weights
        }

    def __setstate__(self, state):
        cdef bytes values = state["values"], weights = state["weights"]
        cdef int64_t count = len(values) // 8, i
        cdef double value
        self.integral, self.exact = state["integral"], state["exact"]
        if len(values) != 8 * count or len(weights) != 8 * count:
            raise ValueError("values and weights differ in number")
        cdef Item* items = <Item*>room(&self.summary, count * sizeof(Item))
        for i in range(count):
            memcpy(&items[i].key, <char*>values + 8 * i, 8)
            memcpy(&items[i].weight, <char*>weights + 8 * i, 8)
            memcpy(&value, &items[i].key, 8)
            if not self.integral:
                items[i].key = key_of(value)
            if not 0 < items[i].weight < INFINITY or i and items[i].key <= items[i - 1].key:
                raise ValueError("values must ascend, and weights be positive")
            self.weight += items[i].weight
        self.summary.size = count * sizeof(Item)
