"""Sparse and ragged tensors, laid out as TensorFlow lays them out."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import prod
from typing import Any, TypeAlias

import numpy as np

from ...core.errors import DataError, OptionError
from .dense import Dense, Shape, as_dense, as_feeder, pad, scatter, take

StaticShape: TypeAlias = tuple[int | None, ...]


class Composite(ABC):
    """A tensor made of several arrays, which are checked when it is converted, not before."""

    shape: StaticShape  # None for a size that varies, or is left open.

    @property
    @abstractmethod
    def dtype(self) -> np.dtype: ...

    @property
    @abstractmethod
    def components(self) -> tuple[Dense, ...]:
        """The arrays, in the constructor's order."""

    @abstractmethod
    def validate(self) -> None:
        """Raise a DataError unless the components fit each other and the shape."""

    def __eq__(self, other: object) -> bool:
        return (
            type(other) is type(self)
            and (self.shape, len(self.components)) == (other.shape, len(other.components))
            and all(
                a.dtype == b.dtype and np.array_equal(a, b, equal_nan=a.dtype.kind == "f")
                for a, b in zip(self.components, other.components, strict=True)
            )
        )

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={value!r}" for name, value in vars(self).items())
        return f"{type(self).__name__}({fields})"

    def _check_shape(self, actual: StaticShape) -> None:
        if len(self.shape) != len(actual) or any(
            size not in (None, found) for size, found in zip(self.shape, actual, strict=True)
        ):
            raise DataError(f"the shape is given as {self.shape}, but the components have {actual}")

    def _padding(self, default_value: Any) -> Dense:
        filler = as_feeder(default_value, self.dtype)
        if filler.size != 1:
            raise OptionError(f"padding takes one default value, not {filler.size}")
        return filler


class SparseTensor(Composite):
    """The values that are present, and where they are.

    Args:
        indices: `values[i]` is at `indices[i]`.
        values: An array of one dimension.
        dense_shape: The size of each dimension, or -1 if it is not known.
        shape: The static shape, with None for a size that is left open.

    Examples:
        >>> beamgauge.SparseTensor([[0, 1]], [7], [2, 3]).shape
        (2, 3)
    """

    def __init__(
        self, indices: Any, values: Any, dense_shape: Any, *, shape: StaticShape | None = None
    ) -> None:
        self.indices = _integers(indices, "indices").astype(np.int64, copy=False)
        self.values = as_dense(values)
        self.dense_shape = _integers(dense_shape, "dense_shape").astype(np.int64, copy=False)
        if self.indices.shape == (0,):
            self.indices = self.indices.reshape(0, self.dense_shape.size)
        self.shape = self._known_sizes() if shape is None else tuple(shape)

    @property
    def dtype(self) -> np.dtype:
        return self.values.dtype

    @property
    def components(self) -> tuple[Dense, ...]:
        return self.indices, self.values, self.dense_shape

    def _known_sizes(self) -> StaticShape:
        return tuple(None if size == -1 else size for size in self.dense_shape.ravel().tolist())

    def validate(self) -> None:
        count, rank = self.values.size, self.dense_shape.size
        shapes = [component.shape for component in self.components]
        if shapes != [(count, rank), (count,), (rank,)]:
            raise DataError(
                "indices, values and dense_shape must have the shapes (n, rank), (n,) and (rank,), "
                f"not {', '.join(map(str, shapes))}"
            )
        if (self.dense_shape < -1).any():
            raise DataError(f"dense_shape {self.dense_shape.tolist()} has a negative size")
        self._check_shape(self._known_sizes())
        if (outside := out_of_range(self.indices, self.dense_shape)).any():
            index = self.indices[outside.any(axis=1).argmax()].tolist()
            raise DataError(f"index {index} is outside dense_shape {self.dense_shape.tolist()}")

    def bounding_shape(self) -> Shape:
        """`dense_shape`, with each unknown size just large enough for the indices."""
        needed = self.indices.max(axis=0, initial=-1) + 1
        return tuple(np.where(self.dense_shape < 0, needed, self.dense_shape).tolist())

    def to_dense(self, default_value: Any = None) -> Dense:
        """The default, or else 0 or b"", fills the gaps. A repeated index is an error."""
        self.validate()
        shape = self.bounding_shape()
        places = self.indices @ np.array([prod(shape[d + 1 :]) for d in range(len(shape))], int)
        order = np.argsort(places, kind="stable")
        values, places = take(self.values, order), places[order]
        if len(repeats := order[1:][np.diff(places) == 0]):
            raise DataError(f"index {self.indices[repeats[0]].tolist()} has more than one value")
        return scatter(values, places, prod(shape), self._padding(default_value)).reshape(shape)


class RaggedTensor(Composite):
    """Nested lists.

    Args:
        flat_values: The values of all the lists, end to end.
        nested_row_splits: For each level, outermost first, where its lists start and end.
        shape: It may give a size to a level whose lists all have that length.

    Examples:
        >>> beamgauge.RaggedTensor([1, 2, 3], [[0, 2, 3]]).shape
        (2, None)
    """

    def __init__(
        self,
        flat_values: Any,
        nested_row_splits: Iterable[Any],
        *,
        shape: StaticShape | None = None,
    ) -> None:
        self.flat_values = as_dense(flat_values)
        self.nested_row_splits = tuple(_integers(s, "row splits") for s in nested_row_splits)
        if not self.nested_row_splits:
            raise DataError("a ragged tensor needs at least one level of row splits")
        self.shape = self._shape([None] * self.ragged_rank) if shape is None else tuple(shape)

    @property
    def dtype(self) -> np.dtype:
        return self.flat_values.dtype

    @property
    def components(self) -> tuple[Dense, ...]:
        return self.flat_values, *self.nested_row_splits

    @property
    def ragged_rank(self) -> int:
        return len(self.nested_row_splits)

    def _shape(self, widths: Sequence[Any]) -> tuple[Any, ...]:
        return self.nested_row_splits[0].size - 1, *widths, *self.flat_values.shape[1:]

    def validate(self) -> None:
        if {s.dtype.name for s in self.nested_row_splits} not in ({"int32"}, {"int64"}):
            raise DataError("row splits must be all int32 or all int64")
        if not self.flat_values.ndim:
            raise DataError("flat_values is a scalar, not an array")
        items, widths = len(self.flat_values), []
        stated = dict(enumerate(self.shape[1:]))
        for level, splits in reversed(list(enumerate(self.nested_row_splits))):
            is_list = splits.ndim == 1 and splits.size
            if not is_list or splits[0] or splits[-1] != items or (splits[1:] < splits[:-1]).any():
                raise DataError(f"the row splits of level {level} do not ascend from 0 to {items}")
            width = stated.get(level)
            widths.append(width if width is not None and (np.diff(splits) == width).all() else None)
            items = len(splits) - 1
        self._check_shape(self._shape(widths[::-1]))

    def bounding_shape(self) -> Shape:
        """The shape with room for the longest list of each level."""
        levels = zip(self.nested_row_splits, self.shape[1:], strict=False)
        return self._shape([width or int(np.diff(s).max(initial=0)) for s, width in levels])

    def to_dense(self, default_value: Any = None) -> Dense:
        """Each list is padded at its end with the default, or else with 0 or b""."""
        self.validate()
        filler = self._padding(default_value)
        return pad(self.flat_values, self.nested_row_splits, self.bounding_shape(), filler)

    def tolist(self) -> list[Any]:
        self.validate()
        items = self.flat_values.tolist()
        for splits in reversed(self.nested_row_splits):
            items = [items[start:end] for start, end in pairwise(splits.tolist())]
        return items


Tensor: TypeAlias = Dense | SparseTensor | RaggedTensor


def out_of_range(indices: np.ndarray, sizes: Any) -> np.ndarray:
    return (indices < 0) | ((indices >= sizes) & (sizes >= 0))


def _integers(values: Any, name: str) -> np.ndarray:
    array = np.asarray(values)
    if array.dtype.kind in "iu":
        return array
    if array.size:
        raise DataError(f"{name} must be integers, not {array.dtype}")
    return array.astype(np.int64)
