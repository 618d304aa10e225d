"""A PCollection of blocks to their state, for each pane of each window."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

import apache_beam as beam
from apache_beam.transforms.window import GlobalWindows
from apache_beam.utils.timestamp import Timestamp
from apache_beam.utils.windowed_value import WindowedValue

from ...coders.blocks import Block
from ...core.parcels import pack
from ...jobs.aggregating import Aggregator, PartialStates, merged
from ...jobs.keys import Key

# In bytes. Dataflow's Streaming Engine takes elements of up to 80 MB.
_LARGEST_STATE_IN_A_STREAM = 32 << 20


class Accumulate(beam.PTransform):
    """The aggregator may be a side input."""

    def __init__(self, aggregator: Aggregator | beam.pvalue.AsSingleton) -> None:
        super().__init__()
        self._aggregator = aggregator

    def expand(self, blocks: beam.PCollection[Block]) -> beam.PCollection:
        if blocks.windowing.is_default():
            return self._in_two_levels(blocks)
        # Two levels would count twice under an accumulating trigger. Nor will a combiner do: in a
        # stream Flink sends it every block, and Dataflow cannot hold an accumulator this large.
        add = beam.ParDo(_AddByWindow(), self._aggregator)
        return (
            blocks
            | "Add" >> add.with_output_types(tuple[int, bytes])
            | "ToAssemble" >> beam.GroupByKey()
            | "Assemble" >> beam.FlatMap(_assemble, self._aggregator)
        )

    def _in_two_levels(self, blocks: beam.PCollection) -> beam.PCollection:
        parts = (
            blocks
            | "Add" >> beam.ParDo(_Add(), self._aggregator).with_output_types(tuple[int, bytes])
            | "ToMerge" >> beam.GroupByKey()
            | "Merge" >> beam.Map(_merge, self._aggregator)
        )
        # So that there is a state even where there are no records.
        empty = (
            blocks.pipeline
            | "Once" >> beam.Create([None])
            | "Empty" >> beam.Map(_empty, self._aggregator)
        )
        return (
            (parts, empty)
            | "AllParts" >> beam.Flatten()
            | "ToAssemble" >> beam.GroupByKey()
            | "Assemble" >> beam.FlatMap(_assemble, self._aggregator)
        )


class _Add(beam.DoFn):
    """Adds a bundle's blocks to one state, and hands that on in numbered parts."""

    def start_bundle(self) -> None:
        self._states: PartialStates | None = None

    def process(self, block: Block, aggregator: Any) -> Any:
        if self._states is None:
            self._states, self._parts = PartialStates(aggregator), aggregator.parts
        self._states.add(Key(), block)
        return self._in_parts(self._states.take_excess())

    def finish_bundle(self) -> Any:
        states = [] if self._states is None else self._states.take_all()
        return map(GlobalWindows.windowed_value, self._in_parts(states))

    def _in_parts(self, states: list[tuple[Key, Any]]) -> Iterator[tuple[int, bytes]]:
        for _, state in states:
            for number, part in state.split(self._parts):
                yield number, pack(part)


class _AddByWindow(beam.DoFn):
    """Hands on whole states, so that no pane can have some features of a record and not others."""

    def start_bundle(self) -> None:
        self._states: dict[Any, tuple[Any, Timestamp]] = {}  # Each with its latest block's time.

    def process(
        self,
        block: Block,
        aggregator: Any,
        timestamp: Any = beam.DoFn.TimestampParam,
        window: Any = beam.DoFn.WindowParam,
    ) -> Any:
        state, latest = self._states.get(window) or (aggregator.new_state(), timestamp)
        aggregator.add(state, block)
        self._states[window] = state, max(latest, timestamp)
        return [self._release(window)] if state.nbytes > _LARGEST_STATE_IN_A_STREAM else []

    def finish_bundle(self) -> Any:
        return map(self._release, list(self._states))

    def _release(self, window: Any) -> WindowedValue:
        state, latest = self._states.pop(window)
        return WindowedValue((0, pack(state)), latest, [window])


def _merge(group: tuple[int, Iterable[bytes]], aggregator: Any) -> tuple[int, bytes]:
    return 0, pack(aggregator.settle(merged(aggregator, group[1])))


def _empty(_: None, aggregator: Any) -> tuple[int, bytes]:
    return 0, pack(aggregator.new_state())


def _assemble(group: tuple[int, Iterable[bytes]], aggregator: Any) -> Iterator[Any]:
    """A trigger may end a window with a pane that has nothing in it. That is no data set."""
    parcels = iter(group[1])
    if first := next(parcels, None):
        yield aggregator.verify(merged(aggregator, chain([first], parcels)))
