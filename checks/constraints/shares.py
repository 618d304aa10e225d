"""Least shares, such as presence, which a slice may keep to in its own way.

Cash trips have no tips, and a slice of twelve records has no steady share of anything. So under a
schema's tag, a share holds for all the records, and a slice is held to its own in the baseline.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from ...core.wording import percent, round_down
from ...summaries.summary import Summary
from .constraint import Breach, Constraint, Evidence, Verdict

SLICES_TAG, FOLLOW_BASELINE = "shares_in_slices", "as in the previous data"

# Chance strays this many standard errors about once in 30,000 times.
_DEVIATIONS = 4
# However many the records, a share may move by this much of its distance from 0 or 1.
_LEEWAY = 0.1


def with_margin(share: float, draws: float) -> float:
    """The least share that another sample of this size will have, or 0.

    Even a share of 1 gets a margin, since a sample shows only that exceptions are rare.
    """
    chance = _DEVIATIONS * math.sqrt(2 * share * (1 - share) / draws) + _DEVIATIONS**2 / draws
    return max(share - chance - _LEEWAY * min(share, 1 - share), 0)


class Share(Constraint):
    """A demand that a share be at least its field `least`."""

    def share_in(self, data: Summary) -> tuple[float, int]:
        """The least that the share can be, and how many records it is a share of."""
        raise NotImplementedError


@dataclass(frozen=True)
class ShareAsBefore(Constraint):
    whole: Share

    @property
    def anomaly(self) -> str:
        return self.whole.anomaly

    @property
    def baseline_role(self) -> Literal["previous"]:
        return "previous"

    @property
    def expected(self) -> str:
        return "about the share that the slice had in the previous data"

    def judge(self, evidence: Evidence) -> Iterator[Verdict]:
        if evidence.baseline is None:
            return
        before, size = self.whole.share_in(evidence.baseline.summary)
        if not (draws := min(size, self.whole.share_in(evidence.data)[1])):
            return
        demand = replace(self.whole, least=round_down(with_margin(min(before, 1), draws)))  # type: ignore[call-arg]
        for verdict in demand.judge(evidence):
            if isinstance(verdict, Breach):
                expected = f"{demand.expected}, as the slice had {percent(before)} before"
                verdict = verdict._replace(expected=expected, edits=())
            yield verdict
