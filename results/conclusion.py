"""From a finished profile to a results folder."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from typing import Literal

from google.protobuf import text_format
from tensorflow_metadata.proto.v0.statistics_pb2 import DatasetFeatureStatisticsList

from ..accumulators.accumulator import EVERYTHING
from ..accumulators.state import State
from ..checks.anomalies import to_anomalies
from ..checks.constraints.constraint import Role
from ..checks.findings import ValidationResult
from ..checks.judge import judge
from ..checks.read_warnings import no_records, read_warnings, set_aside
from ..checks.suggestion import suggest_for_slices
from ..core.options import Privacy, StatsOptions, ValidationOptions
from ..core.schema_index import SchemaIndex
from ..core.wording import listing
from ..reports.hiding import require_known
from ..schemas.files import schema_text
from ..schemas.inference import Inference
from ..summaries.summary import slices_of
from . import manifest as names
from .folder import load_baseline
from .manifest import Manifest, content_hash
from .publishing import Shard, publish
from .reporting import Basis, shared_files

ROLES: tuple[Role, ...] = ("previous", "serving", "previous_version")


def load_baselines(
    validation: ValidationOptions, options: StatsOptions
) -> dict[Role, DatasetFeatureStatisticsList]:
    sources = {role: getattr(validation, role) for role in ROLES}
    return {role: load_baseline(given, options) for role, given in sources.items() if given}


@dataclass(frozen=True)
class Conclusion:
    """The last step of a command. In a job it runs on a worker."""

    command: Literal["profile", "validate", "merge"]
    inputs: list[str]
    output: str
    options: StatsOptions
    privacy: Privacy
    validation: ValidationOptions | None = None

    def publish(self, state: State, shards: Iterable[Shard] = ()) -> None:
        statistics, manifest = state.statistics(self.options), self._manifest(state)
        slices, schema = slices_of(statistics), self.options.schema
        data = slices[EVERYTHING]
        require_known(self.privacy, chain(data.features, SchemaIndex(schema).features))
        contents = {
            names.STATISTICS: statistics.SerializeToString(deterministic=True),
            names.PROFILE: state.to_bytes(),
        }
        schemas = {}
        if self.validation:
            basis = self._validate(state, statistics, self.validation)
            anomalies = to_anomalies(basis.result, schema)
            contents[names.ANOMALIES] = text_format.MessageToBytes(anomalies, as_utf8=True)
            passed = basis.result.passed(strict=self.validation.strict)
            manifest.verdict = "passed" if passed else "failed"
        else:
            manifest.warnings = list(read_warnings(state.read_log, state.records))
            manifest.warnings += [] if state.records else [no_records("warning")]
            reading = ValidationResult(
                records=data.records, findings=manifest.warnings, set_aside=manifest.set_aside
            )
            basis = Basis(result=reading)
            schemas[names.SCHEMA] = schema_text(Inference(data).schema()).encode()
            schemas[names.SUGGESTED_SCHEMA] = schema_text(suggest_for_slices(slices)).encode()
        basis.schema = schema and schema.SerializeToString(deterministic=True)
        contents[names.REPORT_BASIS] = basis.to_bytes()
        contents |= shared_files(self.output, manifest, basis, slices)
        publish(self.output, manifest, contents, schemas, shards)

    def _validate(
        self,
        state: State,
        statistics: DatasetFeatureStatisticsList,
        validation: ValidationOptions,
    ) -> Basis:
        baselines = load_baselines(validation, self.options)
        result = judge(statistics, state, self.options, baselines, validation.rules or ())
        if not baselines:
            return Basis(result=result)
        role = next(iter(baselines))  # A chart has room for one.
        return Basis(
            result=result,
            baseline=baselines[role].SerializeToString(deterministic=True),
            baseline_name=listing(getattr(validation, role), 3),
        )

    def _manifest(self, state: State) -> Manifest:
        intake, schema = state.read_log, self.options.schema
        return Manifest(
            command=self.command,
            inputs=self.inputs,
            input_files=len(intake.files),
            input_bytes=sum(size for _, size in intake.files),
            records=state.records,
            unsampled_records=intake.unsampled,
            set_aside=set_aside(intake),
            warnings=[],
            hide_values=self.privacy.hide_values,
            schema_hash=schema and content_hash(schema.SerializeToString(deterministic=True)),
        )
