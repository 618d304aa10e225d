"""Hashes of records, by their values and the names of their features.

The file's format and the order of columns make no difference. A number is the same as INT and as
FLOAT, and a single value is the same as a list of it. A null, an empty list and a lone NaN are all
the same as an absent feature. docs/results.md describes the hash as a stored format.
"""

from collections.abc import Iterable, Iterator
from typing import TypeAlias

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ..core.kinds import Kind
from ..kernels.hashing import add_hashes
from .columns import Column, Indices, Level, Strings, Values, int64_array, numbers_of, present
from .logical.values import as_numbers

Hashes: TypeAlias = NDArray[np.uint64]

_SEEDS = (0x6A09E667F3BCC908, 0xBB67AE8584CAA73B)


def short_hashes(columns: Iterable[Column], rows: int) -> Hashes:
    """The first half of each row's hash, at half the cost. It is enough for estimates."""
    return _hashes(_comparable(columns), rows, _SEEDS[0])


def full_hashes(columns: Iterable[Column], rows: int) -> Hashes:
    """Each row's 128 bits, as two words, which are 0 if it has no value in these columns.

    Hashes add up: that of two sets of columns is the sum of theirs, word by word.
    """
    columns = _comparable(columns)
    return np.stack([_hashes(columns, rows, seed) for seed in _SEEDS], axis=1)


def _hashes(columns: list[Column], rows: int, seed: int) -> Hashes:
    sums = np.zeros(rows, np.int64)
    add_hashes(columns, seed, sums)
    return sums.view(np.uint64)


def _comparable(columns: Iterable[Column]) -> list[Column]:
    """The columns in forms that do not depend on how a file holds their values."""
    forms: list[Column] = []
    for column in columns:
        if column.typed_values is None:
            forms.append(column)
        elif column.kind == Kind.BYTES:
            forms.append(as_numbers(column))
            if column.typed_values.null_count:  # Text that is not of its type stays text.
                misfits = np.delete(np.arange(len(column.values)), present(column.typed_values))
                forms.append(_part(column, misfits, Kind.BYTES, column.values[misfits]))
        else:
            forms += _decimals(column, column.typed_values)
    return forms


def _decimals(column: Column, exact: pa.Array) -> Iterator[Column]:
    """Long ids would run together as floats. They count as CSV gives them: integers, or text."""
    sizes = np.abs(np.asarray(column.values))
    is_long = sizes >= 2**53
    if not is_long.any():
        yield column
        return
    is_integer = is_long & (sizes < 2**63) & (exact.type.scale == 0)
    short, whole, rest = map(np.flatnonzero, (~is_long, is_integer, is_long & ~is_integer))
    integers = numbers_of(exact.take(int64_array(whole)).cast(pa.int64()), np.int64)
    texts = Strings.from_arrow(exact.take(int64_array(rest)).cast(pa.string()))
    yield _part(column, short, Kind.FLOAT, column.values[short])
    yield _part(column, whole, Kind.INT, integers)
    yield _part(column, rest, Kind.BYTES, texts)


def _part(column: Column, kept: Indices, kind: Kind, values: Values) -> Column:
    """The column's lists, with these values in place of the kept ones, and without the others."""
    *outer, inner = column.levels
    levels = (*outer, Level(inner.slots, np.searchsorted(kept, inner.offsets)))
    return Column(column.path, kind, levels, values)
