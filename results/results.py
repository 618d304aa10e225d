"""What a run has found, and the files that hold it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Self

from google.protobuf import text_format

from ..accumulators.state import State
from ..checks.anomalies import to_anomalies
from ..checks.baselines import Baseline
from ..checks.checklist import Checklist
from ..checks.judge import OtherFindings, judge
from ..checks.read_warnings import no_records, read_warnings, set_aside
from ..checks.result import ValidationResult
from ..checks.suggestion import suggest_schema
from ..core.options.fields import as_flags
from ..core.schema_index import SchemaIndex
from ..reports.hiding import require_known
from ..reports.terminal.features import overview_of
from ..reports.trends import Trends
from ..schemas.files import schema_text
from ..schemas.inference import Inference
from ..summaries.messages.exporting import to_statistics
from ..summaries.summarizing import summarize
from ..summaries.summary import Summary
from . import manifest as names
from .baselines import load_baselines
from .manifest import Manifest, PlaceInHistory, content_hash
from .ownership import sparing_edits
from .publishing import publish
from .reporting import ReportInputs, StoredBaseline, shared_files
from .run import Run
from .staging import Shard


@dataclass
class Results:
    """All that a run has found. Every entry point makes one, may add to it, and publishes it."""

    run: Run
    state: State
    summary: Summary
    result: ValidationResult | None = None  # None if nothing was validated.
    baselines: list[Baseline] = field(default_factory=list)
    place: PlaceInHistory | None = None
    trends: Trends = field(default_factory=Trends)  # Of the metrics behind a history's findings.
    extra: dict[str, bytes] = field(default_factory=dict)  # More files, by name.

    @classmethod
    def of(cls, run: Run, state: State, baselines: Sequence[Baseline] = ()) -> Self:
        """The data's summary and, if the run validates, its findings.

        `baselines` that are at hand take the place of those that the run names.
        """
        results = cls(run, state, summarize(state, run.options), baselines=list(baselines))
        results.judge()
        return results

    def judge(self, others: OtherFindings | None = None) -> None:
        """Set `result`, if the run validates."""
        run, declared = self.run, SchemaIndex(self.run.options.schema).features
        known = chain(self.summary.features, declared, others.features if others else ())
        require_known(run.privacy, known)
        if run.validation:
            checklist = Checklist.of(
                run.options,
                self.state.settings,
                run.validation.rules or (),
                at=run.validation.at,
                quarantine=run.validation.quarantine,
            )
            self.baselines = self.baselines or load_baselines(run.validation, run.options)
            self.result = judge(self.summary, checklist, self.baselines, others)

    @property
    def passed(self) -> bool:
        strict = bool(self.run.validation and self.run.validation.strict)
        return self.result is None or self.result.passed(strict=strict)

    def publish(self, shards: Iterable[Shard] = ()) -> None:
        """Replace the results in the run's folder with these, and with the staged shards."""
        folder, manifest, numbered = self.run.output, self._manifest(), _numbered(shards)
        contents = self._contents(manifest)
        schemas, ledger = sparing_edits(folder, self._schemas(), self.run.schema_file)
        manifest.files = {name: content_hash(content) for name, content in contents.items()}
        manifest.schemas = list(schemas)
        manifest.shards = {name: shard.records for name, shard in numbered.items()}
        inputs = [path for path, _ in self.state.read_log.files]
        # The ledger goes first, so that it knows each schema even if the run is killed.
        publish(folder, manifest, ledger | contents | schemas, numbered, inputs)

    def _manifest(self) -> Manifest:
        run, log, schema = self.run, self.state.read_log, self._schema_bytes()
        manifest = Manifest(
            command=run.command,
            run=run.id,
            inputs=run.inputs,
            read_flags=as_flags(run.reading),
            input_files=len(log.files),
            input_bytes=sum(size for _, size in log.files),
            records=self.state.records,
            unsampled_records=log.unsampled,
            set_aside=set_aside(log),
            warnings=[],
            partition=self.place,
            hide_values=run.privacy.hide_values,
            schema_file=run.schema_file,
            schema_flags=run.schema_flags,
            schema_hash=None if schema is None else content_hash(schema),
        )
        if self.result is None:
            manifest.warnings += read_warnings(log, manifest.records)
            if not manifest.records:
                manifest.warnings.append(no_records("warning"))
        else:
            manifest.verdict = "passed" if self.passed else "failed"
        return manifest

    def _contents(self, manifest: Manifest) -> dict[str, bytes]:
        contents = {
            names.STATISTICS: self._statistics_bytes(self.summary),
            names.PROFILE: self.state.to_bytes(),
        }
        if self.result is not None:
            anomalies = to_anomalies(self.result, self.run.options.schema)
            contents[names.ANOMALIES] = text_format.MessageToBytes(anomalies, as_utf8=True)
        report = self._report_inputs(manifest)
        contents[names.REPORT_INPUTS] = report.to_bytes()
        shared = shared_files(self.run.output, manifest, report, self.summary, self.baselines)
        return contents | shared | self.extra

    def _statistics_bytes(self, summary: Summary) -> bytes:
        return to_statistics(summary, self.run.options).SerializeToString(deterministic=True)

    def _report_inputs(self, manifest: Manifest) -> ReportInputs:
        result = manifest.unvalidated_result() if self.result is None else self.result
        report = ReportInputs(result=result, schema=self._schema_bytes(), trends=self.trends)
        report.overview = overview_of(self.summary, self.run.privacy)
        for baseline in self.baselines:
            statistics = self._statistics_bytes(baseline.summary)
            report.baselines.append(StoredBaseline(statistics, baseline.role, baseline.name))
        return report

    def _schemas(self) -> dict[str, bytes]:
        """A run that does not validate gives the schemas to validate by."""
        if self.result is not None:
            return {}
        return {
            names.SCHEMA: schema_text(Inference(self.summary).schema()).encode(),
            names.SUGGESTED_SCHEMA: schema_text(suggest_schema(self.summary)).encode(),
        }

    def _schema_bytes(self) -> bytes | None:
        schema = self.run.options.schema
        return None if schema is None else schema.SerializeToString(deterministic=True)


def _numbered(shards: Iterable[Shard]) -> dict[str, Shard]:
    ordered = sorted(shards)
    groups = [[shard for shard in ordered if shard.folder == name] for name in names.SHARD_FOLDERS]
    return {
        f"{shard.folder}/part-{number:05}-of-{len(group):05}{shard.suffix}": shard
        for group in groups
        for number, shard in enumerate(group)
    }
