"""Validation, in memory."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

from tensorflow_metadata.proto.v0 import schema_pb2
from tensorflow_metadata.proto.v0.statistics_pb2 import DatasetFeatureStatisticsList

from ..checks.baselines import ROLES, Baseline
from ..checks.checklist import Checklist
from ..checks.findings import ValidationResult
from ..checks.judge import judge
from ..core.options import Rule, StatsOptions
from ..profiling.profile import Profile, summary_of

ProfileOrStatistics: TypeAlias = Profile | DatasetFeatureStatisticsList


def validate(
    data: ProfileOrStatistics,
    schema: schema_pb2.Schema | None = None,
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
    summary = summary_of(data, options)
    baselines = [
        Baseline(summary_of(other, options), role)
        for role, other in zip(ROLES, (previous, serving, previous_version), strict=True)
        if other is not None
    ]
    return judge(summary, Checklist.of(options, summary.settings, rules), baselines)
