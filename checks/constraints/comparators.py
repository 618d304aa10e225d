"""Drift and skew: a feature's distribution against a baseline's."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from ...core.paths import lineage
from ...core.wording import count, round_up, show, show_apart
from ..drift.bins import IncomparableError
from ..drift.distances import COUNT_DIFFERENCE, JENSEN_SHANNON, L_INFINITY
from ..drift.measuring import Contrast, has_values
from ..findings import Drift, Measurement
from .constraint import Breach, Constraint, Evidence, Unchecked, Verdict
from .declared import SPECIFICATION, Declared, bound

# The source of histograms has no effect, since drift is measured on bins that both sides share.
FIELDS = """
    Feature.drift_comparator Feature.skew_comparator
    FeatureComparator.infinity_norm InfinityNorm.threshold
    FeatureComparator.jensen_shannon_divergence JensenShannonDivergence.threshold
    JensenShannonDivergence.source HistogramSelection.type
    FeatureComparator.normalized_abs_difference NormalizedAbsoluteDifference.threshold
"""


_DISTANCES = {
    "infinity_norm": L_INFINITY,
    "jensen_shannon_divergence": JENSEN_SHANNON,
    "normalized_abs_difference": COUNT_DIFFERENCE,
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

    anomaly, watches_values = "COMPARATOR_CONTROL_DATA_MISSING", True

    @property
    def baseline_role(self) -> Literal["previous", "serving"]:
        return _BASELINES[self.comparator]

    @property
    def expected(self) -> str:
        limits = (f"{_DISTANCES[field].words} of at most {show(n)}" for field, n in self.limits)
        return f"{' and '.join(limits)} from the {self.baseline_role} data"

    def judge(self, evidence: Evidence) -> Iterator[Verdict]:
        data, role = evidence.data, self.baseline_role
        if evidence.baseline is None:
            where = " for this slice" if data.is_slice else ""
            yield self.not_run(f"no {role} data was given{where}")
            return
        baseline = evidence.baseline.summary
        if not has_values(baseline, self.path):
            if self.may_be_absent:
                return
            if has_values(data, self.path) and not data.is_slice:
                seen = f"the {role} data has no values of the feature"
                yield Breach(seen, [self.edit(self.comparator, None)])
                return
        try:
            contrast = Contrast(self.path, data, baseline)
        except IncomparableError as reason:
            yield self.not_run(str(reason))
            return
        for field, threshold in self.limits:
            distance = _DISTANCES[field]
            drift = contrast.measure(distance, threshold, role)
            if evidence.baseline.thresholds_only:
                drift.chance = 0
            yield drift
            if drift.failed:
                yield Breach(
                    _score_and_chance(drift),
                    [self.edit(f"{self.comparator}.{field}.threshold", round_up(drift.score))],
                    contrast.moved_values,
                    anomaly=f"COMPARATOR_{distance.name}_HIGH",
                    measurement=Measurement(field, drift.score, max=threshold),
                    expected=f"{distance.words} of at most {show(threshold)} from the {role} data",
                    difference=contrast.difference(drift),
                )


def _score_and_chance(drift: Drift) -> str:
    seen = f"it is {show_apart(drift.score, drift.threshold)[0]}"
    if not drift.chance:
        return seen
    sizes = f"{count(drift.current_size, 'record')} against {drift.baseline_size:,}"
    return f"{seen}, where chance explains {drift.chance:.2g} ({sizes})"
