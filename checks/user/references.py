"""Checks that a feature's values are among those of a file, or of a list."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import blake2b

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...accumulators.violations import BlockViolations
from ...coders.arrow.sparse import values_of
from ...coders.blocks import Block
from ...coders.columns import Column, Indices, Strings, one_for_each_row
from ...coders.hashing import Hashes, short_hashes
from ...coders.logical.detection import detect_type
from ...coders.logical.values import with_type
from ...coders.reading import read_blocks
from ...core.errors import OptionError, did_you_mean
from ...core.kinds import Kind
from ...core.options import ReadOptions, Selection
from ...core.options.checks import InCheck
from ...core.paths import FeaturePath, as_path, paths_meant
from ...core.wording import listing, show
from .check import EachRecord, Scope, UserCheck
from .sql.conditions import Answer, Answers
from .sql.operands import columns_of

MOST_VALUES = 10_000_000  # Distinct ones. Each worker holds a hash of every form of each.

_NAME = FeaturePath(["value"])  # A hash covers the feature's name, so both sides get this one.
_INTEGER = r"^(0|-?[1-9]\d{0,17})$"


def of_in(check: InCheck, place: str, scope: Scope) -> Iterator[UserCheck]:
    if isinstance(check.reference, str):
        column = check.column or check.feature
        words = f"values in the column {column} of {check.reference}"
        hashes = _hashes_of(_file_columns(check.reference, as_path(column)), check.reference)
    else:
        words = f"values among {listing(map(show, check.reference))}"
        hashes = _hashes_of(_listed_columns(check.reference), "the list")
    yield In.of([scope.path_named(check.feature)], check, place, scope, words, hashes)


@dataclass(frozen=True)
class In(EachRecord):
    words: str
    hashes: Hashes = field(repr=False, compare=False)  # Ascending.

    anomaly, fault = "REFERENCE_CHECK", "there are other values"
    stored_as = "In({path}, {digest}, {selection})"

    @property
    def demand(self) -> str:
        return self.words

    @cached_property
    def digest(self) -> str:
        return blake2b(self.hashes.tobytes()).hexdigest()

    def answers(self, block: Block) -> Answers:
        answers = np.full(block.rows, Answer.NULL, np.int8)
        for column in self._columns(block):
            hashes, rows = _value_hashes(column), column.value_rows()
            answers[rows[hashes != 0]] = Answer.TRUE
            answers[rows[self._unknown(hashes)]] = Answer.FALSE
        return answers

    def check(self, block: Block) -> BlockViolations:
        """With the offending values as examples, where those are of one kind."""
        found = super().check(block)
        for column in self._columns(block) if len(found.rows) else ():
            unknown = self._unknown(_value_hashes(column))
            unknown = unknown[np.isin(column.rows_of_values(unknown), found.rows)]
            rows = column.rows_of_values(unknown)
            if np.array_equal(np.unique(rows), found.rows):
                return found._replace(rows=rows, values=column.values[unknown])
        return found

    def _columns(self, block: Block) -> list[Column]:
        return [column for column in columns_of(block, self.path) if len(column.values)]

    def _unknown(self, hashes: Hashes) -> Indices:
        places = self.hashes.searchsorted(hashes).clip(max=len(self.hashes) - 1)
        return np.flatnonzero((self.hashes[places] != hashes) & (hashes != 0))


def _value_hashes(column: Column) -> Hashes:
    """One for each value, by what it means and not how it is held. That of NaN is 0."""
    flat = one_for_each_row(_NAME, column.kind, len(column.values), column.values)
    flat = flat.replace(logical_type=column.logical_type, typed_values=column.typed_values)
    return short_hashes([flat], len(column.values))


def _file_columns(pattern: str, name: FeaturePath) -> Iterator[Column]:
    selection = Selection(only=frozenset(paths_meant(name)), partition_columns=True)
    others, is_found = set[FeaturePath](), False
    for block in read_blocks([pattern], ReadOptions(), selection):
        others.update(block.passed_over)
        for column in block.columns_named(name):
            is_found = True
            yield column
    if others and not is_found:
        names = sorted(".".join(path) for path in others)
        hint = did_you_mean(name[0], names) or f"; it has {listing(names, 10)}"
        raise OptionError(f"{pattern} has no column {name[0]!r}{hint}")


def _listed_columns(values: list[str | bool | int | float]) -> Iterator[Column]:
    """Text may spell dates or times, as it may in a file."""
    for type_ in str, bool, int, float:
        if alike := [value for value in values if type(value) is type_]:
            column = _column_of(pa.array(alike))
            spelt = detect_type(column.values, None) if isinstance(column.values, Strings) else None
            yield with_type(column, spelt) if spelt else column


def _hashes_of(columns: Iterable[Column], source: str) -> Hashes:
    values, other_forms = _HashSet(), _HashSet()
    for column in columns:
        if len(column.values):
            values.add(_value_hashes(column))
            for form in _other_forms(column):
                other_forms.add(_value_hashes(form))
        if values.exceeds(MOST_VALUES):
            raise OptionError(f"{source} has more than {MOST_VALUES:,} distinct values")
    if not values.exceeds(0):
        raise OptionError(f"{source} has no values")
    values.add(other_forms.sorted())
    return values.sorted()


def _other_forms(column: Column) -> Iterator[Column]:
    """The data may hold the same values in another way: its file tells its own types."""
    if isinstance(column.values, Strings):
        texts = column.values.to_arrow()
        if column.typed_values is not None:
            yield _column_of(texts)
        digits = texts.filter(pc.match_substring_regex(texts, _INTEGER))
        if len(digits):
            yield _column_of(digits.cast(pa.large_string()).cast(pa.int64()))
    elif column.kind == Kind.FLOAT:
        with np.errstate(over="ignore"):
            yield column.replace(values=column.values.astype(np.float32))
    elif column.logical_type is None:
        yield _column_of(pa.array(column.values).cast(pa.large_string()))


def _column_of(array: pa.Array) -> Column:
    kind, values = values_of(_NAME, array)
    return one_for_each_row(_NAME, kind, len(array), values)


class _HashSet:
    """It is sorted only when it must be, since that costs as much as all that it holds."""

    def __init__(self) -> None:
        self._parts = [np.empty(0, np.uint64)]

    def add(self, hashes: Hashes) -> None:
        self._parts.append(hashes[hashes != 0])
        if sum(map(len, self._parts[1:])) > MOST_VALUES:
            self.sorted()

    def exceeds(self, size: int) -> bool:
        return sum(map(len, self._parts)) > size and len(self.sorted()) > size

    def sorted(self) -> Hashes:
        ordered = np.sort(np.concatenate(self._parts))
        self._parts = [np.delete(ordered, np.flatnonzero(ordered[1:] == ordered[:-1]))]
        return self._parts[0]
