"""Which categories get an index of their own."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..accumulators.value_counts import ValueCounts
from ..coders.columns import Strings, numbers_of

OUT_OF_DICTIONARY = b"<OOD>"


def forced_items(limits: Any) -> list[bytes]:
    return [item.encode() for item in limits.vocabulary]


def is_among(values: Strings, items: list[bytes]) -> np.ndarray:
    found = pc.is_in(values.to_arrow(), Strings.of(items).to_arrow())
    return numbers_of(found.cast(pa.uint8()), np.uint8).view(bool)


def prune(counts: ValueCounts, limits: Any) -> ValueCounts:
    """What can be in the vocabulary, of some values whose counts are complete."""
    values, totals = counts.totals()
    if limits.vocabulary:
        return counts
    is_frequent = totals >= limits.min_vocab_frequency
    kept = np.flatnonzero(is_frequent & ~is_among(values, [OUT_OF_DICTIONARY]))
    survivors = ValueCounts([(values[kept], totals[kept])])
    if limits.max_vocab_count > 0:
        survivors.keep_heaviest(limits.max_vocab_count)
    return survivors


def vocabulary(counts: ValueCounts, occurrences: int, limits: Any) -> dict[bytes, int]:
    """Each item and its count, in the order of their indices. The first stands for all the rest."""
    values, totals = prune(counts, limits).totals()
    found = dict(zip(values.tolist(), map(int, totals), strict=True))
    items = forced_items(limits) or sorted(found, key=lambda v: (found[v], v), reverse=True)
    rest = occurrences - sum(found.values())
    return {OUT_OF_DICTIONARY: rest} | {item: found.get(item, 0) for item in items}
