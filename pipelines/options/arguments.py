"""Flags and config files to options. Both come from the fields of the options' dataclasses."""

import argparse
import dataclasses
from collections.abc import Iterable
from typing import Any, TypeVar, get_args, get_origin

from ...core.errors import OptionError
from ...core.options.fields import choices, convert, flags_of, plain_types

T = TypeVar("T")


def add_flags(parser: argparse._ActionsContainer, options: type) -> list[str]:
    """Add the options' flags, and list them. One that is not given is left to the config file."""
    types = plain_types(options)
    added: list[str] = []
    for field in dataclasses.fields(options):
        if not (flags := flags_of(field)):
            continue
        type_, about = types[field.name], field.metadata["help"]
        settings: dict[str, Any] = {"default": argparse.SUPPRESS}
        if type_ is bool:
            settings["action"] = "store_true"
        elif type_ == bool | None:
            settings["action"] = argparse.BooleanOptionalAction
        else:
            settings["metavar"] = field.metadata["metavar"] or "|".join(choices(type_)) or None
            if field.default not in (None, "", "auto"):
                about += f" (default: {field.default})"
        is_flag = flags[0].startswith("-")
        if _container(type_):
            settings["nargs"] = "+" if is_flag and not field.metadata["may_be_empty"] else "*"
            settings["action"] = "extend" if is_flag else "store"
        if is_flag:
            settings["dest"] = field.name
        else:  # Without its choices, an argument that is left out would just shift the others.
            settings["choices"] = choices(type_) or None
        parser.add_argument(*flags, help=about.replace("%", "%%"), **settings)
        added += flags
    return added


def _container(type_: Any) -> type | None:
    origins = [get_origin(member) for member in (type_, *get_args(type_))]
    return next((origin for origin in origins if origin in (list, dict)), None)


@dataclasses.dataclass(frozen=True)
class Arguments:
    """What the user asked for, by flag or else by config file."""

    values: dict[str, Any]
    beam_flags: list[str]

    def get(self, options: type[T], **more: Any) -> T:
        kind: type = options
        types = plain_types(kind)
        given = {
            name: _typed(name, self.values[name], types[name])
            for name in types
            if name in self.values
        }
        return options(**given | more)

    def only(self, kinds: Iterable[type]) -> "Arguments":
        """Without what a config file holds for other commands."""
        names = {name for kind in kinds for name in plain_types(kind)}
        values = {name: value for name, value in self.values.items() if name in names}
        return dataclasses.replace(self, values=values)


def _typed(name: str, value: Any, type_: Any) -> Any:
    if _container(type_) and isinstance(value, str):
        value = [value]
    if _container(type_) is dict and isinstance(value, list):
        if not all(isinstance(pair, str) and "=" in pair for pair in value):
            raise OptionError(f"{name} takes pairs of the form NAME=VALUE")
        value = dict(pair.split("=", 1) for pair in value)
    return convert(name, value, type_, from_text=True)
