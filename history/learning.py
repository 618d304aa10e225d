"""Filling a history from old data in one job, and the backtest that comes of it.

Each partition is measured by itself, and waits in the staging folder. Once all are measured, runs
of them are dealt to workers, which judge each against those before it and store it.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from ..accumulators.state import State
from ..checks.read_warnings import read_warnings, set_aside
from ..checks.result import ValidationResult
from ..coders.blocks import Block
from ..coders.columns import Indices
from ..core import files
from ..core.errors import DataError, did_you_mean
from ..core.options import HistoryOptions, ValidationOptions
from ..core.options.fields import as_flags
from ..core.parcels import Spilled, spill, unpack
from ..core.paths import FeaturePath
from ..core.periods import Period
from ..core.serializing import from_json, to_json
from ..jobs.keys import Key, Partitioning
from ..jobs.stages import Addressed, Stage
from ..reports.partitions import ListedPartition
from ..results.results import Results
from ..results.run import Run
from ..results.staging import Shard
from .folders import time_of_file
from .gate import Gate, unjudged
from .limits import farthest
from .partition import Partition
from .review import listed_partition
from .store import Store
from .timeline import Timeline

BACKTESTS = "backtests"

_PARTITIONS_IN_A_BATCH = 32


@dataclass(frozen=True)
class ByFolder(Partitioning):
    """Partitions by the time in each file's folders. `feature` is a folder's key, or empty."""

    def assign(self, block: Block) -> tuple[list[str], Indices]:
        assert block.origins is not None
        timeline, known = Timeline(self.period, self.zone), {"": 0}
        moments = (time_of_file(path, self.feature or None) for path in block.origins.files)
        names = (timeline.start_of(moment).isoformat() if moment else "" for moment in moments)
        numbers = np.array([known.setdefault(name, len(known)) for name in names], np.int64)
        return list(known), numbers[block.origins.file_indices]


class Backtest(Struct):
    """What the gate would have said of each partition that one run stored."""

    period: Period
    partitions: list[ListedPartition]
    unplaced: ValidationResult  # The records that have no time, and what could not be read.


class _Measured(NamedTuple):
    partition: Spilled
    state: Spilled


class _Outcome(NamedTuple):
    features: frozenset[FeaturePath]
    value: _Measured | ValidationResult  # The latter for the records that are in no partition.


class _Batch(NamedTuple):
    starts: Sequence[datetime]
    measured: Mapping[datetime, _Measured]  # These, and those that they may be compared with.
    features: frozenset[FeaturePath]  # Of all the partitions.
    unplaced: ValidationResult  # It only passes through, on its way to the backtest.


@dataclass(frozen=True)
class Learning:
    """The steps of the job that follow the profiling of each partition."""

    run: Run  # Its output is the history.
    options: HistoryOptions
    by: Partitioning
    period: Period | None  # If one was asked for.

    def measure(self, key: Key, state: State) -> _Outcome:
        features, log = frozenset(state.paths), state.read_log
        if not key.partition:
            result = ValidationResult(records=state.records, set_aside=set_aside(log))
            result.findings += read_warnings(log, state.records)
            return _Outcome(features | log.passed_over, result)
        store = self._store()
        partition = Partition.of(unjudged(self.run, state), store.timeline.start_of(key.partition))
        partition.status = store.decision_on(partition) or "good"
        places = dict(spill(self.run.staging, [("partition", partition), ("state", state)]))
        return _Outcome(features, _Measured(**places))

    def stages(self) -> list[Stage]:
        """The stages that follow `measure`. The first takes what that gave for all the keys."""
        return [
            Stage("Deal", self._deal),
            Stage("Store", self._judge_and_store),
            Stage("Backtest", self._write_backtest),
        ]

    def backtest(self) -> Backtest:
        """Read the backtest that the job has stored."""
        return from_json(files.read(self._backtest_path), Backtest)

    @property
    def daily_flags(self) -> list[str]:
        """What `validate` needs to take a later partition of the same data."""
        at = [] if isinstance(self.by, ByFolder) else ["--at", "TIME"]
        return [*at, *as_flags(self.run.reading)]

    @property
    def _backtest_path(self) -> str:
        return files.join(self.run.output, BACKTESTS, f"{self.run.id}.json")

    def _store(self) -> Store:
        return Store(self.run.output, self.options.timezone, self.period)

    def _deal(self, gathered: Iterable[dict[Key, _Outcome]]) -> Iterator[Addressed]:
        [outcomes], store = gathered, self._store()
        features = frozenset().union(*(outcome.features for outcome in outcomes.values()))
        measured, unplaced = {}, ValidationResult(records=0)
        for key, (_, value) in outcomes.items():
            if isinstance(value, _Measured):
                measured[store.timeline.start_of(key.partition)] = value
            else:
                unplaced = value
        if not measured:
            name = self.by.feature
            hint = did_you_mean(name, {".".join(path) for path in features} - {name})
            raise DataError(f"no record has a time in {name or 'its folders'!r}{hint}")
        starts = sorted(measured)
        store.prepare(starts)
        reach = farthest(store.timeline.period_of(starts))
        for number, first in enumerate(range(0, len(starts), _PARTITIONS_IN_A_BATCH)):
            end = first + _PARTITIONS_IN_A_BATCH
            near = {start: measured[start] for start in starts[max(first - reach, 0) : end]}
            yield number, _Batch(starts[first:end], near, features, unplaced)

    def _judge_and_store(self, batches: Iterable[_Batch]) -> Iterator[Addressed]:
        for batch in batches:
            store = _StoreWithNew(self.run.output, batch.measured)
            listed = {start: self._stored(store, start, batch) for start in batch.starts}
            yield 0, (listed, batch.unplaced)

    def _stored(self, store: Store, start: datetime, batch: _Batch) -> ListedPartition:
        validation = replace(self.run.validation or ValidationOptions(), at=start.isoformat())
        run = replace(self.run, output=store.folder_of(start), validation=validation)
        results = unjudged(run, unpack(batch.measured[start].state))
        gate, [partition] = Gate.at(store, start, self.options.sensitivity), store.read([start])
        partition = gate.judge(partition, results, as_good=True, features=batch.features)
        store.put(partition, results)
        return listed_partition(partition, store, run.privacy)

    def _write_backtest(
        self, batches: Iterable[tuple[dict[datetime, ListedPartition], ValidationResult]]
    ) -> Iterable[Addressed]:
        parts, (unplaced, *_) = zip(*batches, strict=True)
        listed = {start: each for part in parts for start, each in part.items()}
        starts = sorted(listed)
        period = self._store().timeline.period_of(starts)
        backtest = Backtest(period, [listed[start] for start in starts], unplaced)
        files.write(self._backtest_path, to_json(backtest))
        files.remove_folder(self.run.staging)
        return ()


class _StoreWithNew(Store):
    """A history as it will be once the measured partitions are stored. Each is read once."""

    def __init__(self, folder: str, measured: Mapping[datetime, _Measured]) -> None:
        super().__init__(folder)
        self._measured = measured
        self._starts = sorted({*super().starts(), *measured})
        self._partitions: dict[datetime, Partition] = {}

    def starts(self) -> list[datetime]:
        return self._starts

    def put(self, partition: Partition, results: Results, shards: Iterable[Shard] = ()) -> None:
        super().put(partition, results, shards)
        self._partitions[partition.start] = partition

    def read(self, starts: Sequence[datetime]) -> list[Partition]:
        unread = [start for start in starts if start not in self._partitions]
        new = [unpack(self._measured[s].partition) for s in unread if s in self._measured]
        old = super().read([start for start in unread if start not in self._measured])
        self._partitions |= {partition.start: partition for partition in new + old}
        return [self._partitions[start] for start in starts if start in self._partitions]
