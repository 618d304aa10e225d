"""What all users' checks share: a name, a condition, groups, and a count of every record."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from ...accumulators.violations import BlockViolations, Violations
from ...coders.blocks import Block
from ...core.options.checks import Check, as_list, blaming_check
from ...core.paths import ROOT, FeaturePath, as_path
from ...core.periods import Time, parse_time
from ...core.schema_index import SchemaIndex
from ...core.wording import count
from ...summaries.summary import Summary
from ..constraints.constraint import Breach, Constraint, Evidence, Verdict
from ..findings import CheckResult
from .sql.conditions import Answer, Answers, Condition, Conditions
from .sql.operands import declared_path

# The names under which records are tallied. They are stored.
OUTSIDE, NULL_WHEN, NULL, ERROR, SEVERAL = "outside", "null when", "null", "error", "several"


def moment_of(time: Time) -> datetime:
    """A time with no zone is in UTC."""
    moment = parse_time(time)
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


class Scope(NamedTuple):
    """What the checks of one checklist share."""

    schema: SchemaIndex
    conditions: Conditions
    is_read: Callable[[FeaturePath], bool]
    at: datetime | None  # The time of the data, if that is not now.
    quarantine: bool

    def path_named(self, name: str) -> FeaturePath:
        return declared_path(self.schema, as_path(name))

    def condition(self, sql: str, check: Check) -> Condition:
        return self.conditions.add(sql, as_list(check.lists))


@dataclass(frozen=True)
class UserCheck(Constraint):
    """A subclass gives an answer for each record, and the findings that follow from them."""

    written: Check
    place: str  # Where it is written, for errors.
    scope: Scope = field(repr=False, compare=False)
    when: Condition | None

    holds_in_slices, wording = False, "The check expects {expected}, but {seen}"
    fails_on: ClassVar[Sequence[int]] = (Answer.FALSE,)

    @classmethod
    def of(
        cls, paths: Sequence[FeaturePath], check: Check, place: str, scope: Scope, *more: Any
    ) -> Self:
        """A check of several features is about the data as a whole."""
        path = declared_path(scope.schema, paths[0]) if len(paths) == 1 else ROOT
        when = scope.condition(check.when, check) if check.when else None
        return cls(path, check, place, scope, when, *more)

    @property
    def check_name(self) -> str:
        return str(self.written.name)

    @property
    def by(self) -> tuple[FeaturePath, ...]:
        return tuple(map(as_path, as_list(self.written.by)))

    @property
    def conditions(self) -> list[Condition]:
        return [self.when] if self.when else []

    @property
    def own_features(self) -> Iterable[FeaturePath]:
        """Those that it names outside SQL."""
        return [self.path] if self.path else []

    @property
    def features(self) -> list[FeaturePath]:
        """All that it reads."""
        in_sql = (path for condition in self.conditions for path in condition.paths)
        lists = map(as_path, as_list(self.written.lists))
        return [*self.own_features, *in_sql, *self.by, *lists]

    @property
    def watched(self) -> list[FeaturePath]:
        """The features whose values it makes a demand on."""
        demands = (condition for condition in self.conditions if condition is not self.when)
        return [*self.own_features, *(path for condition in demands for path in condition.paths)]

    @property
    def selection(self) -> tuple[Any, ...]:
        """What decides which records it looks at and how, for its fingerprint."""
        return self.by, *(condition.stored_form for condition in self.conditions)

    @property
    def is_grouped(self) -> bool:
        """Whether it is judged on groups of the records, and not on all of them."""
        return bool(self.by)

    @property
    def measured(self) -> FeaturePath | None:
        """The feature whose statistics it needs for each group."""
        return None

    @property
    def demand(self) -> str:
        """What is expected, whichever the records."""
        raise NotImplementedError

    @property
    def expected(self) -> str:
        return f"{self.demand}, when {self.when.written}" if self.when else self.demand

    def answers(self, block: Block) -> Answers:
        return np.full(block.rows, Answer.TRUE, np.int8)

    def findings(self, evidence: Evidence) -> Iterator[Verdict]:
        """On all the records, or on one group."""
        raise NotImplementedError

    def check(self, block: Block) -> BlockViolations:
        with blaming_check(self.place):
            answers, tallies, among = self.answers(block), {}, np.arange(block.rows)
            if self.when:
                when = self.scope.conditions.answers(self.when, block)
                tallies[OUTSIDE] = np.flatnonzero(when == Answer.FALSE)
                tallies[NULL_WHEN] = np.flatnonzero(when == Answer.NULL)
                among = np.flatnonzero((when == Answer.TRUE) | (when >= Answer.ERROR))
                answers = np.where(when == Answer.TRUE, answers, when)[among]
        for name, answer in (
            (NULL, Answer.NULL),
            (ERROR, Answer.ERROR),
            (SEVERAL, Answer.SEVERAL_VALUES),
        ):
            tallies[name] = among[answers == answer]
        fails = np.logical_or.reduce([answers == answer for answer in self.fails_on])
        return BlockViolations(among[fails], among=among, tallies=tallies)

    def summaries(self, data: Summary) -> Iterable[Summary]:
        groups = data.groups.get(self.fingerprint, ()) if self.is_grouped else ()
        return [data, *(group for group in groups if group.records)]

    def judge(self, evidence: Evidence) -> Iterator[Verdict]:
        with blaming_check(self.place):
            if evidence.data.is_slice:
                yield from self.findings(evidence) if evidence.violations else ()
            elif reason := self.why_not_run(evidence):
                yield self.not_run(reason)
            else:
                yield self.result(evidence)
                yield from () if self.is_grouped else self.findings(evidence)

    def why_not_run(self, evidence: Evidence) -> str | None:
        violations = evidence.violations
        if violations is None:
            return "it needs the records, and they were not checked for it"
        if not violations.among:
            return "no record meets its condition"
        if self.is_grouped and self.fingerprint not in evidence.data.groups:
            return "it needs a Profile, since statistics have no groups"
        if violations.among == violations.tallies.get(NULL) and not violations.at_fault:
            return "every record gives NULL"
        return None

    def result(self, evidence: Evidence) -> CheckResult:
        violations = evidence.violations or Violations()
        tallies = violations.tallies
        failed = violations.at_fault
        if Answer.ERROR not in self.fails_on:
            failed += tallies.get(ERROR, 0) + tallies.get(SEVERAL, 0)
        if Answer.NULL in self.fails_on:
            failed -= tallies.get(NULL, 0)
        return CheckResult(
            name=self.check_name,
            path=self.path,
            passed=violations.among - failed - tallies.get(NULL, 0),
            failed=failed,
            null=tallies.get(NULL, 0) + tallies.get(NULL_WHEN, 0),
            outside=tallies.get(OUTSIDE, 0),
        )


class EachRecord(UserCheck):
    """A demand on each record. One for which SQL has no answer is at fault too."""

    fails_on: ClassVar[Sequence[int]] = (Answer.FALSE, Answer.ERROR, Answer.SEVERAL_VALUES)
    fault: ClassVar[str]  # The clause that says what is wrong.

    def findings(self, evidence: Evidence) -> Iterator[Verdict]:
        violations = evidence.violations
        if not (violations and violations.at_fault):
            return
        errors, several = violations.tallies.get(ERROR, 0), violations.tallies.get(SEVERAL, 0)
        causes = {
            self.fault: violations.at_fault - errors - several,
            "the SQL raises an error": errors,
            "a feature has several values in place of one": several,
        }
        advice = []
        if errors:
            advice.append(f"The SQL raised an error on {count(errors, 'record')}, as a cast can.")
        if several:
            advice.append(
                f"A feature has several values in {count(several, 'record')}. If it is a list, "
                "say so in the schema, or in the check's `lists`."
            )
        seen = " or ".join(cause for cause, records in causes.items() if records)
        yield Breach(seen, advice=" ".join(advice), out_of=violations.among)
