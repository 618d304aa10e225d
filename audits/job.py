"""An audit as one job, which every entry point runs."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from functools import partial
from operator import attrgetter
from typing import Any

import pyarrow as pa

from ..accumulators.state import State
from ..checks.checklist import Checklist
from ..coders.arrow.sparse import block_from_batch
from ..core.errors import OptionError
from ..core.options import AuditOptions, Rule, Selection, StatsOptions
from ..jobs.job import Collector, DataSet, Job
from ..jobs.keys import Key
from ..jobs.planning import Source
from ..jobs.stages import Addressed
from ..profiling.profiler import Profiler
from ..summaries.summarizing import summarize
from .content import Content
from .findings import result_of
from .findings.evidence import Evidence, Side
from .joining import AuditJoin, JoinResult
from .observations import Observations, Observer
from .result import AuditResult
from .roles import SERVING, TEST, TRAIN


@dataclass(frozen=True)
class Audited:
    """The result, and what a results folder needs beside it."""

    result: AuditResult
    evidence: Evidence
    state: State  # Of the training data.


@dataclass(frozen=True)
class Auditor:
    options: AuditOptions
    sides: Collection[str]
    profiling: StatsOptions = field(default_factory=StatsOptions)
    rules: Sequence[Rule] = ()

    def __post_init__(self) -> None:
        if SERVING in self.sides and not self.options.id:
            raise OptionError("serving records are paired with training records by id: give the id")
        self._checklist().require_sound()

    def _checklist(self) -> Checklist:
        return Checklist(self.profiling.schema, rules=self.rules)

    @property
    def selection(self) -> Selection:
        return Profiler(self.profiling).selection

    def no_records(self) -> list[Addressed]:
        """What a reader gives for no records. With it, a job concludes if nothing is read."""
        reader = self.job(None, None).new_reader(1)
        return [*reader.add(Key(TRAIN), block_from_batch(pa.record_batch({}))), *reader.close()]

    def job(
        self,
        content: Content | None,
        staging: str | None,
        then: Callable[[Audited], Any] = attrgetter("result"),
        sources: Sequence[Source] = (),
    ) -> Job:
        """`content` is needed if there is test data. A worker calls `then` at the end."""
        collectors: dict[str, Callable[[], Collector]] = {
            "observations": partial(Observer, self.options),
            "join": partial(AuditJoin, self.options, content, SERVING in self.sides, staging),
        }
        conclude = partial(self._conclude, then)
        return Job(sources, Profiler(self.profiling), _unchanged, conclude, collectors, staging)

    def _conclude(self, then: Callable[[Audited], Any], found: dict[Key, DataSet]) -> Any:
        empty = DataSet(Key(), Profiler(self.profiling).new_state(), {})
        data = {side: found.get(Key(side), empty) for side in self.sides}
        joined = JoinResult()
        for partition in data[TRAIN].collected.get("join", ()):
            for portion in partition:
                joined.merge(portion)
        sides = {side: self._side(side, data[side]) for side in self.sides}
        evidence = Evidence(self.options, joined, sides[TRAIN], sides.get(TEST), sides.get(SERVING))
        return then(Audited(result_of(evidence, self._checklist()), evidence, data[TRAIN].state))

    def _side(self, name: str, data: DataSet) -> Side:
        [observations] = data.collected.get("observations") or [Observations(self.options, name)]
        return Side(name, summarize(data.state, self.profiling), observations)


def _unchanged(data: DataSet) -> DataSet:
    return data
