"""Drift and skew: a feature's distribution against a baseline's."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from ...core.paths import lineage
from ...core.wording import count, round_up, show
from ..drift.bins import IncomparableError
from ..drift.measuring import Contrast, has_values
from ..drift.metrics import COUNT_DIFFERENCE, JENSEN_SHANNON, L_INFINITY, Metric
from .constraint import BareFinding, Constraint, Evidence, Unchecked, Verdict
from .declared import SPECIFICATION, Declared, bound

# Either source of histograms gives way to bins that both sides share.
FIELDS = """
    Feature.drift_comparator Feature.skew_comparator
    FeatureComparator.infinity_norm InfinityNorm.threshold
    FeatureComparator.jensen_shannon_divergence JensenShannonDivergence.threshold
    JensenShannonDivergence.source HistogramSelection.type
    FeatureComparator.normalized_abs_difference NormalizedAbsoluteDifference.threshold
"""


class _Distance(NamedTuple):
    metric: Metric
    words: str


_DISTANCES = {
    "infinity_norm": _Distance(L_INFINITY, "an L-infinity distance"),
    "jensen_shannon_divergence": _Distance(JENSEN_SHANNON, "a Jensen-Shannon divergence"),
    "normalized_abs_difference": _Distance(COUNT_DIFFERENCE, "a normalized absolute difference"),
}
_BASELINES: dict[str, Literal["previous", "serving"]] = {
    "drift_comparator": "previous",
    "skew_comparator": "serving",
}


def of_feature(declared: Declared) -> Iterator[Constraint]:
    for comparator, role in _BASELINES.items():
        if not declared.feature.HasField(comparator):
            continue
        excluding = _environments_without(declared) if role == "serving" else set()
        if "serving" in map(str.lower, excluding):
            continue
        message, limits = getattr(declared.feature, comparator), {}
        for field in _DISTANCES:
            threshold = bound(getattr(message, field), "threshold")
            if threshold is not None and not threshold >= 0:
                problem = f"the threshold of {comparator}.{field} must be 0 or more"
                yield declared.flaw(SPECIFICATION, problem, remove=f"{comparator}.{field}")
            elif threshold is not None:
                limits[field] = threshold
        if limits:
            yield Near(declared.path, comparator, tuple(limits.items()), bool(excluding))
        else:
            yield Unchecked(declared.path, comparator, "it has no threshold to go by")


def _environments_without(declared: Declared) -> set[str]:
    index, path = declared.context.index, declared.path
    named = {name for step in lineage(path) for name in index.features[step].not_in_environment}
    return {name for name in named if index.is_excluded(path, name)}


@dataclass(frozen=True)
class Near(Constraint):
    comparator: str
    limits: tuple[tuple[str, float], ...]  # The field of each distance, and its threshold.
    # Statistics do not name their environment, so this may be one that leaves the feature out.
    may_be_absent: bool

    anomaly = "COMPARATOR_CONTROL_DATA_MISSING"

    @property
    def expected(self) -> str:
        limits = (f"{_DISTANCES[field].words} of at most {show(n)}" for field, n in self.limits)
        return f"{' and '.join(limits)} from the {_BASELINES[self.comparator]} data"

    def judge(self, evidence: Evidence) -> Iterator[Verdict]:
        data, role = evidence.data, _BASELINES[self.comparator]
        baseline = evidence.baselines.get(role)
        if baseline is None:
            yield self.not_run(f"no {role} data was given" + " for this slice" * data.is_slice)
            return
        if not has_values(baseline, self.path):
            if self.may_be_absent:
                return
            if has_values(data, self.path) and not data.is_slice:
                yield BareFinding("none of the feature there", [self.edit(self.comparator, None)])
                return
        try:
            contrast = Contrast(self.path, data, baseline)
        except IncomparableError as reason:
            yield self.not_run(str(reason))
            return
        for field, threshold in self.limits:
            metric, words = _DISTANCES[field]
            yield (drift := contrast.measure(metric, threshold, role))
            if drift.failed:
                score = round_up(drift.score)
                yield BareFinding(
                    f"{words} of {score}, where chance explains {drift.chance:.2g} "
                    f"({count(drift.current_size, 'record')} against {drift.baseline_size:,})",
                    [self.edit(f"{self.comparator}.{field}.threshold", score)],
                    contrast.moved_values,
                    anomaly=f"COMPARATOR_{metric.name}_HIGH",
                )
