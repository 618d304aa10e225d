"""Finding and changing a schema's features. What is returned is the schema's own message."""

from collections.abc import Iterable
from typing import Any

from google.protobuf.message import Message
from tensorflow_metadata.proto.v0 import schema_pb2

from ...core import files
from ...core.errors import SchemaError, did_you_mean, require
from ...core.files import PathName
from ...core.paths import FeatureName, FeaturePath, as_path, lineage
from ...core.schema_index import SchemaIndex, walk
from ...schemas.files import load_schema, schema_text

_DOMAIN_FIELDS = {
    field.message_type.full_name: field.name
    for field in schema_pb2.Feature.DESCRIPTOR.oneofs_by_name["domain_info"].fields
    if field.message_type
}


def get_feature(schema: schema_pb2.Schema, feature_path: FeatureName) -> schema_pb2.Feature:
    """The feature of a name or a path, which can be edited in place.

    Examples:
        >>> beamgauge.get_feature(schema, "price").float_domain.min = 0
        >>> beamgauge.validate(frame, schema).passed()
        False
    """
    siblings, path = require(schema, schema_pb2.Schema).feature, as_path(feature_path)
    feature = None
    for step in path:
        feature = _named(step, siblings)
        siblings = feature.struct_domain.feature if feature else ()
    if feature is None:
        hint = did_you_mean(str(path), (str(known) for known, _ in walk(schema.feature)))
        raise SchemaError(f"the schema has no feature {str(path)!r}{hint}")
    return feature


def get_domain(schema: schema_pb2.Schema, feature_path: FeatureName) -> Any:
    """The feature's domain, be it written in the feature or shared."""
    feature = get_feature(schema, feature_path)
    if (field := feature.WhichOneof("domain_info")) is None:
        raise SchemaError(f"{as_path(feature_path)}: the feature has no domain")
    return _shared_domain(schema, feature.domain) if field == "domain" else getattr(feature, field)


def set_domain(schema: schema_pb2.Schema, feature_path: FeatureName, domain: Message | str) -> None:
    """Give a feature a copy of a domain, or the name of one of the schema's shared domains."""
    feature = get_feature(schema, feature_path)
    if isinstance(domain, str):
        feature.domain = _shared_domain(schema, domain).name
    elif isinstance(domain, Message) and domain.DESCRIPTOR.full_name in _DOMAIN_FIELDS:
        getattr(feature, _DOMAIN_FIELDS[domain.DESCRIPTOR.full_name]).CopyFrom(domain)
    else:
        raise TypeError(f"expected a domain or its name, not {type(domain).__name__}")


def generate_dummy_schema_with_paths(paths: Iterable[FeatureName]) -> schema_pb2.Schema:
    """A schema that names these features, and says nothing about them."""
    schema = schema_pb2.Schema()
    added: dict[tuple[str, ...], schema_pb2.Feature] = {}
    for path in dict.fromkeys(step for name in paths for step in lineage(as_path(name))):
        parent = added[path.parent()].struct_domain if path.parent() else schema
        added[path] = parent.feature.add(name=path[-1])
    return schema


def _shared_domain(schema: schema_pb2.Schema, name: str) -> Any:
    domains = [*schema.string_domain, *schema.int_domain, *schema.float_domain]
    if (domain := _named(name, domains)) is None:
        hint = did_you_mean(name, (domain.name for domain in domains))
        raise SchemaError(f"no domain is named {name!r}{hint}")
    return domain


def _named(name: str, members: Iterable[Any]) -> Any:
    return next((member for member in members if member.name == name), None)


def load_schema_text(input_path: PathName) -> schema_pb2.Schema:
    """TFDV's name for `load_schema`."""
    return load_schema(input_path)


def write_schema_text(schema: schema_pb2.Schema, output_path: PathName) -> None:
    """Write a schema as text, which TFDV reads too."""
    files.write(output_path, schema_text(require(schema, schema_pb2.Schema)).encode())


def look_up_feature(
    feature_name: str, container: Iterable[schema_pb2.Feature]
) -> schema_pb2.Feature | None:
    return _named(feature_name, container)


def get_all_leaf_features(
    schema: schema_pb2.Schema,
) -> list[tuple[FeaturePath, schema_pb2.Feature]]:
    return [(path, each) for path, each in walk(schema.feature) if each.type != schema_pb2.STRUCT]


def is_categorical_feature(feature: schema_pb2.Feature) -> bool:
    if feature.type == schema_pb2.INT:
        return feature.int_domain.is_categorical or feature.HasField("bool_domain")
    return feature.type == schema_pb2.BYTES or feature.float_domain.is_categorical


def get_categorical_features(schema: schema_pb2.Schema) -> set[FeaturePath]:
    return {path for path, each in get_all_leaf_features(schema) if is_categorical_feature(each)}


def get_categorical_numeric_feature_types(schema: schema_pb2.Schema) -> dict[FeaturePath, int]:
    return {
        path: feature.type
        for path, feature in get_all_leaf_features(schema)
        if feature.type != schema_pb2.BYTES and is_categorical_feature(feature)
    }


def get_bytes_features(schema: schema_pb2.Schema) -> list[FeaturePath]:
    """The features whose values are described by their sizes, and are not listed."""
    index = SchemaIndex(schema)
    return list(filter(index.is_media, index.features))


def get_multivalent_features(schema: schema_pb2.Schema) -> set[FeaturePath]:
    """The features that the schema does not hold to one value."""

    def is_single(feature: schema_pb2.Feature) -> bool:
        if feature.HasField("shape"):
            return all(dimension.size == 1 for dimension in feature.shape.dim)
        return feature.value_count.max == 1

    return {path for path, feature in get_all_leaf_features(schema) if not is_single(feature)}
