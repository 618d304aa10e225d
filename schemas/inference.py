"""The schema that some statistics suggest, as strict as TFDV's. The data always passes it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from tensorflow_metadata.proto.v0 import schema_pb2

from ..coders.columns import one_for_each_row
from ..coders.logical.values import logical_values, with_type
from ..core.kinds import Kind
from ..core.paths import ROOT, FeaturePath
from ..core.schema_types import declare_type
from ..summaries.feature import FeatureSummary
from ..summaries.summary import Summary
from .numerals import numerals

_TRUE = {b"TRUE", b"true", b"SET", b"set", b"1", b""}
_FALSE = {b"FALSE", b"false", b"CLEAR", b"clear", b"0"}


@dataclass
class Inference:
    data: Summary
    shapes: bool = True
    max_string_domain_size: int = 100

    def schema(self) -> schema_pb2.Schema:
        schema = schema_pb2.Schema()
        schema.feature.extend([self.feature(path, schema) for path in self.top_level])
        return schema

    @property
    def top_level(self) -> list[FeaturePath]:
        """The features to list. Partition columns change by design, so they are left out."""
        paths = self._children.get(ROOT, ())
        return [path for path in paths if not self.data.features[path].is_partition_column]

    def feature(
        self, path: FeaturePath, schema: schema_pb2.Schema | None = None
    ) -> schema_pb2.Feature:
        """A string domain is added to the schema or, if there is none, written in the feature."""
        summary = self.data.features[path]
        type_ = "TYPE_UNKNOWN" if summary.is_null_column else (summary.kind or Kind.BYTES).name
        feature = schema_pb2.Feature(name=path[-1], type=type_)
        feature.presence.min_count = min(summary.present, 1)
        is_everywhere = 0 < self.data.parents(path) == summary.present
        if is_everywhere:
            feature.presence.min_fraction = 1
        if (
            self.shapes
            and is_everywhere
            and summary.kind != Kind.STRUCT
            and _has_fixed_shape(summary)
        ):
            for level in summary.levels:
                feature.shape.dim.add(size=level.shortest)
        elif summary.present and len(summary.variants) <= 1:
            field, counts = value_counts_of(summary)
            if field == "value_counts" or counts.ListFields():
                getattr(feature, field).CopyFrom(counts)

        if summary.derived_source:
            feature.validation_derived_source.CopyFrom(summary.derived_source)
            feature.lifecycle_stage = schema_pb2.VALIDATION_DERIVED
        if summary.kind == Kind.STRUCT:
            feature.struct_domain.SetInParent()
            children = self._children.get(path, ())
            feature.struct_domain.feature.extend(
                [self.feature(child, schema) for child in children]
            )
        else:
            self._add_domain(feature, summary)
        if summary.logical_type and _is_all_of_its_type(summary):
            declare_type(feature, summary.logical_type)
        if schema is not None and feature.HasField("string_domain"):
            feature.domain = schema.string_domain.add(
                name=str(path), value=feature.string_domain.value
            ).name
        return feature

    @cached_property
    def _children(self) -> dict[FeaturePath, list[FeaturePath]]:
        children: dict[FeaturePath, list[FeaturePath]] = {}
        for path in self.data.features:
            children.setdefault(path.parent(), []).append(path)
        return children

    def _add_domain(self, feature: schema_pb2.Feature, summary: FeatureSummary) -> None:
        if summary.logical_type and summary.logical_type.is_temporal and not summary.is_categorical:
            return  # Tomorrow's times are not among today's.
        if summary.detected_domain:
            field, domain = summary.detected_domain
            getattr(feature, field).CopyFrom(domain)
        elif summary.kind == Kind.INT and summary.numbers.extremes in ((0, 1), (1, 1)):
            feature.bool_domain.SetInParent()
        elif summary.is_categorical:
            getattr(feature, f"{summary.kind.name.lower()}_domain").is_categorical = True
        elif summary.kind == Kind.BYTES and not summary.has_binary_values:
            strings, _, complete = summary.known
            if complete and len(strings):
                self._add_string_domain(feature, strings)
            if summary.logical_type and feature.HasField("string_domain"):
                feature.ClearField("string_domain")  # A boolean may be spelt in any case.

    def _add_string_domain(self, feature: schema_pb2.Feature, strings: Any) -> None:
        values = set(strings.tolist())
        true, false = values & _TRUE, values & _FALSE
        if values == true | false and len(true) <= 1 and len(false) <= 1:
            for field, spellings in ("true_value", true), ("false_value", false):
                for spelling in spellings:
                    setattr(feature.bool_domain, field, spelling.decode())
        elif all(value.strip().lstrip(b"+-").isdigit() for value in values) and (
            len(numerals(strings, Kind.INT).numbers) == len(values)
        ):
            feature.int_domain.SetInParent()
        elif len(values) <= self.max_string_domain_size:
            feature.string_domain.value.extend(value.decode() for value in sorted(values))


def _is_all_of_its_type(summary: FeatureSummary) -> bool:
    """A schema may have given the type to numbers that do not all fit it."""
    assert summary.logical_type
    if len(summary.variants) > 1:
        return False
    if summary.kind != Kind.INT or summary.numbers.extremes is None:
        return True
    ends = one_for_each_row(summary.path, Kind.INT, 2, np.array(summary.numbers.extremes))
    return not logical_values(with_type(ends, summary.logical_type)).null_count


def _has_fixed_shape(summary: FeatureSummary) -> bool:
    return len(summary.variants) <= 1 and all(
        0 < level.shortest == level.longest and not (depth and level.missing)
        for depth, level in enumerate(summary.levels)
    )


def value_counts_of(summary: FeatureSummary) -> tuple[str, Any]:
    """The field of a Feature that says how long its lists are, and the message for it."""
    counts = [schema_pb2.ValueCount() for _ in summary.levels]
    for limits, level in zip(counts, summary.levels, strict=True):
        if 0 < level.shortest == level.longest:
            limits.min = limits.max = level.shortest
        elif level.shortest:
            limits.min = 1
    if len(counts) == 1:
        return "value_count", counts[0]
    return "value_counts", schema_pb2.ValueCountList(value_count=counts)
