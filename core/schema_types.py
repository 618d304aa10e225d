"""How a schema says a feature's logical type.

tensorflow-metadata has no field for it, so it is a tag, `logical_type: date`, which TFDV passes
over. A time domain gives the format of text or the unit of numbers, and needs no tag to do so.
"""

import re

from msgspec import structs
from tensorflow_metadata.proto.v0.schema_pb2 import Annotation, Feature, Schema, TimeDomain

from .logical_types import DATE, USUAL, LogicalType, Unit, type_of_format

TYPE_TAG = "logical_type"
UNIX_FORMATS: dict[Unit, str] = {
    "day": "UNIX_DAYS",
    "s": "UNIX_SECONDS",
    "ms": "UNIX_MILLISECONDS",
    "us": "UNIX_MICROSECONDS",
    "ns": "UNIX_NANOSECONDS",
}
_UNITS = {TimeDomain.IntegerTimeFormat.Value(name): unit for unit, name in UNIX_FORMATS.items()}
_TYPE = re.compile(r"([a-z]+)(?:\(([0-9]{1,3})\))?")


def tag_of(owner: Feature | Schema, key: str) -> str | None:
    """The value of the tag `key: value`."""
    for tag in owner.annotation.tag:
        name, colon, value = tag.partition(":")
        if colon and name.strip() == key:
            return value.strip()
    return None


def set_tag(annotation: Annotation, key: str, value: str | None) -> None:
    """Give a tag a value, in its place if it is there. None removes it."""
    keys = [tag.partition(":")[0].strip() for tag in annotation.tag]
    place = keys.index(key) if key in keys else len(keys)
    annotation.tag[place : place + 1] = [] if value is None else [f"{key}: {value}"]


def tagged_type(feature: Feature) -> LogicalType | None:
    """The type that the feature is held to. None too if the tag names no type."""
    written = _TYPE.fullmatch(tag_of(feature, TYPE_TAG) or "")
    if written is None or written[1] not in USUAL:
        return None
    usual = structs.replace(USUAL[written[1]], digits=int(written[2] or 0))
    of_domain = _type_of_domain(feature)
    if of_domain and usual.is_temporal:
        return structs.replace(of_domain, name=usual.name)
    return usual


def declared_type(feature: Feature) -> LogicalType | None:
    """The type that the feature's values are read by."""
    return tagged_type(feature) or _type_of_domain(feature)


def declare_type(feature: Feature, logical_type: LogicalType) -> None:
    """Write the tag, and a time domain if the values are not held in the usual way."""
    digits = f"({logical_type.digits})" if logical_type.digits else ""
    set_tag(feature.annotation, TYPE_TAG, logical_type.name + digits)
    if logical_type.format:
        domain = feature.time_domain if logical_type.is_instant else feature.time_of_day_domain
        domain.string_format = logical_type.format
    elif logical_type.unit != USUAL[logical_type.name].unit:
        feature.time_domain.integer_format = UNIX_FORMATS[logical_type.unit]


def _type_of_domain(feature: Feature) -> LogicalType | None:
    if unit := _UNITS.get(feature.time_domain.integer_format):
        return DATE if unit == "day" else LogicalType("timestamp", unit, "UTC")
    format_ = feature.time_domain.string_format or feature.time_of_day_domain.string_format
    return type_of_format(format_) if format_ else None
