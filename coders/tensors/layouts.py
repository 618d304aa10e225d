"""Lists to each form of tensor. Each record is checked alone, so none borrows from the next."""

from collections.abc import Sequence
from dataclasses import replace
from math import prod

import numpy as np

from ...core.errors import DataError
from ...core.wording import count
from ...kernels.splits import first_not_of_length, index_items
from ..columns import Indices
from .composite import RaggedTensor, SparseTensor, out_of_range
from .dense import Dense, Shape, pad, scatter, take
from .lists import Lists
from .partitions import Cut, check_aligned


def fixed(lists: Lists, shape: Shape, default: Dense | None) -> Dense:
    """One block of the shape for each record. The default, a value or a block, fills in."""
    blocks = _blocks(lists, shape, len(lists.present), lists.first_row_not_of(prod(shape)))
    if default is None:
        lists.require_present("it has no default value")
        return blocks
    return scatter(blocks, lists.present, lists.rows, default)


def padded(lists: Lists, shape: Shape, padding: Dense) -> Dense:
    """As many blocks as the longest record has: one for each step, or for so many values."""
    if len(lists.splits) > 1:
        splits, steps = lists.splits
        misfit = first_not_of_length(steps, np.arange(splits[-1]), prod(shape))
        blocks = _blocks(lists, shape, splits[-1], misfit)
    else:
        splits = _divided(lists, prod(shape))
        blocks = lists.values.reshape(splits[-1], *shape)
    longest = int((splits[1:] - splits[:-1]).max(initial=0))
    return pad(blocks, [splits], (lists.rows, longest, *shape), padding)


def var_len(lists: Lists) -> SparseTensor:
    """Each value at its position in its list."""
    indices, dense_shape = np.arange(lists.rows), [lists.rows]
    for rank, splits in enumerate(lists.splits, 1):
        indices, longest = index_items(splits, indices, rank)
        dense_shape.append(longest)
    return SparseTensor(indices.reshape(-1, len(dense_shape)), lists.values, dense_shape)


def sparse(lists: Lists, indexes: Sequence[Lists], sizes: Shape, sort: bool) -> SparseTensor:
    """Each value where the other features say."""
    columns = [np.repeat(np.arange(lists.rows), lists.lengths())]
    for index, size in zip(indexes, sizes, strict=True):
        check_aligned(index, lists, len(lists.splits))
        positions = np.asarray(index.values, np.int64)
        if (outside := out_of_range(positions, size)).any():
            at = outside.argmax()
            allowed = "0 or more" if size < 0 else f"from 0 to {size - 1}"
            index.refuse(index.holder(at), f"has the index {index.values[at]}, not one {allowed}")
        columns.append(positions)
    indices, values = np.column_stack(columns), lists.values
    if sort:
        order = np.lexsort(columns[::-1])
        indices, values = indices[order], take(values, order)
    return SparseTensor(indices, values, [lists.rows, *sizes])


def ragged(lists: Lists, partitions: Sequence[int | Cut], splits_dtype: np.dtype) -> RaggedTensor:
    """Each partition, outermost first, cuts the innermost lists: evenly, or as a feature says."""
    inner: list[Indices] = []
    sizes: list[int | None] = []
    for partition in reversed(partitions):
        if not isinstance(partition, int):
            outer, rows = partition(lists)
            inner.insert(0, rows)
        else:
            outer = _divided(lists, partition)
            if inner:
                inner.insert(0, np.arange(outer[-1] + 1) * partition)
            else:
                values = lists.values.reshape(outer[-1], partition, *lists.values.shape[1:])
                lists = replace(lists, values=values)
        sizes.insert(0, partition if isinstance(partition, int) else None)
        lists = replace(lists, offsets=(*lists.splits[:-1], outer))

    levels = [*lists.splits, *inner]
    if max(splits[-1] for splits in levels) >= 1 << 8 * splits_dtype.itemsize - 1:
        raise DataError(f"feature {str(lists.path)!r} is too long for {splits_dtype} row splits")
    return RaggedTensor(
        lists.values,
        [splits.astype(splits_dtype, copy=False) for splits in levels],
        shape=(lists.rows, *[None] * len(lists.splits), *sizes),
    )


def _blocks(lists: Lists, shape: Shape, number: int, misfit: int | None) -> Dense:
    """The values as so many blocks of the shape, unless an innermost list does not fit it."""
    if misfit is not None:
        has = count(lists.lengths()[misfit], "value")
        lists.refuse(misfit, f"has {has}, but its shape {list(shape)} takes {prod(shape):,}")
    return lists.values.reshape(number, *shape) if shape else lists.values


def _divided(lists: Lists, size: int) -> Indices:
    """The innermost splits, counted in groups of `size`."""
    splits = lists.splits[-1] // max(size, 1)
    if (wrong := splits[1:] * size != lists.splits[-1][1:]).any():
        at = wrong.argmax()
        lists.refuse(at, f"has {count(lists.lengths()[at], 'item')}, not a multiple of {size:,}")
    return splits
