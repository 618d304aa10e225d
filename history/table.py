"""A history's metrics as an Arrow table."""

from collections.abc import Iterable

import pyarrow as pa

from .limits import Limits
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
    limits = (partition.limits or Limits()).of(values)
    rows = []
    for (series, value), limit in zip(values.items(), limits, strict=True):
        names = ".".join(series.path) or None, series.metric, series.key or None
        low, high = limit or (None, None)
        rows.append((partition.start, partition.status, *names, value, low, high))
    return pa.record_batch(list(map(list, zip(*rows, strict=True))), schema=schema)
