"""Finding the records that repeat a key, which only all the blocks together can show."""

from collections.abc import Iterable, Iterator

import numpy as np

from ..accumulators.accumulator import Subject
from ..accumulators.keys import Keys
from ..accumulators.state import State
from ..accumulators.violations import BlockViolations, RecordChecks, Violations
from ..checks.checklist import Checklist
from ..checks.user.check import UserCheck
from ..checks.user.unique import JOINS, Unique
from ..core.paths import FeaturePath
from .checked import CheckedBlock


def add_keys(keys: Keys, checked: CheckedBlock, id_path: FeaturePath | None) -> None:
    for check, found in checked.distinct:
        if isinstance(check, Unique):
            keys.add(check.fingerprint, check.keys(checked.block, found, id_path))


def repeats_among(keys: Keys, checklist: Checklist) -> Iterator[CheckedBlock]:
    """Blocks in which every record is at fault. They have only what a finding needs."""
    for fingerprint, records in keys.repeats():
        if len(records):
            found = BlockViolations(np.arange(len(records)))
            checks = [check for check in checklist.unique if check.fingerprint == fingerprint]
            yield CheckedBlock(records.as_block(), [(check, found) for check in checks])


def note_join(state: State, checks: Iterable[UserCheck]) -> None:
    """Count one join, so that a merge of profiles is known not to have compared all its keys."""
    unique = {check.fingerprint: check.path for check in checks if isinstance(check, Unique)}
    for fingerprint, path in unique.items() if state.records else ():
        state.get(Subject(path=path), RecordChecks).note(
            fingerprint, Violations(tallies={JOINS: 1})
        )
