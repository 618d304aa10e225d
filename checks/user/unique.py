"""Checks that no two records have one key."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...accumulators.violations import BlockViolations
from ...coders.blocks import Block
from ...coders.columns import NO_VALUES, Column
from ...coders.hashing import full_hashes
from ...core.options.checks import UniqueCheck, as_list
from ...core.paths import FeaturePath
from ...joins.records import HashedRecords
from ..constraints.constraint import Breach, Evidence, Verdict
from .check import ERROR, NULL, SEVERAL, Scope, UserCheck
from .sql.conditions import Answer, Answers
from .sql.operands import columns_of

JOINS = "joins"  # The tally of the passes within each of which the keys were compared.


def of_unique(check: UniqueCheck, place: str, scope: Scope) -> Iterator[UserCheck]:
    key = tuple(dict.fromkeys(map(scope.path_named, as_list(check.unique))))
    yield Unique.of(key, check, place, scope, key)


@dataclass(frozen=True)
class Unique(UserCheck):
    """Its record check only counts. The records at fault come of a join of all the keys."""

    key: tuple[FeaturePath, ...]

    anomaly = "UNIQUE_CHECK"
    stored_as = "Unique({key}, {selection})"

    @property
    def own_features(self) -> tuple[FeaturePath, ...]:
        return self.key

    @property
    def demand(self) -> str:
        return f"no two records with the same {', '.join('.'.join(path) for path in self.key)}"

    def answers(self, block: Block) -> Answers:
        """A record with no part of the key is left to the checks of presence."""
        answers = np.full(block.rows, Answer.NULL, np.int8)
        for column in _columns(block, self.key):
            rows = column.value_rows()
            if isinstance(column.values, np.ndarray) and column.values.dtype.kind == "f":
                rows = rows[~np.isnan(column.values)]
            answers[rows] = Answer.TRUE
        return answers

    def keys(
        self, block: Block, found: BlockViolations, id_path: FeaturePath | None
    ) -> HashedRecords:
        """Of the records that `check` found it to apply to. A key may repeat in another group."""
        assert found.among is not None
        hashes = full_hashes(_columns(block, (*self.key, *self.by)), block.rows)
        carried = _columns(block, (*self.by, id_path) if id_path else self.by)
        records = HashedRecords(hashes, block.origins, carried)
        left_out = np.concatenate(
            [NO_VALUES, *(found.tallies[name] for name in (NULL, ERROR, SEVERAL))]
        )
        if len(found.among) == block.rows and not len(left_out):
            return records
        return records.take(np.setdiff1d(found.among, left_out, assume_unique=True))

    def why_not_run(self, evidence: Evidence) -> str | None:
        """A repeat that was found is real, even where others may have been missed."""
        violations = evidence.violations
        if violations and not violations.at_fault:
            if evidence.data.is_sample:
                return "a sample cannot show that no key repeats"
            if violations.tallies.get(JOINS, 0) != 1:
                return "the profile is merged from parts, whose keys were not compared"
        return super().why_not_run(evidence)

    def findings(self, evidence: Evidence) -> Iterator[Verdict]:
        if not (evidence.violations and evidence.violations.at_fault):
            return
        advice = ""
        if self.scope.quarantine:
            advice = "These records are not quarantined: a repeat shows only once all is read."
        yield Breach(
            "the key of an earlier record is repeated",
            advice=advice,
            out_of=evidence.violations.among,
        )


def _columns(block: Block, names: tuple[FeaturePath, ...]) -> list[Column]:
    """A struct stands for its children."""
    paths = {column.path for name in names for column in columns_of(block, name)}
    return [c for c in block.columns if any(c.path[: len(path)] == path for path in paths)]
