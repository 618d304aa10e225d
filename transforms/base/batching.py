"""Records, one to an element, gathered so that kernels can take many at once."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import apache_beam as beam
import pyarrow as pa
from apache_beam.utils.windowed_value import WindowedValue

from ...coders.arrow.frames import is_row
from ...coders.blocks import Block
from ...coders.formats.format import BLOCK_BYTES
from ...core.options.fields import Positive, convert

_MOST_ROWS = 1 << 14


class RecordList:
    """A sequence of records from one pane of one window, each with its timestamp."""

    def __init__(self, records: Any = (), timestamps: Any = ()) -> None:
        self.records, self.timestamps = list(records), list(timestamps)

    def __len__(self) -> int:
        return len(self.records)

    def __iter__(self) -> Iterator[bytes]:
        return iter(self.records)

    def __getitem__(self, rows: slice) -> "RecordList":
        return RecordList(self.records[rows], self.timestamps[rows])

    @property
    def nbytes(self) -> int:
        return sum(map(len, self.records))


class BatchRecords(beam.DoFn):
    """What holds many records passes as it is. Nothing is held beyond its bundle.

    Beam's BatchElements would move timestamps to the end of the window, and forget the panes.
    """

    def __init__(self, batch_size: int | None = None) -> None:
        self._most_rows = check_batch_size(batch_size) or _MOST_ROWS

    def start_bundle(self) -> None:
        self._held: dict[tuple, RecordList] = defaultdict(RecordList)
        self._bytes = 0

    def process(
        self,
        record: Any,
        timestamp: Any = beam.DoFn.TimestampParam,
        window: Any = beam.DoFn.WindowParam,
        pane: Any = beam.DoFn.PaneInfoParam,
    ) -> Any:
        if isinstance(record, pa.RecordBatch | Block):
            return [record]
        if isinstance(record, pa.Table):
            return record.to_batches()
        if not (isinstance(record, bytes) or is_row(record)):
            name = type(record).__name__
            raise TypeError(f"expected a serialized record, a row or an Arrow table, not {name}")
        held = self._held[window, pane]
        held.records.append(record)
        held.timestamps.append(timestamp)
        self._bytes += len(record)
        if self._bytes >= BLOCK_BYTES:
            return self.finish_bundle()
        return [self._release(window, pane)] if len(held.records) == self._most_rows else None

    def finish_bundle(self) -> Any:
        return [self._release(*key) for key in list(self._held)]

    def _release(self, window: Any, pane: Any) -> WindowedValue:
        """At the time of the latest record, so that gathering makes none of them late."""
        held = self._held.pop((window, pane))
        self._bytes -= held.nbytes
        return WindowedValue(held, max(held.timestamps), [window], pane)


def check_batch_size(batch_size: int | None) -> int | None:
    return convert("batch_size", batch_size, Positive | None)
