"""The one pass over blocks: sample, check the records, slice, and accumulate."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from zlib import crc32

import numpy as np
from tensorflow_metadata.proto.v0.schema_pb2 import Schema

from ..accumulators.accumulator import EVERYTHING, Subject
from ..accumulators.logical_types import LogicalTypes
from ..accumulators.record_sample import RecordSample
from ..accumulators.settings import Settings
from ..accumulators.state import State
from ..checks.checklist import Checklist
from ..coders.arrow.sparse import is_wanted
from ..coders.blocks import Block
from ..coders.columns import Indices
from ..coders.decoding import too_many_features
from ..coders.logical.columns import with_declared_types
from ..coders.sampling import sample, sample_by_location
from ..core.errors import OptionError, did_you_mean
from ..core.kinds import NUMERIC, Kind
from ..core.options import Selection, StatsOptions
from ..core.options.statistics import check_options
from ..core.paths import FeaturePath, as_path, paths_meant
from ..core.schema_index import SchemaIndex
from .checked import CheckedBlock
from .feeding import Feeder, SliceRows
from .slicing import FeatureSlicer, Slicer, slicers_of, union
from .weights import row_weights

_FEWEST_PARTS = 64


class Profiler:
    """Adds blocks to a State, as the options say. A schema among them turns record checks on."""

    budget_bytes = 1 << 30

    def __init__(self, options: StatsOptions, types: Schema | None = None) -> None:
        """Columns that the options' schema lacks are read by `types`, but not checked by it."""
        check_options(options)
        self.options, self._types = options, types
        self.parts = max(_FEWEST_PARTS, options.experimental_num_feature_partitions)
        self._slicers = slicers_of(options)
        self.settings = Settings.of(options, map(str, self._slicers))
        self.id_path = as_path(options.id_feature) if options.id_feature else None
        self._allowed = self.settings.allowed
        self._schema = SchemaIndex(options.schema)
        self._feeder = Feeder(options)

    def __reduce__(self) -> tuple[type, tuple[StatsOptions, Schema | None]]:
        # The rest is compiled, and is made anew on each worker.
        return Profiler, (self.options, self._types)

    @cached_property
    def checklist(self) -> Checklist | None:
        return None if self.options.schema is None else Checklist.of(self.options, self.settings)

    @property
    def selection(self) -> Selection:
        """What a reader has to deliver."""
        reads_all = self._allowed is None or any(s.paths is None for s in self._slicers)
        named = (path for name, _ in self._named_features() for path in paths_meant(name))
        return Selection(
            only=None if reads_all else frozenset(named),
            max_features=self.options.max_features,
            sample_rate=self.settings.sample_rate,
            sample_seed=self.options.sample_seed,
            schema=self._reading_schema(),
            partition_columns=True,
        )

    def _reading_schema(self) -> Schema | None:
        if self._types is None:
            return self.options.schema
        schema = Schema()
        schema.MergeFrom(self.options.schema or Schema())
        schema.MergeFrom(self._types)  # Of two features with one name, the first counts.
        return schema

    def run(self, blocks: Iterable[Block]) -> State:
        state = self.new_state()
        for block in blocks:
            self.add(state, block)
        return self.verify(state)

    def new_state(self) -> State:
        return State(self.settings)

    def check(self, block: Block) -> CheckedBlock:
        block = with_declared_types(block, self._schema)
        return CheckedBlock(block, self.checklist.check(block) if self.checklist else [])

    def add(self, state: State, block: Block) -> CheckedBlock:
        """Gives the sampled block, with what the record checks found in it."""
        checked = self.check(self._sample(block, state))
        block = checked.block
        weights = {name: row_weights(block, name) for name in self.settings.weight_features}
        slices = self._slice(block, state)
        checked.count_in(state, slices, self.id_path)

        block = self._allowed_part(block)
        state.read_log.add(block)
        state.get(Subject(), RecordSample).add(block)
        state.get(Subject(), LogicalTypes).add(block)
        self._feeder.fill(state, block, weights, [SliceRows(EVERYTHING, 0, block.rows)])
        if slices:
            self._fill_slices(state, block, weights, slices)
        if len(state.groups) > self.options.max_features:  # Quicker than counting the features.
            self._limit_features(state, block.place(0) if block.rows else "the data")
        return checked

    def settle(self, part: State) -> State:
        """Shrink a part of a state, once it is merged with that part from every worker."""
        return part.settle(self.options)

    def verify(self, state: State) -> State:
        """Raise what only the whole data can show: a limit passed, or a name that is nowhere."""
        self._limit_features(state, "the data")
        self._limit_slices(state.slices, self._slicers)
        self._require_named_features(state)
        self._require_numbers_in_buckets(state)
        return state

    def _sample(self, block: Block, state: State) -> Block:
        """The block's share of the sample, unless its reader has sampled it already."""
        if not self.settings.sample_rate or block.unsampled is not None:
            return block
        if block.origins:
            kept = sample_by_location(block.origins, self.selection)
        else:  # The content stands in for a file's name, or all workers would draw alike.
            seen = state.records + state.read_log.unsampled
            salt = np.array([crc32(block.take_raw(np.arange(min(block.rows, 8))).serialize())])
            kept = sample(salt, np.arange(seen, seen + block.rows), self.selection)
        return replace(block.take(kept), unsampled=block.rows - len(kept))

    def _allowed_part(self, block: Block) -> Block:
        """Without the columns that were read only for weights, slices or ids."""
        if self._allowed is None:
            return block
        names = self.settings.feature_allowlist or ()
        # A name with a dot means a struct's child only if no flat feature has that name.
        shadowed = {
            path for name in names if name in block.by_path for path in paths_meant(name)[1:]
        }
        allowed = self._allowed - shadowed.difference(names)
        wanted = [c for c in block.columns if is_wanted(c.path, allowed, c.kind)]
        unwanted = {column.path for column in block.columns} - {c.path for c in wanted}
        return replace(block, columns=wanted, passed_over=(*block.passed_over, *unwanted))

    def _slice(self, block: Block, state: State) -> dict[str, Indices]:
        """The rows of each slice."""
        if not self._slicers:
            return {}
        assigned = [slicer.assign(block) for slicer in self._slicers]
        rows, slices, names = union(assigned, block.rows)
        if EVERYTHING in names:
            raise OptionError(f"no slice can be named {EVERYTHING!r}")
        if any(Subject(name) not in state.groups for name in names):
            finest = self._slicers[np.argmax([len(membership.names) for membership in assigned])]
            self._limit_slices(state.slices.union(names), [finest])
        return dict(zip(names, np.split(rows, np.flatnonzero(np.diff(slices)) + 1), strict=False))

    def _fill_slices(
        self, state: State, block: Block, weights: dict[str, np.ndarray], slices: dict[str, Indices]
    ) -> None:
        """From one block that has the rows of all the slices, end to end."""
        rows = np.concatenate(list(slices.values()))
        bounds = np.cumsum([0, *map(len, slices.values())]).tolist()
        parts = [
            SliceRows(name, *ends) for name, ends in zip(slices, pairwise(bounds), strict=True)
        ]
        weights = {name: of_rows[rows] for name, of_rows in weights.items()}
        self._feeder.fill(state, block.take(rows), weights, parts)

    def _named_features(self) -> Iterator[tuple[FeaturePath, str]]:
        """The features that options name, and which option names each."""
        for path in self.settings.feature_allowlist or ():
            yield path, "feature_allowlist"
        for name in self.settings.weight_features:
            yield as_path(name), "a weight"
        for slicer in self._slicers:
            for path in slicer.paths or ():
                yield path, "a slice"
        if self.id_path:
            yield self.id_path, "id_feature"
        for path, _ in self.settings.per_feature_weight_override:
            yield path, "per_feature_weight_override"

    def _require_named_features(self, state: State) -> None:
        found = state.paths | state.read_log.passed_over
        known = found.union(self._schema.features)
        for path, option in sorted(self._named_features()):
            if found and known.isdisjoint(paths_meant(path)):
                name = ".".join(path)
                hint = did_you_mean(name, map(".".join, known))
                raise OptionError(f"{option} names {name!r}, which no record has{hint}")

    def _require_numbers_in_buckets(self, state: State) -> None:
        slicers = [slicer for slicer in self._slicers if isinstance(slicer, FeatureSlicer)]
        for facet in (facet for slicer in slicers for facet in slicer.facets if facet.edges):
            paths = paths_meant(facet.path)
            kinds = {subject.kind for subject in state.groups if subject.path in paths}
            if Kind.BYTES in kinds and kinds.isdisjoint(NUMERIC):
                raise OptionError(f"{facet.path} is BYTES, so it cannot be sliced into buckets")

    def _limit_features(self, state: State, where: str) -> None:
        if len(state.paths) > self.options.max_features:
            raise too_many_features(self.options.max_features, where)

    def _limit_slices(self, names: set[str], slicers: Sequence[Slicer]) -> None:
        if len(names) > self.options.max_slices:
            raise OptionError(
                f"slicing by {', '.join(map(str, slicers))} gives more than "
                f"{self.options.max_slices:,} slices; list its values, give it buckets, "
                "or raise max_slices (--max-slices)"
            )
