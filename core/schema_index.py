"""A schema's features by path."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

from tensorflow_metadata.proto.v0 import schema_pb2

from .errors import SchemaError, require
from .kinds import Kind
from .logical_types import LogicalType
from .paths import ROOT, FeaturePath, lineage
from .schema_types import declared_type

DEEPEST_STRUCT = 24
# The fields of a Schema whose domains features refer to by name.
SHARED_DOMAINS = "string_domain", "int_domain", "float_domain"

_STAGES_OFF = frozenset(
    schema_pb2.LifecycleStage.Value(name)
    for name in ("PLANNED", "ALPHA", "DEPRECATED", "DEBUG_ONLY", "DISABLED")
)
_KINDS = {schema_pb2.FeatureType.Value(kind.name): kind for kind in Kind if kind}


def kind_of(feature: schema_pb2.Feature) -> Kind:
    return _KINDS.get(feature.type, Kind.NONE)


def is_switched_off(feature: Any) -> bool:
    """Whether a feature, sparse feature or weighted feature is at a stage that has no checks."""
    return feature.lifecycle_stage in _STAGES_OFF or getattr(feature, "deprecated", False)


def walk(
    features: Iterable[schema_pb2.Feature], parent: FeaturePath = ROOT
) -> Iterator[tuple[FeaturePath, schema_pb2.Feature]]:
    """Every feature, parents before their children."""
    if len(parent) > DEEPEST_STRUCT:
        raise SchemaError(f"{parent[0]}: structs are nested more than {DEEPEST_STRUCT} deep")
    for feature in features:
        path = parent.child(feature.name)
        yield path, feature
        if feature.HasField("struct_domain"):
            yield from walk(feature.struct_domain.feature, path)


class SchemaIndex:
    """A schema's own messages, by path. If two features have one path, the first counts."""

    def __init__(self, schema: schema_pb2.Schema | None) -> None:
        self.schema = schema_pb2.Schema() if schema is None else require(schema, schema_pb2.Schema)
        self.features: dict[FeaturePath, schema_pb2.Feature] = {}
        for path, feature in walk(self.schema.feature):
            self.features.setdefault(path, feature)
        self._shared_domains: dict[str, tuple[str, Any]] = {}
        for field in SHARED_DOMAINS:
            for domain in getattr(self.schema, field):
                self._shared_domains.setdefault(domain.name, (field, domain))

    def domain(self, path: FeaturePath) -> tuple[str | None, Any]:
        """The name of the domain's field and its message, with a shared domain looked up.

        A name that leads nowhere gives ("domain", the name); no domain gives (None, None).
        """
        feature = self.features.get(path)
        field = None if feature is None else feature.WhichOneof("domain_info")
        if feature is None or field is None:
            return None, None
        if field == "domain":
            return self._shared_domains.get(feature.domain, (field, feature.domain))
        return field, getattr(feature, field)

    @cached_property
    def logical_types(self) -> dict[FeaturePath, LogicalType]:
        """The logical type of each feature whose tag or time domain gives one."""
        types = {
            path: declared_type(feature)
            for path, feature in self.features.items()
            if any(map(feature.HasField, ("annotation", "time_domain", "time_of_day_domain")))
        }
        return {path: logical_type for path, logical_type in types.items() if logical_type}

    def is_categorical(self, path: FeaturePath) -> bool:
        """Whether the feature's numbers are to be counted as strings are."""
        field, domain = self.domain(path)
        if field == "bool_domain":
            return kind_of(self.features[path]) == Kind.INT
        return field in ("int_domain", "float_domain") and domain.is_categorical

    def is_media(self, path: FeaturePath) -> bool:
        return self.domain(path)[0] in ("image_domain", "audio_domain", "video_domain")

    def is_off(self, path: FeaturePath) -> bool:
        """Whether the feature, or a struct around it, is at a stage that has no checks."""
        return any(
            is_switched_off(self.features[step]) for step in lineage(path) if step in self.features
        )

    def environments(self) -> set[str]:
        return set(self.schema.default_environment).union(
            *({*f.in_environment, *f.not_in_environment} for f in self.features.values())
        )

    def is_excluded(self, path: FeaturePath, environment: str | None) -> bool:
        """Whether the environment leaves out the feature, or a struct around it."""
        return environment is not None and any(
            environment in feature.not_in_environment and environment not in feature.in_environment
            for step in lineage(path)
            if (feature := self.features.get(step)) is not None
        )
