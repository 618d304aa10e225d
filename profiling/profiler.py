"""The one pass over blocks: sample, check the records, slice, and accumulate."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from tempfile import TemporaryDirectory
from typing import Any
from zlib import crc32

import numpy as np
from tensorflow_metadata.proto.v0.schema_pb2 import Schema

from ..accumulators.accumulator import EVERYTHING, Subject
from ..accumulators.keys import Keys
from ..accumulators.logical_types import LogicalTypes
from ..accumulators.record_sample import RecordSample
from ..accumulators.settings import Settings
from ..accumulators.state import State
from ..checks.checklist import Checklist
from ..checks.constraints.relations.parts import EquallyLong
from ..checks.user.check import UserCheck
from ..checks.user.rows import Function
from ..checks.user.sql.operands import spellings
from ..checks.user.unique import Unique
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
from .composites import add_composites, composites_of
from .feeding import Feeder, SliceRows
from .groups import groups_in, measured_part, require_few_groups
from .membership import union
from .repeats import add_keys, note_join, repeats_among
from .slicing import FeatureSlicer, Slicer, slicers_of, too_many_slices
from .weights import row_weights

_FEWEST_PARTS = 64


class Profiler:
    """Adds blocks to a State, as the options say. A schema or checks turn record checks on."""

    budget_bytes = 1 << 30

    def __init__(
        self, options: StatsOptions, types: Schema | None = None, staging: str | None = None
    ) -> None:
        """Columns that the options' schema lacks are read by `types`, but not checked by it.

        Keys that must be unique wait in the folder `staging`, once they are many.
        """
        check_options(options)
        self.options, self._types, self._staging = options, types, staging
        self.parts = max(_FEWEST_PARTS, options.experimental_num_feature_partitions)
        self._slicers = slicers_of(options)
        self.settings = Settings.of(options, map(str, self._slicers))
        self.id_path = as_path(options.id_feature) if options.id_feature else None
        self._allowed = self.settings.allowed
        self._schema = SchemaIndex(options.schema)
        self._feeder = Feeder(options)
        self._group_feeder = (
            Feeder(replace(options, generators=None)) if options.checks else self._feeder
        )

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        # The rest is compiled, and is made anew on each worker.
        return Profiler, (self.options, self._types, self._staging)

    @cached_property
    def checklist(self) -> Checklist | None:
        if self.options.schema is None and not self.options.checks:
            return None
        return Checklist.of(self.options, self.settings, types=self._reading_schema())

    @property
    def _user_checks(self) -> list[UserCheck]:
        return self.checklist.user_checks if self.options.checks and self.checklist else []

    @property
    def _has_keys(self) -> bool:
        return any(isinstance(check, Unique) for check in self._user_checks)

    @cached_property
    def _composites(self) -> list[EquallyLong]:
        return composites_of(self.checklist) if self.checklist else []

    @property
    def selection(self) -> Selection:
        """What a reader has to deliver."""
        reads_all = self._allowed is None or any(s.paths is None for s in self._slicers)
        reads_all = reads_all or any(isinstance(check, Function) for check in self._user_checks)
        named = [path for name, _ in self._named_features() for path in paths_meant(name)]
        named += (
            path for c in self._user_checks for name in c.features for path in spellings(name)
        )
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
        with TemporaryDirectory() if self._has_keys else nullcontext() as staging:
            if staging:
                state.get(Subject(), Keys).staging = staging
            for block in blocks:
                self.add(state, block)
            return self.verify(state)

    def new_state(self) -> State:
        return State(self.settings)

    def check(self, block: Block) -> CheckedBlock:
        block = with_declared_types(block, self._schema)
        return CheckedBlock(block, self.checklist.check(block) if self.checklist else [])

    def add(self, state: State, block: Block) -> CheckedBlock:
        """Add a block to the state, and return its sample with what the record checks found."""
        checked = self.check(self._sample(block, state))
        block = checked.block
        weights = {name: row_weights(block, name) for name in self.settings.weight_features}
        slices = self._slice(block, state)
        groups = groups_in(checked, self.options.max_slices)
        checked.count_in(state)
        checked.note_in(state, slices, groups, self.id_path)
        add_composites(state, block, self._composites, slices)
        if self._has_keys:
            keys = state.get(Subject(), Keys)
            keys.staging = keys.staging or self._staging
            add_keys(keys, checked, self.id_path)

        block = self._allowed_part(block)
        state.read_log.add(block)
        state.get(Subject(), RecordSample).add(block)
        state.get(Subject(), LogicalTypes).add(block)
        self._feeder.fill(state, block, weights, [SliceRows(EVERYTHING, 0, block.rows)])
        if slices:
            _fill_slices(self._feeder, state, block, weights, slices)
        for check in self._user_checks:
            if rows := groups.pop(check.fingerprint, None):
                _fill_slices(self._group_feeder, state, measured_part(check, block), weights, rows)
        if len(state.groups) > self.options.max_features:  # Quicker than counting the features.
            self._limit_features(state, block.place(0) if block.rows else "the data")
        return checked

    def settle(self, part: State) -> State:
        """Shrink a part of a state, once it is merged with that part from every worker."""
        self._note_repeats(part)
        return part.settle(self.options)

    def verify(self, state: State) -> State:
        """Raise what only the whole data can show: a limit passed, or a name that is nowhere."""
        self._limit_features(state, "the data")
        self._limit_slices(state.slices, self._slicers)
        self._require_named_features(state)
        self._require_numbers_in_buckets(state)
        self._note_repeats(state)
        note_join(state, self._user_checks)
        groups = state.check_groups if self._user_checks else {}
        for check in self._user_checks:
            require_few_groups(
                check, len(groups.get(check.fingerprint, ())), self.options.max_slices
            )
        return state

    def _note_repeats(self, state: State) -> None:
        """The state must have every key whose hash is like that of one of its own."""
        keys = state.groups.get(Subject(), {}).pop(Keys.section, None)
        if keys and self.checklist:
            for repeats in repeats_among(keys, self.checklist):
                groups = groups_in(repeats, self.options.max_slices)
                repeats.note_in(state, {}, groups, self.id_path)

    def _sample(self, block: Block, state: State) -> Block:
        """The block's share of the sample, unless its reader has sampled it already."""
        if not self.settings.sample_rate or block.unsampled is not None:
            return block
        if block.origins:
            kept = sample_by_location(block.origins, self.selection)
        else:  # The content stands in for a file's name, or all workers would draw alike.
            first = state.records + state.read_log.unsampled
            salt = np.array([crc32(block.take_raw(np.arange(min(block.rows, 8))).serialize())])
            kept = sample(salt, np.arange(first, first + block.rows), self.selection)
        return replace(block.take(kept), unsampled=block.rows - len(kept))

    def _allowed_part(self, block: Block) -> Block:
        """The block without the columns that were read only for weights, slices or ids."""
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
        slices = union(assigned, block.rows).rows_by_name()
        if EVERYTHING in slices:
            raise OptionError(f"no slice can be named {EVERYTHING!r}")
        if any(Subject(name) not in state.groups for name in slices):
            finest = self._slicers[np.argmax([len(membership.names) for membership in assigned])]
            self._limit_slices(state.slices.union(slices), [finest])
        return slices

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
            raise too_many_slices(self.options.max_slices, slicers)


def _fill_slices(
    feeder: Feeder,
    state: State,
    block: Block,
    weights: dict[str, np.ndarray],
    slices: dict[str, Indices],
) -> None:
    """Accumulate all the slices at once, from one block that has their rows end to end."""
    rows = np.concatenate(list(slices.values()))
    bounds = np.cumsum([0, *map(len, slices.values())]).tolist()
    parts = [SliceRows(name, *ends) for name, ends in zip(slices, pairwise(bounds), strict=True)]
    weights = {name: of_rows[rows] for name, of_rows in weights.items()}
    feeder.fill(state, block.take(rows), weights, parts)
