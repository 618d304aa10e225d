"""How many records there are."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from ...core.paths import ROOT
from ...core.wording import count, show
from .constraint import BareFinding, Constraint, Evidence, Flaw, Role, Verdict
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
            yield BareFinding(f"{records:,}", [self.limit.moved_to(records)])


@dataclass(frozen=True)
class Growth(Constraint):
    limit: Limit
    role: Role

    holds_in_slices = False

    @property
    def anomaly(self) -> str:
        return self.limit.choose("COMPARATOR_LOW_NUM_EXAMPLES", "COMPARATOR_HIGH_NUM_EXAMPLES")

    @property
    def expected(self) -> str:
        baseline = "previous data" if self.role == "previous" else "previous version"
        return f"{self.limit.words} {show(self.limit.value)} times the records of the {baseline}"

    def judge(self, evidence: Evidence) -> Iterator[Verdict]:
        if self.role not in evidence.baselines:
            yield self.not_run("that baseline was not given")
            return
        if evidence.data.is_sample or evidence.baselines[self.role].is_sample:
            yield self.not_run(_SAMPLED)
            return
        now, before = evidence.data.records, evidence.baselines[self.role].records
        if self.limit.excludes(ratio := now / before if before else math.inf):
            yield BareFinding(f"{now:,} against {before:,}", [self.limit.moved_to(ratio)])
