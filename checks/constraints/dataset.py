"""How many records there are."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from ...core.paths import ROOT
from ...core.wording import count, show
from ..baselines import ROLES, Role
from .constraint import Breach, Constraint, Evidence, Flaw, Verdict
from .declared import SPECIFICATION, Context
from .limits import Limit, limits_of

FIELDS = """
    Schema.dataset_constraints
    DatasetConstraints.min_examples_count DatasetConstraints.max_examples_count
    DatasetConstraints.num_examples_drift_comparator
    DatasetConstraints.num_examples_version_comparator
    NumericValueComparator.min_fraction_threshold NumericValueComparator.max_fraction_threshold
"""
_COMPARATORS: dict[str, Role] = {
    "num_examples_drift_comparator": "previous",
    "num_examples_version_comparator": "previous_version",
}
_SAMPLED = "the statistics are of a sample"


def of_schema(context: Context) -> Iterator[Constraint]:
    message, address = context.index.schema.dataset_constraints, ("dataset_constraints",)
    for limit in limits_of(ROOT, message, address, "{}_examples_count", SPECIFICATION):
        yield limit if isinstance(limit, Flaw) else Size(ROOT, limit)
    for field, role in _COMPARATORS.items():
        about = getattr(message, field), (*address, field), "{}_fraction_threshold"
        for limit in limits_of(ROOT, *about, SPECIFICATION):
            yield limit if isinstance(limit, Flaw) else Growth(ROOT, limit, role)


@dataclass(frozen=True)
class Size(Constraint):
    limit: Limit

    holds_in_slices = False

    @property
    def anomaly(self) -> str:
        return self.limit.choose("DATASET_LOW_NUM_EXAMPLES", "DATASET_HIGH_NUM_EXAMPLES")

    @property
    def expected(self) -> str:
        return f"{self.limit.words} {count(self.limit.value, 'record')}"

    def judge(self, evidence: Evidence) -> Iterator[Verdict]:
        if evidence.data.is_sample:
            yield self.not_run(_SAMPLED)
        elif self.limit.excludes(records := evidence.data.records):
            yield Breach(
                f"the data has {count(records, 'record')}",
                [self.limit.moved_to(records)],
                measurement=self.limit.measurement("count", records),
            )


@dataclass(frozen=True)
class Growth(Constraint):
    limit: Limit
    compared_with: Role

    holds_in_slices = False

    @property
    def baseline_role(self) -> Role:
        return self.compared_with

    @property
    def anomaly(self) -> str:
        return self.limit.choose("COMPARATOR_LOW_NUM_EXAMPLES", "COMPARATOR_HIGH_NUM_EXAMPLES")

    @property
    def expected(self) -> str:
        times = f"{self.limit.words} {show(self.limit.value)} times"
        return f"{times} the records of the {ROLES[self.baseline_role]}"

    def judge(self, evidence: Evidence) -> Iterator[Verdict]:
        data, baseline = evidence.data, evidence.baseline
        if baseline is None:
            yield self.not_run("that baseline was not given")
            return
        if data.is_sample or baseline.summary.is_sample:
            yield self.not_run(_SAMPLED)
            return
        now, before = data.records, baseline.summary.records
        if not self.limit.excludes(ratio := now / before if before else math.inf):
            return
        breach = Breach(
            f"the data has {now:,} against {before:,}",
            [self.limit.moved_to(ratio)],
            measurement=self.limit.measurement("growth", ratio) if before else None,
        )
        if baseline.parts > 1:
            breach = breach._replace(
                seen=f"{breach.seen}, the sum of {baseline.parts:,} results",
                advice="To compare a day with each of the earlier ones, use --history.",
            )
        yield breach
