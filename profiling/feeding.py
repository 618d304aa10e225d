"""A block's columns into the accumulators of their features."""

from collections.abc import Collection, Iterator
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pyarrow as pa

from ..accumulators.accumulator import EVERYTHING, Group, Subject
from ..accumulators.facts import Totals
from ..accumulators.features import STATISTICS
from ..accumulators.features.strings import Frequencies
from ..accumulators.generators import Generated
from ..accumulators.lift import Lift, LiftFeatures
from ..accumulators.state import State
from ..coders.arrow.dense import listed_batch
from ..coders.blocks import Block
from ..coders.columns import Column, Indices, Strings, arrow_array, one_for_each_row
from ..coders.logical.values import as_numbers
from ..core.kinds import NUMERIC, Kind
from ..core.options import StatsOptions
from ..core.paths import FeaturePath
from ..core.schema_index import SchemaIndex
from ..kernels.feeding import Sink, feed

_Form: TypeAlias = tuple[bool, bool]  # A Subject's `as_text` and `parsed`.
_AS_READ, _AS_TEXT, _PARSED = (False, False), (True, False), (False, True)


class SliceRows(NamedTuple):
    """The rows of one slice, in a block whose rows are grouped by slice."""

    slice: str
    first: int
    end: int


class Feeder:
    def __init__(self, options: StatsOptions) -> None:
        self._options = options
        schema = SchemaIndex(options.schema)
        self._categorical = set(filter(schema.is_categorical, schema.features))
        self._is_set_up = False

    def fill(
        self, state: State, block: Block, weights: dict[str, np.ndarray], parts: list[SliceRows]
    ) -> None:
        """`weights` has each weight feature's value for each row."""
        for name, first, end in parts:
            totals = {
                feature: float(of_rows[first:end].sum()) for feature, of_rows in weights.items()
            }
            state.get(Subject(name), Totals).merge(Totals(end - first, totals))
        if self._options.add_default_generators:
            self._add_columns(state, block, weights, parts)
        if self._options.generators:
            self._add_batches(state, listed_batch(block), parts)
        if self._options.label_feature:
            self._add_lift(state, block, weights, parts)

    def _add_columns(
        self, state: State, block: Block, weights: dict[str, np.ndarray], parts: list[SliceRows]
    ) -> None:
        is_whole, bounds = parts[0].slice == EVERYTHING, [p.first for p in parts] + [block.rows]
        orders = []
        for column, weight, form in self._forms(state, block):
            of_rows = weights[weight] if weight else None
            about = column.path, column.kind, column.depth, bool(weight), *form
            present = parts
            if not is_whole:
                present = [
                    parts[i] for i in np.flatnonzero(np.diff(column.rows.searchsorted(bounds)))
                ]
            ranges: list[Any] = []
            for name, first, end in present:
                group = self._group(state, (name, *about))
                statistics: Collection[Any] = group.values()
                if column.tally and is_whole and not weight:
                    frequencies = group[Frequencies.section]
                    orders.append(_by_index(frequencies, column.path, *column.tally))
                    statistics = [other for other in statistics if other is not frequencies]
                ranges.append((statistics, first, end))
                for statistic in statistics:
                    if isinstance(statistic, Sink):
                        continue
                    if is_whole:
                        statistic.add(column, of_rows, block.origins)
                    else:
                        rows = np.arange(first, end)
                        part_weights = None if of_rows is None else of_rows[rows]
                        statistic.add(column.take(rows, block.rows), part_weights, None)
            orders.append((column, of_rows, ranges))
        feed(orders)

    def _forms(self, state: State, block: Block) -> Iterator[tuple[Column, str | None, _Form]]:
        """Each column in each of its forms; without weights, and with any that it has."""
        is_weighted = bool(state.settings.weight_features)
        for column in block.columns:
            forms = [(column, _AS_READ)]
            if column.path in self._categorical and column.kind in NUMERIC:
                forms.append((column.replace(values=_digits(np.asarray(column.values))), _AS_TEXT))
            elif column.logical_type and (numbers := as_numbers(column)) is not column:
                forms.append((numbers, _PARSED))
            for values, form in forms:
                yield values, None, form
                if is_weighted and (weight := state.settings.weight_of(column.path)):
                    yield values, weight, form

    def _group(self, state: State, key: Any) -> Group:
        """The key is a Subject as a plain tuple, which is quicker to make."""
        group = state.groups.get(key)
        if group is None:
            subject = Subject(*key)
            started = (statistic.start(subject, self._options) for statistic in STATISTICS)
            group = state.groups[subject] = {s.section: s for s in started if s is not None}
        return group

    @cached_property
    def _lift_features(self) -> LiftFeatures:
        """They are found late, since a transform first checks options that have no schema yet."""
        return LiftFeatures.of(str(self._options.label_feature), SchemaIndex(self._options.schema))

    def _add_lift(
        self, state: State, block: Block, weights: dict[str, np.ndarray], parts: list[SliceRows]
    ) -> None:
        features = self._lift_features
        weight = state.settings.weight_of(features.label)
        for name, first, end in parts:
            part = block if end - first == block.rows else block.take(np.arange(first, end))
            state.get(Subject(name), Lift).add(part, features, np.ones(part.rows))
            if weight:
                weighted = state.get(Subject(name, weighted=True), Lift)
                weighted.add(part, features, weights[weight][first:end])

    def _add_batches(self, state: State, batch: pa.RecordBatch, parts: list[SliceRows]) -> None:
        generators = self._options.generators or ()
        for generator in () if self._is_set_up else generators:
            generator.setup()
        self._is_set_up = True
        size = self._options.desired_batch_size or max(batch.num_rows, 1)
        for name, first, end in parts:
            for start in range(first, end, size):
                state.get(Subject(name), Generated).add(
                    generators, batch[start : min(start + size, end)]
                )


def _by_index(sink: Frequencies, path: FeaturePath, dictionary: Strings, uses: Indices) -> Any:
    """An order to count each entry of a dictionary once, with its uses as its weight."""
    used = np.flatnonzero(uses)
    column = one_for_each_row(path, Kind.BYTES, len(used), dictionary[used])
    return column, uses[used].astype(np.float64), [([sink], 0, len(used))]


def _digits(numbers: np.ndarray) -> Strings:
    return Strings.from_arrow(arrow_array(numbers).cast(pa.large_string()))
