"""What validation has to say of each feature in each slice, as the page's script takes it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from ...checks.findings import Drift
from ...checks.result import ValidationResult
from ...core.paths import FeaturePath
from ...core.wording import count, printable
from ..problems import Problem
from .top_values import labels_of

_MOST_MOVES, _LONGEST_MOVE = 2, 44


class Flag(NamedTuple):
    feature: int | None
    severity: str
    text: str
    slice: int | None = None  # Where to look, if the fault shows only there.


class Remarks:
    """Features, slices and baselines go by their numbers on the page."""

    def __init__(
        self,
        features: Mapping[FeaturePath, int],
        slices: Mapping[str | None, int],
        baseline_number: Callable[[str], int],
    ) -> None:
        self._features, self._slices, self._baseline_number = features, slices, baseline_number
        self._flags: dict[str | None, list[Flag]] = defaultdict(list)
        self._drifts: dict[str | None, list[dict[str, Any]]] = defaultdict(list)

    def of(self, slice_: str | None) -> dict[str, Any]:
        return {"flags": self._flags[slice_], "drift": self._drifts[slice_]}

    def add_result(self, result: ValidationResult, problems: Iterable[Problem]) -> None:
        for finding in result.findings:
            self._flag(finding.slice, finding.path, finding.severity, finding.headline)
        for first, others in problems:
            if first.slice is not None:
                verb = "Fails" if first.severity == "error" else "Seen"
                text = f"{verb} in {count(1 + len(others), 'slice')}: {first.headline}"
                self._flag(None, first.path, first.severity, text, self._slices.get(first.slice))
        for skipped in result.not_run:
            self._flag(skipped.slice, skipped.path, "skipped", f"Not checked: {skipped.check}")
        for drift in result.drift:
            self.add_drift([drift], self._baseline_number(drift.baseline), is_checked=True)

    def add_drift(self, drifts: Iterable[Drift], baseline: int, *, is_checked: bool) -> None:
        for drift in drifts:
            if drift.path in self._features:
                about = {"feature": self._features[drift.path], "baseline": baseline}
                self._drifts[drift.slice].append(about | {"isChecked": is_checked} | _drawn(drift))

    def _flag(
        self, slice_: str | None, path: FeaturePath, severity: str, text: str, to: int | None = None
    ) -> None:
        self._flags[slice_].append(Flag(self._features.get(path), severity, printable(text), to))


def _drawn(drift: Drift) -> dict[str, Any]:
    moves = drift.moves[:_MOST_MOVES]
    short = labels_of([move.label for move in moves], _LONGEST_MOVE)
    return {
        "isSkew": drift.baseline == "serving",
        "metric": drift.metric,
        "score": drift.score,
        "threshold": drift.threshold,
        "chance": drift.chance,
        "failed": drift.failed,
        "sizes": (drift.baseline_size, drift.current_size),
        "moves": [
            (label, printable(move.label), move.baseline, move.current)
            for label, move in zip(short, moves, strict=True)
        ],
    }
