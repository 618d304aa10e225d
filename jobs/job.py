"""One pass over files that gives a state for each key, and then takes one step for each key."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, groupby
from operator import attrgetter
from typing import Any, NamedTuple, TypeAlias

from ..coders.blocks import Block
from ..coders.formats.lakes import find_inputs
from ..core.parcels import Parcel, Unpacked, pack, spill, unpack
from ..core.progress import Reporter
from .aggregating import Aggregator, PartialStates, merged
from .keys import Key, keyed_blocks
from .planning import Assignment, Source, Workers, planning_stages, planning_start
from .stages import Addressed, Stage, run_in_threads

# What a part is named if it is no collector's.
_STATE_PART, _WHOLE_STATE = "(part of a state)", "(whole state)"
_KEYS_WORTH_A_PROCESS = 32  # They take longer than it does to start.

Collected: TypeAlias = tuple[Key, int, Any]  # Whose it is, the number of its part, and a value.
Packer: TypeAlias = Callable[[Any], Parcel]


class Collector(ABC):
    """Takes something from the blocks that is not a state. Each task has one of its own."""

    def start(self, tasks: int) -> None:  # noqa: B027
        """Told how many tasks the job has, which is the same for all of them."""

    @abstractmethod
    def add(self, key: Key, checked: Any) -> Iterable[Collected]:
        """Sees what the aggregator gave for a block: from a Profiler, a CheckedBlock."""

    def close(self) -> Iterable[Collected]:
        return ()

    def merge(self, values: Iterable[Any]) -> Any:
        """The values of one key and number from all tasks, as one. A new collector is asked."""
        return list(values)


class DataSet(NamedTuple):
    """All that a job found for one key."""

    key: Key
    state: Any
    collected: Mapping[str, list[Any]]  # By collector: its merged parts, in no order.


@dataclass(frozen=True)
class Job:
    """`finish` runs once for each key, and `conclude` once with all that it gave, on workers.

    A runner may repeat either. The states of partitions may be any number, so they wait in the
    folder `staging`, if there is one, and only their names are shuffled.
    """

    sources: Sequence[Source]
    aggregator: Aggregator
    finish: Callable[[DataSet], Any]
    conclude: Callable[[dict[Key, Any]], Any] | None = None
    collectors: Mapping[str, Callable[[], Collector]] = field(default_factory=dict)
    staging: str | None = None
    afterwards: Sequence[Stage] = ()  # The first takes what `conclude` gives.
    packer: Packer = pack  # Of the states that workers end with, and of what they are merged into.

    def stored_bytes(self) -> int:
        """The size of the input, for which its files are listed."""
        return sum(file.size for source in self.sources for file in find_inputs(source.patterns))

    def start(self) -> list[Addressed]:
        return planning_start(self.sources, self.aggregator.selection)

    def planning(self, workers: Workers, reporter: Reporter) -> list[Stage]:
        """From `start` to tasks."""
        return planning_stages(self.sources, workers, reporter)

    def work(self, reporter: Reporter) -> list[Stage]:
        """From tasks to the end. A stage is sent to workers, so each holds only what it needs."""
        return [Stage("Read", partial(_read, self.new_reader, reporter)), *self.after_reading()]

    @property
    def new_reader(self) -> Callable[..., "Reader"]:
        """Takes the number of tasks. With it, blocks that come from no file can be fed in."""
        return partial(Reader, self.aggregator, self.collectors, self.staging, self.packer)

    def after_reading(self) -> list[Stage]:
        """The last gives what `conclude` does, unless that is None."""
        aggregator, collectors = self.aggregator, self.collectors
        stages = [
            Stage("Merge", partial(_merge, aggregator, collectors, self.packer)),
            Stage("Finish", partial(_finish, aggregator, self.finish, bool(self.conclude))),
        ]
        if self.conclude:
            stages.append(Stage("Conclude", partial(_conclude, self.conclude)))
        return [*stages, *self.afterwards]

    def run_locally(self, workers: int) -> None:
        """Run it without Beam.

        Reading lets other threads run. What is done for each key does not, so many keys are
        shared among processes.
        """
        job, reporter = replace(self, packer=Unpacked), Reporter()
        read, *rest = job.work(reporter)
        reading = [*job.planning(Workers(workers), reporter), read]
        parts = run_in_threads(reading, self.start(), workers)
        processes = min(workers, len({part.key for _, part in parts}) // _KEYS_WORTH_A_PROCESS)
        if processes > 1:
            from .processes import run_in_processes  # Few jobs need all that it imports.

            run_in_processes(rest, parts, processes)
        else:
            run_in_threads(rest, parts, workers)


class _Part(NamedTuple):
    key: Key
    name: str  # Of its collector.
    parcel: Parcel


class Reader:
    """One worker's work on its blocks. It gives what the stages after reading take."""

    def __init__(
        self,
        aggregator: Aggregator,
        collectors: Mapping[str, Callable[[], Collector]],
        staging: str | None,
        packer: Packer,
        tasks: int,
        is_partitioned: bool = False,
    ) -> None:
        self._states = PartialStates(aggregator)
        self._new_collectors, self._packer, self._tasks = collectors, packer, tasks
        self._start_collectors()
        self._hand_on = (
            partial(_whole_states, staging) if is_partitioned else partial(_in_parts, aggregator)
        )

    def add(self, key: Key, block: Block) -> Iterator[Addressed]:
        checked = self._states.add(key, block)
        for name, collector in self._collectors.items():
            yield from _collected(name, collector.add(key, checked))
        yield from self._hand_on(self._states.take_excess(), pack)  # To make room.

    def next_task(self) -> Iterator[Addressed]:
        """The states go on, so that there are fewer to merge. Collectors start anew."""
        yield from self._close_collectors()
        self._start_collectors()

    def close(self) -> Iterator[Addressed]:
        yield from self._hand_on(self._states.take_all(), self._packer)
        yield from self._close_collectors()

    def _start_collectors(self) -> None:
        self._collectors = {name: new() for name, new in self._new_collectors.items()}
        for collector in self._collectors.values():
            collector.start(self._tasks)

    def _close_collectors(self) -> Iterator[Addressed]:
        for name, collector in self._collectors.items():
            yield from _collected(name, collector.close())


def _read(
    new_reader: Callable[..., Reader], reporter: Reporter, assignments: Iterable[Assignment]
) -> Iterator[Addressed]:
    in_order = sorted(assignments, key=attrgetter("number"))
    for side, (first, *others) in groupby(in_order, attrgetter("side")):
        reader = new_reader(first.tasks, is_partitioned=bool(first.by))
        for assignment in first, *others:
            if assignment is not first:
                yield from reader.next_task()
            for key, block in keyed_blocks(assignment.read(reporter), side, assignment.by):
                yield from reader.add(key, block)
        yield from reader.close()


def _in_parts(
    aggregator: Aggregator, states: list[tuple[Key, Any]], packer: Packer
) -> Iterator[Addressed]:
    """A data set may be too large for one worker to merge."""
    for key, state in states:
        parts = ((key, number, part) for number, part in state.split(aggregator.parts))
        yield from _collected(_STATE_PART, parts, packer)


def _whole_states(
    staging: str | None, states: list[tuple[Key, Any]], packer: Packer
) -> Iterator[Addressed]:
    """Partitions are many, so workers share the merging without any one of them being split."""
    parcels: Iterable[tuple[Key, Parcel]] = ((key, packer(state)) for key, state in states)
    if staging and states:
        parcels = spill(staging, states)
    for key, parcel in parcels:
        yield tuple(key), _Part(key, _WHOLE_STATE, parcel)


def _collected(
    name: str, values: Iterable[Collected], packer: Packer = pack
) -> Iterator[Addressed]:
    for key, number, value in values:
        yield (*key, name, number), _Part(key, name, packer(value))


def _merge(
    aggregator: Aggregator,
    collectors: Mapping[str, Callable[[], Collector]],
    packer: Packer,
    parts: Iterable[_Part],
) -> Iterator[Addressed]:
    remaining = iter(parts)
    key, name, first = next(remaining)
    parcels = chain([first], (part.parcel for part in remaining))
    outputs: Iterable[Parcel]
    if name == _WHOLE_STATE:  # It is merged where it is needed, and so is not written twice.
        outputs = parcels
    elif name == _STATE_PART:
        outputs = [packer(aggregator.settle(merged(aggregator, parcels)))]
    else:
        outputs = [pack(collectors[name]().merge(map(unpack, parcels)))]
    for parcel in outputs:
        yield tuple(key), _Part(key, name, parcel)


def _finish(
    aggregator: Aggregator,
    finish: Callable[[DataSet], Any],
    is_wanted: bool,
    parts: Iterable[_Part],
) -> Iterator[Addressed]:
    state, collected = aggregator.new_state(), defaultdict(list)
    for part in parts:
        if part.name in (_WHOLE_STATE, _STATE_PART):
            state.absorb(unpack(part.parcel))
        else:
            collected[part.name].append(unpack(part.parcel))
    result = finish(DataSet(part.key, aggregator.verify(state), collected))
    if is_wanted:
        yield 0, (part.key, pack(result))


def _conclude(
    conclude: Callable[[dict[Key, Any]], Any], results: Iterable[tuple[Key, bytes]]
) -> Iterable[Addressed]:
    conclusion = conclude({key: unpack(result) for key, result in sorted(results)})
    return () if conclusion is None else [(0, conclusion)]
