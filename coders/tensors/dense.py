"""Dense tensors: NumPy arrays of numbers, and their like for strings."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from math import prod
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa

from ...core.errors import OptionError
from ...kernels.spreading import spread
from ..columns import Indices, Strings

Shape: TypeAlias = tuple[int, ...]

STRING = np.dtype(object)
_NO_BYTES = np.dtype("V0")


class StringTensor:
    """Byte strings in Arrow's buffers, with a shape.

    `np.asarray`, `tolist`, indexing and comparing make `bytes` objects of them, once.
    """

    dtype = STRING

    def __init__(self, strings: Strings, shape: Shape | None = None) -> None:
        self.strings = strings
        self.shape = (len(strings.offsets) - 1,) if shape is None else shape

    def to_arrow(self) -> pa.LargeBinaryArray:
        """The strings in row-major order, without a copy."""
        return self.strings.to_arrow()

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def size(self) -> int:
        return prod(self.shape)

    @property
    def nbytes(self) -> int:
        return self.to_arrow().nbytes

    def reshape(self, *shape: Any) -> "StringTensor":
        return StringTensor(self.strings, np.empty(self.shape, _NO_BYTES).reshape(*shape).shape)

    @cached_property
    def _objects(self) -> np.ndarray:
        objects = self.to_arrow().to_numpy(zero_copy_only=False).reshape(self.shape)
        objects.flags.writeable = False
        return objects

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return self._objects.astype(dtype or STRING, copy=bool(copy))

    def tolist(self) -> Any:
        return self._objects.tolist()

    def __len__(self) -> int:
        return self.shape[0]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._objects)

    def __getitem__(self, key: Any) -> Any:
        return self._objects[key]

    def __eq__(self, other: object) -> Any:
        return self._objects == np.asarray(
            other.encode() if isinstance(other, str) else other, STRING
        )

    def __ne__(self, other: object) -> Any:
        return ~(self == other)

    def __repr__(self) -> str:
        return f"StringTensor({np.array2string(self._objects, separator=', ')})"

    def __reduce__(self) -> tuple[Any, ...]:
        # A slice would take the whole of its parent's buffers along.
        return StringTensor, (Strings.from_arrow(pa.concat_arrays([self.to_arrow()])), self.shape)


Dense: TypeAlias = np.ndarray | StringTensor


def as_dense(values: Any) -> Dense:
    """Numbers or strings, in an array or in nested lists. Text becomes UTF-8."""
    if isinstance(values, StringTensor):
        return values
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise OptionError(f"the values are not an array: {error}") from None
    if array.dtype.kind not in "OSUT":
        return array
    array = np.asarray(values, STRING)  # NumPy's own strings lose their trailing zero bytes.
    items = [value.encode() if isinstance(value, str) else value for value in array.flat]
    for item in items:
        if not isinstance(item, bytes):
            raise OptionError(f"{item!r} is not a string, nor among numbers that fit 64 bits")
    return StringTensor(Strings.of(items), array.shape)


def as_feeder(default: Any, dtype: np.dtype) -> Dense:
    """A default value, flattened, as `dtype`. None stands for 0 or the empty string."""
    if default is None:
        return as_dense([b""]) if dtype == STRING else np.zeros(1, dtype)
    given = as_dense(default).reshape(-1)
    if isinstance(given, StringTensor):
        if dtype == STRING:
            return given
    elif dtype != STRING:
        with np.errstate(all="ignore"):
            cast = given.astype(dtype)
        if (np.isfinite(cast) == np.isfinite(given) if dtype.kind == "f" else cast == given).all():
            return cast
    raise OptionError(f"the default value {default!r} does not fit {name_of(dtype)}")


def name_of(dtype: np.dtype) -> str:
    return "bytes" if dtype == STRING else dtype.name


def part(values: Dense, start: int, end: int) -> Dense:
    if isinstance(values, StringTensor):
        return StringTensor(Strings(values.strings.offsets[start : end + 1], values.strings.data))
    return values[start:end]


def take(values: Dense, positions: Indices) -> Dense:
    if isinstance(values, StringTensor):
        return StringTensor(values.strings[positions])
    return values[positions]


def scatter(values: Dense, places: Indices, count: int, filler: Dense) -> Dense:
    """`count` rows: those of `values` at ascending places, and a value or a row in the others."""
    if len(places) == count:
        return values
    shape = count, *values.shape[1:]
    if not isinstance(values, StringTensor):
        result = np.empty(shape, values.dtype)
        result.reshape(count, prod(shape[1:]))[:] = filler
        result[places] = values
        return result
    assert isinstance(filler, StringTensor)
    if len(shape) == 1 and not len(filler.strings.data):  # Empty strings move no bytes.
        _, offsets = spread(places, values.strings.offsets, count)
        return StringTensor(Strings(offsets, values.strings.data))
    pool = Strings.from_arrow(pa.concat_arrays([values.to_arrow(), filler.to_arrow()]))
    own, fillers = np.arange(values.size).reshape(values.shape), np.arange(values.size, len(pool))
    return StringTensor(pool[np.ravel(scatter(own, places, count, fillers))], shape)


def pad(values: Dense, levels: Sequence[Indices], shape: Shape, filler: Dense) -> Dense:
    """Nested lists, given by their row splits, each filled up at its end to fit the shape."""
    places = np.arange(shape[0])
    for splits, width in zip(levels, shape[1:], strict=False):
        places = (places * width - splits[:-1]).repeat(splits[1:] - splits[:-1])
        places += np.arange(len(places))
    return scatter(values, places, prod(shape[: len(levels) + 1]), filler).reshape(shape)
