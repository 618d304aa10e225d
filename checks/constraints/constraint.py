"""What a constraint is: a check of statistics, a check of records, a message and a repair."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, NamedTuple, TypeAlias

import numpy as np

from ...accumulators.violations import BlockViolations, Violations
from ...coders.blocks import Block
from ...coders.columns import Indices, Values
from ...coders.logical.values import as_numbers
from ...core.kinds import Kind
from ...core.options.gate import Severity
from ...core.paths import FeaturePath
from ...core.wording import Value
from ...schemas.edits import Address, Edit, address_of
from ...summaries.feature import FeatureSummary
from ...summaries.summary import Summary
from ..baselines import Baseline, Role
from ..findings import CheckResult, Drift, Measurement, NotRun
from .fingerprints import fingerprint_of


class Evidence(NamedTuple):
    """What a constraint is judged on."""

    data: Summary
    feature: FeatureSummary | None  # The constraint's own feature, if the data has it.
    violations: Violations | None  # What its record check found, if that saw all the data.
    baseline: Baseline | None = None  # In the role that the constraint asks for.


class Breach(NamedTuple):
    """How the data breaks a constraint. `judge` adds the records at fault, to make a Finding.

    `seen` is a clause, such as "the feature is missing", which a count of records may follow.
    Values from the data go only in `values` and `difference`, where they can be hidden.
    """

    seen: str
    edits: Sequence[Edit] = ()  # The least change to the schema that accepts the data.
    values: Sequence[Value] = ()  # Beside those that the record check kept.
    records: int | None = None  # At fault, if the statistics tell.
    advice: str = ""
    anomaly: str | None = None  # If not the constraint's usual one.
    measurement: Measurement | None = None
    expected: str | None = None  # If the data lets it be said better than the constraint does.
    out_of: int | None = None  # The records that it applies to, if not all.
    difference: str = ""  # From a baseline, in sentences.


Verdict: TypeAlias = Breach | NotRun | Drift | CheckResult


@dataclass(frozen=True)
class Constraint:
    path: FeaturePath

    # What a record check demands of a record, with its fields in braces. See fingerprints.py.
    stored_as: ClassVar[str]
    severity: ClassVar[Severity] = "error"
    # Its findings' title, where that of their kind would mislead.
    headline: ClassVar[str] = ""
    # How a finding is put into a sentence.
    wording: ClassVar[str] = "The schema expects {expected}, but {seen}"
    # Whether a violation puts records at fault. One that only adds to a mean does not.
    blames_records: ClassVar[bool] = True
    # Whether the records at fault are set apart. They are not, if only their share can fail.
    quarantines: ClassVar[bool] = True
    # Whether it holds for each slice as it does for the whole. A count does not.
    holds_in_slices: ClassVar[bool] = True
    # Whether it would notice wrong values, as a check of presence, shape or format would not.
    watches_values: ClassVar[bool] = False

    @property
    def anomaly(self) -> str:
        """The name of an AnomalyInfo.Type."""
        raise NotImplementedError

    @property
    def check_name(self) -> str | None:
        """Only a user's check has one."""
        return None

    @property
    def baseline_role(self) -> Role | None:
        """Which baseline it compares the data with."""
        return None

    @property
    def obstacle(self) -> str | None:
        """Why the record check cannot run here, though it may have when the data was read."""
        return None

    @property
    def expected(self) -> str:
        """What follows "The schema expects"."""
        raise NotImplementedError

    def message(self, breach: Breach) -> str:
        """What is expected and what is seen, as a sentence with no full stop."""
        return self.wording.format(expected=breach.expected or self.expected, seen=breach.seen)

    def check(self, block: Block) -> BlockViolations | None:
        """The record check, or None where the block is clean. Not every constraint has one."""
        raise NotImplementedError

    def summaries(self, data: Summary) -> Iterable[Summary]:
        """The summaries that it is judged on: the data's, or one for each of a check's groups."""
        return (data,)

    def judge(self, evidence: Evidence) -> Iterator[Verdict]:
        """The constraint's verdicts, of which there need be none if it holds."""
        raise NotImplementedError

    @property
    def checks_records(self) -> bool:
        return type(self).check is not Constraint.check

    def trusts(self, violations: Violations, data: Summary) -> bool:
        return violations.checked == data.records

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint_of(self)

    def edit(self, field: str, value: object) -> Edit:
        """A change to a field of the constraint's feature, such as "presence.min_count"."""
        return Edit((*address_of(self.path), *field.split(".")), value)

    def not_run(self, reason: str | None = None) -> NotRun:
        usual = self.obstacle or "it needs the records, and they were not checked for it"
        return NotRun(self.path, self.check_name or self.expected, reason or usual)


def violations_in(found: Iterable[Indices]) -> BlockViolations | None:
    """The violations of all these rows, if there are any."""
    found = [rows for rows in found if len(rows)]
    return BlockViolations(np.sort(np.concatenate(found))) if found else None


class RecordConstraint(Constraint):
    """A demand on each record, which statistics alone can decide only in some cases."""

    @property
    def fault(self) -> str:
        """The clause that says what is wrong."""
        raise NotImplementedError

    def is_broken_in(self, evidence: Evidence) -> bool | None:
        """Whether the statistics show it to be broken, or None if they do not tell."""
        raise NotImplementedError

    def repair(self, evidence: Evidence) -> Sequence[Edit]:
        raise NotImplementedError

    def judge(self, evidence: Evidence) -> Iterator[Verdict]:
        violations = evidence.violations
        is_broken = violations.at_fault > 0 if violations else self.is_broken_in(evidence)
        if is_broken is None:
            yield self.not_run()
        elif is_broken:
            yield Breach(self.fault, self.repair(evidence))


@dataclass(frozen=True)
class ValueConstraint(Constraint):
    """A demand on each value of one kind.

    One predicate, `offending`, checks both the records and the values that statistics list. Text
    that spells booleans or times is held to a demand on integers too.
    """

    kind: Kind
    domain: Address  # Where the domain is written, which may be shared.

    watches_values = True
    fault: ClassVar[str]  # The clause that says what is wrong.

    def offending(self, values: Values) -> Indices:
        raise NotImplementedError

    def repair(
        self, feature: FeatureSummary, offenders: list[Value], complete: bool
    ) -> Sequence[Edit]:
        """The edits that accept the offenders, of which there may be more unless `complete`.

        By default the domain is removed.
        """
        field = self.domain[-1]
        return [self.edit(field if isinstance(field, str) else "domain", None)]

    def is_decided_by(self, feature: FeatureSummary) -> bool:
        """Whether an offending value would be among those that the statistics list."""
        return feature.known.complete

    def is_implied_by(self, feature: FeatureSummary) -> bool:
        """Whether the statistics prove that a value offends, without listing it."""
        return False

    def check(self, block: Block) -> BlockViolations | None:
        column = block.column(self.path, self.kind)
        if (
            column is None
            and self.kind == Kind.INT
            and (text := block.column(self.path, Kind.BYTES))
        ):
            column = as_numbers(text)
        if column is None or column.kind != self.kind:
            return None
        if not len(found := self.offending(column.values)):
            return None
        return BlockViolations(column.rows_of_values(found), column.values[found])

    def judge(self, evidence: Evidence) -> Iterator[Verdict]:
        feature, violations = evidence.feature, evidence.violations
        if feature is None or (violations is not None and not violations.at_fault):
            return
        if self.kind == Kind.INT:
            feature = feature.numeric
        # Of a feature with several kinds, the statistics describe only one.
        is_described = feature.kind == self.kind
        is_decided = is_described and self.is_decided_by(feature)
        offenders = self.known_offenders(feature)
        if offenders or violations or (is_described and self.is_implied_by(feature)):
            edits = self.repair(feature, offenders, is_decided)
            if violations and not feature.known.complete:  # A sketch's values vary from run to run.
                offenders = [
                    value for value in offenders if value in (feature.numbers.extremes or ())
                ]
            yield Breach(self.fault, edits, offenders)
        elif not is_decided and feature.has(self.kind):
            yield self.not_run()

    def known_offenders(self, feature: FeatureSummary) -> list[Value]:
        if feature.kind != self.kind:
            return []
        return sorted(feature.known.values[self.offending(feature.known.values)].tolist())


@dataclass(frozen=True)
class Flaw(Constraint):
    """A fault of the schema itself, whatever the data."""

    kind: str  # The name of an AnomalyInfo.Type.
    problem: str
    edits: tuple[Edit, ...] = ()

    headline, holds_in_slices = "A flaw in the schema", False
    expected, wording = "a consistent schema", "The schema has a flaw: {seen}"

    @property
    def anomaly(self) -> str:
        return self.kind

    def judge(self, evidence: Evidence) -> Iterator[Verdict]:
        yield Breach(self.problem, self.edits)

    def __str__(self) -> str:
        return f"{self.path}: {self.problem}" if self.path else self.problem


@dataclass(frozen=True)
class Unchecked(Constraint):
    """Something that the schema asks for and that cannot be checked."""

    what: str
    reason: str

    holds_in_slices = False

    def judge(self, evidence: Evidence) -> Iterator[Verdict]:
        yield NotRun(self.path, self.what, self.reason)
