"""The exact part of an audit: what repeats, is shared with test, or differs at serving."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from ..coders.hashing import full_hashes, short_hashes
from ..core.options import AuditOptions
from ..core.paths import FeaturePath
from ..jobs.joining import Join
from ..jobs.keys import Key
from ..joins.index import Index
from ..joins.records import HashedRecords
from ..joins.routing import Portion
from ..profiling.checked import CheckedBlock
from .at_fault import RecordsAtFault
from .content import Content
from .roles import SERVING, TEST, TRAIN, Roles, compact
from .skew import FeatureSkew, skew_of

# What records are hashed by. A join's tag is one of these and a side.
_RECORD, _ID, _FEATURES, _CONTENT = "record", "id", "features", "content"


@dataclass
class JoinResult:
    """What the join found. A record is compared with the first training record of its hash."""

    duplicates: RecordsAtFault = field(default_factory=RecordsAtFault)
    repeated_ids: RecordsAtFault = field(default_factory=RecordsAtFault)
    conflicting_labels: RecordsAtFault = field(default_factory=RecordsAtFault)
    shared_ids: RecordsAtFault = field(default_factory=RecordsAtFault)
    shared_records: RecordsAtFault = field(default_factory=RecordsAtFault)
    repeated_content: int = 0  # In training, which tells how much overlap chance would give.
    matched: int = 0
    skew: dict[FeaturePath, FeatureSkew] = field(default_factory=lambda: defaultdict(FeatureSkew))

    def merge(self, other: "JoinResult") -> None:
        self.duplicates.merge(other.duplicates)
        self.repeated_ids.merge(other.repeated_ids)
        self.conflicting_labels.merge(other.conflicting_labels)
        self.shared_ids.merge(other.shared_ids)
        self.shared_records.merge(other.shared_records)
        self.repeated_content += other.repeated_content
        self.matched += other.matched
        for path, skew in other.skew.items():
            self.skew[path].merge(skew)


class AuditJoin(Join):
    """`content` is None if there is no test set."""

    def __init__(
        self, options: AuditOptions, content: Content | None, has_serving: bool, staging: str | None
    ) -> None:
        super().__init__(staging)
        self._options, self._roles = options, Roles(options)
        self._content, self._has_serving = content, has_serving
        self._content_has_label = content is not None and content.has_label(self._roles)

    def meeting_place(self, key: Key) -> Key:
        return Key(TRAIN)

    def hashed(self, key: Key, checked: CheckedBlock) -> Iterator[tuple[tuple, HashedRecords]]:
        block, side = checked.block, key.side
        columns = self._roles.split(block.columns)
        if self._options.id:
            # Values travel only for skew, whose tolerance and examples no hash could give.
            is_paired = self._has_serving and side != TEST
            carried = [*columns.id, *columns.label, *columns.features] if is_paired else columns.id
            yield (_ID, side), HashedRecords.by_key(block, columns.id, map(compact, carried))
        if side == SERVING:
            return
        ids, labels, features = (full_hashes(part, block.rows) for part in columns)
        if self._content:
            content = self._content.rounded(features, columns.features)
            if self._content_has_label:
                content += self._content.rounded(labels, columns.label)
            yield (_CONTENT, side), HashedRecords(content, block.origins, [])
        if side == TRAIN:
            yield (_RECORD, side), HashedRecords(ids + labels + features, block.origins, [])
        if side == TRAIN and self._options.label:
            records = HashedRecords(features, block.origins, [*map(compact, columns.label)])
            yield (_FEATURES, side), records.take(np.flatnonzero(labels[:, 0] != 0))

    def compare(self, portion: Portion) -> JoinResult:
        found = JoinResult()
        self._index(portion, _RECORD, found.duplicates)
        self._compare_labels(portion, found)
        self._compare_content(portion, found)
        self._compare_ids(portion, found)
        return found

    def _index(self, portion: Portion, hashed_by: str, repeats: RecordsAtFault) -> Index:
        """Of the training records. Those that repeat an earlier one are added to `repeats`."""
        index = Index()
        for batch in portion.batches((hashed_by, TRAIN)):
            found = index.add(batch)
            repeats.merge(self._at_fault(found, np.arange(len(found))))
        return index

    def _at_fault(self, records: HashedRecords, rows: np.ndarray) -> RecordsAtFault:
        return RecordsAtFault.of(records, rows, self._roles.id_parts(records.columns))

    def _compare_labels(self, portion: Portion, found: JoinResult) -> None:
        index = self._index(portion, _FEATURES, repeats := RecordsAtFault())
        first_labels = short_hashes(index.records.columns, len(index.records))
        for batch in portion.batches((_FEATURES, TRAIN)) if repeats else ():
            rows, indexed_rows = index.look_up(batch)
            differ = short_hashes(batch.columns, len(batch))[rows] != first_labels[indexed_rows]
            found.conflicting_labels.merge(self._at_fault(batch, rows[differ]))

    def _compare_content(self, portion: Portion, found: JoinResult) -> None:
        index = self._index(portion, _CONTENT, repeats := RecordsAtFault())
        found.repeated_content = len(repeats)
        for batch in portion.batches((_CONTENT, TEST)):
            found.shared_records.merge(self._at_fault(batch, index.look_up(batch).rows))

    def _compare_ids(self, portion: Portion, found: JoinResult) -> None:
        index = self._index(portion, _ID, found.repeated_ids)
        for batch in portion.batches((_ID, TEST)):
            found.shared_ids.merge(self._at_fault(batch, index.look_up(batch).rows))
        for batch in portion.batches((_ID, SERVING)):
            pairs, tolerance = index.look_up(batch), self._options.float_tolerance
            found.matched += len(pairs.rows)
            for path, skew in skew_of(index.records, batch, pairs, self._roles, tolerance):
                found.skew[path].merge(skew)
