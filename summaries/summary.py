"""What is known of a data set. Constraints, drift, inference and the reports read only this."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ..accumulators.alignment import Alignment
from ..accumulators.facts import ReadLog
from ..accumulators.record_sample import RecordSample
from ..accumulators.settings import Settings
from ..accumulators.violations import Violations
from ..core.kinds import Kind
from ..core.paths import FeaturePath, is_of_record
from .feature import Custom, FeatureSummary


@dataclass(eq=False, kw_only=True)
class Summary:
    """What is known of all the records of a data set, or of one slice of them."""

    name: str = ""
    is_slice: bool = False
    records: int
    weight: float = 0  # Of all the records, if they are weighted.
    features: dict[FeaturePath, FeatureSummary] = field(default_factory=dict)
    # What the record checks of each feature found, by fingerprint.
    checked: dict[FeaturePath, dict[str, Violations]] = field(default_factory=dict)
    alignments: dict[FeaturePath, Alignment] = field(default_factory=dict)
    slices: dict[str, "Summary"] = field(default_factory=dict)
    # The groups of each of the user's checks, by fingerprint, with only the features it measures.
    groups: dict[str, list["Summary"]] = field(default_factory=dict)
    all_records: int = 0  # Of the data set that a group is part of.

    settings: Settings = field(default_factory=Settings)  # How the data was read.
    read_log: ReadLog | None = None  # A statistics message has none.
    sample: RecordSample | None = None  # Of the hashes of all its records, if there is one.
    sources: frozenset[str] = frozenset()  # The stored profiles that it was made from.

    # What came as a DatasetFeatureStatistics: all of an import, or the output of users' generators.
    message: Any = None
    # Sparse and weighted features have custom statistics, and nothing else.
    custom: dict[FeaturePath, dict[str, Custom]] = field(default_factory=dict)

    @property
    def is_sample(self) -> bool:
        return bool(self.settings.sample_rate)

    @cached_property
    def violations(self) -> dict[str, Violations]:
        return {key: found for checks in self.checked.values() for key, found in checks.items()}

    def parents(self, path: FeaturePath) -> int:
        """How often a feature could be present: once in each record, or in each parent struct."""
        if is_of_record(path):
            return self.records
        parent = self.features.get(path.parent())
        return parent.value_count if parent and parent.kind == Kind.STRUCT else 0

    def present(self, path: FeaturePath) -> int:
        return self.features[path].present if path in self.features else 0

    def share_present(self, path: FeaturePath) -> float:
        feature = self.features.get(path)
        if feature is None:
            return 0.0
        weighted = feature.weighted and feature.weighted.flat
        if weighted and (total := weighted.present + weighted.missing):
            return weighted.present / total
        return feature.present / (self.parents(path) or 1)

    def lengths(self, path: FeaturePath) -> tuple[int, int]:
        """The fewest and the most values, or steps, where the feature could be. Missing is 0."""
        if not (present := self.present(path)):
            return 0, 0
        level = self.features[path].levels[0]
        return level.shortest if present >= self.parents(path) else 0, level.longest

    def tallies(self, path: FeaturePath, name: str) -> dict[str, float]:
        """One of TFDV's custom statistics, by label. A plain number has the empty label."""
        value = self.custom.get(path, {}).get(name)
        if isinstance(value, float):
            return {"": value}
        return value if isinstance(value, dict) else {}
