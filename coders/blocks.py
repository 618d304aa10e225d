"""The unit of work inside a job: some thousands of records, as columns."""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow as pa

from ..core.files import File
from ..core.kinds import Kind
from ..core.locations import Damage
from ..core.paths import SEQUENCE, FeaturePath, paths_meant
from .columns import Column, Indices, one_for_each_row
from .lazy import LazyBatch
from .records import Origins, Records


@dataclass(eq=False)
class Block:
    rows: int
    columns: list[Column]  # One for each feature and kind.
    source: Records | LazyBatch  # What the columns were made from, row for row.
    origins: Origins | None = None  # Ascending, as read.
    files: tuple[File, ...] = ()  # The files whose start is in this block, empty ones too.
    stored_bytes: int = 0  # How much of the files it took, before inflating.
    damage: tuple[Damage, ...] = ()
    empty_rows: int = 0  # Rows of delimiters alone that were left out, and may have been records.
    passed_over: tuple[FeaturePath, ...] = ()  # Features that an allow-list left out.
    partition_columns: frozenset[FeaturePath] = frozenset()  # Those that the file's path gave.
    unsampled: int | None = None  # The records that sampling left out, once it has been done.

    @property
    def raw(self) -> Records | pa.RecordBatch:
        return self.source if isinstance(self.source, Records) else self.source.batch

    @cached_property
    def by_path(self) -> dict[FeaturePath, list[Column]]:
        columns = defaultdict(list)
        for column in self.columns:
            columns[column.path].append(column)
        return dict(columns)

    def columns_at(self, path: FeaturePath) -> list[Column]:
        """The feature's columns, of any kind.

        Every record counts as having the sequence struct, so that nothing depends on whether a
        record with feature lists happens to share its block.
        """
        if path == SEQUENCE and path not in self.by_path:
            return [one_for_each_row(SEQUENCE, Kind.STRUCT, self.rows)]
        return self.by_path.get(path, [])

    def columns_named(self, name: FeaturePath) -> list[Column]:
        """Those of the feature that an option names. A flat `a.b` goes before a struct's child."""
        return next(filter(None, map(self.columns_at, paths_meant(name))), [])

    def column(self, path: FeaturePath, *kinds: Kind) -> Column | None:
        """The feature's column of one of these kinds."""
        for column in self.columns_at(path):
            if column.kind in kinds:
                return column
        return None

    def take(self, rows: Indices) -> "Block":
        if len(rows) and (np.diff(rows) == 1).all():  # A run of rows needs no copy.
            first, end = int(rows[0]), int(rows[-1]) + 1
            columns = [column.slice(first, end) for column in self.columns]
        else:
            columns = [column.take(rows, self.rows) for column in self.columns]
        return replace(
            self,
            rows=len(rows),
            columns=columns,
            source=self.source.take(rows),
            origins=self.origins and self.origins.take(rows),
        )

    def take_raw(self, rows: Indices) -> Records | pa.RecordBatch:
        taken = self.source.take(rows)
        return taken if isinstance(taken, Records) else taken.batch

    def place(self, row: int) -> str:
        """The row's location as a message gives it."""
        return str(self.origins[row]) if self.origins else f"record {row} of the batch"
