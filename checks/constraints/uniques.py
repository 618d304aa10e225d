"""How many distinct values a feature has."""

from collections.abc import Iterator
from dataclasses import dataclass

from ...core.kinds import NUMERIC, Kind
from ...core.wording import count
from .constraint import Breach, Constraint, Evidence, Flaw, Verdict
from .declared import SPECIFICATION, Declared
from .limits import Limit, limits_of

FIELDS = "Feature.unique_constraints UniqueConstraints.min UniqueConstraints.max"


def of_feature(declared: Declared) -> Iterator[Constraint]:
    if not declared.feature.HasField("unique_constraints"):
        return
    path, kinds = declared.path, declared.kinds(Kind.BYTES)
    if declared.context.index.is_categorical(path):
        kinds = declared.kinds(Kind.BYTES, *NUMERIC)
    else:
        yield Countable(path)
    about = declared.feature.unique_constraints, (*declared.address, "unique_constraints")
    for limit in limits_of(path, *about, "{}", SPECIFICATION):
        yield limit if isinstance(limit, Flaw) else Distinct(path, tuple(kinds), limit)


@dataclass(frozen=True)
class Countable(Constraint):
    anomaly = "FEATURE_TYPE_NO_UNIQUE"
    expected = "strings or categories, whose distinct values it can count"
    holds_in_slices = False

    def judge(self, evidence: Evidence) -> Iterator[Verdict]:
        if evidence.feature and evidence.feature.kind not in (Kind.NONE, Kind.BYTES):
            yield Breach(
                f"there are {evidence.feature.kind} values",
                [self.edit("unique_constraints", None)],
                advice="To count numbers, set is_categorical in their domain.",
            )


@dataclass(frozen=True)
class Distinct(Constraint):
    kinds: tuple[Kind, ...]
    limit: Limit

    holds_in_slices, watches_values = False, True

    @property
    def anomaly(self) -> str:
        return self.limit.choose("FEATURE_TYPE_LOW_UNIQUE", "FEATURE_TYPE_HIGH_UNIQUE")

    @property
    def expected(self) -> str:
        return f"{self.limit.words} {count(self.limit.value, 'distinct value')}"

    def judge(self, evidence: Evidence) -> Iterator[Verdict]:
        if not (
            evidence.feature and evidence.feature.present and evidence.feature.kind in self.kinds
        ):
            return
        low, high = evidence.feature.distinct
        best, worst = self.limit.choose((high, low), (low, high))
        if self.limit.excludes(best):
            shown = f"{low:,}" if low == high else f"{low:,} to {high:,}"
            yield Breach(f"the feature has {shown}", [self.limit.moved_to(worst)])
        elif self.limit.excludes(worst):
            yield self.not_run(f"the statistics tell only that there are {low:,} to {high:,}")
