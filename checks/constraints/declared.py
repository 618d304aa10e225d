"""A schema, and a feature in it, as a family of constraints gets to read them."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from tensorflow_metadata.proto.v0 import schema_pb2

from ...coders.arrow.sparse import is_wanted
from ...coders.logical.parsing import is_parsed_from_text
from ...core.errors import did_you_mean
from ...core.kinds import Kind
from ...core.paths import UNNAMED_INDEX, FeaturePath, lineage
from ...core.schema_index import SchemaIndex, kind_of
from ...core.schema_types import tagged_type
from ...schemas.edits import Address, Edit, address_of
from .constraint import Flaw

SPECIFICATION = "INVALID_SCHEMA_SPECIFICATION"
DOMAIN_SPECIFICATION = "INVALID_DOMAIN_SPECIFICATION"


@dataclass(frozen=True)
class Context:
    index: SchemaIndex
    environment: str | None
    vocab_paths: Mapping[str, Any]
    only: Collection[FeaturePath] | None = None  # The allow-list that the data is read with.

    def is_on(self, path: FeaturePath) -> bool:
        if path and UNNAMED_INDEX.fullmatch(path[0]):  # TFDV puts it in schemas.
            return False
        return not (self.index.is_off(path) or self.index.is_excluded(path, self.environment))

    def is_active(self, path: FeaturePath) -> bool:
        """Whether the feature is to be checked."""
        features = self.index.features
        return self.is_on(path) and not any(
            is_derived(features[step]) for step in lineage(path) if step in features
        )

    def is_read(self, path: FeaturePath) -> bool:
        if self.only is None:
            return True
        feature = self.index.features.get(path)
        return is_wanted(path, self.only, (feature and kind_of(feature)) or Kind.STRUCT)

    def unused_domains(self, field: str) -> Iterator[tuple[Any, Address]]:
        """The shared domains in a field of the schema that no feature refers to."""
        used = {feature.domain for feature in self.index.features.values()}
        for domain in getattr(self.index.schema, field):
            if domain.name not in used:
                used.add(domain.name)
                yield domain, ((field, domain.name),)

    def dangling(self, path: FeaturePath) -> str:
        """The message for a reference to a feature that the schema lacks."""
        hint = did_you_mean(str(path), map(str, self.index.features))
        return f"no feature is named {str(path)!r}{hint}"


class WholeSchema(Context):
    """The context in which to look for flaws: no feature is left out."""

    def is_on(self, path: FeaturePath) -> bool:
        return True

    def is_active(self, path: FeaturePath) -> bool:
        return True


class Declared:
    def __init__(self, context: Context, path: FeaturePath) -> None:
        self.context, self.path = context, path
        self.feature: schema_pb2.Feature = context.index.features[path]
        self.address = address_of(path)
        self.kind = kind_of(self.feature)
        self.domain_field, self.domain = context.index.domain(path)
        self.logical_type = (
            tagged_type(self.feature) if self.feature.HasField("annotation") else None
        )

    @property
    def holds_any_kind(self) -> bool:
        """Whether its logical type stands in for its type, and for how text spells its values."""
        is_spelt = self.logical_type is not None and is_parsed_from_text(self.logical_type)
        return is_spelt and bool(self.kinds(Kind.INT, Kind.BYTES))

    @property
    def domain_address(self) -> Address:
        assert self.domain_field is not None
        if self.feature.HasField("domain"):
            return ((self.domain_field, self.feature.domain),)
        return (*self.address, self.domain_field)

    def values_of(self, kind: Kind) -> tuple[FeaturePath, Kind, Address]:
        """The fields that every ValueConstraint starts with."""
        return self.path, kind, self.domain_address

    def kinds(self, *fitting: Kind) -> list[Kind]:
        """Those of these kinds that the feature may have: its own, or any if it declares none."""
        return [kind for kind in fitting if self.kind in (kind, Kind.NONE)]

    def flaw(self, anomaly: str, problem: str, *, remove: str) -> Flaw:
        """A flaw that removing one of the feature's fields, such as "shape", mends."""
        edit = Edit((*self.address, *remove.split(".")), None)
        return Flaw(self.path, anomaly, problem, (edit,))


def is_derived(feature: schema_pb2.Feature) -> bool:
    is_staged = feature.lifecycle_stage == schema_pb2.VALIDATION_DERIVED
    return is_staged or feature.HasField("validation_derived_source")


def domain_name(address: Address) -> str:
    step = address[-1]
    return f"the {step}" if isinstance(step, str) else f"the {step[0]} {step[1]!r}"


def bound(message: Any, field: str) -> Any:
    """A field's value, or None if it is unset. Protobuf would give zero."""
    return getattr(message, field) if message.HasField(field) else None
