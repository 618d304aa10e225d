"""Exact counts of values. Their size has no bound, so they are spread over workers by hash."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..coders.columns import Strings, numbers_of
from ..kernels.frequencies import hashes

_FEWEST_TO_COMBINE = 1 << 16


@dataclass
class ValueCounts:
    """Strings with their weights, in chunks that are combined whenever they have doubled."""

    chunks: list[tuple[Strings, np.ndarray]] = field(default_factory=list)
    dropped: int = 0  # Distinct values that `keep_heaviest` let go.

    def count(self, values: Strings, weights: np.ndarray | None = None) -> None:
        self._append([_combined(values.to_arrow(), weights)])

    def merge(self, other: "ValueCounts") -> None:
        self._append(other.chunks)
        self.dropped += other.dropped

    def _append(self, chunks: list[tuple[Strings, np.ndarray]]) -> None:
        self.chunks = self.chunks + chunks
        sizes = [len(weights) for _, weights in self.chunks]
        if sum(sizes[1:]) > max([*sizes[:1], _FEWEST_TO_COMBINE]):
            self.totals()

    def totals(self) -> tuple[Strings, np.ndarray]:
        """Each distinct value, and its weight."""
        if len(self.chunks) != 1:
            chunks = self.chunks or [(Strings.of([]), np.empty(0))]
            values = pa.concat_arrays([values.to_arrow() for values, _ in chunks])
            self.chunks = [_combined(values, np.concatenate([weights for _, weights in chunks]))]
        return self.chunks[0]

    @property
    def distinct(self) -> int:
        return len(self.totals()[1]) + self.dropped

    @property
    def nbytes(self) -> int:
        return sum(values.data.nbytes + 2 * weights.nbytes for values, weights in self.chunks)

    def spread(self, parts: int) -> Iterator[tuple[int, Self]]:
        """Numbered parts. A value goes to the same one on every worker."""
        values, weights = self.totals()
        numbers = hashes(values).view(np.uint64) % np.uint64(parts)
        for number in np.unique(numbers).tolist():
            kept = np.flatnonzero(numbers == number)
            yield number, type(self)([(values[kept], weights[kept])])

    def keep_heaviest(self, most: int) -> None:
        """Drop all but the heaviest values. Ties go by descending bytes.

        Call it only once every count of these values has been merged in.
        """
        values, weights = self.totals()
        if len(weights) > most:
            table = pa.table({"weight": weights, "value": values.to_arrow()})
            order = pc.select_k_unstable(
                table, most, [(name, "descending") for name in table.schema.names]
            )
            kept = numbers_of(order, np.int64)
            self.chunks, self.dropped = [(values[kept], weights[kept])], self.distinct - most


def _combined(values: pa.Array, weights: np.ndarray | None) -> tuple[Strings, np.ndarray]:
    encoded = pc.dictionary_encode(values)
    totals = np.bincount(numbers_of(encoded.indices, np.int32), weights, len(encoded.dictionary))
    return Strings.from_arrow(encoded.dictionary), totals.astype(float)
