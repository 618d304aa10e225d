"""The job of `profile` and `validate`: one pass, and then a worker publishes the results."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import TypeAlias

from tensorflow_metadata.proto.v0.schema_pb2 import Schema

from ..accumulators.state import State
from ..checks.checklist import Checklist
from ..core.options import Rule
from ..core.paths import FeaturePath
from ..jobs.job import Collected, Collector, DataSet, Job
from ..jobs.keys import Key, Partitioning
from ..jobs.planning import Source
from ..profiling.checked import CheckedBlock
from ..profiling.preview import require_checked_features
from ..profiling.profiler import Profiler
from ..profiling.sorting import SortedBlock
from ..results.quarantine import Quarantine
from ..results.quarantine.shards import with_common_columns
from ..results.results import Results
from ..results.run import Run
from ..results.staging import Shard

# What a worker does with the state of one data set, and with its shards for the quarantine.
Step: TypeAlias = Callable[[Key, State, list[Shard]], object]


def results_job(run: Run) -> Job:
    return profiling_job(run, partial(_publish, run))


def profiling_job(
    run: Run, step: Step, *, types: Schema | None = None, by: Partitioning | None = None
) -> Job:
    profiler, collectors = Profiler(run.options, types, run.staging), {}
    if run.validation and run.validation.quarantine:
        rules = Checklist.of(run.options, profiler.settings, run.validation.rules or ()).rules
        collectors["shards"] = partial(DraftShards, run.staging, rules, profiler.id_path)
    if run.validation:
        require_checked_features(profiler, run.inputs, run.reading)
    sources = [Source(run.inputs, run.reading, by=by)]
    return Job(sources, profiler, partial(_finish, step), None, collectors, run.staging)


def _finish(step: Step, data: DataSet) -> object:
    shards = [shard for part in data.collected["shards"] for shard in part]
    return step(data.key, data.state, shards)


def _publish(run: Run, _: Key, state: State, shards: list[Shard]) -> None:
    Results.of(run, state).publish(shards)


class DraftShards(Collector):
    """Writes a task's share of the quarantine. A failed attempt's drafts are never named."""

    def __init__(self, staging: str, rules: Sequence[Rule], id_path: FeaturePath | None) -> None:
        self._staging, self._rules, self._id_path = staging, rules, id_path
        self._quarantines: dict[Key, Quarantine] = {}

    def add(self, key: Key, checked: CheckedBlock) -> Iterable[Collected]:
        if key not in self._quarantines:
            self._quarantines[key] = Quarantine(self._staging, self._id_path)
        self._quarantines[key].write(SortedBlock.of(checked, self._rules))
        return ()

    def close(self) -> Iterable[Collected]:
        return [(key, 0, drafts.close()) for key, drafts in self._quarantines.items()]

    def merge(self, values: Iterable[list[Shard]]) -> list[Shard]:
        return with_common_columns(shard for shards in values for shard in shards)
