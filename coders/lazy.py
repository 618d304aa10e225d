"""The rows of a table, which most jobs never ask for: they need only its columns."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import pyarrow as pa

from .columns import Indices, counting, int64_array

_IN_PLACE_OF_VIEWS = {pa.string_view(): pa.large_string(), pa.binary_view(): pa.large_binary()}


def take_rows(batch: pa.RecordBatch, rows: Indices) -> pa.RecordBatch:
    """Arrow's own `take` refuses views of text, which is how polars holds all text."""
    takable = pa.schema(map(_without_views, batch.schema))
    if takable == batch.schema:
        return batch.take(int64_array(rows))
    return batch.cast(takable).take(int64_array(rows)).cast(batch.schema)


def _without_views(field: pa.Field) -> pa.Field:
    type_ = field.type
    if pa.types.is_struct(type_):
        return field.with_type(pa.struct(map(_without_views, type_)))
    if pa.types.is_large_list(type_):
        return field.with_type(pa.large_list(_without_views(type_.value_field)))
    if pa.types.is_list(type_) or pa.types.is_fixed_size_list(type_):
        size = getattr(type_, "list_size", -1)
        return field.with_type(pa.list_(_without_views(type_.value_field), size))
    return field.with_type(_IN_PLACE_OF_VIEWS.get(type_, type_))


@dataclass(eq=False)
class LazyBatch:
    """Rows that become a RecordBatch on first use. Its types may depend on which rows are taken."""

    make: Callable[[Indices], pa.RecordBatch]
    rows: Indices

    @staticmethod
    def of(batch: pa.RecordBatch) -> "LazyBatch":
        every = counting(len(batch))

        def make(rows: Indices) -> pa.RecordBatch:
            return batch if rows is every else take_rows(batch, rows)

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
