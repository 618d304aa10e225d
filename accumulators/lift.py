"""TFDV's lift: how much likelier a label is among the records that have a feature's value."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from ..coders.blocks import Block
from ..coders.columns import Column, Indices, Strings, numbers_of, ranges
from ..core.errors import OptionError, did_you_mean
from ..core.kinds import Kind
from ..core.paths import FeaturePath, as_path, paths_meant
from ..core.schema_index import SchemaIndex, kind_of
from ..core.wording import Value
from .accumulator import Accumulator


class LiftFeatures(NamedTuple):
    """The label, and the other features that a schema makes categorical."""

    label: FeaturePath
    others: Sequence[FeaturePath]

    @classmethod
    def of(cls, label_feature: str, schema: SchemaIndex) -> "LiftFeatures":
        if not schema.features:
            raise OptionError("label_feature needs a schema, to tell the categorical features by")
        label = next((p for p in paths_meant(as_path(label_feature)) if p in schema.features), None)
        if label is None:
            hint = did_you_mean(label_feature, map(".".join, schema.features))
            raise OptionError(f"label_feature names {label_feature!r}, not in the schema{hint}")
        categorical = [
            path
            for path, feature in schema.features.items()
            if kind_of(feature) == Kind.BYTES or schema.is_categorical(path)
        ]
        if label not in categorical:
            raise OptionError(
                f"lift needs a categorical label, and in the schema {label_feature!r} is not one; "
                "`beamgauge audit` takes a label of numbers too"
            )
        return cls(label, [path for path in categorical if path != label])


class _Members(NamedTuple):
    """Which rows have which values, in the order of the rows. A row has a value once at most."""

    rows: Indices
    codes: Indices
    values: list[Value]

    @classmethod
    def of(cls, column: Column) -> "_Members":
        if isinstance(column.values, Strings):
            encoded = pc.dictionary_encode(column.values.to_arrow())
            values, codes = encoded.dictionary.to_pylist(), numbers_of(encoded.indices, np.int32)
        else:
            distinct, codes = np.unique(column.values, return_inverse=True)
            values = distinct.tolist()
        rows, codes = np.divmod(np.unique(column.value_rows() * len(values) + codes), len(values))
        return cls(rows, codes, values)

    def totals(self, weights: np.ndarray) -> dict[Value, float]:
        totals = np.bincount(self.codes, weights[self.rows]).tolist()
        return dict(zip(self.values, totals, strict=True))

    def totals_with(self, other: "_Members", weights: np.ndarray) -> dict[tuple, float]:
        """The total weight of each pair of values that some row has."""
        starts = other.rows.searchsorted(self.rows)
        counts = other.rows.searchsorted(self.rows, "right") - starts
        span = len(other.values)
        pairs = self.codes.repeat(counts) * span + other.codes[ranges(starts, counts)]
        distinct, places = np.unique(pairs, return_inverse=True)
        totals = np.bincount(places, weights[self.rows.repeat(counts)])
        return {
            (self.values[pair // span], other.values[pair % span]): total
            for pair, total in zip(distinct.tolist(), totals.tolist(), strict=True)
        }


@dataclass
class Lift(Accumulator):
    """Exact counts, or weights, of records. Like the message, they grow with the values."""

    section = "lift"
    stored = False

    label: FeaturePath = FeaturePath()
    records: float = 0
    labels: Counter = field(default_factory=Counter)
    values: dict[FeaturePath, Counter] = field(default_factory=lambda: defaultdict(Counter))
    pairs: dict[FeaturePath, Counter] = field(default_factory=lambda: defaultdict(Counter))

    def add(self, block: Block, features: LiftFeatures, weights: np.ndarray) -> None:
        self.label = features.label
        self.records += float(weights.sum())
        labels = _members(block, features.label)
        for label in labels:
            self.labels.update(label.totals(weights))
        for path in features.others:
            for members in _members(block, path):
                self.values[path].update(members.totals(weights))
                for label in labels:
                    self.pairs[path].update(members.totals_with(label, weights))

    def merge(self, other: "Lift") -> None:
        self.label = self.label or other.label
        self.records += other.records
        self.labels.update(other.labels)
        for mine, theirs in (self.values, other.values), (self.pairs, other.pairs):
            for path, counts in theirs.items():
                mine[path].update(counts)

    def copy(self) -> "Lift":
        copy = Lift()
        copy.merge(self)
        return copy

    @property
    def nbytes(self) -> int:
        return 128 * sum(map(len, [*self.values.values(), *self.pairs.values()]))


def _members(block: Block, path: FeaturePath) -> list[_Members]:
    return [_Members.of(column) for column in block.columns_at(path) if len(column.values)]
