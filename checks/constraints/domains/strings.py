"""String domains, and the share of values that must be in them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ....coders.columns import Indices, Values
from ....core.kinds import Kind
from ....core.wording import count, percent, round_down
from ....kernels.checks import StringSet, not_utf8
from ....schemas.edits import Edit
from ....summaries.feature import FeatureSummary
from ....summaries.summary import Summary
from ..constraint import Breach, Constraint, Evidence, ValueConstraint, Verdict
from ..declared import SPECIFICATION, Declared, bound
from ..shares import Share

FIELDS = """
    Schema.string_domain Feature.string_domain StringDomain.name StringDomain.value
    Feature.distribution_constraints DistributionConstraints.min_domain_mass
"""
# A domain that would have to grow by more than this is no domain.
_MOST_ADDED = 1000


def of_feature(declared: Declared) -> Iterator[Constraint]:
    mass = bound(declared.feature.distribution_constraints, "min_domain_mass")
    if mass is not None and (
        declared.domain_field not in ("string_domain", "domain") or not 0 <= mass <= 1
    ):
        problem = "min_domain_mass needs a string domain, and a share from 0 to 1"
        yield declared.flaw(SPECIFICATION, problem, remove="distribution_constraints")
        mass = None
    if declared.domain_field != "string_domain" or not declared.kinds(Kind.BYTES):
        return
    members, address = tuple(sorted(set(declared.domain.value))), declared.domain_address
    if mass is None or mass == 1:
        yield InDomain(declared.path, Kind.BYTES, address, members)
        return
    yield Text(declared.path, Kind.BYTES, address)
    if mass:
        yield MostlyInDomain(declared.path, Kind.BYTES, address, members, mass)


class Text(ValueConstraint):
    """Where a share of the values may be outside the domain, those must still be UTF-8."""

    anomaly, expected, fault = "ENUM_TYPE_INVALID_UTF8", "UTF-8 text", "there are other bytes"
    watches_values = False
    stored_as = "Text(path={path}, kind={kind})"

    def offending(self, values: Values) -> Indices:
        return not_utf8(values)

    def is_implied_by(self, feature: FeatureSummary) -> bool:
        return feature.has_binary_values

    def is_decided_by(self, feature: FeatureSummary) -> bool:
        return feature.form == "strings"


@dataclass(frozen=True)
class AmongStrings(ValueConstraint):
    members: tuple[str, ...]

    fault = "there are other values"

    @cached_property
    def _set(self) -> StringSet:
        return StringSet(member.encode() for member in self.members)

    def offending(self, values: Values) -> Indices:
        return self._set.non_members(values)

    def is_implied_by(self, feature: FeatureSummary) -> bool:
        return feature.has_binary_values or feature.distinct[0] > len(self.members)


@dataclass(frozen=True)
class InDomain(AmongStrings):
    anomaly = "ENUM_TYPE_UNEXPECTED_STRING_VALUES"
    stored_as = "InDomain(path={path}, kind={kind}, members={members})"

    @property
    def expected(self) -> str:
        return f"only the domain's {count(len(self.members), 'value')}"

    def judge(self, evidence: Evidence) -> Iterator[Verdict]:
        is_binary = evidence.feature and evidence.feature.has_binary_values
        for verdict in super().judge(evidence):
            if is_binary and isinstance(verdict, Breach):
                verdict = verdict._replace(
                    seen="there are values that are not even UTF-8 text", anomaly=Text.anomaly
                )
            yield verdict

    def repair(
        self, feature: FeatureSummary, offenders: list[Any], complete: bool
    ) -> Sequence[Edit]:
        # Exact counts leave out only what a frequency_threshold calls too rare to matter.
        are_known = complete or (offenders and feature.counts_are_exact)
        if not are_known or feature.has_binary_values or len(offenders) > _MOST_ADDED:
            return super().repair(feature, offenders, complete)
        return [Edit((*self.domain, "value"), sorted(value.decode() for value in offenders))]


@dataclass(frozen=True)
class MostlyInDomain(InDomain, Share):
    least: float

    quarantines = False
    stored_as = "MostlyInDomain(path={path}, kind={kind}, members={members})"

    @property
    def expected(self) -> str:
        return f"at least {percent(self.least)} of the values in the domain"

    def share_in(self, data: Summary) -> tuple[float, int]:
        feature = data.features.get(self.path)
        if (
            feature is None
            or feature.kind != self.kind
            or not (total := feature.by_weight.value_count)
        ):
            return 0, 0
        values, weights, _ = feature.known
        assert weights is not None
        return (weights.sum() - weights[self.offending(values)].sum()) / total, feature.present

    def judge(self, evidence: Evidence) -> Iterator[Verdict]:
        feature, violations = evidence.feature, evidence.violations
        if (
            feature is None
            or feature.kind != self.kind
            or not (total := feature.by_weight.value_count)
        ):
            return
        values, weights, complete = feature.known
        assert weights is not None
        outside = weights[self.offending(values)].sum()
        # Values that are not listed may be on either side.
        low, high = (weights.sum() - outside) / total, (total - outside) / total
        if violations and not feature.weighted:
            low = high = (total - violations.amount) / total
        elif complete:
            low = high
        if high < self.least:
            edit = self.edit("distribution_constraints.min_domain_mass", round_down(low))
            share = f"{'at least ' if low < high else ''}{percent(1 - high)}"
            is_told_by_records = violations and not feature.weighted and feature.flat.longest == 1
            fault = self.fault if is_told_by_records else f"{share} of the values are outside it"
            yield Breach(fault, [edit], self.known_offenders(feature))
        elif low < self.least:
            yield self.not_run()
