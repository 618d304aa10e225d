"""Fields of a schema that this version of tensorflow-metadata does not know."""

from collections.abc import Iterator
from copy import deepcopy
from typing import Any

from google.protobuf.message import Message
from google.protobuf.unknown_fields import UnknownFieldSet

from ...core.paths import ROOT, FeaturePath
from ...schemas.files.removed import REMOVED
from .constraint import Constraint, Unchecked
from .declared import Context

FIELDS = ""


def of_schema(context: Context) -> Iterator[Constraint]:
    for path, name, number in dict.fromkeys(_unknown_fields(context.index.schema, ROOT)):
        if not context.is_active(path):
            continue
        if removed := REMOVED.get((name, number)):
            yield Unchecked(path, removed, "tensorflow-metadata has removed it, unimplemented")
        else:
            reason = "the installed tensorflow-metadata does not know it, or its value"
            yield Unchecked(path, f"field {number} of {name}", reason)


def _unknown_fields(message: Any, path: FeaturePath) -> Iterator[tuple[FeaturePath, str, int]]:
    known = deepcopy(message)
    known.DiscardUnknownFields()
    if known.ByteSize() == message.ByteSize():  # Far quicker than a walk that finds nothing.
        return
    name = message.DESCRIPTOR.name
    path = path.child(message.name) if name == "Feature" else path
    unknown: Any = UnknownFieldSet(message)
    yield from ((path, name, field.field_number) for field in unknown)
    for field, value in message.ListFields():
        if field.message_type:
            is_map = field.message_type.GetOptions().map_entry
            members = value.values() if is_map else value
            for inner in [value] if isinstance(value, Message) else members:
                yield from _unknown_fields(inner, path)
