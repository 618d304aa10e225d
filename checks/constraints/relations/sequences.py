"""Sequences that go step by step with one another, and where models cut them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ....accumulators.violations import BlockViolations
from ....coders.blocks import Block
from ....core.paths import FeaturePath
from ....core.wording import count
from ....schemas.edits import Edit
from ..constraint import Breach, Constraint, Evidence, RecordConstraint, Verdict, violations_in
from ..declared import SPECIFICATION, Context, Declared
from .alignment import items_by_row

FIELDS = """
    Feature.sequence_metadata SequenceMetadata.joint_group
    SequenceMetadata.sequence_truncation_limit
"""


def of_schema(context: Context) -> Iterator[Constraint]:
    """Each member of a joint group is held against the first."""
    firsts: dict[str, FeaturePath] = {}
    for path, feature in context.index.features.items():
        group = feature.sequence_metadata.joint_group
        if group and context.is_active(path) and context.is_read(path):
            first = firsts.setdefault(group, path)
            if first != path:
                yield from (InStep(path, first, too_few) for too_few in (True, False))


def of_feature(declared: Declared) -> Iterator[Constraint]:
    limit = declared.feature.sequence_metadata.sequence_truncation_limit
    if limit < 0:
        field = "sequence_metadata.sequence_truncation_limit"
        yield declared.flaw(SPECIFICATION, f"{field} cannot be negative", remove=field)
    elif limit:
        yield Uncut(declared.path, limit)


@dataclass(frozen=True)
class InStep(RecordConstraint):
    """Two features of a joint group have equally many steps. A missing one has none."""

    other: FeaturePath
    against_fewer: bool

    stored_as = "InStep(path={path}, other={other}, against_fewer={against_fewer})"

    @property
    def anomaly(self) -> str:
        return f"FEATURE_TYPE_{'LOW' if self.against_fewer else 'HIGH'}_NUMBER_VALUES"

    @property
    def expected(self) -> str:
        return f"as many steps as {str(self.other)!r}, which is in its joint_group"

    @property
    def fault(self) -> str:
        return f"the feature has {'fewer' if self.against_fewer else 'more'} steps"

    @property
    def _pair(self) -> tuple[FeaturePath, FeaturePath]:
        """The one that must not be shorter, and the other."""
        return (self.path, self.other) if self.against_fewer else (self.other, self.path)

    def check(self, block: Block) -> BlockViolations | None:
        steps = (items_by_row(block.columns_at(path), block.rows) for path in self._pair)
        return violations_in([np.flatnonzero(np.less(*steps))])

    def is_broken_in(self, evidence: Evidence) -> bool | None:
        data = evidence.data
        longer, shorter = (
            data.features[path].levels[0].total if path in data.features else 0
            for path in self._pair
        )
        if longer < shorter:
            return True
        (fewest, _), (_, most) = map(data.lengths, self._pair)
        are_siblings = self.path.parent() == self.other.parent()
        return False if not most or (are_siblings and fewest >= most) else None

    def repair(self, evidence: Evidence) -> list[Edit]:
        return [self.edit("sequence_metadata.joint_group", None)]


@dataclass(frozen=True)
class Uncut(Constraint):
    """Longer sequences are legal, so this is a note, and the schema needs no change."""

    limit: int

    anomaly, severity, holds_in_slices = "FEATURE_TYPE_HIGH_NUMBER_VALUES", "note", False

    @property
    def expected(self) -> str:
        return f"sequences within the truncation limit of {count(self.limit, 'step')}"

    def judge(self, evidence: Evidence) -> Iterator[Verdict]:
        if (longest := evidence.data.lengths(self.path)[1]) > self.limit:
            yield Breach(f"the longest has {longest:,}", advice="Models will cut it.")
