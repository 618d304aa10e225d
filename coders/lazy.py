"""The rows of a table, which most jobs never ask for: they need only its columns."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import pyarrow as pa

from .columns import Indices, counting, int64_array


@dataclass(eq=False)
class LazyBatch:
    """Rows that become a RecordBatch on first use. Its types may depend on which rows are taken."""

    make: Callable[[Indices], pa.RecordBatch]
    rows: Indices

    @staticmethod
    def of(batch: pa.RecordBatch) -> "LazyBatch":
        every = counting(len(batch))

        def make(rows: Indices) -> pa.RecordBatch:
            return batch if rows is every else batch.take(int64_array(rows))

        return LazyBatch(make, every)

    def __reduce__(self) -> tuple[Callable[..., "LazyBatch"], tuple[pa.RecordBatch]]:
        return LazyBatch.of, (self.batch,)

    @cached_property
    def batch(self) -> pa.RecordBatch:
        return self.make(self.rows)

    def take(self, rows: Indices) -> "LazyBatch":
        return LazyBatch(self.make, self.rows[rows])

    def then(self, change: Callable[[pa.RecordBatch], pa.RecordBatch]) -> "LazyBatch":
        return LazyBatch(lambda rows: change(self.make(rows)), self.rows)
