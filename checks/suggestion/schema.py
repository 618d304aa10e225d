"""The inferred schema, loosened where the data shows it to be open, and with what is safe added."""

from collections import defaultdict

from tensorflow_metadata.proto.v0 import schema_pb2

from ...coders.columns import Strings
from ...coders.times import time_format_of
from ...core.kinds import Kind
from ...core.paths import SEQUENCE
from ...core.schema_index import walk
from ...core.schema_types import declare_type, set_tag, tagged_type
from ...schemas.inference import Inference
from ...summaries.feature import FeatureSummary
from ...summaries.logical_types import apparent_type
from ...summaries.summary import Summary
from ..constraints.domains.numbers import float32_admitting
from ..constraints.shares import FOLLOW_BASELINE, SLICES_TAG
from ..drift.measuring import has_values
from ..drift.samples import Sample, weights_of
from ..updating import Updater
from .margins import drift_threshold, is_closed, least_domain_mass, least_share, value_range
from .roles import is_calendar, is_id_like, is_named_as_amount
from .times import limit_times

# Fewer records than this say too little of a feature to hold it to anything but its type.
_FEWEST_RECORDS = 30
# A feature that is rarer than this is optional, and a domain that holds less than this is none.
_RARE, _LEAST_MASS = 0.01, 0.5
_LARGEST = {Kind.INT: 2**62, Kind.FLOAT: 1e38}  # What a domain's limits can hold.


def suggest_schema(data: Summary) -> schema_pb2.Schema:
    """A schema with margins, loosened until each slice passes it too."""
    schema = _for_the_whole(data)
    return Updater().update(schema, data).schema if data.slices else schema


def _for_the_whole(data: Summary) -> schema_pb2.Schema:
    inference = Inference(data, shapes=False)
    top = [inference.feature(path) for path in inference.top_level]
    schema = schema_pb2.Schema(feature=top)
    for path, feature in walk(schema.feature):
        summary = data.features[path]
        _loosen_presence(feature, data, summary)
        if summary.kind == Kind.STRUCT:
            continue
        if len(summary.variants) != 1:
            feature.type = schema_pb2.TYPE_UNKNOWN
        elif (
            has_values(data, path)
            and (sample := Sample(data, summary.numeric)).size >= _FEWEST_RECORDS
        ):
            _describe_values(feature, summary, sample)
            continue
        if not (len(summary.variants) == 1 and tagged_type(feature) and _holds_times(feature)):
            feature.ClearField("domain_info")
        feature.ClearField("shape_type")
    _join_sequences(schema, data)
    set_tag(schema.annotation, SLICES_TAG, FOLLOW_BASELINE)
    return schema


def _loosen_presence(feature: schema_pb2.Feature, data: Summary, summary: FeatureSummary) -> None:
    parents = data.parents(summary.path)
    share = min(data.share_present(summary.path), summary.present / parents) if parents else 0
    draws = min(parents, data.records) * weights_of(data, summary).evenness
    feature.ClearField("presence")
    if share >= _RARE and (least := least_share(min(share, 1), max(draws, 1))):
        feature.presence.min_fraction, feature.presence.min_count = least, 1


def _describe_values(feature: schema_pb2.Feature, summary: FeatureSummary, sample: Sample) -> None:
    """The sample is of the feature as numbers, if its text stands for them."""
    logical_type = apparent_type(summary)
    if logical_type and not summary.logical_type and summary.kind != Kind.FLOAT:
        declare_type(feature, logical_type)
    if logical_type and logical_type.is_instant:
        if tagged_type(feature):
            limit_times(feature, sample.feature, logical_type, sample.draws)
    elif is_calendar(sample.feature):
        _describe_calendar(feature, summary)
    elif is_id_like(sample) and not summary.logical_type:
        if feature.HasField("string_domain"):
            feature.ClearField("string_domain")
    else:
        if _lists_values(feature) and not is_closed(sample):
            _open_domain(feature, sample)
        # Text cannot have a domain of numbers, so times of day and durations get none in any form.
        has_range = not logical_type or logical_type.name == "decimal"
        if sample.is_numeric and has_range and not feature.HasField("domain_info"):
            _describe_numbers(feature, sample)
        if threshold := drift_threshold(sample):
            feature.drift_comparator.jensen_shannon_divergence.threshold = threshold


def _lists_values(feature: schema_pb2.Feature) -> bool:
    return feature.WhichOneof("domain_info") in ("string_domain", "bool_domain")


def _holds_times(feature: schema_pb2.Feature) -> bool:
    return feature.WhichOneof("domain_info") in ("time_domain", "time_of_day_domain")


def _describe_calendar(feature: schema_pb2.Feature, summary: FeatureSummary) -> None:
    """A format is suggested only if the statistics show that every value has it."""
    if _lists_values(feature):
        feature.ClearField("domain_info")
    strings, _, complete = summary.known
    if complete and isinstance(strings, Strings) and (format_ := time_format_of(strings)):
        feature.time_domain.string_format = format_


def _open_domain(feature: schema_pb2.Feature, sample: Sample) -> None:
    if feature.HasField("string_domain") and (mass := least_domain_mass(sample)) >= _LEAST_MASS:
        feature.distribution_constraints.min_domain_mass = mass
    else:
        feature.ClearField("domain_info")


def _describe_numbers(feature: schema_pb2.Feature, sample: Sample) -> None:
    summary = sample.feature
    if sample.curve is None or summary.numbers.extremes is None or not len(sample.curve.knots):
        return
    is_int = summary.kind == Kind.INT
    domain = feature.int_domain if is_int else feature.float_domain
    for field, limit in zip(
        ("min", "max"), value_range(sample, is_named_as_amount(summary)), strict=True
    ):
        if limit is not None and abs(limit) < _LARGEST[summary.kind]:
            setattr(domain, field, int(limit) if is_int else float32_admitting(limit, field))
    if not is_int and not summary.numbers.nans:
        domain.disallow_nan = True
    if not is_int and max(map(abs, summary.numbers.extremes)) < _LARGEST[summary.kind]:
        domain.disallow_inf = True


def _join_sequences(schema: schema_pb2.Schema, data: Summary) -> None:
    """Put feature lists of one fixed length in a joint group. Only that proves them aligned."""
    by_steps = defaultdict(list)
    for path, feature in walk(schema.feature):
        steps = data.features[path].levels[0]
        is_everywhere = steps.present == data.records >= _FEWEST_RECORDS
        is_fixed = steps.shortest == steps.longest > 1
        if path[:-1] == SEQUENCE and is_everywhere and is_fixed:
            by_steps[steps.longest].append(feature)
    for members in by_steps.values():
        for feature in members if len(members) > 1 else ():
            feature.sequence_metadata.joint_group = members[0].name
