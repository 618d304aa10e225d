"""Records to a Profile, and a Profile to statistics."""

from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, replace
from functools import partial
from typing import Any

import apache_beam as beam
from tensorflow_metadata.proto.v0.schema_pb2 import Schema
from tensorflow_metadata.proto.v0.statistics_pb2 import DatasetFeatureStatisticsList

from ..accumulators.state import State
from ..coders.blocks import Block
from ..coders.converting import Rejected, blocks_of_batch, to_blocks
from ..core.errors import OptionError
from ..core.options import StatsOptions
from ..profiling.profile import Profile
from ..profiling.profiler import Profiler
from .base.accumulating import Accumulate
from .base.batching import BatchRecords, RecordList
from .base.elements import LargeElementCoder
from .base.transform import Deferred, Transform, derived, tally

# Its options may hold users' lambdas, which Beam's usual pickling of elements refuses.
beam.coders.registry.register_coder(Profiler, beam.coders.coders.CloudpickleCoder)


class ProfileCombineFn(beam.CombineFn):
    """Combines RecordBatches into a Profile, for use with CombinePerKey and its like.

    Args:
        options: What to compute, such as slices and weights.

    Examples:
        >>> with beam.Pipeline("FnApiRunner") as p:
        ...     keyed = p | beam.Create([("monday", batch), ("monday", batch)])
        ...     _ = keyed | beam.CombinePerKey(beamgauge.ProfileCombineFn()) | beam.Map(print)
        ('monday', <Profile: 6 records, 2 features>)
    """

    def __init__(self, options: StatsOptions | None = None) -> None:
        self._profiler = Profiler(options or StatsOptions())

    def create_accumulator(self, *args: Any) -> State:
        return self._profiler.new_state()

    def add_input(self, state: State, rows: Any, *args: Any) -> State:
        selection = self._profiler.selection
        for block in [rows] if isinstance(rows, Block) else blocks_of_batch(rows, selection):
            self._profiler.add(state, block)
        return state

    def merge_accumulators(self, states: Iterable[State], *args: Any) -> State:
        total = self._profiler.new_state()
        for state in states:
            total.absorb(state, copy=True)
        return total

    def extract_output(self, state: State, *args: Any) -> Profile:
        return Profile(self._profiler.verify(state))

    def get_accumulator_coder(self) -> beam.coders.Coder:
        return LargeElementCoder()


class _Profiling(Transform):
    """A schema or checks, here or in the options, turn record checks on."""

    options: StatsOptions | None = None
    _: KW_ONLY
    schema: Schema | Deferred | None = None
    checks: Sequence[Any] | None = None

    _suits_dask = True

    def _profile(self, rows: beam.PCollection) -> tuple[beam.PCollection, Any]:
        """The profiles, and their profiler as an argument of a ParDo."""
        options = self.options or StatsOptions()
        if options.schema is not None and self.schema is not None:
            raise OptionError("give the schema either in the options or beside them, not twice")
        if self.checks is not None:
            options = replace(options, checks=[*(options.checks or ()), *self.checks])
        if rows.windowing.windowfn.is_merging():
            raise OptionError(
                "session windows are not supported: they merge, and a batch cannot be split "
                "between them; use fixed or sliding windows"
            )
        profiler = derived("MakeProfiler", partial(_profiler, options), self.schema, Profiler)
        blocks = (
            rows
            | "BatchRecords" >> beam.ParDo(BatchRecords(options.desired_batch_size))
            | "ToBlocks" >> self._attempt(_blocks, profiler, self._lenient).with_output_types(Block)
        )
        states = blocks | "Accumulate" >> Accumulate(profiler).with_output_types(State)
        return states | "ToProfile" >> beam.Map(Profile).with_output_types(Profile), profiler


class ComputeProfile(_Profiling):
    """Tables, rows or serialized records to their Profile, for each pane of each window.

    Args:
        options: What to compute, such as slices and weights.
        schema: Check each record against it too. It may be a PCollection of one element.
        checks: Checks of your own to run on each record, as `validate` takes them.

    Examples:
        >>> with beam.Pipeline("FnApiRunner") as p:
        ...     _ = p | beam.Create(records) | beamgauge.ComputeProfile() | beam.Map(print)
        <Profile: 3 records, 2 features>
    """

    def expand(self, rows: beam.PCollection) -> beam.PCollection[Profile]:
        return self._profile(rows)[0]


class GenerateStatistics(_Profiling):
    """As ComputeProfile, and with its arguments, but gives the statistics that TFDV reads.

    Examples:
        >>> with beam.Pipeline("FnApiRunner") as p:
        ...     statistics = p | beam.Create(records) | beamgauge.GenerateStatistics()
        ...     _ = statistics | beam.Map(lambda message: print(message.datasets[0].num_examples))
        3
    """

    def expand(self, rows: beam.PCollection) -> beam.PCollection[DatasetFeatureStatisticsList]:
        profiles, profiler = self._profile(rows)
        return profiles | "ToStatistics" >> beam.Map(_statistics, profiler)


def _profiler(options: StatsOptions, schema: Schema | None) -> Profiler:
    profiler = Profiler(options if schema is None else replace(options, schema=schema))
    _ = profiler.checklist  # Refuses an unknown environment, and checks that cannot work.
    return profiler


def _blocks(rows: Any, profiler: Profiler, lenient: bool) -> Iterable[Block | Rejected]:
    if isinstance(rows, Block):
        tally("profiled", rows.rows, rows.stored_bytes)
        return [rows]
    tally("profiled", len(rows), rows.nbytes)
    records = rows.records if isinstance(rows, RecordList) else rows
    return to_blocks(records, profiler.selection, lenient)


def _statistics(profile: Profile, profiler: Any) -> DatasetFeatureStatisticsList:
    return profile.statistics(profiler.options)
