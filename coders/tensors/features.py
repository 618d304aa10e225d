"""What to parse, said as it is said to `tf.io.parse_example`. Each spec checks itself when made."""

import operator
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache, partial
from math import prod
from typing import Any, ClassVar

import numpy as np

from ...core.errors import OptionError
from ...core.kinds import Kind
from ...core.options import MAX_FEATURES
from ...core.paths import FeaturePath
from ...core.wording import count
from ..blocks import Block
from . import layouts
from .composite import Tensor
from .dense import STRING, Dense, Shape, as_dense, as_feeder
from .lists import Lists, lists_in_block
from .partitions import Partition, RowLengths, RowLimits, RowSplits, RowStarts, ValueRowIds

_KINDS: dict[Any, Kind] = {
    np.dtype(np.int64): Kind.INT,
    np.dtype(np.float32): Kind.FLOAT,
    STRING: Kind.BYTES,
}


class Feature:
    """The dtype is np.int64, np.float32 or bytes."""

    dtype: Any
    _kind: Kind
    _family: ClassVar[str]  # As in TensorFlow, a key may feed tensors of one family only.

    def __post_init__(self) -> None:
        self._set(dtype=_dtype(self.dtype, list(_KINDS), "np.int64, np.float32 or bytes"))
        self._set(_kind=_KINDS[self.dtype])

    def _set(self, **fields: Any) -> None:
        vars(self).update(fields)

    def _inputs(self, name: str) -> list[tuple[str, Kind]]:
        """The keys that the tensor of this name is made from, that of its values first."""
        return [(name, self._kind)]

    def _build(self, lists: Lists, *others: Lists) -> Tensor:
        """The tensor, from the lists of its inputs."""
        raise NotImplementedError


@dataclass(frozen=True)
class FixedLenFeature(Feature):
    """An array of [records, *shape].

    Args:
        shape: That of one record's values.
        dtype: np.int64, np.float32 or bytes.
        default_value: What a record without the feature gets. With None, that is an error.
    """

    shape: Sequence[int]
    dtype: Any
    default_value: Any = None
    _feeder: Dense | None = field(init=False, repr=False, compare=False)
    _family = "dense"

    def __post_init__(self) -> None:
        super().__post_init__()
        shape = _sizes(self.shape, "shape", 0)
        self._set(shape=shape, _feeder=_default(self.default_value, self.dtype, prod(shape)))

    def _build(self, lists: Lists, *others: Lists) -> Tensor:
        return layouts.fixed(lists, tuple(self.shape), self._feeder)


@dataclass(frozen=True)
class FixedLenSequenceFeature(Feature):
    """An array of [records, most steps, *shape], padded.

    Args:
        shape: That of one step's values.
        dtype: np.int64, np.float32 or bytes.
        allow_missing: Take a missing feature for one of no steps.
        default_value: What to pad with, if not 0 or b"".
    """

    shape: Sequence[int]
    dtype: Any
    allow_missing: bool = False
    default_value: Any = None
    _feeder: Dense = field(init=False, repr=False, compare=False)
    _family = "dense"

    def __post_init__(self) -> None:
        super().__post_init__()
        shape, given = _sizes(self.shape, "shape", 0), _default(self.default_value, self.dtype, 1)
        self._set(shape=shape, _feeder=as_feeder(given, self.dtype))

    def _build(self, lists: Lists, *others: Lists) -> Tensor:
        if not self.allow_missing:
            lists.require_present("allow_missing is not set")
        return layouts.padded(lists, tuple(self.shape), self._feeder)


@dataclass(frozen=True)
class VarLenFeature(Feature):
    """A SparseTensor with each value at [record, position], or [record, step, position].

    Args:
        dtype: np.int64, np.float32 or bytes.

    Examples:
        >>> tensors = beamgauge.parse_examples(records, {"city": beamgauge.VarLenFeature(bytes)})
        >>> tensors["city"].values.tolist()
        [b'Oslo', b'Lima', b'Oslo']
    """

    dtype: Any
    _family = "sparse"

    def _build(self, lists: Lists, *others: Lists) -> Tensor:
        return layouts.var_len(lists)


@dataclass(frozen=True)
class SparseFeature(Feature):
    """A SparseTensor of [records, *size], from features that hold its indices and its values.

    Args:
        index_key: The feature with the indices of each dimension.
        value_key: The feature with the values.
        dtype: np.int64, np.float32 or bytes.
        size: The size of each dimension, or -1 if it is not known.
        already_sorted: The indices are in order, and need no sorting.
    """

    index_key: str | Sequence[str]
    value_key: str
    dtype: Any
    size: int | Sequence[int]
    already_sorted: bool = False
    _family = "sparse"

    def __post_init__(self) -> None:
        super().__post_init__()
        keys, sizes = _listed(self.index_key), _sizes(self.size, "size", -1)
        if not keys or not all(isinstance(key, str) for key in (*keys, self.value_key)):
            raise OptionError(f"index_key and value_key must name features, in {self}")
        if len(keys) != len(sizes):
            raise OptionError(f"{count(len(keys), 'index key')} cannot fill the size {list(sizes)}")
        self._set(index_key=keys, size=sizes)

    def _inputs(self, name: str) -> list[tuple[str, Kind]]:
        return [(self.value_key, self._kind), *((key, Kind.INT) for key in self.index_key)]

    def _build(self, lists: Lists, *others: Lists) -> Tensor:
        return layouts.sparse(lists, others, _listed(self.size), not self.already_sorted)


@dataclass(frozen=True)
class RaggedFeature(Feature):
    """A RaggedTensor, with one more dimension for each partition, outermost first.

    `validate` is there for TensorFlow's sake: partitions are always checked.
    """

    dtype: Any
    value_key: str | None = None
    partitions: Sequence[Any] = ()
    row_splits_dtype: Any = np.int32
    validate: bool = False
    _family = "ragged"

    RowLengths = RowLengths
    RowLimits = RowLimits
    RowSplits = RowSplits
    RowStarts = RowStarts
    ValueRowIds = ValueRowIds

    @dataclass(frozen=True)
    class UniformRowLength:
        length: int

        def __post_init__(self) -> None:
            [vars(self)["length"]] = _sizes([self.length], "a uniform row length", 1)

    def __post_init__(self) -> None:
        super().__post_init__()
        widths = [np.int32, np.int64]
        self._set(
            partitions=_listed(self.partitions),
            row_splits_dtype=_dtype(self.row_splits_dtype, widths, "np.int32 or np.int64"),
        )
        if not isinstance(self.value_key, str | None):
            raise OptionError(f"value_key must name a feature, not be {self.value_key!r}")
        for partition in self.partitions:
            if not isinstance(partition, Partition | self.UniformRowLength):
                raise OptionError(f"{partition!r} is not a partition like RaggedFeature.RowLengths")

    def _inputs(self, name: str) -> list[tuple[str, Kind]]:
        keys = [(p.key, Kind.INT) for p in self.partitions if isinstance(p, Partition)]
        return [(name if self.value_key is None else self.value_key, self._kind), *keys]

    def _build(self, lists: Lists, *others: Lists) -> Tensor:
        keyed = iter(others)
        cuts = [
            partial(p._cut, next(keyed)) if isinstance(p, Partition) else p.length
            for p in self.partitions
        ]
        return layouts.ragged(lists, cuts, self.row_splits_dtype)


class Request:
    """Specs by name, all of the context or all of the feature lists, and the columns they read."""

    def __init__(self, features: Mapping[str, Feature], parent: FeaturePath) -> None:
        self._features = features
        self._inputs: dict[str, list[tuple[FeaturePath, Kind]]] = {}
        uses: dict[str, tuple[str, Kind]] = {}
        for name, feature in features.items():
            if not isinstance(name, str) or not isinstance(feature, Feature):
                raise OptionError(
                    f"features must map names to beamgauge's specs, not {name!r} to {feature!r}"
                )
            inputs = self._inputs[name] = []
            for key, kind in feature._inputs(name):
                use = feature._family, kind
                if uses.setdefault(key, use) != use:
                    both = " and as ".join(f"{a} {b}" for a, b in (uses[key], use))
                    raise OptionError(f"feature {key!r} is asked for both as {both}")
                inputs.append((_child(parent, key), kind))
        self.paths = [path for inputs in self._inputs.values() for path, _ in inputs]

    def lists(self, block: Block, name: str) -> list[Lists]:
        return [lists_in_block(block, path, kind) for path, kind in self._inputs[name]]

    def tensors(self, block: Block) -> dict[str, Tensor]:
        return {
            name: spec._build(*self.lists(block, name)) for name, spec in self._features.items()
        }


_child = lru_cache(maxsize=MAX_FEATURES)(FeaturePath.child)


def _listed(items: Any) -> tuple[Any, ...]:
    return tuple(items) if np.iterable(items) and not isinstance(items, str) else (items,)


def _sizes(given: Any, name: str, least: int) -> Shape:
    with suppress(TypeError):
        sizes = tuple(map(operator.index, _listed(given)))
        if all(least <= size < 1 << 63 for size in sizes):
            return sizes
    raise OptionError(f"{name} takes whole numbers of {least} or more, not {given!r}")


def _dtype(given: Any, allowed: list[Any], names: str) -> np.dtype:
    with suppress(TypeError):
        dtype = STRING if np.dtype(given).kind in "SUT" else np.dtype(given)
        if dtype in allowed:
            return dtype
    raise OptionError(f"the dtype must be {names}, not {given!r}")


def _default(given: Any, dtype: np.dtype, size: int) -> Dense | None:
    if given is None or not as_dense(given).size:
        return None
    filler = as_feeder(given, dtype)
    if filler.size != size:
        raise OptionError(f"default_value has {count(filler.size, 'value')}, but needs {size:,}")
    return filler
