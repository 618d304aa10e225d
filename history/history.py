"""A history, from Python."""

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import pyarrow as pa
from tensorflow_metadata.proto.v0.schema_pb2 import Schema

from ..checks.result import ValidationResult
from ..core.files import PathName
from ..core.options import HistoryOptions, ReadOptions, Rule, StatsOptions, ValidationOptions
from ..core.periods import Period, Time
from ..profiling.failing import remember_rows
from ..profiling.profiler import Profiler
from ..results.data import DataOrProfile, state_for
from ..results.results import Results
from ..results.run import Run
from ..schemas.files import schema_from
from .gate import Gate, unjudged
from .partition import Partition
from .store import Store
from .table import metrics_table


class History:
    """Partitions of a data set over time, from which the limits of the next one are learnt.

    It is the same folder that `beamgauge validate --history` and `beamgauge learn` use.

    Args:
        folder: Where it is kept, on a disk or a bucket. It is made when it is first added to.
        period: "hour", "day", "week" or "month". By default the gaps between partitions tell.
        timezone: Whose clocks a new history goes by, such as "Europe/Paris". The default is UTC.
        sensitivity: Above 1 narrows the learnt limits, and below 1 widens them.

    Examples:
        >>> history = beamgauge.History("history")
        >>> history.add(frame, at="2024-05-16")
        >>> history.validate(frame, at="2024-05-17").passed()
        True
    """

    def __init__(
        self,
        folder: PathName,
        *,
        period: Period | None = None,
        timezone: str | None = None,
        sensitivity: float = 1,
    ) -> None:
        self.folder, self._period = os.fspath(folder), period
        self._options = HistoryOptions(timezone=timezone, sensitivity=sensitivity)
        self._store()  # To refuse at once what does not fit the folder.

    def __repr__(self) -> str:
        return f"History({self.folder!r})"

    def validate(
        self,
        data: DataOrProfile,
        at: Time,
        *,
        schema: Schema | PathName | None = None,
        checks: Sequence[Any] | None = None,
        rules: Sequence[Rule] = (),
        options: StatsOptions | None = None,
        read_options: ReadOptions | None = None,
    ) -> ValidationResult:
        """Judge a partition against the good and accepted ones before it. Nothing is stored.

        Args:
            data: A frame of pandas, polars or Arrow; paths; a Profile; or a results folder.
            at: A date or a time within the partition, or its text in ISO 8601.
            schema: A schema that the data must pass too, or the path of one.
            checks: Checks of your own, as `beamgauge.validate` takes them.
            rules: Severities and tolerances, which may name a feature and a metric.
            options: How to profile the data, such as by slices or only some features.
            read_options: How to read the data, if it is files.
        """
        options = options or StatsOptions()
        if schema is not None:
            options = replace(options, schema=schema_from(schema))
        if checks is not None:
            options = replace(options, checks=checks)
        _, _, results = self._judged(data, at, rules, options, read_options)
        assert results.result is not None
        return remember_rows(results.result, data, options, rules)

    def add(
        self,
        data: DataOrProfile,
        at: Time,
        *,
        options: StatsOptions | None = None,
        read_options: ReadOptions | None = None,
    ) -> None:
        """Store a partition as good, in place of any at that time. See `validate` for the rest."""
        options = options or StatsOptions()
        store, partition, results = self._judged(data, at, (), options, read_options)
        store.prepare([partition.start])
        store.put(partition, results)

    def accept(self, at: Time) -> None:
        """Learn from a partition that failed or was rejected, so that the next like it passes."""
        self._store().accept(at)

    def reject(self, at: Time) -> None:
        """Learn nothing from a partition, whatever its verdict was."""
        self._store().reject(at)

    def metrics(self) -> pa.Table:
        """A row for each metric of each partition, with the limits that it was judged by.

        The columns are `at`, `status`, `feature`, `metric`, `key`, `value`, `min` and `max`.
        """
        store = self._store()
        return metrics_table(store.read(store.starts()), store.timeline)

    def _store(self) -> Store:
        """The store is opened anew each time, since other runs may have changed the history."""
        return Store(self.folder, self._options.timezone, self._period)

    def _judged(
        self,
        data: DataOrProfile,
        at: Time,
        rules: Sequence[Rule],
        options: StatsOptions,
        reading: ReadOptions | None,
    ) -> tuple[Store, Partition, Results]:
        store = self._store()
        gate = Gate.at(store, store.timeline.start_of(at), self._options.sensitivity)
        state = state_for(data, Profiler(options, gate.types), reading)
        run = Run(
            "learn",
            sorted(path for path, _ in state.read_log.files),
            store.folder_of(gate.start),
            options,
            validation=ValidationOptions(
                at=store.timeline.moment_of(at).isoformat(), rules=[*rules]
            ),
            reading=reading or ReadOptions(),
        )
        results = unjudged(run, state)
        return store, gate.judge(Partition.of(results, gate.start), results, as_good=True), results
