"""Validation, in memory."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

from tensorflow_metadata.proto.v0 import schema_pb2
from tensorflow_metadata.proto.v0.statistics_pb2 import DatasetFeatureStatisticsList

from ..accumulators.profile import Profile, state_of
from ..accumulators.state import State
from ..core.options import Rule, StatsOptions
from ..schemas import validation
from ..schemas.constraints.constraint import Role
from ..schemas.expectations import Expectations
from ..schemas.intake import intake_findings, set_aside
from ..schemas.results import ValidationResult

Summary: TypeAlias = Profile | DatasetFeatureStatisticsList


def validate(
    data: Summary,
    schema: schema_pb2.Schema,
    *,
    environment: str | None = None,
    previous: Summary | None = None,
    serving: Summary | None = None,
    previous_version: Summary | None = None,
    rules: Sequence[Rule] = (),
    vocab_paths: Mapping[str, Any] | None = None,
) -> ValidationResult:
    """Check a profile, or statistics, and each slice in it, against a schema and baselines."""
    options = StatsOptions(schema=schema, environment=environment, vocab_paths=vocab_paths)

    def statistics(summary: Summary) -> DatasetFeatureStatisticsList:
        return summary.statistics(options) if isinstance(summary, Profile) else summary

    given: dict[Role, Summary | None] = {
        "previous": previous,
        "serving": serving,
        "previous_version": previous_version,
    }
    baselines = {
        role: statistics(summary) for role, summary in given.items() if summary is not None
    }
    state = state_of(data) if isinstance(data, Profile) else None
    return judge(statistics(data), state, options, baselines, rules)


def judge(
    statistics: DatasetFeatureStatisticsList,
    state: State | None,
    options: StatsOptions,
    baselines: Mapping[Role, DatasetFeatureStatisticsList],
    rules: Sequence[Rule],
) -> ValidationResult:
    """The state knows what its statistics cannot hold: what was read, and what was set aside."""
    only = state.settings.allowed if state else None
    expectations = Expectations(
        options.schema, options.environment, vocab_paths=options.vocab_paths, only=only
    )
    validation.check_rules(rules, expectations)
    result = validation.validate(statistics, expectations, baselines, by_slice=True)
    if state:
        result.findings += intake_findings(state.intake, state.records)
        result.set_aside = set_aside(state.intake)
    return validation.gated(result, rules)
