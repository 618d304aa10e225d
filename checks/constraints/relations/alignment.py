"""Whether the lists of two features line up, record by record."""

from collections.abc import Sequence

import numpy as np

from ....coders.columns import NO_VALUES, Column, Indices, offsets_of


def items_by_row(columns: Sequence[Column], rows: int) -> np.ndarray:
    """How many values, or steps, each row has in its outermost lists."""
    items = np.zeros(rows)
    for column in columns:
        items += np.bincount(column.rows, column.levels[0].lengths, rows)
    return items


def lists_by_row(columns: Sequence[Column], rows: int) -> Indices:
    return np.bincount(np.concatenate([NO_VALUES, *(c.rows for c in columns)]), minlength=rows)


def misaligned(ours: Sequence[Column], theirs: Sequence[Column], rows: int) -> np.ndarray:
    """For each row, whether any lengths differ, at any depth. What is missing is empty."""
    differs = np.zeros(rows, bool)
    for depth in range(max((len(column.levels) for column in (*ours, *theirs)), default=0)):
        sides = _lists(ours, depth, rows), _lists(theirs, depth, rows)
        if np.array_equal(*sides):
            continue
        differs |= np.not_equal(*(np.bincount(side[0], minlength=rows) for side in sides))
        a, b = (side[:, ~differs[side[0]]] for side in sides)
        differs[a[0, (a != b).any(axis=0)]] = True
    return differs


def _lists(columns: Sequence[Column], depth: int, rows: int) -> np.ndarray:
    """The lists that are not empty: their rows, ascending, places in those rows, and lengths."""
    found = [np.empty((3, 0), np.int64)]
    for column in columns:
        if depth >= len(column.levels):
            continue
        level = column.levels[depth]
        lists = np.flatnonzero(level.lengths)
        owners, places = column.rows_of_lists(lists, depth), np.zeros(len(lists), np.int64)
        if depth:
            outer = column.replace(levels=column.levels[:depth])
            firsts = offsets_of(np.bincount(outer.value_rows(), minlength=rows))
            places = level.slots[lists] - firsts[owners]
        found.append(np.stack([owners, places, level.lengths[lists]]))
    joined = np.concatenate(found, axis=1)
    return joined[:, joined[0].argsort(kind="stable")] if len(columns) > 1 else joined
