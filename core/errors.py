"""The errors that users are meant to read."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any, TypeVar

T = TypeVar("T")


class BeamgaugeError(Exception):
    """Something that the user can mend. The message says where and why."""


class DataError(BeamgaugeError, ValueError):
    """A record, a file or a stored result cannot be read."""


class SchemaError(BeamgaugeError, ValueError):
    """A schema cannot be read, or contradicts itself."""


class OptionError(BeamgaugeError, ValueError):
    """An option has a wrong value, or does not fit the others or the data."""


class ValidationError(BeamgaugeError):
    """The data failed validation. `result` is the ValidationResult that says why."""

    def __init__(self, message: str, result: Any = None) -> None:
        super().__init__(message)
        self.result = result


def require(argument: T, type_: type) -> T:
    """Check an argument's type, since protobuf messages are easily given in the wrong order."""
    if not isinstance(argument, type_):
        raise TypeError(f"expected {type_.__name__}, not {type(argument).__name__}")
    return argument


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown name: the nearest known names, if any are near.

    A struct's child of that very name is nearer than any other.
    """
    by_folded_name = {candidate.casefold(): candidate for candidate in known}
    children = sorted(each for each in by_folded_name if each.endswith(f".{name.casefold()}"))
    nearest = children[:1] or get_close_matches(name.casefold(), by_folded_name)
    names = " or ".join(repr(by_folded_name[match]) for match in nearest)
    return f"; did you mean {names}?" if nearest else ""
