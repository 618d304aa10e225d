"""Judging one partition against those before it, and storing it."""

from bisect import bisect_left
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Self

from msgspec import structs
from tensorflow_metadata.proto.v0.schema_pb2 import Schema

from ..accumulators.state import State
from ..checks.baselines import Baseline
from ..checks.judge import OtherFindings
from ..core import files
from ..core.options import HistoryOptions
from ..core.paths import FeaturePath
from ..core.periods import Period, Time, usual_period
from ..results.manifest import PlaceInHistory
from ..results.results import Results
from ..results.run import Run
from ..results.staging import Shard
from ..summaries.summarizing import summarize
from .column_types import reading_schema
from .limits import LOOKBACK, Past, assess, worth_reading
from .partition import Partition
from .store import Store
from .trends import trends_of

_MOST_FINDINGS = 20  # In a row. The results folder has them all.
_MOST_TRENDS = 50  # A report has room for no more.
_ACCEPTED = "These records were accepted after an earlier run."


def enter(
    options: HistoryOptions,
    at: Time,
    run: Run,
    state: State,
    shards: Iterable[Shard] = (),
    baselines: Sequence[Baseline] = (),
) -> Results:
    """Judge a partition and store it. A run with a folder of its own gets the results there too."""
    store = Store(options.required(), options.timezone)
    gate = Gate.at(store, store.timeline.start_of(at), options.sensitivity)
    results = replace(unjudged(run, state), baselines=list(baselines))
    partition = gate.judge(Partition.of(results, gate.start), results)
    store.prepare([gate.start])
    if files.real_path(run.output) == files.real_path(store.folder_of(gate.start)):
        store.put(partition, results, shards)
    else:
        store.put(partition, results)
        results.publish(shards)
    return results


def unjudged(run: Run, state: State) -> Results:
    # With a schema, even an empty one, values of two kinds are no error but can be a finding.
    options = replace(run.options, schema=run.options.schema or Schema())
    return Results(run, state, summarize(state, options))


@dataclass(frozen=True)
class Gate:
    """What the partition with one start is judged by."""

    store: Store
    start: datetime
    period: Period
    past: Sequence[Partition]  # The oldest first.
    sensitivity: float

    @classmethod
    def at(cls, store: Store, start: datetime, sensitivity: float = 1) -> Self:
        starts = store.starts()
        period = store.timeline.period or usual_period(sorted({*starts, start}))
        earlier = worth_reading(starts[: bisect_left(starts, start)], start, period)
        past: list[Partition] = []
        while earlier and (lacking := LOOKBACK[period] - sum(each.is_learnt for each in past)):
            earlier, past = earlier[:-lacking], store.read(earlier[-lacking:]) + past
        return cls(store, start, period, past, sensitivity)

    @property
    def types(self) -> Schema:
        """The types that the learnt partitions had, by which this one is to be read."""
        return reading_schema(type_ for each in self.past if each.is_learnt for type_ in each.types)

    def judge(
        self,
        partition: Partition,
        results: Results,
        *,
        as_good: bool = False,
        features: Collection[FeaturePath] = (),
    ) -> Partition:
        """Give the results their findings, and return the partition with its verdict.

        Rules may name these features too, beside those of the partition and of the past.
        """
        keys = {path for each in (*self.past, partition) for path in each.key_columns}
        assessment = assess(
            partition.metrics,
            self.start,
            [Past(each.start, each.metrics, each.status) for each in self.past],
            self.period,
            self.sensitivity,
            keys | results.state.read_log.passed_over,
            (results.run.validation and results.run.validation.rules) or (),
        )
        decision, findings = self.store.decision_on(partition), assessment.findings
        if decision == "accepted":  # A task that is run again once it is accepted must pass.
            findings = [
                structs.replace(each, severity="note", advice=_ACCEPTED) for each in findings
            ]
        known = {path for each in self.past for path in each.features}.union(features)
        results.judge(OtherFindings(findings, assessment.unwatched, known))
        assert results.result is not None
        partition = structs.replace(
            partition,
            status=decision or ("good" if as_good or results.passed else "failed"),
            passed=results.passed,
            findings=results.result.findings[:_MOST_FINDINGS],
            metrics=assessment.metrics,
            limits=assessment.limits,
            series_at_fault=assessment.series[:_MOST_FINDINGS],
        )
        results.place = self._place()
        results.trends = trends_of(
            assessment.series[:_MOST_TRENDS], [*self.past, partition], self.store.timeline
        )
        return partition

    def _place(self) -> PlaceInHistory:
        timeline, last_two = self.store.timeline, [*(p.start for p in self.past[-1:]), self.start]
        return PlaceInHistory(
            history=self.store.folder,
            at=timeline.name_of(self.start),
            period=self.period,
            compared_with=sum(each.is_learnt for each in self.past),
            missing_before=sum(1 for _ in timeline.missing(last_two, self.period)),
        )
