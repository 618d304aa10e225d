"""Bool domains."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ....coders.columns import Indices, Values
from ....core.kinds import Kind
from ....core.logical_types import BOOLEAN
from ....core.wording import show
from ..constraint import Constraint, ValueConstraint
from ..declared import Declared, bound
from .numbers import IntAtLeast, IntAtMost
from .strings import AmongStrings

FIELDS = "Feature.bool_domain BoolDomain.true_value BoolDomain.false_value"


def of_feature(declared: Declared) -> Iterator[Constraint]:
    if declared.domain_field != "bool_domain":
        return
    spellings = [bound(declared.domain, field) for field in ("true_value", "false_value")]
    if spellings[0] is not None and spellings[0] == spellings[1]:
        problem = f"true_value and false_value are both {spellings[0]!r}"
        yield declared.flaw("BOOL_TYPE_INVALID_CONFIG", problem, remove="bool_domain")
        return
    if declared.logical_type == BOOLEAN:
        return  # The logical type sees to the values, in any spelling.
    for kind in declared.kinds(Kind.INT, Kind.FLOAT, Kind.BYTES):
        about = declared.values_of(kind)
        if kind == Kind.INT:
            yield from (NotBelowZero(*about, 0), NotAboveOne(*about, 1))
        elif kind == Kind.FLOAT:
            yield ZeroOrOne(*about)
        else:
            yield TrueOrFalse(*about, tuple(text for text in spellings if text is not None))


class NotBelowZero(IntAtLeast):
    anomaly, expected, repair = "BOOL_TYPE_SMALL_INT", "0 or 1", ValueConstraint.repair
    stored_as = "NotBelowZero(path={path}, kind={kind}, limit={limit})"


class NotAboveOne(IntAtMost):
    anomaly, expected, repair = "BOOL_TYPE_BIG_INT", "0 or 1", ValueConstraint.repair
    stored_as = "NotAboveOne(path={path}, kind={kind}, limit={limit})"


class ZeroOrOne(ValueConstraint):
    anomaly, expected, fault = "BOOL_TYPE_UNEXPECTED_FLOAT", "0 or 1", "there are other numbers"
    stored_as = "ZeroOrOne(path={path}, kind={kind})"

    def offending(self, values: Values) -> Indices:
        return np.flatnonzero((values != 0) & (values != 1))


@dataclass(frozen=True)
class TrueOrFalse(AmongStrings):
    anomaly, repair = "BOOL_TYPE_UNEXPECTED_STRING", ValueConstraint.repair
    stored_as = "TrueOrFalse(path={path}, kind={kind}, members={members})"

    @property
    def expected(self) -> str:
        return " or ".join(map(show, self.members)) or "no strings, as the bool_domain names none"
