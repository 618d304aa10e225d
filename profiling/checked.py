"""A block with what its record checks found."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple, TypeAlias

import numpy as np

from ..accumulators.accumulator import EVERYTHING, Subject
from ..accumulators.state import State
from ..accumulators.violations import BlockViolations, RecordChecks, Violations
from ..checks.constraints.constraint import Constraint
from ..coders.blocks import Block
from ..coders.columns import Indices
from ..core.options import Rule
from ..core.options.gate import Topic, ruling
from ..core.paths import FeaturePath

Slices: TypeAlias = Mapping[str, Indices]  # The rows of each.


class CheckedBlock(NamedTuple):
    block: Block
    # Every check that ran, in the order of their features, with None if no record broke it.
    violations: list[tuple[Constraint, BlockViolations | None]]

    @property
    def distinct(self) -> Iterable[tuple[Constraint, BlockViolations]]:
        """What was found. Checks that differ only in their names or severities count as one."""
        return {c.fingerprint: (c, found) for c, found in self.violations if found}.values()

    def faults(self, rules: Sequence[Rule] = ()) -> list[tuple[Constraint, Indices]]:
        """The constraints that records fail, each with its rows. A mere warning fails none."""
        faults = []
        for constraint, found in self.violations:
            if found and len(found.rows) and constraint.blames_records and constraint.quarantines:
                topic = Topic(constraint.path, constraint.anomaly, constraint.check_name)
                if ruling(rules, topic)[0] in (None, "error"):
                    faults.append((constraint, np.unique(found.rows)))
        return faults

    def count_in(self, state: State) -> None:
        """Add the records to those that each check has seen."""
        ran = {constraint.fingerprint: constraint for constraint, _ in self.violations}
        for path, of_feature in groupby(ran.values(), attrgetter("path")):
            checked = state.get(Subject(EVERYTHING, path), RecordChecks).checked
            for constraint in of_feature:
                fingerprint = constraint.fingerprint
                checked[fingerprint] = checked.get(fingerprint, 0) + self.block.rows

    def note_in(
        self,
        state: State,
        slices: Slices,
        groups: Mapping[str, Slices],
        id_path: FeaturePath | None,
    ) -> None:
        """Add the violations, of all records and of each slice, or of a check's own groups."""
        for constraint, found in self.distinct:
            fingerprint = constraint.fingerprint
            for name, part in self._by_slice(found, groups.get(fingerprint, slices)):
                checks = state.get(Subject(name, constraint.path), RecordChecks)
                checks.note(fingerprint, Violations.of(part, self.block, id_path))

    def _by_slice(
        self, found: BlockViolations, slices: Slices
    ) -> Iterator[tuple[str, BlockViolations]]:
        yield EVERYTHING, found
        for name, rows in slices.items():
            is_member = np.zeros(self.block.rows, bool)
            is_member[rows] = True
            if found.among is not None or is_member[found.rows].any():
                yield name, found.within(is_member)
