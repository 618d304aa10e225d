"""A history, from Python."""

import os
from collections.abc import Sequence
from dataclasses import replace

import pyarrow as pa
from tensorflow_metadata.proto.v0.schema_pb2 import Schema

from ..checks.findings import ValidationResult
from ..coders.reading import Data, blocks_of
from ..core.files import PathName
from ..core.options import HistoryOptions, ReadOptions, Rule, StatsOptions, ValidationOptions
from ..core.periods import Period, Time
from ..profiling.profile import Profile, state_of
from ..profiling.profiler import Profiler
from ..results.results import Results
from ..results.run import Run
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

    Example:
        history = beamgauge.History("history")
        if history.validate(frame, at="2024-05-17").passed():
            history.add(frame, at="2024-05-17")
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
        data: Data | Profile,
        at: Time,
        *,
        schema: Schema | None = None,
        rules: Sequence[Rule] = (),
        options: StatsOptions | None = None,
        read_options: ReadOptions | None = None,
    ) -> ValidationResult:
        """Judge a partition against the good and accepted ones before it. Nothing is stored.

        Args:
            data: A frame, a table, paths, or a Profile.
            at: A date or a time within the partition, or its text in ISO 8601.
            schema: One that the data must pass too.
            rules: Severities and tolerances, which may name a feature and a metric.
            options: How to profile the data, such as by slices or only some features.
            read_options: How to read files.
        """
        options = options or StatsOptions()
        options = replace(options, schema=options.schema if schema is None else schema)
        gate = self._gate(at)
        results = _profiled("validate", data, gate, rules, options, read_options)
        gate.judge(Partition.of(results, gate.start), results)
        assert results.result is not None
        return results.result

    def add(
        self,
        data: Data | Profile,
        at: Time,
        *,
        options: StatsOptions | None = None,
        read_options: ReadOptions | None = None,
    ) -> None:
        """Store a partition as good, in place of any at that time. See `validate` for the rest."""
        gate = self._gate(at)
        results = _profiled("learn", data, gate, (), options or StatsOptions(), read_options)
        partition = gate.judge(Partition.of(results, gate.start), results, as_good=True)
        gate.store.prepare([gate.start])
        gate.store.put(partition, results)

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
        """Anew each time, since other runs may have changed the history."""
        return Store(self.folder, self._options.timezone, self._period)

    def _gate(self, at: Time) -> Gate:
        store = self._store()
        return Gate.at(store, store.timeline.start_of(at), self._options.sensitivity)


def _profiled(
    command: str,
    data: Data | Profile,
    gate: Gate,
    rules: Sequence[Rule],
    options: StatsOptions,
    reading: ReadOptions | None,
) -> Results:
    reading = reading or ReadOptions()
    if isinstance(data, Profile):
        state = state_of(data)
    else:
        profiler = Profiler(options, gate.types)
        state = profiler.run(blocks_of(data, reading, profiler.selection))
    inputs = sorted(path for path, _ in state.read_log.files)
    validation = ValidationOptions(at=gate.start.isoformat(), rules=list(rules))
    output = gate.store.folder_of(gate.start)
    run = Run(command, inputs, output, options, validation=validation, reading=reading)
    return unjudged(run, state)
