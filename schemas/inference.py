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
        """Tomorrow's partition differs by design, and a trainer gets all that a schema has."""
        paths = self._children.get(ROOT, ())
        return [path for path in paths if not self.data.features[path].is_partition_column]

    def feature(
        self, path: FeaturePath, schema: schema_pb2.Schema | None = None
    ) -> schema_pb2.Feature:
        """A string domain is added to the schema or, if there is none, written in the feature."""
        seen = self.data.features[path]
        type_ = "TYPE_UNKNOWN" if seen.is_null_column else (seen.kind or Kind.BYTES).name
        feature = schema_pb2.Feature(name=path[-1], type=type_)
        feature.presence.min_count = min(seen.present, 1)
        is_everywhere = 0 < self.data.parents(path) == seen.present
        if is_everywhere:
            feature.presence.min_fraction = 1
        if self.shapes and is_everywhere and seen.kind != Kind.STRUCT and _has_fixed_shape(seen):
            for level in seen.levels:
                feature.shape.dim.add(size=level.shortest)
        elif seen.present and len(seen.variants) <= 1:
            field, counts = value_counts_of(seen)
            if field == "value_counts" or counts.ListFields():
                getattr(feature, field).CopyFrom(counts)

        if seen.derived_source:
            feature.validation_derived_source.CopyFrom(seen.derived_source)
            feature.lifecycle_stage = schema_pb2.VALIDATION_DERIVED
        if seen.kind == Kind.STRUCT:
            feature.struct_domain.SetInParent()
            children = self._children.get(path, ())
            feature.struct_domain.feature.extend(
                [self.feature(child, schema) for child in children]
            )
        else:
            self._add_domain(feature, seen)
        if seen.logical_type and _is_all_of_its_type(seen):
            declare_type(feature, seen.logical_type)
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

    def _add_domain(self, feature: schema_pb2.Feature, seen: FeatureSummary) -> None:
        if seen.logical_type and seen.logical_type.is_temporal and not seen.is_categorical:
            return  # Tomorrow's times are not among today's.
        if seen.detected_domain:
            field, domain = seen.detected_domain
            getattr(feature, field).CopyFrom(domain)
        elif (
            seen.kind == Kind.INT
            and seen.numbers.extremes
            and seen.numbers.extremes[0] >= 0
            and seen.numbers.extremes[1] == 1
        ):
            feature.bool_domain.SetInParent()
        elif seen.is_categorical:
            getattr(feature, f"{seen.kind.name.lower()}_domain").is_categorical = True
        elif seen.kind == Kind.BYTES and not seen.has_binary_values:
            strings, _, complete = seen.known
            if complete and len(strings):
                self._add_string_domain(feature, strings)
            if seen.logical_type and feature.HasField("string_domain"):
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


def _is_all_of_its_type(seen: FeatureSummary) -> bool:
    """A schema may have given the type to numbers that do not all fit it."""
    assert seen.logical_type
    if len(seen.variants) > 1:
        return False
    if seen.kind != Kind.INT or seen.numbers.extremes is None:
        return True
    ends = one_for_each_row(seen.path, Kind.INT, 2, np.array(seen.numbers.extremes))
    return not logical_values(with_type(ends, seen.logical_type)).null_count


def _has_fixed_shape(seen: FeatureSummary) -> bool:
    return len(seen.variants) <= 1 and all(
        0 < level.shortest == level.longest and not (depth and level.missing)
        for depth, level in enumerate(seen.levels)
    )


def value_counts_of(seen: FeatureSummary) -> tuple[str, Any]:
    """The field of a Feature that says how long its lists are, and the message for it."""
    counts = [schema_pb2.ValueCount() for _ in seen.levels]
    for limits, level in zip(counts, seen.levels, strict=True):
        if 0 < level.shortest == level.longest:
            limits.min = limits.max = level.shortest
        elif level.shortest:
            limits.min = 1
    if len(counts) == 1:
        return "value_count", counts[0]
    return "value_counts", schema_pb2.ValueCountList(value_count=counts)
