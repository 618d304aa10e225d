"""Validation that gives Anomalies, which have no place for a check that did not run."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

from msgspec import structs
from tensorflow_metadata.proto.v0.anomalies_pb2 import Anomalies
from tensorflow_metadata.proto.v0.schema_pb2 import Schema
from tensorflow_metadata.proto.v0.statistics_pb2 import DatasetFeatureStatisticsList as Statistics

from ...checks.anomalies import to_anomalies
from ...checks.baselines import ROLES, Baseline
from ...checks.checklist import Checklist
from ...checks.findings import Drift, Finding
from ...checks.judge import judge
from ...checks.read_warnings import no_records
from ...checks.result import ValidationResult
from ...checks.updating import Updater
from ...core.errors import OptionError
from ...core.options import StatsOptions
from ...core.paths import FeaturePath
from ...core.wording import count, listing
from ...results.data import DataOrStatistics, summary_for
from ...summaries.messages.importing import from_statistics
from ...summaries.summary import Summary


def validate_statistics(
    statistics: Statistics,
    schema: Schema,
    environment: str | None = None,
    previous_statistics: Statistics | None = None,
    serving_statistics: Statistics | None = None,
    custom_validation_config: Any = None,
    *,
    previous_version_statistics: Statistics | None = None,
    thresholds_only: bool = False,
) -> Anomalies:
    """The anomalies of the data as a whole. Checks that could not run give a warning.

    So does drift that is over its threshold, but that chance explains.

    Args:
        statistics: Those of the data, ours or TFDV's.
        schema: What the data must pass.
        environment: The schema's environment that the data is from.
        previous_statistics: The baseline of the schema's drift comparators.
        serving_statistics: The baseline of its skew comparators.
        custom_validation_config: Not supported: use the `checks` of `validate`.
        previous_version_statistics: The baseline of its `num_examples_version_comparator`.
        thresholds_only: Drift over its threshold is always an anomaly, as in TFDV.

    Examples:
        >>> statistics = beamgauge.generate_statistics(frame.assign(city="Rome"))
        >>> list(beamgauge.validate_statistics(statistics, schema).anomaly_info)
        ['city']
    """
    if custom_validation_config is not None:
        raise OptionError(
            "custom_validation_config is not supported: use the `checks` of beamgauge.validate"
        )
    others = previous_statistics, serving_statistics, previous_version_statistics
    baselines = _baselines(others, thresholds_only)
    result = _result(_whole(statistics), Checklist(schema, environment), baselines)
    return to_anomalies(result, schema)


def validate_corresponding_slices(
    statistics: Statistics,
    schema: Schema,
    environment: str | None = None,
    previous_statistics: Statistics | None = None,
    serving_statistics: Statistics | None = None,
    *,
    thresholds_only: bool = False,
) -> Anomalies:
    """The anomalies of the whole and of each slice, against the baselines' slice of that name.

    The feature `x` of a slice is named `slice(NAME)::x`, and a slice that only a baseline has is
    the anomaly `slice(NAME)::`.
    """
    data = from_statistics(statistics)
    baselines = _baselines((previous_statistics, serving_statistics), thresholds_only)
    result = _result(data, Checklist(schema, environment), baselines)
    expected = {name for baseline in baselines for name in baseline.summary.slices}
    for name in sorted(expected - data.slices.keys()):
        result.findings.append(structs.replace(no_records("error"), slice=name))
    for item in chain[Finding | Drift](result.findings, result.drift):
        if item.path:
            first = f"slice({item.slice or data.name})::{item.path[0]}"
            item.path, item.slice = FeaturePath([first, *item.path[1:]]), None
    return to_anomalies(result, schema)


def _whole(statistics: Statistics) -> Summary:
    return replace(from_statistics(statistics), slices={})


def _baselines(others: Sequence[Statistics | None], thresholds_only: bool) -> list[Baseline]:
    return [
        Baseline(from_statistics(other), role, thresholds_only=thresholds_only)
        for role, other in zip(ROLES, others, strict=False)
        if other is not None
    ]


def _result(data: Summary, checklist: Checklist, baselines: list[Baseline]) -> ValidationResult:
    result = judge(data, checklist, baselines)
    skipped = dict.fromkeys(
        f"{check.path or 'the data set'}: {check.check} ({check.reason})"
        for check in result.not_run
    )
    if skipped:
        warnings.warn(
            f"{count(len(skipped), 'check')} did not run: {listing(skipped)}", stacklevel=3
        )
    if excused := [str(d.path) for d in result.drift if d.is_over_threshold and not d.failed]:
        warnings.warn(
            f"drift over its threshold is no anomaly where chance explains it, as for "
            f"{listing(dict.fromkeys(excused))}; with thresholds_only=True it is one",
            stacklevel=3,
        )
    return result


def update_schema(
    schema: Schema,
    statistics: DataOrStatistics,
    infer_feature_shape: bool = True,
    max_string_domain_size: int = 100,
) -> Schema:
    """A copy of the schema, changed just enough for the data as a whole to pass.

    What no change mends gives a warning.

    Args:
        schema: The schema to start from.
        statistics: The data to accept, or its statistics.
        infer_feature_shape: As in TFDV, it has no effect: a new feature never gets a shape, and a
            shape that holds is never removed.
        max_string_domain_size: List the values of a feature that has no more than this.

    Examples:
        >>> statistics = beamgauge.generate_statistics(frame.assign(city="Rome"))
        >>> beamgauge.get_domain(beamgauge.update_schema(schema, statistics), "city").value
        ['Lima', 'Oslo', 'Rome']
    """
    whole = replace(summary_for(statistics, StatsOptions()), slices={})
    update = Updater(max_string_domain_size=max_string_domain_size).update(schema, whole)
    if update.left:
        warnings.warn(f"the data still fails: {listing(map(str, update.left))}", stacklevel=2)
    return update.schema
