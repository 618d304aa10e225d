"""Pairs of Examples as TFDV counts them: kinds must agree, and a repeated id gives all or none."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ...coders.blocks import Block
from ...coders.columns import Column, Indices, Strings, one_for_each_row, ranges
from ...coders.hashing import full_hashes, short_hashes
from ...core.errors import DataError
from ...core.kinds import Kind
from ...core.paths import ROOT, as_path
from ...joins.records import HashedRecords
from ...joins.routing import Portion
from ...kernels.matching import first_equal
from .messages import ConfusionCount, FeatureSkew, MatchStats, SkewPair

BASE, TEST = "base", "test"

_NO_VALUE = b"__MISSING_VALUE__"  # TFDV's mark, in confusion counts.
# What a pair may have of a feature, by its field in FeatureSkew and its field in SkewPair.
_OUTCOMES = {
    "match_count": "matched_features",
    "base_only": "base_only_features",
    "test_only": "test_only_features",
    "mismatch_count": "mismatched_features",
}


@dataclass
class Tallies:
    """Counts by the names of the messages' fields."""

    matching: Counter = field(default_factory=Counter)
    features: dict[str, Counter] = field(default_factory=lambda: defaultdict(Counter))
    confusion: Counter = field(default_factory=Counter)
    pairs: list[tuple[int, bytes]] = field(default_factory=list)  # A hash, and a SkewPair.

    def merge(self, other: "Tallies", sample_size: int) -> None:
        self.matching.update(other.matching)
        self.confusion.update(other.confusion)
        for name, counts in other.features.items():
            self.features[name].update(counts)
        self.pairs = sorted([*self.pairs, *other.pairs])[:sample_size]

    def messages(self) -> dict[str, list[Any]]:
        """By the names of TFDV's outputs."""
        return {
            "skew_results": [
                FeatureSkew(feature_name=name, **counts)
                for name, counts in sorted(self.features.items())
            ],
            "skew_pairs": [SkewPair.FromString(pair) for _, pair in self.pairs],
            "match_stats": [MatchStats(**self.matching)],
            "confusion_pairs": [
                ConfusionCount(
                    feature_name=name, base={"bytes_value": a}, test={"bytes_value": b}, count=count
                )
                for (name, a, b), count in sorted(self.confusion.items())
            ],
        }


@dataclass(frozen=True)
class Pairing:
    identifiers: Sequence[str]
    ignored: Sequence[str]
    sample_size: int
    digits: int | None
    allows_repeats: bool
    confusion_features: Sequence[str]

    def hashed(self, block: Block) -> HashedRecords:
        """The records that have every part of the id. The column at the root is each as it came."""
        ids = [block.columns_at(as_path(name)) for name in self.identifiers]
        has_id = np.all([short_hashes(part, block.rows) != 0 for part in ids], axis=0)
        carried = [column for column in block.columns if column.path[0] not in self.identifiers]
        if self.sample_size:
            serialized = Strings.of(block.raw.tolist())
            carried.append(one_for_each_row(ROOT, Kind.BYTES, block.rows, serialized))
        hashes = full_hashes([column for part in ids for column in part], block.rows)
        return HashedRecords(hashes, None, carried).take(np.flatnonzero(has_id))

    def compare(self, portion: Portion) -> Tallies:
        base, test = (HashedRecords.concat(list(portion.batches(side))) for side in (BASE, TEST))
        tallies = Tallies()
        base_rows, test_rows = self._pairs(base, test, tallies.matching)
        if not len(base_rows):
            return tallies
        blocks = base.take(base_rows).as_block(), test.take(test_rows).as_block()
        outcomes = dict(self._outcomes(*blocks, tallies))
        for name in self.confusion_features:
            values = (_only_values(block, name) for block in blocks)
            tallies.confusion.update((name, a, b) for a, b in zip(*values, strict=True))
        if self.sample_size:
            tallies.pairs = list(self._sample(blocks, outcomes, base.hashes[base_rows, 1]))
        return tallies

    def _pairs(
        self, base: HashedRecords, test: HashedRecords, matching: Counter
    ) -> tuple[Indices, Indices]:
        ids = first_equal(np.concatenate([base.hashes, test.hashes]))
        base_ids, test_ids = np.split(ids, [len(base)])
        in_base, in_test = (np.bincount(side, minlength=len(ids)) for side in (base_ids, test_ids))
        is_repeated = (in_base > 1) | (in_test > 1)
        matching.update(
            base_with_id_count=len(base),
            test_with_id_count=len(test),
            identifiers_count=int(np.count_nonzero(in_base + in_test)),
            ids_missing_in_base_count=int(np.count_nonzero(in_test[in_base == 0])),
            ids_missing_in_test_count=int(np.count_nonzero(in_base[in_test == 0])),
            matching_pairs_count=int(in_base @ in_test),
            duplicate_id_count=int(is_repeated.sum()),
        )
        partners = (in_base if self.allows_repeats else np.where(is_repeated, 0, in_base))[test_ids]
        order = base_ids.argsort(kind="stable")
        base_rows = order[ranges(base_ids[order].searchsorted(test_ids), partners)]
        return base_rows, np.arange(len(test)).repeat(partners)

    def _outcomes(
        self, base: Block, test: Block, tallies: Tallies
    ) -> Iterator[tuple[str, dict[str, np.ndarray]]]:
        """For each feature, which pairs have each outcome. They are counted too."""
        for path in sorted((base.by_path.keys() | test.by_path.keys()) - {ROOT}):
            (named_a, has_a, a), (named_b, has_b, b) = (
                self._features(block.columns_at(path), block.rows) for block in (base, test)
            )
            if path[0] in self.ignored or not (named_a | named_b).any():
                continue
            outcomes = {
                "match_count": named_a & named_b & (has_a == has_b) & (a == b),
                "base_only": has_a & ~has_b,
                "test_only": has_b & ~has_a,
                "mismatch_count": has_a & has_b & (a != b),
            }
            totals = {"base_count": has_a, "test_count": has_b, "diff_count": _differ(outcomes)}
            counts = {name: int(mask.sum()) for name, mask in (outcomes | totals).items()}
            tallies.features[path[0]].update(counts)
            yield path[0], outcomes

    def _features(self, columns: list[Column], rows: int) -> tuple[np.ndarray, ...]:
        """For each row: whether it names the feature, whether that has values, and their hash."""
        is_named, has_values, forms = np.zeros(rows, bool), np.zeros(rows, bool), []
        for column in columns:
            is_named[column.rows] = True
            has_values[column.value_rows()] = True
            if column.kind == Kind.FLOAT and self.digits is not None:
                column = column.replace(values=np.asarray(column.values, float).round(self.digits))
            forms.append(column.replace(path=as_path(column.kind.name)))
        return is_named, has_values, short_hashes(forms, rows)

    def _sample(
        self, blocks: Sequence[Block], outcomes: dict[str, dict[str, np.ndarray]], draws: np.ndarray
    ) -> Iterator[tuple[int, bytes]]:
        rows = np.flatnonzero(np.any([_differ(each) for each in outcomes.values()], axis=0))
        rows = rows[draws[rows].argsort()[: self.sample_size]]
        records = (block.by_path[ROOT][0].values[rows].tolist() for block in blocks)
        for row, base, test in zip(rows, *records, strict=True):
            features = {
                listed: [name for name, found in outcomes.items() if found[outcome][row]]
                for outcome, listed in _OUTCOMES.items()
            }
            yield int(draws[row]), SkewPair(base=base, test=test, **features).SerializeToString()


def _differ(outcomes: dict[str, np.ndarray]) -> np.ndarray:
    return outcomes["base_only"] | outcomes["test_only"] | outcomes["mismatch_count"]


def _only_values(block: Block, name: str) -> list[bytes]:
    values = np.full(block.rows, _NO_VALUE, object)
    for column in block.columns_at(as_path(name)):
        rows = column.value_rows()
        if len(rows) and (column.kind != Kind.BYTES or not np.diff(rows).all()):
            raise DataError(
                f"confusion is counted for single strings, which {name!r} does not hold"
            )
        values[rows] = np.array(column.values.tolist(), object)
    return values.tolist()
