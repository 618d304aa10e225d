"""Which of a job's data sets a record belongs to."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple, get_args

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..coders.blocks import Block
from ..coders.columns import Column, Indices, numbers_of, offsets_of
from ..coders.logical.values import logical_values
from ..coders.records import Records
from ..core.errors import DataError, OptionError
from ..core.logical_types import time_zone, unix_type
from ..core.options import Selection
from ..core.paths import as_path, paths_meant
from ..core.periods import Period, period_name
from ..core.wording import as_text, show


class Key(NamedTuple):
    side: str = ""  # That of its Source.
    partition: str = ""  # Empty for the records that are in no partition.


@dataclass(frozen=True)
class Partitioning:
    """A partition for each value of a feature, or for each period that its times fall in."""

    feature: str
    period: Period | None = None
    zone: str = "UTC"

    def __post_init__(self) -> None:
        if self.period not in (None, *get_args(Period)):
            raise OptionError(f"a period is hour, day, week or month, not {self.period!r}")
        try:
            time_zone(self.zone)
        except (KeyError, OSError, ValueError):
            raise OptionError(f"there is no time zone {self.zone!r}") from None

    def added_to(self, selection: Selection) -> Selection:
        if selection.only is None:
            return selection
        return replace(selection, only=selection.only.union(paths_meant(as_path(self.feature))))

    def split(self, block: Block) -> Iterator[tuple[str, Block]]:
        """Each partition's rows, in their order.

        What a block tells of its files, such as their damage, stays with a partition only if that
        has all of the block. Otherwise it goes with the records that are in none.
        """
        names, numbers = self.assign(block)
        sizes = np.bincount(numbers, minlength=len(names))
        if block.rows and sizes.max() == block.rows:
            yield names[sizes.argmax()], block
            return
        ordered = block.take(np.argsort(numbers, kind="stable"))
        unsampled = None if block.unsampled is None else 0
        bare = replace(ordered, files=(), stored_bytes=0, damage=(), unsampled=unsampled)
        yield "", _rows_of(ordered, 0, int(sizes[0]))
        for name, (first, end) in zip(names, pairwise(offsets_of(sizes).tolist()), strict=True):
            if name and first < end:
                yield name, _rows_of(bare, first, end)

    def assign(self, block: Block) -> tuple[list[str], Indices]:
        """The partitions, of which the first is none, and an index into them for each row."""
        known, numbers = {"": 0}, np.zeros(block.rows, np.int64)
        counts = np.zeros(block.rows, np.int64)
        for column in block.columns_named(as_path(self.feature)):
            if len(column.values):
                rows = column.value_rows()
                names, indices = self._distinct(column, block)
                renumbered = np.array([known.setdefault(name, len(known)) for name in names])
                numbers[rows] = renumbered[indices]
                counts += np.bincount(rows, minlength=block.rows)
        if counts.max(initial=0) > 1:
            row = int(np.argmax(counts > 1))
            raise DataError(
                f"{block.place(row)}: {self.feature!r} has {counts[row]:,} values, "
                "but a record can be in only one partition"
            )
        return list(known), numbers

    def _distinct(self, column: Column, block: Block) -> tuple[list[str], Indices]:
        """The partitions of the column's distinct values, and which of those each value is."""
        values = logical_values(column)
        epoch = None
        if self.period and pa.types.is_timestamp(values.type):
            epoch = datetime(1970, 1, 1, tzinfo=UTC if values.type.tz else None)
            # In every zone, periods start on a quarter of an hour of UTC.
            quarters = pc.floor_temporal(values.view(pa.timestamp("us")), 15, "minute")
            values = quarters.view(pa.int64())
        encoded = pc.dictionary_encode(values, null_encoding="encode")
        indices = numbers_of(encoded.indices, np.int32).astype(np.int64)
        names: list[str] = []
        try:
            for value in encoded.dictionary:
                names.append(_name(value.as_py(), epoch, self.period, self.zone))
        except (OverflowError, ValueError):
            culprit = np.flatnonzero(indices == len(names))[:1]
            raise DataError(
                f"{block.place(column.rows_of_values(culprit)[0])}: {self.feature!r} has "
                f"{show(column.values[culprit].tolist()[0])}, which is not a date or a time"
            ) from None
        return names, indices


def keyed_blocks(
    blocks: Iterable[Block], side: str, by: Partitioning | None
) -> Iterator[tuple[Key, Block]]:
    for block in blocks:
        for partition, part in by.split(block) if by else [("", block)]:
            yield Key(side, partition), part


def _rows_of(block: Block, first: int, end: int) -> Block:
    """As if read alone: a table keeps its columns, but Examples have only their own features."""
    part = block.take(np.arange(first, end))
    if isinstance(part.source, Records):
        return replace(part, columns=[column for column in part.columns if len(column.rows)])
    return part


@lru_cache(1 << 16, typed=True)
def _name(value: Any, epoch: datetime | None, period: Period | None, zone: str) -> str:
    """Given an epoch, the value is the microseconds since then."""
    if value is None or value != value:
        return ""
    if epoch:
        value = epoch + timedelta(microseconds=value)
    text = as_text(value) if isinstance(value, bytes) else str(value)
    if period is None or not text:
        return text
    moment = _unix_time(value) if isinstance(value, int | float) else None
    return period_name(moment or datetime.fromisoformat(text), period, time_zone(zone))


def _unix_time(number: float) -> datetime | None:
    """None for a number of eight digits, which may be a date such as 20240131."""
    if logical_type := unix_type(number, number):
        return datetime.fromtimestamp(logical_type.microseconds(number) // 10**6, UTC)
    if not 10**7 <= number < 10**8:
        raise ValueError(number)
    return None
