"""Validation, in memory."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

from tensorflow_metadata.proto.v0 import schema_pb2
from tensorflow_metadata.proto.v0.statistics_pb2 import DatasetFeatureStatisticsList

from ..checks.constraints.constraint import Role
from ..checks.findings import ValidationResult
from ..checks.judge import judge
from ..core.options import Rule, StatsOptions
from ..profiling.profile import Profile, state_of

ProfileOrStatistics: TypeAlias = Profile | DatasetFeatureStatisticsList


def validate(
    data: ProfileOrStatistics,
    schema: schema_pb2.Schema,
    *,
    environment: str | None = None,
    previous: ProfileOrStatistics | None = None,
    serving: ProfileOrStatistics | None = None,
    previous_version: ProfileOrStatistics | None = None,
    rules: Sequence[Rule] = (),
    vocab_paths: Mapping[str, Any] | None = None,
) -> ValidationResult:
    """Check a profile, or statistics, and each slice in it, against a schema and baselines."""
    options = StatsOptions(schema=schema, environment=environment, vocab_paths=vocab_paths)

    def statistics(summary: ProfileOrStatistics) -> DatasetFeatureStatisticsList:
        return summary.statistics(options) if isinstance(summary, Profile) else summary

    given: dict[Role, ProfileOrStatistics | None] = {
        "previous": previous,
        "serving": serving,
        "previous_version": previous_version,
    }
    baselines = {
        role: statistics(summary) for role, summary in given.items() if summary is not None
    }
    state = state_of(data) if isinstance(data, Profile) else None
    return judge(statistics(data), state, options, baselines, rules)
