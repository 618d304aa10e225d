"""What an audit keeps of each data set, beside its profile and its hashes."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import reduce

import numpy as np

from ..coders.blocks import Block
from ..coders.columns import Column
from ..coders.hashing import Hashes, full_hashes, short_hashes
from ..core.options import AuditOptions
from ..core.paths import ROOT, FeaturePath
from ..jobs.job import Collected, Collector
from ..jobs.keys import Key
from ..joins.records import HashedRecords
from ..profiling.checked import CheckedBlock
from .at_fault import RecordsAtFault
from .roles import SERVING, TRAIN, Roles
from .sample import Sample


@dataclass
class Signature:
    """Of what each record has of a feature, whatever the feature's name."""

    records: int = 0  # That have a value.
    least_hash: int = 2**64
    greatest_hash: int = 0
    checksum: int = 0  # Two features have the same one if they are equal in every record.

    @classmethod
    def of(cls, columns: list[Column], record_hashes: Hashes) -> "Signature":
        hashes = short_hashes([c.replace(path=ROOT) for c in columns], len(record_hashes))
        rows = np.flatnonzero(hashes != 0)
        if not len(rows):
            return cls()
        if len(rows) < len(hashes):
            hashes, record_hashes = hashes[rows], record_hashes[rows]
        return cls(len(rows), int(hashes.min()), int(hashes.max()), int(hashes @ record_hashes))

    @property
    def has_one_value(self) -> bool:
        return self.least_hash == self.greatest_hash

    def merge(self, other: "Signature") -> None:
        self.records += other.records
        self.least_hash = min(self.least_hash, other.least_hash)
        self.greatest_hash = max(self.greatest_hash, other.greatest_hash)
        self.checksum = (self.checksum + other.checksum) % 2**64


class Observations:
    """Serving records are not sampled, and only training records have signatures."""

    def __init__(self, options: AuditOptions, side: str) -> None:
        self._options, self._roles, self._side = options, Roles(options), side
        self.sample = Sample(self._roles, options.sample_seed)
        self.signatures: dict[FeaturePath, Signature] = defaultdict(Signature)
        self.without_id, self.without_label = RecordsAtFault(), RecordsAtFault()

    def add(self, block: Block) -> None:
        ids, label, features = self._roles.split(block.columns)
        if self._options.id:
            self.without_id.merge(_lacking(block, short_hashes(ids, block.rows)))
        if self._side == SERVING:
            return
        hashes = full_hashes([*label, *features], block.rows)
        labels = short_hashes(label, block.rows)
        self.sample.add(HashedRecords(hashes, block.origins, [*label, *features]), labels)
        if self._side != TRAIN:
            return
        if self._options.label:
            self.without_label.merge(_lacking(block, labels))
        odd_hashes = hashes[:, 0] | np.uint64(1)  # A product with an odd number loses no bits.
        for path, columns in block.by_path.items():
            if self._roles.of(path) in ("feature", "label"):
                self.signatures[path].merge(Signature.of(columns, odd_hashes))

    def absorb(self, other: "Observations") -> "Observations":
        self.sample.merge(other.sample)
        self.without_id.merge(other.without_id)
        self.without_label.merge(other.without_label)
        for path, signature in other.signatures.items():
            self.signatures[path].merge(signature)
        return self


def _lacking(block: Block, hashes: Hashes) -> RecordsAtFault:
    return RecordsAtFault.of(HashedRecords(hashes, block.origins, []), np.flatnonzero(hashes == 0))


class Observer(Collector):
    """Gives each data set its Observations."""

    def __init__(self, options: AuditOptions) -> None:
        self._options = options
        self._observations: dict[Key, Observations] = {}

    def add(self, key: Key, checked: CheckedBlock) -> Iterable[Collected]:
        if key not in self._observations:
            self._observations[key] = Observations(self._options, key.side)
        self._observations[key].add(checked.block)
        return ()

    def close(self) -> Iterable[Collected]:
        for key, observations in self._observations.items():
            observations.sample.trimmed()
            yield key, 0, observations

    def merge(self, values: Iterable[Observations]) -> Observations:
        return reduce(Observations.absorb, values)
