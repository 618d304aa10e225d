"""A history's page: a calendar of verdicts, and each metric over time inside its limits."""

import math
import shlex
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from ...core.paths import FeaturePath
from ...core.wording import printable
from ..partitions import ListedPartition, sentence_of, tally_of
from ..trends import Trend, Trends
from .templating import HISTORY, render

_LABELS = {
    "good": "Good",
    "flagged": "Would have failed",
    "failed": "Failed",
    "accepted": "Accepted",
    "rejected": "Rejected",
    "missing": "Missing",
}
_ACCEPTING = "If the data is right:", "--accept"
_REJECTING = "To learn nothing from it:", "--reject"
_DECISIONS = {
    "failed": _ACCEPTING,
    "rejected": _ACCEPTING,
    "flagged": _REJECTING,
    "accepted": _REJECTING,
}


@dataclass(frozen=True, kw_only=True)
class HistoryPage:
    """What is to be hidden has been left out of the partitions and the trends."""

    folder: str
    period: str
    zone: str
    partitions: Sequence[ListedPartition]
    trends: Trends
    features_left_out: int

    def html(self) -> str:
        by_path: dict[FeaturePath, list[Trend]] = defaultdict(list)
        for trend in self.trends.trends:
            by_path[trend.path].append(trend)
        numbered = enumerate(self.partitions)
        notable = [
            (n, each) for n, each in numbered if each.shown_status not in ("good", "missing")
        ]
        return render(
            "history.html",
            HISTORY,
            page=self,
            labels=_LABELS,
            tally=tally_of(self.partitions),
            notable=notable[::-1],
            names=[".".join(path) for path in by_path],
            data={
                "period": self.period,
                "labels": _LABELS,
                "partitions": list(map(self._partition, self.partitions)),
                "times": self.trends.times,
                "features": list(map(self._feature, by_path.values())),
            },
        )

    def _partition(self, partition: ListedPartition) -> dict[str, Any]:
        entry = {
            "at": partition.at,
            "look": partition.shown_status,
            "records": partition.records,
            "hadLimits": partition.had_limits,
            "findings": [(f.severity, printable(sentence_of(f))) for f in partition.findings],
        }
        if partition.folder:
            within = partition.folder.removeprefix(self.folder.rstrip("/")).lstrip("/")
            entry["report"] = quote(f"{within}/report.html")
        if partition.shown_status in _DECISIONS:
            entry["advice"], flag = _DECISIONS[partition.shown_status]
            words = "beamgauge", "history", self.folder, flag, partition.at
            entry["command"] = printable(shlex.join(words))
        return entry

    def _feature(self, trends: list[Trend]) -> dict[str, Any]:
        """A metric that has never moved needs no chart."""
        moving, steady = [], []
        for trend in trends:
            drawn, values = trend.drawn(), set(filter(math.isfinite, trend.values))
            if len(values) > 1 or drawn["outside"]:
                moving.append(drawn)
            elif values:
                steady.append({"title": drawn["title"], "unit": trend.unit, "value": values.pop()})
        return {"trends": moving, "steady": steady}
