"""Int and float domains, on numbers and on strings that spell them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, ClassVar

import numpy as np

from ....coders.columns import Indices, Values
from ....core.kinds import Kind
from ....core.logical_types import LogicalType, show_value
from ....core.paths import ROOT, FeaturePath
from ....core.wording import Value
from ....kernels.checks import values_outside
from ....schemas.edits import Address, Edit
from ....schemas.numerals import numerals
from ....summaries.feature import FeatureSummary
from ..constraint import Breach, Constraint, Evidence, Flaw, ValueConstraint, Verdict
from ..declared import DOMAIN_SPECIFICATION, Context, Declared, bound, domain_name

FIELDS = """
    Schema.int_domain Feature.int_domain IntDomain.name IntDomain.min IntDomain.max
    IntDomain.is_categorical
    Schema.float_domain Feature.float_domain FloatDomain.name FloatDomain.min FloatDomain.max
    FloatDomain.disallow_nan FloatDomain.disallow_inf FloatDomain.is_categorical
"""


def of_schema(context: Context) -> Iterator[Constraint]:
    for field in "int_domain", "float_domain":
        for domain, address in context.unused_domains(field):
            yield from _flaws(ROOT, domain, address)


def _flaws(path: FeaturePath, domain: Any, address: Address) -> Iterator[Flaw]:
    least, most = bound(domain, "min"), bound(domain, "max")
    if not (-math.inf if least is None else least) <= (math.inf if most is None else most):
        edits = tuple(Edit((*address, end), None) for end in ("min", "max"))
        yield Flaw(path, DOMAIN_SPECIFICATION, f"{domain_name(address)} needs min <= max", edits)


def of_feature(declared: Declared) -> Iterator[Constraint]:
    if declared.domain_field not in ("int_domain", "float_domain"):
        return
    domain, address = declared.domain, declared.domain_address
    least, most = bound(domain, "min"), bound(domain, "max")
    if flaws := list(_flaws(declared.path, domain, address)):
        yield from flaws
        return
    is_int = declared.domain_field == "int_domain"
    for kind in declared.kinds(Kind.INT if is_int else Kind.FLOAT, Kind.BYTES):
        about = declared.values_of(kind)
        if kind == Kind.BYTES:
            yield (SpellsInt if is_int else SpellsFloat)(*about)
        if least is not None:
            yield (IntAtLeast if is_int else FloatAtLeast)(*about, least)
        if most is not None:
            yield (IntAtMost if is_int else FloatAtMost)(*about, most)
        if not is_int and domain.disallow_nan:
            yield NoNan(*about)
        if not is_int and domain.disallow_inf:
            yield NoInfinity(*about)


@dataclass(frozen=True)
class _Spells(ValueConstraint):
    number: ClassVar[Kind]
    fault = "there are other strings"

    def is_implied_by(self, feature: FeatureSummary) -> bool:
        return feature.has_binary_values

    def offending(self, values: Values) -> Indices:
        return np.delete(np.arange(len(values)), numerals(values, self.number).indices)  # type: ignore[arg-type]


class SpellsInt(_Spells):
    anomaly, number, expected = "INT_TYPE_NOT_INT_STRING", Kind.INT, "strings that spell integers"
    stored_as = "SpellsInt(path={path}, kind={kind})"


class SpellsFloat(_Spells):
    anomaly, number = "FLOAT_TYPE_STRING_NOT_FLOAT", Kind.FLOAT
    expected = "strings that spell numbers"
    stored_as = "SpellsFloat(path={path}, kind={kind})"


@dataclass(frozen=True)
class NumberConstraint(ValueConstraint):
    """A demand on numbers that their extremes, and the count of NaNs, are enough to decide."""

    number: ClassVar[Kind]

    def offending_numbers(self, numbers: np.ndarray) -> Indices:
        raise NotImplementedError

    def numbers(self, values: Values) -> tuple[Indices | None, np.ndarray]:
        return numerals(values, self.number)

    def offending(self, values: Values) -> Indices:
        indices, numbers = self.numbers(values)
        found = self.offending_numbers(numbers)
        return found if indices is None else indices[found]

    def is_decided_by(self, feature: FeatureSummary) -> bool:
        return (
            feature.numbers.extremes is not None
            or feature.numbers.nans == feature.value_count
            or feature.known.complete
        )


@dataclass(frozen=True)
class _Limit(NumberConstraint):
    limit: float

    end: ClassVar[str]

    @property
    def expected(self) -> str:
        return self._expected(None)

    def _expected(self, logical_type: LogicalType | None) -> str:
        side = "least" if self.end == "min" else "most"
        return f"values of at {side} {show_value(self.limit, logical_type)}"

    def judge(self, evidence: Evidence) -> Iterator[Verdict]:
        """A limit on times is reworded as a time, since it is stored as a count of units."""
        logical_type = evidence.feature.type_of_numbers if evidence.feature else None
        is_plain_limit = self.expected == self._expected(None)
        is_reworded = is_plain_limit and logical_type and logical_type.is_temporal
        for verdict in super().judge(evidence):
            if is_reworded and isinstance(verdict, Breach):
                verdict = verdict._replace(expected=self._expected(logical_type))
            yield verdict

    def offending_numbers(self, numbers: np.ndarray) -> Indices:
        low, high = (-(2**63), 2**63 - 1) if self.number == Kind.INT else (-math.inf, math.inf)
        limit = _for_doubles(self.limit, self.end) if numbers.dtype == np.float64 else self.limit
        return values_outside(numbers, *((limit, high) if self.end == "min" else (low, limit)))

    def known_offenders(self, feature: FeatureSummary) -> list[Value]:
        """The worst value comes first."""
        return super().known_offenders(feature)[:: -1 if self.end == "max" else 1]

    def repair(
        self, feature: FeatureSummary, offenders: list[Value], complete: bool
    ) -> Sequence[Edit]:
        numbers = self.numbers(feature.known.values)[1] if complete else np.empty(0)
        numbers = numbers[self.offending_numbers(numbers)] if len(numbers) else numbers
        worst = getattr(numbers, self.end)().item() if len(numbers) else math.inf
        limit = worst if self.number == Kind.INT else float32_admitting(worst, self.end)
        return [Edit((*self.domain, self.end), limit if math.isfinite(limit) else None)]


@lru_cache(maxsize=4096)
def _for_doubles(limit: float, end: str) -> float:
    """The furthest double that a float domain's bound admits. The bound is stored as a float32.

    Where that keeps all the digits of the bound as it was written, doubles are compared exactly.
    Otherwise they pass if they round to it.
    """
    single = np.float32(limit)
    written = float(str(single))
    if written == limit:
        return limit
    if float(f"{limit:.6g}") == written:
        noise = 4 * math.ulp(written)  # No double is 0.7, and 7 * 0.1 is not even the nearest.
        return min(written - noise, limit) if end == "min" else max(written + noise, limit)
    return (limit + _next_float32(limit, end)) / 2


def _next_float32(limit: float, end: str) -> float:
    with np.errstate(over="ignore"):
        outward = np.float32(-math.inf if end == "min" else math.inf)
        return float(np.nextafter(np.float32(limit), outward))


def float32_admitting(number: float, end: str) -> float:
    """The nearest bound that a float domain can hold, and that lets the number pass."""
    with np.errstate(over="ignore"):
        limit = float(np.float32(number))
    if not math.isfinite(limit):
        return limit
    furthest = _for_doubles(limit, end)
    admits = furthest <= number if end == "min" else number <= furthest
    return limit if admits else _next_float32(limit, end)


class IntAtLeast(_Limit):
    anomaly, number, end, fault = "INT_TYPE_SMALL_INT", Kind.INT, "min", "there are smaller values"
    stored_as = "IntAtLeast(path={path}, kind={kind}, limit={limit})"


class IntAtMost(_Limit):
    anomaly, number, end, fault = "INT_TYPE_BIG_INT", Kind.INT, "max", "there are greater values"
    stored_as = "IntAtMost(path={path}, kind={kind}, limit={limit})"


class FloatAtLeast(_Limit):
    anomaly, number, end = "FLOAT_TYPE_SMALL_FLOAT", Kind.FLOAT, "min"
    fault = "there are smaller values"
    stored_as = "FloatAtLeast(path={path}, kind={kind}, limit={limit})"


class FloatAtMost(_Limit):
    anomaly, number, end = "FLOAT_TYPE_BIG_FLOAT", Kind.FLOAT, "max"
    fault = "there are greater values"
    stored_as = "FloatAtMost(path={path}, kind={kind}, limit={limit})"


class NoNan(NumberConstraint):
    anomaly, number, expected, fault = "FLOAT_TYPE_HAS_NAN", Kind.FLOAT, "no NaN", "there is a NaN"
    watches_values = False
    stored_as = "NoNan(path={path}, kind={kind})"

    def offending_numbers(self, numbers: np.ndarray) -> Indices:
        return np.isnan(numbers).nonzero()[0]

    def repair(
        self, feature: FeatureSummary, offenders: list[Value], complete: bool
    ) -> Sequence[Edit]:
        return [Edit((*self.domain, "disallow_nan"), None)]


class NoInfinity(NumberConstraint):
    anomaly, number, expected = "FLOAT_TYPE_HAS_INF", Kind.FLOAT, "no infinity"
    fault = "there are infinite values"
    watches_values = False
    stored_as = "NoInfinity(path={path}, kind={kind})"

    def offending_numbers(self, numbers: np.ndarray) -> Indices:
        return np.isinf(numbers).nonzero()[0]

    def repair(
        self, feature: FeatureSummary, offenders: list[Value], complete: bool
    ) -> Sequence[Edit]:
        return [Edit((*self.domain, "disallow_inf"), None)]
