"""The report: a verdict and findings in HTML, and the data from which the script draws the rest."""

import shlex
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from msgspec import structs
from tensorflow_metadata.proto.v0.schema_pb2 import Schema

from ...checks.audit import FEATURE_KINDS
from ...checks.baselines import Baseline
from ...checks.drift import compare
from ...checks.findings import Drift, ValidationResult
from ...core.options import Privacy
from ...core.paths import SEQUENCE, FeaturePath
from ...core.schema_index import SchemaIndex
from ...summaries.summary import Summary
from ..audit import counts_of
from ..checks import check_rows
from ..hiding import hidden, slice_aliases
from ..records import head_command
from ..trends import Trends
from .features import FeatureView, name_of
from .findings import problems_of, skipped_checks
from .templating import render, visible


@dataclass(frozen=True, kw_only=True)
class Report:
    name: str  # What people call the data.
    data: Summary
    result: ValidationResult | None = None  # Without a verdict, warnings about the reading.
    verdict: Literal["passed", "failed"] | None = None
    baseline: Baseline | None = None
    compares: bool = True  # Whether to measure drift from the baseline, or show the result's.
    schema: Schema | None = None
    privacy: Privacy = field(default_factory=Privacy)
    folder: str | None = None  # Of the results, for the commands that the page suggests.
    schema_file: str | None = None  # For those commands too, as is the next.
    read_flags: Sequence[str] = ()
    facts: Mapping[str, str] = field(default_factory=dict)  # More about the run, by label.
    trends: Trends = field(default_factory=Trends)
    accepting: Sequence[str] = ()  # The words of the command by which a history accepts the data.

    def html(self) -> str:
        result = hidden(self._result(), self.privacy, self.data)
        aliases = slice_aliases(self.data, self.privacy)
        labels = {None: None} | {name: aliases.get(name, name) for name in self.data.slices}
        views = self._views(result)
        feature_numbers = {view.path: number for number, view in enumerate(views)}
        remarks = _remarks(result, feature_numbers)
        problems = problems_of(result.findings)
        trends = self.trends.shown(self.privacy)
        schema_file = self.schema_file or "SCHEMA"
        update = ["beamgauge", "schema", "update", schema_file, "--from", self.folder or ""]
        return render(
            "report.html",
            report=self,
            result=result,
            problems=problems,
            tally=Counter(problem.finding.severity for problem in problems),
            checks=check_rows(result),
            skipped=skipped_checks(result.not_run),
            update_command=self.folder and shlex.join(update),
            accept_command=self.accepting and shlex.join(["beamgauge", *self.accepting]),
            trends=trends,
            feature_numbers=feature_numbers,
            slice_numbers={label: number for number, label in enumerate(labels.values())},
            outline={
                "name": visible(self.name),
                "baseline": self.baseline and visible(self.baseline.name),
                "isDriftChecked": not self.compares,
                "features": [view.heading() for view in views],
                "times": trends.times,
                "trends": [trend.drawn() for trend in trends.trends],
            },
            slices=[
                self._slice(name, label, views) | remarks[label] for name, label in labels.items()
            ],
            name_of=name_of,
            numbers_by_name={".".join(path): number for path, number in feature_numbers.items()},
            audit_counts=counts_of,
            feature_kinds=FEATURE_KINDS,
            head_command=lambda at: shlex.join(["beamgauge", *head_command(at, self.read_flags)]),
        )

    def _result(self) -> ValidationResult:
        result = ValidationResult(records=self.data.records) if self.result is None else self.result
        if not (self.baseline and self.compares):
            return result
        return structs.replace(result, drift=compare(self.data, self.baseline.summary))

    def _views(self, result: ValidationResult) -> list[FeatureView]:
        """Of the features that the data has, and those that it lacks but might be thought to."""
        wholes = [self.data, self.baseline.summary] if self.baseline else [self.data]
        schema = SchemaIndex(self.schema)
        paths = {path for whole in wholes for path in whole.features}
        paths |= {finding.path for finding in result.findings if finding.path in schema.features}
        paths.discard(SEQUENCE)
        # Siblings stay together, after their parent.
        ordered = sorted(paths, key=lambda path: (path[:1] == SEQUENCE, path[:-1], path))
        return [FeatureView(path, wholes, schema, self.privacy.hides(path)) for path in ordered]

    def _slice(
        self, name: str | None, label: str | None, views: list[FeatureView]
    ) -> dict[str, Any]:
        data, baseline = self.data, self.baseline.summary if self.baseline else None
        if name is not None:
            data, baseline = data.slices[name], baseline.slices.get(name) if baseline else None
        return {
            "name": "All records" if label is None else visible(label),
            "records": data.records,
            "hasBaseline": baseline is not None,
            "entries": [view.entry(data, baseline) for view in views],
        }


def _remarks(
    result: ValidationResult, numbers: Mapping[FeaturePath, int]
) -> dict[str | None, dict[str, Any]]:
    """For each slice, what validation has to say of its features."""
    remarks: dict[str | None, dict[str, Any]] = defaultdict(lambda: {"flags": [], "drift": []})
    for finding in result.findings:
        text = visible(finding.statement)
        remarks[finding.slice]["flags"].append((numbers.get(finding.path), finding.severity, text))
    for skipped in result.not_run:
        text = visible(f"Not checked: {skipped.check}")
        remarks[skipped.slice]["flags"].append((numbers.get(skipped.path), "skipped", text))
    for drift in result.drift:
        if drift.path in numbers:
            remarks[drift.slice]["drift"].append(_drift(drift, numbers[drift.path]))
    return remarks


def _drift(drift: Drift, feature: int) -> dict[str, Any]:
    return {
        "feature": feature,
        "isSkew": drift.baseline == "serving",
        "metric": drift.metric,
        "score": drift.score,
        "threshold": drift.threshold,
        "chance": drift.chance,
        "failed": drift.failed,
        "sizes": (drift.baseline_size, drift.current_size),
        "moves": [(visible(move.label), move.baseline, move.current) for move in drift.moves[:2]],
    }
