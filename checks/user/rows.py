"""Checks of a condition: that each record meets it, or that a share of them do."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from hashlib import blake2b
from typing import Any, ClassVar, Self

from msgspec import structs

from ...accumulators.violations import Violations
from ...coders.blocks import Block
from ...core.options.checks import RowCheck, ShareCheck, as_list
from ...core.wording import percent
from ..constraints.constraint import Breach, Evidence, Verdict
from ..findings import CheckResult, Measurement
from .check import ERROR, SEVERAL, EachRecord, Scope, UserCheck
from .sql.conditions import Answer, Answers, Condition


def of_row(check: RowCheck, place: str, scope: Scope) -> Iterator[UserCheck]:
    if callable(check.row):
        yield Function.of([], check, place, scope, check.row)
    else:
        condition = scope.condition(check.row, check)
        yield Row.of(condition.paths, check, place, scope, condition)


def of_share(check: ShareCheck, place: str, scope: Scope) -> Iterator[UserCheck]:
    condition = scope.condition(check.share, check)
    for kind, bound in (ShareAtMost, check.max), (ShareAtLeast, check.min):
        if bound is not None:
            yield kind.of(condition.paths, check, place, scope, condition, bound)


@dataclass(frozen=True)
class _OfCondition(UserCheck):
    condition: Condition

    @property
    def conditions(self) -> list[Condition]:
        return [self.condition, *super().conditions]

    def answers(self, block: Block) -> Answers:
        return self.scope.conditions.answers(self.condition, block)


class Row(_OfCondition, EachRecord):
    anomaly, fault = "ROW_CHECK", "the condition is false"
    stored_as = "Row({selection})"

    @property
    def demand(self) -> str:
        return self.condition.written


@dataclass(frozen=True)
class Function(EachRecord):
    function: Callable[..., Any]

    anomaly, fault = "ROW_CHECK", "the condition is false"
    stored_as = "Function({check_name}, {code}, {selection})"

    @property
    def demand(self) -> str:
        return f"the function {self.written.usual_name} to be true"

    @property
    def code(self) -> str:
        """So that what a profile holds is not taken for the results of an edited function."""
        code = getattr(self.function, "__code__", None)
        if code is None:
            return ""
        constants = [each for each in code.co_consts if isinstance(each, str | int | float)]
        return blake2b(repr((code.co_code, code.co_names, constants)).encode()).hexdigest()

    def answers(self, block: Block) -> Answers:
        return self.scope.conditions.call(self.function, as_list(self.written.lists), block)


@dataclass(frozen=True)
class Answerable(EachRecord):
    """Blames the records on which the SQL of a check fails, where that check itself blames none."""

    main: UserCheck

    anomaly, fault, demand = "ROW_CHECK", "", "SQL that has an answer for each record"
    fails_on = (Answer.ERROR, Answer.SEVERAL_VALUES)
    stored_as = "Answerable({selection})"

    @classmethod
    def beside(cls, main: UserCheck) -> Self:
        return cls(main.path, main.written, main.place, main.scope, main.when, main)

    @property
    def conditions(self) -> list[Condition]:
        return self.main.conditions

    def answers(self, block: Block) -> Answers:
        return self.main.answers(block)

    def judge(self, evidence: Evidence) -> Iterator[Verdict]:
        """The main check counts the records, and says if it did not run."""
        return (each for each in super().judge(evidence) if isinstance(each, Breach))


@dataclass(frozen=True)
class _Share(_OfCondition):
    """The records that count against the bound are located, but none is to blame by itself."""

    bound: float

    anomaly, quarantines = "SHARE_CHECK", False
    fault: ClassVar[str]  # Of the records that count against the bound.

    def share(self, violations: Violations) -> float:
        raise NotImplementedError

    def is_broken_by(self, share: float) -> bool:
        raise NotImplementedError

    def result(self, evidence: Evidence) -> CheckResult:
        assert evidence.violations
        share = self.share(evidence.violations)
        seen = f"{percent(share)} over all groups" if self.by else percent(share)
        return structs.replace(super().result(evidence), value=share, seen=seen)

    def findings(self, evidence: Evidence) -> Iterator[Verdict]:
        violations, written = evidence.violations, self.written
        assert violations and isinstance(written, ShareCheck)
        if violations.among and self.is_broken_by(share := self.share(violations)):
            yield Breach(
                self.fault,
                measurement=Measurement("share", share, written.min, written.max),
                out_of=violations.among,
            )


class ShareAtMost(_Share):
    fails_on, fault = (Answer.TRUE,), "the condition is true"
    stored_as = "ShareAtMost({selection})"

    @property
    def demand(self) -> str:
        return f"{self.condition.written} in at most {percent(self.bound)} of records"

    def share(self, violations: Violations) -> float:
        return violations.at_fault / violations.among

    def is_broken_by(self, share: float) -> bool:
        return share > self.bound


class ShareAtLeast(_Share):
    # A record that gives NULL does not add to the share, and so counts against it.
    fails_on, fault = (Answer.FALSE, Answer.NULL), "the condition is not true"
    stored_as = "ShareAtLeast({selection})"

    @property
    def demand(self) -> str:
        return f"{self.condition.written} in at least {percent(self.bound)} of records"

    def share(self, violations: Violations) -> float:
        unanswered = violations.tallies.get(ERROR, 0) + violations.tallies.get(SEVERAL, 0)
        return (violations.among - violations.at_fault - unanswered) / violations.among

    def is_broken_by(self, share: float) -> bool:
        return share < self.bound
