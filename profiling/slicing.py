"""The ways to slice: by features' values, by buckets, or by a user's function."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..coders.arrow.dense import listed_batch
from ..coders.arrow.sparse import block_from_batch
from ..coders.blocks import Block
from ..coders.columns import (
    Column,
    Indices,
    Strings,
    int64_array,
    numbers_of,
)
from ..coders.lazy import take_rows
from ..core.errors import OptionError
from ..core.kinds import NUMERIC, Kind
from ..core.logical_types import show_value
from ..core.options import StatsOptions
from ..core.paths import FeaturePath, as_path
from ..core.wording import as_text, show
from .membership import Membership, union

_ROW_COLUMN = "##ROW##"


class Slicer(ABC):
    @property
    @abstractmethod
    def paths(self) -> Sequence[FeaturePath] | None:
        """The features that it reads, or None if it may read any."""

    @abstractmethod
    def assign(self, block: Block) -> Membership: ...

    def __call__(self, batch: pa.RecordBatch) -> Iterator[tuple[str, pa.RecordBatch]]:
        """A slicer is also a slice function, so that users can build their own on it."""
        members = union([self.assign(block_from_batch(batch))], batch.num_rows)
        for name, rows in members.rows_by_name().items():
            yield name, take_rows(batch, rows)


@dataclass(frozen=True)
class Facet:
    """One feature's part in a slice: any of its values, one of those listed, or a bucket."""

    path: FeaturePath
    values: tuple[str, ...] | None = None
    edges: tuple[float, ...] = ()
    rivals: tuple[str, ...] = ()  # The other features that slices are named after.
    spells_floats_out: bool = False  # As TFDV does: 1.0 and not 1, with every digit of a double.

    @classmethod
    def parse(cls, text: str) -> Self:
        if "=" in text:
            name, values = text.split("=", 1)
            return cls(as_path(name), tuple(values.split(",")))
        name, _, listed = text.rpartition(":")
        try:
            edges = tuple(map(float, listed.split(","))) if name else ()
        except ValueError:
            edges = ()  # The colon is part of the feature's name.
        if not all(low < high for low, high in pairwise((-np.inf, *edges, np.inf))):
            raise OptionError(f"the edges of the slice {text!r} must be finite and ascend")
        return cls(as_path(name if edges else text), None, edges)

    def __str__(self) -> str:
        if self.spells_floats_out:
            return f"{replace(self, spells_floats_out=False)} (named as by TFDV)"
        if self.values is not None:
            return f"{self.path}={','.join(self.values)}"
        return f"{self.path}:{','.join(map(show, self.edges))}".removesuffix(":")

    def assign(self, block: Block) -> Membership:
        columns = [column for column in block.columns_named(self.path) if len(column.values)]
        fitting = [column for column in columns if column.kind in NUMERIC or not self.edges]
        return union(map(self._assign, fitting), block.rows)

    def _assign(self, column: Column) -> Membership:
        slices, labels = self._buckets(column) if self.edges else _distinct(column)
        rows = column.value_rows()
        if self.values is not None or self.edges:
            listed = set(self.values or filter(None, labels))
            listed |= set(map(_as_number, listed)) if column.kind in NUMERIC else set()
            names = self._written(labels, column)
            is_wanted = [not listed.isdisjoint(pair) for pair in zip(labels, names, strict=True)]
            kept = np.array(is_wanted)[slices]
            rows, slices = rows[kept], slices[kept]
        if self.spells_floats_out and column.kind == Kind.FLOAT:
            as_held = np.asarray(column.values).dtype.type
            labels = [repr(float(as_held(label))) for label in labels]
        return Membership(rows, slices, list(map(self._name, self._written(labels, column))))

    def _written(self, labels: list[str], column: Column) -> list[str]:
        """A slice of times is named as people write them, and not by a count of days."""
        logical_type = column.logical_type
        if self.edges or column.kind != Kind.INT or not (logical_type and logical_type.is_temporal):
            return labels
        return [show_value(int(label), logical_type) for label in labels]

    @property
    def feature(self) -> str:
        return ".".join(self.path)

    def _name(self, label: str) -> str:
        """A value that spells a rival's name is quoted, or two slices could share one name."""
        name = f"{self.feature}_{label}"
        is_ambiguous = any(
            f"_{rival}_" in f"_{label}_"
            or (rival.startswith(f"{self.feature}_") and name.startswith(f"{rival}_"))
            or label.startswith(("'", '"'))
            for rival in self.rivals
        )
        return f"{self.feature}_{label!r}" if is_ambiguous else name

    def _buckets(self, column: Column) -> tuple[Indices, list[str]]:
        values, bounds = np.asarray(column.values), [-np.inf, *self.edges, np.inf]
        edges = np.array(self.edges, values.dtype if values.dtype.kind == "f" else float)
        labels = [f"[{show(low)}, {show(high)})" for low, high in pairwise(bounds)]
        buckets = np.where(np.isnan(values), len(labels), edges.searchsorted(values, "right"))
        return buckets, [*labels, ""]


def _as_number(text: str) -> str:
    """The name that a slice of numbers gives this value: 1.0 and true are both 1."""
    try:
        return {"true": "1", "false": "0"}.get(text.lower()) or show(float(text))
    except ValueError:
        return text


def _distinct(column: Column) -> tuple[Indices, list[str]]:
    if isinstance(column.values, Strings):
        encoded = pc.dictionary_encode(column.values.to_arrow())
        labels = list(map(as_text, encoded.dictionary.to_pylist()))
        return numbers_of(encoded.indices, np.int32).astype(np.int64), labels
    distinct, indices = np.unique(column.values + 0, return_inverse=True)  # -0 becomes 0.
    return indices, list(map(show, distinct.tolist()))


@dataclass(frozen=True)
class FeatureSlicer(Slicer):
    """Slices by features' values, and names them as TFDV does: `country_DE_device_phone`."""

    facets: tuple[Facet, ...]
    max_slices: float = math.inf

    @classmethod
    def parse(cls, text: str) -> Self:
        return cls.of(map(Facet.parse, text.split("+")))

    @classmethod
    def of(cls, facets: Iterable[Facet]) -> Self:
        return cls(tuple(sorted(facets, key=lambda facet: facet.path)))

    @property
    def paths(self) -> list[FeaturePath]:
        return [facet.path for facet in self.facets]

    def __str__(self) -> str:
        return "+".join(map(str, self.facets))

    def assign(self, block: Block) -> Membership:
        membership, *others = parts = [facet.assign(block) for facet in self.facets]
        if others:  # Crossing long lists takes gigabytes, so it is refused before it is done.
            counts = [np.bincount(part.rows, minlength=block.rows) for part in parts]
            if np.prod(counts, axis=0, dtype=float).max(initial=0) > self.max_slices:
                raise too_many_slices(self.max_slices, [self])
        for other in others:
            membership = membership.crossed(other, block.rows)
        return membership


def experimental_get_feature_value_slicer(
    features: Mapping[Any, Iterable[Any] | None],
) -> FeatureSlicer:
    """A function for `StatsOptions.slice_functions`: a slice for each combination of values.

    Args:
        features: The values of each feature to slice by, or None for all of its values.

    Examples:
        >>> oslo = beamgauge.experimental_get_feature_value_slicer({"city": ["Oslo"]})
        >>> options = beamgauge.StatsOptions(slice_functions=[oslo])
        >>> beamgauge.generate_statistics(frame, options).datasets[1].name
        'city_Oslo'
    """

    def label(value: Any) -> str:
        if isinstance(value, str):
            return value
        return as_text(value) if isinstance(value, bytes) else show(value)

    if not features or any(isinstance(values, str | bytes) for values in features.values()):
        raise OptionError("a slicer needs features, each with a list of values or None")
    return FeatureSlicer.of(
        Facet(as_path(name), None if values is None else tuple(map(label, values)))
        for name, values in features.items()
    )


@dataclass(frozen=True)
class FunctionSlicer(Slicer):
    """A user's function from a RecordBatch to pairs of a name and some of its rows."""

    function: Callable[[pa.RecordBatch], Iterable[tuple[str, pa.RecordBatch]]]

    @property
    def paths(self) -> None:
        return None

    def __str__(self) -> str:
        return getattr(self.function, "__name__", type(self.function).__name__) + "()"

    def assign(self, block: Block) -> Membership:
        # An extra column tells which rows come back.
        numbered = listed_batch(block).append_column(
            _ROW_COLUMN, int64_array(np.arange(block.rows))
        )
        parts = []
        for name, part in self.function(numbered):
            if not isinstance(name, str) or _ROW_COLUMN not in part.schema.names:
                raise OptionError(
                    f"{self} must give pairs of a name and rows with all their columns"
                )
            rows = np.asarray(part.column(_ROW_COLUMN))
            parts.append(Membership(rows, np.zeros_like(rows), [name]))
        return union(parts, block.rows)


def too_many_slices(limit: float, slicers: Iterable[Slicer]) -> OptionError:
    return OptionError(
        f"slicing by {', '.join(map(str, slicers))} gives more than {limit:,} slices; "
        "list its values, give it buckets, or raise max_slices (--max-slices)"
    )


def slicers_of(options: StatsOptions) -> list[Slicer]:
    functions = [*(options.slice_functions or ()), *(options.experimental_slice_functions or ())]
    given: list[Any] = [*map(FeatureSlicer.parse, options.slices or ()), *functions]
    features = {facet.feature for slicer in given for facet in getattr(slicer, "facets", ())}

    def told_apart(slicer: FeatureSlicer) -> FeatureSlicer:
        facets = (replace(f, rivals=tuple(features - {f.feature})) for f in slicer.facets)
        return FeatureSlicer(tuple(facets), options.max_slices)

    def as_slicer(each: Any) -> Slicer:
        if isinstance(each, FeatureSlicer):
            return told_apart(each)
        return each if isinstance(each, Slicer) else FunctionSlicer(each)

    return list(map(as_slicer, given))
