"""A history's metrics as an Arrow table."""

from collections.abc import Iterable

import pyarrow as pa

from .partition import Partition
from .timeline import Timeline


def metrics_table(partitions: Iterable[Partition], timeline: Timeline) -> pa.Table:
    """The feature is null for the data as a whole, and the limits where there were none."""
    texts = [(name, pa.string()) for name in ("status", "feature", "metric", "key")]
    numbers = [(name, pa.float64()) for name in ("value", "min", "max")]
    schema = pa.schema([("at", pa.timestamp("us", timeline.zone)), *texts, *numbers])
    return pa.Table.from_batches([_rows(partition, schema) for partition in partitions], schema)


def _rows(partition: Partition, schema: pa.Schema) -> pa.RecordBatch:
    values = partition.metrics.values()
    columns = [
        [partition.start] * len(values),
        [partition.status] * len(values),
        [".".join(series.path) or None for series in values],
        [series.metric for series in values],
        [series.key or None for series in values],
        list(values.values()),
        *(pa.array(limits, from_pandas=True) for limits in partition.limits.of(values)),
    ]
    return pa.record_batch(columns, schema=schema)
