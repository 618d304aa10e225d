"""Validation that gives Anomalies, which have no place for a check that did not run."""

import warnings
from dataclasses import replace
from itertools import chain
from typing import Any

from tensorflow_metadata.proto.v0.anomalies_pb2 import Anomalies
from tensorflow_metadata.proto.v0.schema_pb2 import Schema
from tensorflow_metadata.proto.v0.statistics_pb2 import DatasetFeatureStatisticsList as Statistics

from ..checks.anomalies import to_anomalies
from ..checks.baselines import ROLES, Baseline
from ..checks.checklist import Checklist
from ..checks.findings import Drift, Finding, ValidationResult
from ..checks.judge import judge
from ..checks.updating import Updater
from ..core.errors import OptionError
from ..core.paths import FeaturePath
from ..core.wording import count, listing
from ..summaries.messages.importing import from_statistics
from ..summaries.summary import Summary


def validate_statistics(
    statistics: Statistics,
    schema: Schema,
    environment: str | None = None,
    previous_statistics: Statistics | None = None,
    serving_statistics: Statistics | None = None,
    custom_validation_config: Any = None,
    *,
    previous_version_statistics: Statistics | None = None,
) -> Anomalies:
    """The anomalies of the data as a whole. Checks that could not run give a warning."""
    if custom_validation_config is not None:
        raise OptionError(
            "custom_validation_config is not supported: there is no SQL engine; "
            "check the statistics in Python, through DatasetListView"
        )
    baselines = previous_statistics, serving_statistics, previous_version_statistics
    result = _result(_whole(statistics), Checklist(schema, environment), baselines)
    return to_anomalies(result, schema)


def validate_corresponding_slices(
    statistics: Statistics,
    schema: Schema,
    environment: str | None = None,
    previous_statistics: Statistics | None = None,
    serving_statistics: Statistics | None = None,
) -> Anomalies:
    """The anomalies of the whole and of each slice, against the baselines' slice of that name.

    The feature `x` of a slice is named `slice(NAME)::x`.
    """
    data, baselines = from_statistics(statistics), (previous_statistics, serving_statistics)
    result = _result(data, Checklist(schema, environment), baselines)
    for item in chain[Finding | Drift](result.findings, result.drift):
        if item.path:
            first = f"slice({item.slice or data.name})::{item.path[0]}"
            item.path, item.slice = FeaturePath([first, *item.path[1:]]), None
    return to_anomalies(result, schema)


def _whole(statistics: Statistics) -> Summary:
    return replace(from_statistics(statistics), slices={})


def _result(
    data: Summary, checklist: Checklist, others: tuple[Statistics | None, ...]
) -> ValidationResult:
    baselines = [
        Baseline(from_statistics(other), role)
        for role, other in zip(ROLES, others, strict=False)
        if other is not None
    ]
    result = judge(data, checklist, baselines)
    skipped = dict.fromkeys(
        f"{check.path or 'the data set'}: {check.check} ({check.reason})"
        for check in result.not_run
    )
    if skipped:
        warnings.warn(
            f"{count(len(skipped), 'check')} did not run: {listing(skipped)}", stacklevel=3
        )
    return result


def update_schema(
    schema: Schema,
    statistics: Statistics,
    infer_feature_shape: bool = True,
    max_string_domain_size: int = 100,
) -> Schema:
    """A copy of the schema, changed just enough for the data as a whole to pass.

    What no change mends gives a warning. As in TFDV, `infer_feature_shape` is only there for the
    sake of old calls: a new feature never gets a shape, and a shape that holds is never removed.
    """
    update = Updater(max_string_domain_size=max_string_domain_size).update(
        schema, _whole(statistics)
    )
    if update.left:
        warnings.warn(f"the data still fails: {listing(map(str, update.left))}", stacklevel=2)
    return update.schema
