"""Blocks that are elements of the global window, to their one state. It merges in two levels."""

from collections.abc import Iterable, Iterator
from typing import Any

import apache_beam as beam
from apache_beam.transforms.window import GlobalWindows

from ..coders.blocks import Block
from ..core.parcels import pack
from ..jobs.aggregating import Aggregator, PartialStates, merged
from ..jobs.keys import Key


class Accumulate(beam.PTransform):
    """The aggregator may be a side input."""

    def __init__(self, aggregator: Aggregator | beam.pvalue.AsSingleton) -> None:
        super().__init__()
        self._aggregator = aggregator

    def expand(self, blocks: beam.PCollection[Block]) -> beam.PCollection:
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
            | "Assemble" >> beam.Map(_assemble, self._aggregator)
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


def _merge(group: tuple[int, Iterable[bytes]], aggregator: Any) -> tuple[int, bytes]:
    return 0, pack(aggregator.settle(merged(aggregator, group[1])))


def _empty(_: None, aggregator: Any) -> tuple[int, bytes]:
    return 0, pack(aggregator.new_state())


def _assemble(group: tuple[int, Iterable[bytes]], aggregator: Any) -> Any:
    return aggregator.verify(merged(aggregator, group[1]))
