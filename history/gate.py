"""Judging one partition against those before it, and storing it."""

from bisect import bisect_left
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Self

from tensorflow_metadata.proto.v0.schema_pb2 import Schema

from ..accumulators.accumulator import Subject
from ..accumulators.record_sample import RecordSample
from ..accumulators.state import State
from ..checks.judge import OtherFindings
from ..core.paths import FeaturePath
from ..core.periods import Period
from ..results.manifest import content_hash
from ..results.results import Results
from ..results.run import Run
from ..results.staging import Shard
from ..summaries.summarizing import summarize
from .column_types import column_types, reading_schema
from .folders import time_keys
from .partition import Partition
from .stand_in import LOOKBACK, Past, assess, measure
from .store import Store

# Partitions that were not learnt are looked past, up to this many times the usual lookback.
_FARTHEST = 4


@dataclass
class Candidate:
    """A partition on its way into a history: its results, and its row."""

    results: Results
    partition: Partition

    @classmethod
    def of(cls, run: Run, state: State, start: datetime) -> Self:
        # With a schema, even an empty one, values of two kinds are no error but can be a finding.
        summary = summarize(state, replace(run.options, schema=run.options.schema or Schema()))
        log, sample = state.read_log, state.get(Subject(), RecordSample)
        keys = [FeaturePath([key]) for key in sorted(time_keys(path for path, _ in log.files))]
        partition = Partition(
            time=start.isoformat(),
            run=run.id,
            records=summary.records,
            fingerprint=content_hash(sample.hashes.tobytes() + str(sample.records).encode()),
            key_columns=[path for path in keys if path in log.partition_columns],
            types=column_types(summary),
            metrics=measure(summary, state, start),
            hide_values=run.privacy.hide_values,
        )
        return cls(Results(run, state, summary), partition)


@dataclass(frozen=True)
class Gate:
    """What the partition with one start is judged by."""

    store: Store
    start: datetime
    period: Period
    past: Sequence[Partition]  # The oldest first.
    replaced: Partition | None = None  # What an earlier run stored at that start.
    sensitivity: float = 1

    @classmethod
    def at(cls, store: Store, start: datetime, sensitivity: float = 1) -> Self:
        starts = store.starts()
        period = store.timeline.period_of(sorted({*starts, start}))
        earlier, wanted = starts[: bisect_left(starts, start)], LOOKBACK[period]
        earlier = earlier[-_FARTHEST * wanted :]
        past: list[Partition] = []
        while earlier and (lacking := wanted - sum(each.is_learnt for each in past)):
            earlier, past = earlier[:-lacking], store.read(earlier[-lacking:]) + past
        replaced = next(iter(store.read([start])), None) if start in starts else None
        return cls(store, start, period, past, replaced, sensitivity)

    @property
    def types(self) -> Schema:
        """To read the partition by."""
        return reading_schema(type_ for each in self.past if each.is_learnt for type_ in each.types)

    def judge(self, candidate: Candidate, features: Collection[FeaturePath] = ()) -> None:
        """Give it its findings and its status. Options may also name these other features."""
        results, partition = candidate.results, candidate.partition
        keys = {path for each in (*self.past, partition) for path in each.key_columns}
        assessment = assess(
            partition.metrics,
            [Past(each.start, each.metrics, each.status) for each in self.past],
            self.period,
            self.sensitivity,
            keys | results.state.read_log.passed_over,
        )
        known = {FeaturePath([type_.name]) for each in self.past for type_ in each.types}
        results.judge(OtherFindings(assessment.findings, assessment.unwatched, {*known, *features}))
        assert results.result is not None
        partition.limits, partition.findings = assessment.limits, results.result.findings
        partition.passed = results.passed
        partition.status = "good" if results.passed else "failed"

    def keep(self, candidate: Candidate, shards: Iterable[Shard] = ()) -> None:
        self.store.put(candidate.partition, candidate.results, shards)
