"""The report: a verdict and findings in HTML, and the data from which the script draws the rest."""

import shlex
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from msgspec import structs
from tensorflow_metadata.proto.v0.schema_pb2 import Schema

from ...checks.audit import FEATURE_KINDS
from ...checks.baselines import Baseline
from ...checks.drift import compare
from ...checks.findings import Drift
from ...checks.result import ValidationResult
from ...coders.arrow.frames import TABLE_NAME
from ...core.options import Privacy
from ...core.paths import SEQUENCE
from ...core.schema_index import SchemaIndex
from ...core.wording import printable
from ...summaries.summary import Summary
from ..audit import counts_of
from ..checks import check_rows
from ..hiding import hidden, slice_aliases
from ..partitions import accept_caveat
from ..problems import problems_of, skipped_checks
from ..records import head_command
from ..trends import Trends
from .features import FeatureView, name_of
from .remarks import Remarks
from .templating import render


@dataclass(frozen=True, kw_only=True)
class Report:
    name: str  # What people call the data.
    data: Summary
    result: ValidationResult | None = None  # Without a verdict, warnings about the reading.
    verdict: Literal["passed", "failed"] | None = None
    baselines: Sequence[Baseline] = ()  # Those that the data was validated against.
    against: Baseline | None = None  # One more to compare with, which comes first.
    schema: Schema | None = None
    privacy: Privacy = field(default_factory=Privacy)
    read_flags: Sequence[str] = ()  # For the commands that show records.
    facts: Mapping[str, str] = field(default_factory=dict)  # More about the run, by label.
    trends: Trends = field(default_factory=Trends)
    accept_command: Sequence[str] = ()  # Its words, if a history has refused the data.
    update_command: Sequence[str] = ()  # Its words, if a change to the schema would help.

    def html(self) -> str:
        result = ValidationResult(records=self.data.records) if self.result is None else self.result
        unchecked = [self._unchecked_drift(result, n) for n in range(len(self._compared))]
        result = hidden(result, self.privacy, self.data)
        aliases = slice_aliases(self.data, self.privacy)
        labels = {None: None} | {name: aliases.get(name, name) for name in self.data.slices}
        views = self._views(result)
        feature_numbers = {view.path: number for number, view in enumerate(views)}
        slice_numbers = {label: number for number, label in enumerate(labels.values())}
        problems = problems_of(result.findings)
        remarks = Remarks(feature_numbers, slice_numbers, self._baseline_number)
        remarks.add_result(result, problems)
        for number, drifts in enumerate(unchecked):
            remarks.add_drift(drifts, number, is_checked=False)
        trends = self.trends.shown(self.privacy)
        return render(
            "report.html",
            report=self,
            result=result,
            problems=problems,
            tally=Counter(finding.severity for finding in result.findings),
            checks=check_rows(result),
            skipped=skipped_checks(result.not_run),
            update_command=self.update_command and shlex.join(["beamgauge", *self.update_command]),
            accept_command=self.accept_command and shlex.join(["beamgauge", *self.accept_command]),
            accept_caveat=accept_caveat(result),
            trends=trends,
            feature_numbers=feature_numbers,
            slice_numbers=slice_numbers,
            baselines=self._compared,
            baseline_number=self._baseline_number,
            outline={
                "name": printable(self.name),
                "baselines": [printable(baseline.name) for baseline in self._compared],
                "hasVerdict": self.verdict is not None,
                "features": [view.heading() for view in views],
                "times": trends.times,
                "trends": [trend.drawn() for trend in trends.trends],
            },
            slices=[
                self._slice(name, label, views) | remarks.of(label)
                for name, label in labels.items()
            ],
            name_of=name_of,
            table_name=TABLE_NAME,  # No command can show a row of a table in memory.
            numbers_by_name={".".join(path): number for path, number in feature_numbers.items()},
            audit_counts=counts_of,
            feature_kinds=FEATURE_KINDS,
            head_command=lambda at: shlex.join(["beamgauge", *head_command(at, self.read_flags)]),
        )

    @property
    def _compared(self) -> list[Baseline]:
        return [self.against, *self.baselines] if self.against else list(self.baselines)

    def _baseline_number(self, role: str | None) -> int:
        """The first baseline of the validation stands in for one that is not at hand."""
        if role is None or not self.baselines:
            return 0
        number = next((n for n, each in enumerate(self.baselines) if each.role == role), 0)
        return number + 1 if self.against else number

    def _unchecked_drift(self, result: ValidationResult, number: int) -> list[Drift]:
        """The drift from one baseline of the features that no check has measured against it."""
        baseline = self._compared[number]
        is_own = baseline is not self.against
        if result.audit and is_own:  # It has chosen which features are worth comparing.
            return []
        checked = {
            drift.path
            for drift in result.drift
            if is_own and drift.slice is None and self._baseline_number(drift.baseline) == number
        }
        drifts = compare(self.data, baseline.summary, excluding=checked)
        return hidden(structs.replace(result, drift=drifts), self.privacy, self.data).drift

    def _views(self, result: ValidationResult) -> list[FeatureView]:
        """A view of each feature of the data or a baseline, and of each with a finding."""
        wholes = [self.data, *(baseline.summary for baseline in self._compared)]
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
        data = self.data if name is None else self.data.slices[name]
        wholes = (baseline.summary for baseline in self._compared)
        baselines = [whole if name is None else whole.slices.get(name) for whole in wholes]
        return {
            "name": "All records" if label is None else printable(label),
            "records": data.records,
            "inBaselines": [baseline is not None for baseline in baselines],
            "entries": [view.entry(data, baselines) for view in views],
        }
