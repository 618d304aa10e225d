"""What is known of one feature: enough for each type that it may turn out to have."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NoReturn, Self

import numpy as np
import pyarrow as pa

from ..accumulators.features.numbers import Moments
from ..accumulators.value_counts import ValueCounts
from ..coders.blocks import Block
from ..coders.columns import Column, Indices, Strings, int64_array, numbers_of, one_for_each_row
from ..coders.patterns import matching
from ..core.errors import DataError
from ..core.kinds import Kind
from ..core.wording import show
from ..kernels.feeding import feed
from .guides import CATEGORIES, SETS
from .messages import ColumnType
from .tokens import tokenize
from .vocabulary import forced_items, is_among

_NUMBER = r"(?i)^[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|nan|inf|infinity)$"
_MOST_INDICES = 2**31 - 1


@dataclass
class Feature:
    kinds: set[Kind] = field(default_factory=set)
    places: dict[Kind, str] = field(default_factory=dict)  # Of a value of each kind.
    has_lists: bool = False  # As an Example's features have, and a table's cells have not.
    lists: int = 0
    filled: int = 0  # Lists that are not empty.
    longest: int = 0
    values: int = 0

    moments: list[Moments] = field(default_factory=list)  # By position, if `is_even`.
    trues: int = 0  # Counted only while the feature may be boolean.
    is_binary: bool = True
    largest_index: int = 0
    not_index: str = ""  # Where a number is that cannot be an index, and which it is.
    occurrences: int = 0  # Of categories, in the vocabulary or not.

    @property
    def is_even(self) -> bool:
        """Whether the lists that are not empty are of one length."""
        return self.values == self.filled * self.longest

    def merge(self, other: Self) -> None:
        """The other may not be used again."""
        self.kinds |= other.kinds
        for kind, place in other.places.items():
            self.places[kind] = min(place, self.places.get(kind, place))
        self.has_lists |= other.has_lists
        self.lists += other.lists
        self.filled += other.filled
        self.longest = max(self.longest, other.longest)
        self.values += other.values
        for mine, theirs in zip(self.moments, other.moments, strict=False):
            mine.merge(theirs)
        self.moments = (self.moments or other.moments) if self.is_even else []
        self.trues += other.trues
        self.is_binary &= other.is_binary
        self.largest_index = max(self.largest_index, other.largest_index)
        self.not_index = min(filter(None, [self.not_index, other.not_index]), default="")
        self.occurrences += other.occurrences


class Reading:
    """One column of one block, as its guide has it read: a `feature`, and its exact `counts`.

    Those are of categories, or of the bytes of float32s that may be discretized. What earlier
    blocks have settled, as `known` has it, is not looked for again: wide data has short columns.
    """

    def __init__(
        self, column: Column, block: Block, guide: Any, discretize: bool, known: Feature
    ) -> None:
        self._column, self._block, self._guide, self._known = column, block, guide, known
        self.feature, self.counts = Feature(), ValueCounts()
        self.feature.has_lists = not isinstance(block.raw, pa.RecordBatch) or pa.types.is_nested(
            block.raw.schema.field(column.path[0]).type
        )
        if column.kind == Kind.NONE:
            return
        self._read_lengths()
        if not len(column.values) or guide.type in (ColumnType.HASH, ColumnType.STRING):
            return
        is_categorical = guide.type in CATEGORIES if guide.type else column.kind == Kind.BYTES
        if is_categorical and not guide.categorial.is_already_integerized:
            self._read_categories()
            return
        if is_categorical or guide.type in (ColumnType.UNKNOWN, ColumnType.NUMERICAL_SET):
            self._read_indices()
        if not is_categorical:
            self._read_numbers()
            is_open = discretize and not guide.type
            may_be_cut = is_open or guide.type == ColumnType.DISCRETIZED_NUMERICAL
            if may_be_cut and self.feature.longest == 1:
                self._count_numbers()

    def _read_lengths(self) -> None:
        column, feature, lengths = self._column, self.feature, self._column.levels[0].lengths
        feature.kinds = {column.kind}
        feature.lists, feature.values = len(lengths), len(column.values)
        feature.filled = int(np.count_nonzero(lengths))
        is_single = feature.values == feature.filled
        feature.longest = min(feature.values, 1) if is_single else int(lengths.max())
        if feature.values and column.kind not in self._known.places:
            feature.places = {column.kind: self._place(0)}
        if feature.longest > 1 and self._guide.type not in (ColumnType.UNKNOWN, *SETS):
            self._refuse_lists(f"a {ColumnType(self._guide.type).name} column")

    def _read_numbers(self) -> None:
        feature, numbers = self.feature, self._float32s
        if np.count_nonzero(is_infinite := np.isinf(numbers)):
            self._refuse(is_infinite, "which is not finite as a 32-bit float")
        if self._known.is_binary or self._guide.type == ColumnType.BOOLEAN:
            feature.trues = int(np.count_nonzero(numbers >= 0.5))
            feature.is_binary = bool(((numbers == 0) | (numbers == 1)).all())
        if feature.is_even and self._known.is_even:
            # Each position is a stretch of one long column.
            by_position, rows = numbers.reshape(-1, feature.longest).T.ravel(), feature.filled
            column = one_for_each_row(self._column.path, Kind.FLOAT, len(numbers), by_position)
            feature.moments = [Moments(False) for _ in range(feature.longest)]
            stretches = (([m], i * rows, (i + 1) * rows) for i, m in enumerate(feature.moments))
            feed([(column, None, list(stretches))])

    def _count_numbers(self) -> None:
        numbers = self._float32s[~np.isnan(self._float32s)] + np.float32(0)  # -0 becomes 0.
        self.counts.count(Strings(4 * np.arange(len(numbers) + 1), numbers.view(np.uint8)))

    def _read_indices(self) -> None:
        numbers = self._numbers
        if self._known.not_index:
            return
        is_index = (numbers >= 0) & (numbers < _MOST_INDICES) & (numbers == np.floor(numbers))
        if is_index.all():
            self.feature.largest_index = int(numbers.max())
        else:  # Whether that is a fault depends on the type.
            self.feature.not_index = self._finding(int(np.argmin(is_index)))

    def _read_categories(self) -> None:
        guide, texts = self._guide, self._texts
        if guide.HasField("tokenizer") and self.feature.longest > 1:
            self._refuse_lists("a column with a tokenizer")
        groups: Iterable[tuple[Strings, Indices]] = [(texts, np.arange(len(texts)))]
        # A cell can hold a set only as text, so there the default tokenizer is implied.
        has_tokenizer = guide.HasField("tokenizer") or not self.feature.has_lists
        if guide.type == ColumnType.CATEGORICAL_SET and has_tokenizer:
            groups = tokenize(texts, guide.tokenizer.tokenizer)
        for items, sources in groups:
            self.feature.occurrences += len(items)
            self.counts.count(self._allowed(items, sources))

    def _allowed(self, items: Strings, sources: Indices) -> Strings:
        limits = self._guide.categorial
        if not limits.vocabulary:
            return items
        is_listed = is_among(items, forced_items(limits))
        if limits.vocabulary_must_be_complete and not is_listed.all():
            finding = self._finding(sources[np.argmin(is_listed)])
            raise DataError(f"{finding}, which the guide's complete vocabulary does not cover")
        return items[np.flatnonzero(is_listed)]

    @cached_property
    def _numbers(self) -> np.ndarray:
        values = self._column.values
        if not isinstance(values, Strings):
            return values
        if not (is_number := matching(values, _NUMBER)).all():
            self._refuse(~is_number, "but the guide asks for numbers")
        return numbers_of(values.to_arrow().cast(pa.float64()), np.float64)

    @cached_property
    def _float32s(self) -> np.ndarray:
        if self._numbers.dtype != np.float64:  # Nothing else can overflow.
            return self._numbers.astype(np.float32, copy=False)
        with np.errstate(over="ignore"):
            return self._numbers.astype(np.float32)

    @property
    def _texts(self) -> Strings:
        """Numbers are spelt as Yggdrasil will spell them to look them up."""
        values = self._column.values
        if isinstance(values, Strings):
            return values
        if self._column.kind == Kind.INT:
            return Strings.from_arrow(int64_array(values).cast(pa.large_string()))
        distinct, indices = np.unique(values, return_inverse=True)
        return Strings.of([b"%g" % number for number in distinct.tolist()])[indices]

    def _place(self, index: int) -> str:
        return self._block.place(self._column.rows_of_values(np.array([index]))[0])

    def _finding(self, index: int) -> str:
        [value] = self._column.values[np.array([index])].tolist()
        return f"{self._place(index)}: {self._column.path[0]!r} has {show(value)}"

    def _refuse(self, is_bad: np.ndarray, why: str) -> NoReturn:
        raise DataError(f"{self._finding(int(np.argmax(is_bad)))}, {why}")

    def _refuse_lists(self, what: str) -> NoReturn:
        level = self._column.levels[0]
        first = np.argmax(level.lengths > 1)
        raise DataError(
            f"{self._block.place(level.slots[first])}: {self._column.path[0]!r} has "
            f"{level.lengths[first]:,} values, but {what} has one in a record"
        )
