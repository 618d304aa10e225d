"""A block with what its record checks found."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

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


class CheckedBlock(NamedTuple):
    block: Block
    # Every check that ran, in the order of their features, with None if no record broke it.
    violations: list[tuple[Constraint, BlockViolations | None]]

    def faults(self, rules: Sequence[Rule] = ()) -> list[tuple[Constraint, Indices]]:
        """The constraints that records fail, each with its rows. A mere warning fails none."""
        return [
            (constraint, np.unique(found.rows))
            for constraint, found in self.violations
            if found is not None
            and constraint.blames_records
            and ruling(rules, Topic(constraint.path, constraint.anomaly))[0] in (None, "error")
        ]

    def count_in(
        self, state: State, slices: Mapping[str, Indices], id_path: FeaturePath | None
    ) -> None:
        """Add the violations to the state, for all records and for the rows of each slice."""
        for path, of_feature in groupby(self.violations, lambda check: check[0].path):
            checked = state.get(Subject(EVERYTHING, path), RecordChecks).checked
            for constraint, found in of_feature:
                fingerprint = constraint.fingerprint
                checked[fingerprint] = checked.get(fingerprint, 0) + self.block.rows
                if found is None:
                    continue
                for name, part in self._by_slice(found, slices):
                    violations = Violations.of(part, self.block, id_path)
                    state.get(Subject(name, path), RecordChecks).note(fingerprint, violations)

    def _by_slice(
        self, found: BlockViolations, slices: Mapping[str, Indices]
    ) -> Iterator[tuple[str, BlockViolations]]:
        yield EVERYTHING, found
        for name, rows in slices.items():
            is_member = np.zeros(self.block.rows, bool)
            is_member[rows] = True
            if found.among is not None or is_member[found.rows].any():
                yield name, found.within(is_member)
