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
from ..results.run import Run
from .gate import Candidate, Gate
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
        _, candidate = self._judged("validate", data, at, rules, options, read_options)
        assert candidate.results.result is not None
        return candidate.results.result

    def add(
        self,
        data: Data | Profile,
        at: Time,
        *,
        options: StatsOptions | None = None,
        read_options: ReadOptions | None = None,
    ) -> None:
        """Store a partition as good, in place of any at that time. See `validate` for the rest."""
        gate, candidate = self._judged(
            "learn", data, at, (), options or StatsOptions(), read_options
        )
        candidate.partition.status = "good"
        gate.store.prepare([gate.start])
        gate.keep(candidate)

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

    def _judged(
        self,
        command: str,
        data: Data | Profile,
        at: Time,
        rules: Sequence[Rule],
        options: StatsOptions,
        reading: ReadOptions | None,
    ) -> tuple[Gate, Candidate]:
        store, reading = self._store(), reading or ReadOptions()
        gate = Gate.at(store, store.timeline.start_of(at), self._options.sensitivity)
        if isinstance(data, Profile):
            state = state_of(data)
        else:
            profiler = Profiler(options, gate.types)
            state = profiler.run(blocks_of(data, reading, profiler.selection))
        inputs = sorted(path for path, _ in state.read_log.files)
        validation = ValidationOptions(at=store.timeline.name_of(gate.start), rules=list(rules))
        output = store.folder_of(gate.start)
        run = Run(command, inputs, output, options, validation=validation, reading=reading)
        candidate = Candidate.of(run, state, gate.start)
        gate.judge(candidate)
        return gate, candidate
