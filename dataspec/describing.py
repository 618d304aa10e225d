"""A finished state to its dataspec."""

import math
import warnings
from collections import Counter
from typing import Any

import numpy as np

from ..accumulators.features.numbers import Moments
from ..accumulators.value_counts import ValueCounts
from ..core.errors import DataError, OptionError
from ..core.kinds import Kind
from ..core.wording import count, show
from .boundaries import boundaries
from .features import Feature
from .guides import CATEGORIES, Guidance
from .messages import ColumnSpec, ColumnType, DataSpecification
from .state import DataSpecState
from .vocabulary import vocabulary

# A feature of several kinds has the first of these that it has.
_DTYPES = {Kind.BYTES: "DTYPE_BYTES", Kind.FLOAT: "DTYPE_FLOAT32", Kind.INT: "DTYPE_INT64"}


def describe(state: DataSpecState, guidance: Guidance) -> Any:
    guidance.check_names({*state.features, *state.ignored})
    if state.damaged:
        places = count(state.damaged, "damaged place")
        warnings.warn(f"passed over {places}, first {state.first_damage}", stacklevel=2)
    dataspec = DataSpecification(created_num_rows=state.rows)
    columns = [_Column(name, state, guidance) for name in sorted(state.features)]
    dataspec.columns.extend(c.spec() for c in columns if c.type and not c.is_unstacked)
    for column in columns:
        if column.is_unstacked:
            column.unstack(dataspec)
    for name, uses in Counter(column.name for column in dataspec.columns).items():
        if uses > 1:
            raise DataError(f"{name!r} names both a feature and a position of an unstacked one")
    return dataspec


class _Column:
    def __init__(self, name: str, state: DataSpecState, guidance: Guidance) -> None:
        self._name, self._state, self._feature = name, state, state.features[name]
        self._guide, self._whole_guide = guidance.of(name), guidance.guide
        found = self._guide.type or self._detect()
        unstacks = self._whole_guide.unstack_numerical_set_as_numericals
        is_stack = found == ColumnType.NUMERICAL_SET and unstacks
        self.is_unstacked = is_stack and _is_vector(self._feature)
        self._is_index_set = is_stack and not self.is_unstacked
        self.type = ColumnType.CATEGORICAL_SET if self._is_index_set else found

    @property
    def _numerical(self) -> ColumnType:
        discretize = self._whole_guide.detect_numerical_as_discretized_numerical
        return ColumnType.DISCRETIZED_NUMERICAL if discretize else ColumnType.NUMERICAL

    def _detect(self) -> ColumnType:
        feature, guide = self._feature, self._whole_guide
        if Kind.BYTES in feature.places and len(feature.places) > 1:
            found = " and ".join(f"{k} in {place}" for k, place in sorted(feature.places.items()))
            raise DataError(f"{self._name!r} is {found}; give it a type in a guide")
        if guide.ignore_unknown_type_columns and not (feature.has_lists or feature.values):
            return ColumnType.UNKNOWN
        if Kind.BYTES in (feature.places or feature.kinds):
            return ColumnType.CATEGORICAL_SET if feature.longest > 1 else ColumnType.CATEGORICAL
        if feature.longest > 1:
            return ColumnType.NUMERICAL_SET
        if feature.is_binary and not guide.detect_boolean_as_numerical:
            return ColumnType.BOOLEAN
        return self._numerical

    def spec(self) -> Any:
        feature, guide, present = self._feature, self._guide, self._feature.lists
        kinds = (feature.places or feature.kinds) if feature.has_lists else ()
        dtype = next((dtype for kind, dtype in _DTYPES.items() if kind in kinds), None)
        spec = ColumnSpec(
            type=self.type, name=self._name, is_manual_type=bool(guide.type), dtype=dtype
        )
        if self.type in (ColumnType.NUMERICAL, ColumnType.DISCRETIZED_NUMERICAL):
            [moments] = feature.moments or [Moments(False)]
            present = int(moments.weight)
            self._describe_numbers(spec, moments, self._state.numbers[self._name])
        elif self.type == ColumnType.NUMERICAL_SET:  # No learner reads its statistics.
            _set(spec.numerical, mean=0, min_value=0, max_value=0, standard_deviation=0)
        elif self.type == ColumnType.BOOLEAN:
            _set_counts(spec.boolean, count_true=feature.trues, count_false=present - feature.trues)
        elif self.type in CATEGORIES:
            present = feature.filled if self.type == ColumnType.CATEGORICAL else present
            self._describe_categories(spec.categorical, self._state.rows - present)
        if self.type == ColumnType.DISCRETIZED_NUMERICAL:
            bins = guide.discretized_numerical
            _set(
                spec.discretized_numerical,
                maximum_num_bins=bins.maximum_num_bins,
                min_obs_in_bins=bins.min_obs_in_bins,
            )
        if guide.type == ColumnType.CATEGORICAL_SET and guide.HasField("tokenizer"):
            spec.tokenizer.CopyFrom(guide.tokenizer.tokenizer)
        _set_counts(spec, count_nas=self._state.rows - present)
        return spec

    def unstack(self, dataspec: Any) -> None:
        """Add a column for each position."""
        dataspec.unstackeds.add(
            original_name=self._name,
            begin_column_idx=len(dataspec.columns),
            size=self._feature.longest,
            type=self._numerical,
        )
        for position, moments in enumerate(self._feature.moments):
            name = f"{self._name}__{position:05}"
            spec = dataspec.columns.add(type=self._numerical, name=name, is_unstacked=True)
            self._describe_numbers(spec, moments, ValueCounts())
            _set_counts(spec, count_nas=self._state.rows - int(moments.weight))

    def _describe_numbers(self, spec: Any, moments: Moments, counts: ValueCounts) -> None:
        mean, deviation = (moments.mean, moments.deviation) if moments.weight else [math.nan] * 2
        low, high = moments.extremes if moments.weight else (0, 0)
        _set(spec.numerical, mean=mean, min_value=low, max_value=high, standard_deviation=deviation)
        if spec.type == ColumnType.DISCRETIZED_NUMERICAL:
            packed, totals = counts.totals()
            values = packed.data[packed.offsets[0] : packed.offsets[-1]].view(np.float32)
            order, bins = values.argsort(), self._guide.discretized_numerical
            limits = bins.maximum_num_bins, bins.min_obs_in_bins
            cuts = boundaries(values[order], totals[order].astype(np.int64), mean, *limits)
            spec.discretized_numerical.boundaries.extend(cuts)
            spec.discretized_numerical.original_num_unique_values = len(values)

    def _describe_categories(self, spec: Any, missing: int) -> None:
        limits, items = self._guide.categorial, {}
        if self._guide.HasField("categorial") and not self._is_index_set:
            _set(
                spec,
                min_value_count=limits.min_vocab_frequency,
                max_number_of_unique_values=limits.max_vocab_count,
                is_already_integerized=False,
            )
        if limits.is_already_integerized or self._is_index_set:
            self._describe_indices(spec)
        else:
            counted = self._state.categories[self._name]
            items = vocabulary(counted, self._feature.occurrences, limits)
            _describe_items(spec, items)
        if limits.HasField("override_most_frequent_item"):
            item = limits.override_most_frequent_item.str_value.encode()
            if missing or item not in items:
                why = "has missing values" if missing else f"has no {show(item)} in its vocabulary"
                raise OptionError(f"override_most_frequent_item cannot be: {self._name!r} {why}")
            spec.most_frequent_value = list(items).index(item)

    def _describe_indices(self, spec: Any) -> None:
        limits = self._guide.categorial
        if self._feature.not_index:
            why = (
                "the guide says is_already_integerized"
                if limits.is_already_integerized
                else "lists of numbers that differ in length are a set of indices, unless a guide "
                "gives them a type or ignore_column"
            )
            raise DataError(f"{self._feature.not_index}, which is not an index; {why}")
        size = max(self._feature.largest_index + 1, limits.number_of_already_integerized_values)
        _set(spec, number_of_unique_values=size, is_already_integerized=True)


def _is_vector(feature: Feature) -> bool:
    """Whether the feature has one length, and not 0, wherever it is."""
    return bool(feature.moments) and feature.filled == feature.lists


def _describe_items(spec: Any, items: dict[bytes, int]) -> None:
    counts = list(items.values())
    spec.number_of_unique_values = len(items)
    spec.most_frequent_value = max([*range(1, len(items)), 0], key=counts.__getitem__)
    for item, index in sorted(zip(items, range(len(items)), strict=True)):
        spec.items.add(key=item, value={"index": index, "count": counts[index]})


def _set(message: Any, **fields: Any) -> None:
    for name, value in fields.items():
        setattr(message, name, value)


def _set_counts(message: Any, **counts: int) -> None:
    """Yggdrasil leaves a count of 0 unset."""
    _set(message, **{name: number for name, number in counts.items() if number})
