"""The checks that users write: each becomes one or more constraints of the checklist."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from ...core.options import checks as written
from . import metrics, references, rows, unique
from .check import Scope, UserCheck

_BUILDERS: dict[type, Callable[[Any, str, Scope], Iterable[UserCheck]]] = {
    written.RowCheck: rows.of_row,
    written.ShareCheck: rows.of_share,
    written.MetricCheck: metrics.of_metric,
    written.FreshCheck: metrics.of_fresh,
    written.UniqueCheck: unique.of_unique,
    written.InCheck: references.of_in,
}


def user_checks(checks: Iterable[Any] | None, scope: Scope) -> Iterator[UserCheck]:
    for place, check in written.parse_checks(checks):
        with written.blaming_check(place):
            constraints = list(_BUILDERS[type(check)](check, place, scope))
        yield from constraints
        if constraints[0].conditions and not isinstance(check, written.RowCheck | written.InCheck):
            yield rows.Answerable.beside(constraints[0])
