"""Blocks into a State, as the options say."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from operator import itemgetter
from typing import TypeAlias
from zlib import crc32

import numpy as np

from ..accumulators.accumulator import EVERYTHING, Subject
from ..accumulators.settings import Settings
from ..accumulators.slicing import slicers_of, union
from ..accumulators.state import State
from ..accumulators.violations import BlockViolations, RecordChecks, Violations
from ..coders.arrow.sparse import is_wanted
from ..coders.blocks import Block
from ..coders.columns import Indices
from ..coders.decoding import too_many_features
from ..coders.sampling import sample, sample_by_location
from ..core.errors import OptionError, did_you_mean
from ..core.kinds import NUMERIC, Kind
from ..core.options import Selection, StatsOptions
from ..core.options.statistics import check_options
from ..core.paths import FeaturePath, as_path, paths_meant
from ..core.schema_index import SchemaIndex
from .feeding import Feeder, Part
from .weights import row_weights

# What each check, by its feature and fingerprint, found in a block.
Offences: TypeAlias = Iterable[tuple[FeaturePath, str, BlockViolations | None]]


class Profiler:
    def __init__(self, options: StatsOptions) -> None:
        check_options(options)
        self.options, self.settings = options, Settings.of(options)
        self._slicers = slicers_of(options)
        self._id_path = as_path(options.id_feature) if options.id_feature else None
        self._feeder = Feeder(options)
        self.allowed = self.settings.allowed

    def new_state(self) -> State:
        return State(self.settings)

    @property
    def selection(self) -> Selection:
        """What a reader has to deliver."""
        reads_all = self.allowed is None or any(s.paths is None for s in self._slicers)
        named = (path for name, _ in self._named_features() for path in paths_meant(name))
        return Selection(
            only=None if reads_all else frozenset(named),
            max_features=self.options.max_features,
            sample_rate=self.settings.sample_rate,
            sample_seed=self.options.sample_seed,
            schema=self.options.schema,
        )

    def _named_features(self) -> Iterator[tuple[FeaturePath, str]]:
        """The features that options name, and which option names each."""
        yield from ((path, "feature_allowlist") for path in self.settings.feature_allowlist or ())
        yield from ((as_path(name), "a weight") for name in self.settings.weight_features)
        yield from ((path, "a slice") for s in self._slicers for path in s.paths or ())
        yield from [(self._id_path, "id_feature")] if self._id_path else []
        overrides = self.settings.per_feature_weight_override
        yield from ((path, "per_feature_weight_override") for path, _ in overrides)

    def sample(self, block: Block, state: State) -> Block:
        """The block's share of the sample, unless its reader has seen to that."""
        if not self.settings.sample_rate or block.unsampled is not None:
            return block
        if block.origins:
            kept = sample_by_location(block.origins, self.selection)
        else:  # The content stands in for a file's name, lest all workers draw alike.
            seen = state.records + state.read_log.unsampled
            salt = np.array([crc32(block.take_raw(np.arange(min(block.rows, 8))).serialize())])
            kept = sample(salt, np.arange(seen, seen + block.rows), self.selection)
        return replace(block.take(kept), unsampled=block.rows - len(kept))

    def add(self, state: State, block: Block, offences: Offences) -> None:
        weights = {name: row_weights(block, name) for name in self.settings.weight_features}
        members = self._slice(block, state)
        self._note_offences(state, block, offences, members)
        if self.allowed is not None:
            wanted = [c for c in block.columns if is_wanted(c.path, self.allowed, c.kind)]
            unwanted = {column.path for column in block.columns} - {c.path for c in wanted}
            block = replace(block, columns=wanted, passed_over=(*block.passed_over, *unwanted))
        state.read_log.add(block)

        self._feeder.fill(state, block, weights, [Part(EVERYTHING, 0, block.rows)])
        if members:
            rows = np.concatenate(list(members.values()))
            bounds = np.cumsum([0, *map(len, members.values())]).tolist()
            parts = [
                Part(name, *ends) for name, ends in zip(members, pairwise(bounds), strict=True)
            ]
            weights = {name: of_rows[rows] for name, of_rows in weights.items()}
            self._feeder.fill(state, block.take(rows), weights, parts)
        if len(state.groups) > self.options.max_features:
            self._limit_features(state, block.place(0) if block.rows else "the data")

    def _slice(self, block: Block, state: State) -> dict[str, Indices]:
        """The rows of each slice."""
        if not self._slicers:
            return {}
        assigned = [slicer.assign(block) for slicer in self._slicers]
        rows, slices, names = union(assigned, block.rows)
        if EVERYTHING in names:
            raise OptionError(f"no slice can be named {EVERYTHING!r}")
        if any(Subject(name) not in state.groups for name in names):
            sizes = [len(membership.names) for membership in assigned]
            self._limit_slices(state.slices.union(names), [self._slicers[np.argmax(sizes)]])
        return dict(zip(names, np.split(rows, np.flatnonzero(np.diff(slices)) + 1), strict=False))

    def _note_offences(
        self, state: State, block: Block, offences: Offences, members: dict[str, Indices]
    ) -> None:
        for path, of_feature in groupby(offences, itemgetter(0)):
            checked = state.get(Subject(EVERYTHING, path), RecordChecks).checked
            for _, fingerprint, offence in of_feature:
                checked[fingerprint] = checked.get(fingerprint, 0) + block.rows
                for name, part in _by_slice(offence, block, members) if offence else ():
                    found = Violations.of(part, block, self._id_path)
                    state.get(Subject(name, path), RecordChecks).note(fingerprint, found)

    def verify(self, state: State) -> State:
        """Raise what only the whole data can show: a limit passed, or a name that is nowhere."""
        self._limit_features(state, "the data")
        self._limit_slices(state.slices, self._slicers)
        found = state.paths | state.read_log.passed_over
        known = found.union(SchemaIndex(self.options.schema).features)
        for path, option in sorted(self._named_features()):
            if found and known.isdisjoint(paths_meant(path)):
                name = ".".join(path)
                hint = did_you_mean(name, map(".".join, known))
                raise OptionError(f"{option} names {name!r}, which no record has{hint}")
        for facet in (f for s in self._slicers for f in getattr(s, "facets", ()) if f.edges):
            paths = paths_meant(facet.path)
            kinds = {subject.kind for subject in state.groups if subject.path in paths}
            if Kind.BYTES in kinds and kinds.isdisjoint(NUMERIC):
                raise OptionError(f"{facet.path} is BYTES, so it cannot be sliced into buckets")
        return state

    def _limit_features(self, state: State, where: str) -> None:
        if len(state.paths) > self.options.max_features:
            raise too_many_features(self.options.max_features, where)

    def _limit_slices(self, names: set[str], slicers: Sequence[object]) -> None:
        if len(names) > self.options.max_slices:
            raise OptionError(
                f"slicing by {', '.join(map(str, slicers))} gives more than "
                f"{self.options.max_slices:,} slices; list its values, give it buckets, "
                "or raise max_slices (--max-slices)"
            )


def _by_slice(
    offence: BlockViolations, block: Block, members: dict[str, Indices]
) -> Iterator[tuple[str, BlockViolations]]:
    yield EVERYTHING, offence
    for name, rows in members.items():
        is_member = np.zeros(block.rows, bool)
        is_member[rows] = True
        if offence.among is not None or is_member[offence.rows].any():
            yield name, offence.within(is_member)
