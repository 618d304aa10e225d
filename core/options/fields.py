"""Declaring an option, and checking its value against its type."""

import dataclasses
import reprlib
from functools import cache
from typing import Annotated, Any, Literal, TypeAlias, get_args, get_origin, get_type_hints

import msgspec

from ..errors import OptionError

Positive: TypeAlias = Annotated[int, msgspec.Meta(gt=0)]
Share: TypeAlias = Annotated[float, msgspec.Meta(gt=0, le=1)]


def option(
    default: Any,
    help: str,
    metavar: str | None = None,
    *,
    flags: str | None = "",
    flat: Any = None,
    may_be_empty: bool = False,
) -> Any:
    """A field that is also a config key and, by default, a flag of its own name.

    `flags` gives other flags, or the field's name for a positional argument, or None for neither.
    `flat` is the option's type in a config file, if in Python it takes more than a file can hold.
    """
    metadata = {"help": help, "metavar": metavar, "flags": flags, "flat": flat}
    return dataclasses.field(default=default, metadata={**metadata, "may_be_empty": may_be_empty})


@cache
def plain_types(options: type) -> dict[str, Any]:
    """The type that each of a dataclass's options has in a config file."""
    hints = get_type_hints(options, include_extras=True)
    fields = dataclasses.fields(options)
    return {f.name: f.metadata["flat"] or hints[f.name] for f in fields if f.metadata}


def flags_of(field: dataclasses.Field) -> list[str]:
    """An option's flags, or its name if it is positional."""
    if field.metadata.get("flags") is None:
        return []
    return field.metadata["flags"].split() or ["--" + field.name.replace("_", "-")]


def as_flags(options: Any) -> list[str]:
    """The words of a command line that give these options."""
    words = []
    for field in dataclasses.fields(options):
        value, flags = getattr(options, field.name), flags_of(field)
        if not flags or value == field.default:
            continue
        if isinstance(value, dict):
            value = [f"{key}={item}" for key, item in value.items()]
        if value is False:
            words.append(flags[-1].replace("--", "--no-"))
        elif value is True or value == []:
            words.append(flags[-1])
        else:  # With an equals sign, a value may start with a hyphen.
            items = value if isinstance(value, list) else [value]
            words += [f"{flags[-1]}={item}" for item in items]
    return words


def choices(type_: Any) -> list[str]:
    """The values that a Literal allows. The Literal may be optional."""
    literals = [member for member in (type_, *get_args(type_)) if get_origin(member) is Literal]
    return [choice for literal in literals for choice in get_args(literal)]


def convert(name: str, value: Any, type_: Any, *, from_text: bool = False) -> Any:
    value = value.tolist() if hasattr(value, "tolist") else value
    try:
        return msgspec.convert(value, type_, strict=not from_text)
    except msgspec.ValidationError as error:
        if listed := choices(type_):
            raise OptionError(f"{name} is {value!r}, not one of {', '.join(listed)}") from None
        raise OptionError(f"{name} cannot be {reprlib.repr(value)}: {error}") from None


def check_fields(options: Any) -> None:
    kind: type = type(options)
    types = plain_types(kind)
    for field in dataclasses.fields(options):
        if field.metadata and not field.metadata["flat"]:
            convert(field.name, getattr(options, field.name), types[field.name])
