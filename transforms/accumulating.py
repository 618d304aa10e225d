"""The pass over data in the global window."""

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from typing import Any

import apache_beam as beam
from apache_beam.transforms.window import GlobalWindows
from apache_beam.typehints import KV

from ..accumulators.state import State
from ..coders.blocks import Block
from ..core.options import Rule
from ..profiling.profiler import Profiler
from ..profiling.sorting import SortedBlock
from . import elements  # noqa: F401 (registers our coders)

# What a worker holds before it hands partial profiles on.
_BUDGET_BYTES = 1 << 30
_BLOCKS_BETWEEN_WEIGHINGS = 16
_PARTITIONS = 64


class _Accumulate(beam.DoFn):
    """Profiles a bundle, and hands the result on in parts that are keyed by slice and feature."""

    def __init__(self, rules: Sequence[Rule] | None) -> None:
        self._rules = rules

    def start_bundle(self) -> None:
        self._state: State | None = None
        self._blocks = 0

    def process(self, block: Block, profiler: Profiler) -> Any:
        self._partitions = max(_PARTITIONS, profiler.options.experimental_num_feature_partitions)
        self._state = self._state or profiler.new_state()
        checked = profiler.add(self._state, block)
        if self._rules is not None:
            yield beam.TaggedOutput("sorted", SortedBlock.of(checked, self._rules))
        self._blocks += 1
        if self._blocks % _BLOCKS_BETWEEN_WEIGHINGS == 0 and self._state.nbytes > _BUDGET_BYTES:
            yield from self._flush()

    def finish_bundle(self) -> Any:
        return map(GlobalWindows.windowed_value, self._flush())

    def _flush(self) -> Iterator[tuple[int, State]]:
        state, self._state = self._state, None
        return state.split(self._partitions) if state else iter(())


def _merge_part(parts: tuple[int, Iterable[State]], profiler: Profiler) -> State:
    """What comes out of a shuffle is a copy, so it is free to change."""
    return reduce(State.absorb, parts[1]).settle(profiler.options)


def _assemble(_: bytes, parts: Iterable[State], profiler: Profiler) -> State:
    """A runner may cache a side input, so nothing in it may change."""
    state = profiler.new_state()
    for part in parts:
        state.join(part)
    return profiler.verify(state)


class ProfileBlocks(beam.PTransform):
    """Blocks to their "state", merged in two levels.

    Given rules, it also gives each block with its failing rows, as "sorted". The profiler may be a
    side input.
    """

    def __init__(
        self, profiler: Profiler | beam.pvalue.AsSingleton, rules: Sequence[Rule] | None = None
    ) -> None:
        super().__init__()
        self._profiler, self._rules = profiler, rules

    def expand(self, blocks: beam.PCollection) -> Any:
        accumulate = beam.ParDo(_Accumulate(self._rules), self._profiler)
        outputs = blocks | "Accumulate" >> accumulate.with_outputs("sorted", main="parts")
        outputs.parts.element_type, outputs.sorted.element_type = KV[int, State], SortedBlock
        parts = (
            outputs.parts
            | "GroupParts" >> beam.GroupByKey()
            | "MergeParts" >> beam.Map(_merge_part, self._profiler)
        )
        # From an impulse, so that there is a state even where there are no records.
        assemble = beam.Map(_assemble, beam.pvalue.AsIter(parts), self._profiler)
        state = blocks.pipeline | "Once" >> beam.Impulse() | "Assemble" >> assemble
        return {"state": state, "sorted": outputs.sorted}
