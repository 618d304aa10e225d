"""Changes to a schema, as data: they can be shown to people, or applied."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, TypeAlias

from google.protobuf import text_format
from google.protobuf.message import Message
from tensorflow_metadata.proto.v0 import schema_pb2

from ..core.paths import FeaturePath
from ..core.schema_types import set_tag
from ..core.wording import listing, show

# The way to a field from the top of a schema. A step is a field's name or, for a repeated field,
# its name and that of the member (its index where members have no names; its key in a map).
Address: TypeAlias = tuple[str | tuple[str, str | int], ...]

_ENUMS = "type", "lifecycle_stage", "integer_format"
# Under a greater threshold, most of a feature's values could change unnoticed.
_LOOSEST_THRESHOLD = 0.5


def address_of(path: FeaturePath) -> Address:
    steps = [step for name in path for step in ("struct_domain", ("feature", name))]
    return tuple(steps[1:])


class Edit(NamedTuple):
    """One change to a field of a schema.

    A value of None clears the field, a list is appended to it, and anything else is assigned.

    An enum's value is its name. An entry of a map can only be cleared. A tag is known by its key.
    """

    address: Address
    value: Any

    @property
    def ends_a_check(self) -> bool:
        """Whether it removes a demand, or moves a limit to where nothing can break it."""
        *outer, last = self.address
        field = str(last[1]) if isinstance(last, tuple) else last
        if self.value is None or field == "lifecycle_stage":
            return True
        if field == "threshold":  # Of a distance, whose greatest value is 1.
            return self.value >= _LOOSEST_THRESHOLD
        if field.startswith("max") and field.endswith(("of_sequences", "1970")):
            return float(self.value) == 1
        # A count or a share cannot be below zero, but a value can.
        is_on_values = "int_domain" in str(outer[-1:]) or "float_domain" in str(outer[-1:])
        return field.startswith("min") and self.value == 0 and not is_on_values

    def __str__(self) -> str:
        """The edit in words, starting from the innermost thing that has a name."""
        name, owner = "", ""
        for step in self.address:
            if isinstance(step, str):
                name += f".{step}"
            elif isinstance(step[1], int):
                name += f".{step[0]}[{step[1]}]"
            else:  # The finding that this goes with names the feature.
                name, owner = "", "" if step[0] == "feature" else f" of the {step[0]} {step[1]!r}"
        name, field = name[1:] + owner, self.address[-1]
        if self.value is None:
            return f"remove {name.removeprefix(' of ')}"
        if not isinstance(self.value, list):
            value = self.value if field in _ENUMS else _shown(self.value)
            return f"set {name.removeprefix(' of ')} to {value}"
        if field == "feature":
            return f"add the feature {listing(show(feature.name) for feature in self.value)}"
        place = name.removeprefix("value of ").removesuffix(".value")
        return f"add {listing(map(_shown, self.value))} to {place}"


def tag_edit(path: FeaturePath, key: str, value: str | None) -> Edit:
    """Set or remove a feature's tag `key: value`."""
    return Edit((*address_of(path), "annotation", ("tag", key)), value)


def _shown(value: Any) -> str:
    if isinstance(value, Message):
        fields = text_format.MessageToString(value, as_one_line=True, as_utf8=True)
        return f"{{ {fields} }}" if fields else "{}"
    return str(value).lower() if isinstance(value, bool) else show(value)


def apply_edits(schema: schema_pb2.Schema, edits: Iterable[Edit]) -> None:
    for (*outer, field), value in edits:
        message = schema
        for step in outer:
            message = _member(message, *step) if isinstance(step, tuple) else getattr(message, step)
        if isinstance(field, tuple) and field[0] == "tag":
            set_tag(message, str(field[1]), value)
        elif isinstance(field, tuple):
            getattr(message, field[0]).pop(field[1], None)
        elif value is None:
            message.ClearField(field)
        elif isinstance(value, list):
            members = getattr(message, field)
            members.extend([item for item in value if item not in members])
        elif isinstance(value, Message):
            getattr(message, field).CopyFrom(value)
        else:
            enum = message.DESCRIPTOR.fields_by_name[field].enum_type
            setattr(message, field, enum.values_by_name[value].number if enum else value)


def _member(message: Any, field: str, key: str | int) -> Any:
    members = getattr(message, field)
    if isinstance(key, int) or isinstance(members, Mapping):
        return members[key]
    return next(member for member in members if member.name == key)
