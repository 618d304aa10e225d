"""From the series that are outside their limits to their causes. One fault moves many metrics."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np

from ...core.options.gate import Rule, Topic, ruling
from ...core.paths import ROOT, FeaturePath
from ...summaries.metrics import METRICS, Metric
from .gapped import median
from .measuring import Series
from .window import Window

_RANKS = {name: rank for rank, name in enumerate(METRICS)}
_RECENT = 7
_NEARLY = 0.8
_OF_THE_MIX = "value", "category", "zeros", "negatives", "top", "shape", "longer"


class Breach(NamedTuple):
    """A series that is outside its limits."""

    series: Series
    value: float
    low: float
    high: float
    past: np.ndarray  # With NaN where it had no value.
    usual: float

    @classmethod
    def of(cls, window: Window, column: int, low: float, high: float) -> Self:
        past, value = window.values[:-1, column], window.today[column]
        usual = np.median(past[~np.isnan(past)][-_RECENT:])
        return cls(window.series(column), float(value), float(low), float(high), past, float(usual))

    @property
    def metric(self) -> Metric:
        return METRICS[self.series.metric]

    @property
    def rose(self) -> bool:
        return self.value > self.high

    @property
    def move(self) -> float:
        """The share of values that changed, if it is a share of all, and not of distinct ones."""
        is_share = self.metric.scale == "share" and self.series.metric not in ("known", "copied")
        return abs(self.value - self.usual) if is_share else 0

    @property
    def is_of_one_value(self) -> bool:
        return self.series.metric in ("value", "category")

    @property
    def is_gone(self) -> bool:
        return self.is_of_one_value and self.value == 0

    @property
    def is_new(self) -> bool:
        return self.is_of_one_value and not np.nansum(self.past)


@dataclass(eq=False)
class Cause:
    lead: Breach  # The one that tells it most plainly.
    others: list[Breach] = field(default_factory=list)  # Of the same feature.
    effects: list["Cause"] = field(default_factory=list)  # On other features.

    @property
    def path(self) -> FeaturePath:
        return self.lead.series.path

    @property
    def kind(self) -> str:
        lead = self.lead
        if lead.series.metric == "type":
            return "CHANGED_TYPE"
        if lead.series.metric == "missing" and lead.value == 1:
            return "LOST_FEATURE"
        return (
            "NEW_FEATURE" if lead.series.metric == "missing" and not lead.rose else "OUTSIDE_LIMITS"
        )

    @property
    def new_name(self) -> Breach | None:
        """A value that has come, with about the share of the leading one, which has gone."""
        arrivals = (other for other in self.others if other.is_new and self.lead.is_gone)
        return next((new for new in arrivals if 0.5 < new.value / self.lead.usual < 2), None)


def causes_of(breaches: list[Breach], window: Window, rules: Sequence[Rule]) -> list[Cause]:
    """One for a feature's presence and one for its values, unless another explains them."""
    groups = defaultdict(list)
    for breach in sorted(breaches, key=_order):
        groups[breach.series.path, breach.series.metric == "missing"].append(breach)
    causes = sorted(map(_cause, groups.values()), key=lambda cause: _order(cause.lead))

    roots: list[Cause] = []
    for cause in sorted(causes, key=lambda cause: _turn(cause, window)):
        alike = (root for root in roots if _explains(root, cause, window))
        root = next((root for root in alike if _ruling(root, rules) == _ruling(cause, rules)), None)
        (root.effects if root else roots).append(cause)
    return roots


def _order(breach: Breach) -> tuple[int, float, Series]:
    return _RANKS[breach.series.metric], -breach.move, breach.series


def _turn(cause: Cause, window: Window) -> tuple[bool, bool, bool]:
    """What explains much comes first, so that it is not taken for an effect itself."""
    return not _is_stale(cause), not _tells_what_was_lost(cause, window), _is_of_copies(cause.lead)


def _cause(breaches: list[Breach]) -> Cause:
    """The first in the table of metrics leads, but for a share that moved less than another."""
    largest = max(breach.move for breach in breaches)
    lead = next(b for b in breaches if not b.move or b.move >= _NEARLY * largest)
    alike = [breach for breach in breaches if breach.series.metric == lead.series.metric]
    if lead.series.metric == "type":
        lead = next((breach for breach in alike if breach.rose), lead)
    cause = Cause(lead, [breach for breach in breaches if breach is not lead])
    # A new name is told by the old one, whichever of the two moved more.
    for gone in (breach for breach in breaches if breach.is_gone and lead.is_of_one_value):
        renaming = Cause(gone, [breach for breach in breaches if breach is not gone])
        if renaming.new_name and (lead is gone or lead is renaming.new_name):
            return renaming
    return cause


def _explains(cause: Cause, other: Cause, window: Window) -> bool:
    lead, effect = cause.lead, other.lead
    if _is_stale(cause):
        return True
    if lead.series.metric == effect.series.metric == "missing":
        return _go_together(lead, effect)
    if _is_of_copies(effect):
        # Records look alike once a feature stops telling them apart, but only copies add to them.
        are_more = -_lost(window) > effect.move / 2
        return lead.rose and lead.move > effect.move / 2 and not are_more
    is_loss = _is_fewer(lead) or _tells_what_was_lost(cause, window)
    return is_loss and (_is_fewer(effect) or _comes_of_loss(effect, window))


def _is_stale(cause: Cause) -> bool:
    return cause.lead.series.metric == "overlap" and cause.lead.value > 0.5


def _is_of_copies(breach: Breach) -> bool:
    return breach.series.metric in ("duplicates", "copied", "overlap")


def _is_fewer(breach: Breach) -> bool:
    return breach.series == Series(ROOT, "count") and not breach.rose


def _lost(window: Window) -> float:
    """The share by which the records fall short of their usual number."""
    return 1 - window.records[-1] / max(median(window.records[:-1][-_RECENT:]), 1)


def _tells_what_was_lost(cause: Cause, window: Window) -> bool:
    """Whether records are lacking because they end early, or because a value took its own along."""
    lead = cause.lead
    if lead.series.metric == "lag":
        return lead.rose and _lost(window) > 1 - _NEARLY
    return lead.is_gone and not cause.new_name and 0.5 < _lost(window) / lead.usual < 1.5


def _comes_of_loss(breach: Breach, window: Window) -> bool:
    """Whether a share could have moved so far just because some of the records are gone."""
    if breach.series.metric not in _OF_THE_MIX or breach.is_new:
        return False
    left = _NEARLY * (1 - _lost(window))
    return left * breach.value <= breach.usual and left * (1 - breach.value) <= 1 - breach.usual


def _go_together(first: Breach, second: Breach) -> bool:
    """Whether two features went missing from the same records, as after a failed join."""
    if not (first.rose and second.rose) or 1 in (first.value, second.value):
        return False
    earlier = np.nan_to_num([first.past, second.past])
    if np.ptp(earlier, axis=1).all():
        return bool(np.corrcoef(earlier)[0, 1] > _NEARLY)
    return first.value == second.value


def _ruling(cause: Cause, rules: Sequence[Rule]) -> str | None:
    return ruling(rules, Topic(cause.path, cause.kind, metric=cause.lead.series.metric))[0]
