"""What a guide says about each column."""

import os
import re
import warnings
from collections.abc import Collection, Iterator, Mapping
from typing import Any, TypeAlias

from google.protobuf.message import Message

from ..core.errors import OptionError, did_you_mean
from ..core.files import PathName
from .files import load
from .messages import ColumnGuide, ColumnType, DataSpecificationGuide, Splitter
from .vocabulary import OUT_OF_DICTIONARY

Guide: TypeAlias = Message | PathName | None

CATEGORIES = ColumnType.CATEGORICAL, ColumnType.CATEGORICAL_SET
SETS = ColumnType.NUMERICAL_SET, ColumnType.CATEGORICAL_SET
_UNSUPPORTED = (
    ColumnType.NUMERICAL_LIST,
    ColumnType.CATEGORICAL_LIST,
    ColumnType.NUMERICAL_VECTOR_SEQUENCE,
)
TYPES = {type_.name: type_ for type_ in ColumnType if type_ and type_ not in _UNSUPPORTED}
_BINS = range(4, 65535)


class Guidance:
    """A guide, a label, and column guides by name that have the last word."""

    def __init__(
        self, guide: Guide, label: str | None = None, fixed: Mapping[str, Any] | None = None
    ) -> None:
        self.guide, self.label, self._fixed = _as_ours(guide), label, fixed or {}
        self._known: dict[str, Any] = {}
        for entry in self.guide.column_guides:
            _check_pattern(entry.column_name_pattern, "column_name_pattern")

    def of(self, name: str) -> Any:
        """The column's merged guide, or None if it is ignored. A type of UNKNOWN is left open."""
        if name not in self._known:
            merged = self._merge(name)
            for fault in _faults(merged) if merged else ():
                raise OptionError(f"the guide of {name!r} {fault}")
            self._known[name] = merged
        return self._known[name]

    def _merge(self, name: str) -> Any:
        entries = [entry for entry in self.guide.column_guides if _matches(entry, name)]
        for entry in entries[1:]:
            if not entry.allow_multi_match:
                raise OptionError(
                    f"the guides {entries[0].column_name_pattern!r} and "
                    f"{entry.column_name_pattern!r} both match {name!r}; if that is meant, "
                    "give the later one allow_multi_match: true"
                )
        if name in self._fixed:
            entries.append(self._fixed[name])
        merged = ColumnGuide()
        for entry in self.guide.default_column_guide, *entries:
            merged.MergeFrom(entry)
        if not entries:
            merged.ClearField("type")
        if name == self.label:
            return _as_label(merged)
        is_unwanted = self.guide.ignore_columns_without_guides and not entries
        return None if merged.ignore_column or is_unwanted else merged

    def check_names(self, names: Collection[str]) -> None:
        """Tell of what names no column in the data."""
        if self.label is not None and self.label not in names:
            hint = did_you_mean(self.label, names)
            raise OptionError(f"the label is {self.label!r}, which no record has{hint}")
        for entry in self.guide.column_guides:
            if not any(_matches(entry, name) for name in names):
                pattern = entry.column_name_pattern
                hint = did_you_mean(pattern, names)
                warnings.warn(f"the guide {pattern!r} matches no column{hint}", stacklevel=2)


def _as_ours(guide: Guide) -> Any:
    if isinstance(guide, str | os.PathLike):
        return load(guide, DataSpecificationGuide)
    if guide is None:
        return DataSpecificationGuide()
    if not isinstance(guide, Message) or guide.DESCRIPTOR.name != "DataSpecificationGuide":
        raise TypeError(
            f"a guide is a DataSpecificationGuide or a path, not {type(guide).__name__}"
        )
    return DataSpecificationGuide.FromString(guide.SerializeToString())


def _matches(entry: Any, name: str) -> bool:
    return bool(re.fullmatch(entry.column_name_pattern, name))


def _as_label(guide: Any) -> Any:
    """Training fails on a class that is not in the vocabulary."""
    guide.type = guide.type or ColumnType.CATEGORICAL
    if not guide.categorial.is_already_integerized:
        guide.categorial.min_vocab_frequency, guide.categorial.max_vocab_count = 1, -1
        guide.categorial.vocabulary_must_be_complete = True
    return guide


def _check_pattern(pattern: str, field: str) -> None:
    try:
        re.compile(pattern)
    except re.error as error:
        raise OptionError(f"{field} {pattern!r} is not a regular expression: {error}") from None


def _faults(guide: Any) -> Iterator[str]:
    limits, bins = guide.categorial, guide.discretized_numerical
    tokenizer, vocabulary = guide.tokenizer.tokenizer, limits.vocabulary
    _check_pattern(tokenizer.regex, "regex")
    if guide.type in _UNSUPPORTED:
        yield f"has the type {ColumnType(guide.type).name}; there are {', '.join(TYPES)}"
    if tokenizer.splitter == Splitter.INVALID:
        yield "has the splitter INVALID"
    if limits.number_of_already_integerized_values and not limits.is_already_integerized:
        yield "has number_of_already_integerized_values without is_already_integerized"
    if vocabulary and limits.is_already_integerized:
        yield "has a vocabulary, which an integerized column cannot have"
    if vocabulary and limits.HasField("override_most_frequent_item"):
        yield "has both a vocabulary and override_most_frequent_item"
    if len({*vocabulary, OUT_OF_DICTIONARY.decode()}) <= len(vocabulary):
        yield f"has a vocabulary that repeats an item or lists {OUT_OF_DICTIONARY.decode()}"
    if bins.maximum_num_bins not in _BINS or bins.min_obs_in_bins < 1:
        yield f"needs maximum_num_bins from {_BINS[0]} to {_BINS[-1]:,}, and min_obs_in_bins from 1"
