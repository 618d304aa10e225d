"""Validation, in memory."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from tensorflow_metadata.proto.v0 import schema_pb2

from ..checks.baselines import ROLES, Baseline, Role
from ..checks.checklist import Checklist
from ..checks.judge import judge
from ..checks.result import ValidationResult
from ..coders.reading import options_for
from ..core.files import PathName
from ..core.options import ReadOptions, Rule, StatsOptions
from ..core.periods import Time
from ..profiling.failing import remember_rows
from ..results.baselines import load_baseline
from ..results.data import DataOrStatistics, results_folder, summary_for
from ..schemas.files import schema_from


def validate(
    data: DataOrStatistics,
    schema: schema_pb2.Schema | PathName | None = None,
    *,
    checks: Sequence[Any] | None = None,
    at: Time | None = None,
    environment: str | None = None,
    previous: DataOrStatistics | None = None,
    serving: DataOrStatistics | None = None,
    previous_version: DataOrStatistics | None = None,
    rules: Sequence[Rule] = (),
    vocab_paths: Mapping[str, Any] | None = None,
    thresholds_only: bool = False,
    options: StatsOptions | None = None,
    read_options: ReadOptions | None = None,
) -> ValidationResult:
    """Check data, and each slice of it, against a schema, checks of your own, and baselines.

    Args:
        data: A frame of pandas, polars or Arrow; paths; a Profile; a results folder; or statistics.
        schema: A schema, or the path of one.
        checks: Checks of your own: dicts such as `{"row": "tip <= fare"}`, or functions.
        at: The time that checks with `fresh` count from. By default it is now.
        environment: The schema's environment that the data is from.
        previous: The baseline of the schema's drift comparators, in any form that `data` takes.
        serving: The baseline of its skew comparators.
        previous_version: The baseline of its `num_examples_version_comparator`.
        rules: Severities and tolerances for the findings.
        vocab_paths: The file of each vocabulary that the schema names.
        thresholds_only: Fail drift that is over its threshold even where chance explains it.
        options: How to profile the data, such as by slices or with weights.
        read_options: How to read the data and the baselines, where those are files.

    Examples:
        >>> beamgauge.validate(frame, beamgauge.infer_schema(frame))
        <ValidationResult: PASSED 3 records>
    """
    given: dict[str, Any] = {
        "schema": schema_from(schema),
        "environment": environment,
        "vocab_paths": vocab_paths,
        "checks": checks,
    }
    options = replace(
        options or StatsOptions(), **{k: v for k, v in given.items() if v is not None}
    )
    compared = previous, serving, previous_version
    reading = partial(options_for, among=[data, *compared], options=read_options)
    summary = summary_for(data, options, reading(data))
    unchecked = replace(options, checks=None)
    baselines = [
        replace(_baseline(other, role, unchecked, reading(other)), thresholds_only=thresholds_only)
        for role, other in zip(ROLES, compared, strict=True)
        if other is not None
    ]
    result = judge(summary, Checklist.of(options, summary.settings, rules, at=at), baselines)
    return remember_rows(result, data, options, rules)


def _baseline(
    data: DataOrStatistics, role: Role, options: StatsOptions, reading: ReadOptions
) -> Baseline:
    if folder := results_folder(data):
        return load_baseline(role, [folder.folder], options)
    return Baseline(summary_for(data, options, reading), role)
