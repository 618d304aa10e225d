"""Statistics to a schema, to anomalies, and side by side with other statistics."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY
from typing import Any, NamedTuple, Self, TypeAlias

import apache_beam as beam
from tensorflow_metadata.proto.v0.anomalies_pb2 import Anomalies
from tensorflow_metadata.proto.v0.schema_pb2 import Schema
from tensorflow_metadata.proto.v0.statistics_pb2 import DatasetFeatureStatisticsList

from ..api.profiling import infer_schema
from ..api.validating import validate
from ..checks.anomalies import to_anomalies
from ..checks.checklist import Checklist
from ..checks.result import ValidationResult
from ..core.options import Rule
from ..core.periods import Time
from ..profiling.profile import Profile
from ..summaries.messages.joining import join_statistics
from .base.transform import LOGGER, Deferred, Transform, side_input

ProfileOrStatistics: TypeAlias = Profile | DatasetFeatureStatisticsList


class InferSchema(Transform):
    """Statistics, or a Profile, to a strict schema. The arguments are those of `infer_schema`.

    Examples:
        >>> with beam.Pipeline("FnApiRunner") as p:
        ...     profile = p | beam.Create(records) | beamgauge.ComputeProfile()
        ...     _ = profile | beamgauge.InferSchema() | beamgauge.WriteSchema("schema.pbtxt")
        >>> len(beamgauge.load_schema("schema.pbtxt").feature)
        2
    """

    infer_feature_shape: bool = True
    max_string_domain_size: int = 100
    schema_transformations: Sequence[Callable[..., Schema]] | None = None

    _suits_dask = True

    def expand(self, summaries: beam.PCollection[ProfileOrStatistics]) -> beam.PCollection[Schema]:
        settings = (
            self.infer_feature_shape,
            self.max_string_domain_size,
            self.schema_transformations,
        )
        return summaries | "Infer" >> self._map(infer_schema, *settings).with_output_types(Schema)


class Validated(NamedTuple):
    anomalies: beam.PCollection
    results: beam.PCollection


class ValidateStatistics(Transform):
    """Statistics, or a Profile, to their Anomalies.

    The schema and each baseline may be a value, or a PCollection of one element.

    Args:
        schema: What the data must pass.
        environment: The schema's environment that the data is from.
        previous_statistics: The baseline of the schema's drift comparators.
        serving_statistics: The baseline of its skew comparators.
        previous_version_statistics: The baseline of its `num_examples_version_comparator`.
        checks: Checks of your own. Give those of records to ComputeProfile too.
        at: The time that checks with `fresh` count from. By default it is now.
        rules: Severities and tolerances for the findings.
        vocab_paths: The file of each vocabulary that the schema names.

    Examples:
        >>> with beam.Pipeline("FnApiRunner") as p:
        ...     profile = p | beam.Create(records) | beamgauge.ComputeProfile(schema=schema)
        ...     anomalies, results = profile | beamgauge.ValidateStatistics(schema).with_results()
        ...     _ = results | beam.Map(lambda result: print(result.passed()))
        True
    """

    schema: Schema | Deferred | None = None
    environment: str | None = None
    previous_statistics: ProfileOrStatistics | Deferred | None = None
    serving_statistics: ProfileOrStatistics | Deferred | None = None
    _: KW_ONLY
    previous_version_statistics: ProfileOrStatistics | Deferred | None = None
    checks: Sequence[Any] | None = None
    at: Time | None = None
    rules: Sequence[Rule] = ()
    vocab_paths: Mapping[str, Any] | None = None

    _gives_results = False

    def with_results(self) -> Self:
        """Give two outputs: `anomalies`, and `results` with the whole ValidationResult."""
        self._gives_results = True
        return self

    def expand(self, summaries: beam.PCollection[ProfileOrStatistics]) -> Any:
        if not isinstance(self.schema, Deferred):  # Mistakes show now, not after the job's work.
            Checklist(
                self.schema,
                self.environment,
                vocab_paths=self.vocab_paths,
                rules=self.rules,
                checks=self.checks,
                at=self.at,
            ).require_not_empty()
        schema = side_input(self.schema)
        results = summaries | "Validate" >> self._map(
            validate,
            schema,
            checks=self.checks,
            at=self.at,
            environment=self.environment,
            previous=side_input(self.previous_statistics, None),
            serving=side_input(self.serving_statistics, None),
            previous_version=side_input(self.previous_version_statistics, None),
            rules=self.rules,
            vocab_paths=self.vocab_paths,
        ).with_output_types(ValidationResult)
        anomalies = results | "ToAnomalies" >> beam.Map(_to_anomalies, schema)
        return Validated(anomalies, results) if self._gives_results else anomalies


def _to_anomalies(result: ValidationResult, schema: Any) -> Anomalies:
    for skipped in result.not_run:  # The message has no place for them.
        LOGGER.warning("not run: %r: %s: %s", str(skipped.path), skipped.check, skipped.reason)
    return to_anomalies(result, schema)


class MergeDatasetFeatureStatisticsList(Transform):
    """Statistics of different features of the same records, to one message for each window."""

    def expand(
        self, parts: beam.PCollection[DatasetFeatureStatisticsList]
    ) -> beam.PCollection[DatasetFeatureStatisticsList]:
        return (
            parts
            | "Collect" >> beam.CombineGlobally(beam.combiners.ToListCombineFn()).without_defaults()
            | "Join" >> self._map(join_statistics).with_output_types(DatasetFeatureStatisticsList)
        )
