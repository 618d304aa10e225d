"""Plain data to bytes and back, checked against its declared type on the way in."""

from typing import Any, TypeVar

import msgspec

from .errors import DataError
from .paths import FeaturePath

T = TypeVar("T")


def _revive(type_: type, value: Any) -> Any:
    if type_ is FeaturePath:
        return FeaturePath(msgspec.convert(value, list[str]))
    raise NotImplementedError(type_)


def to_json(value: Any, indent: int = 0, *, sort_keys: bool = False) -> bytes:
    encoded = msgspec.json.encode(value, order="deterministic" if sort_keys else None)
    return msgspec.json.format(encoded, indent=indent) + b"\n" if indent else encoded


def from_json(data: bytes | str, type_: type[T]) -> T:
    return msgspec.json.decode(data, type=type_, dec_hook=_revive)


class _Versioned(msgspec.Struct):
    version: int


def from_versioned_json(content: bytes, type_: type[T], newest: int, path: str) -> T:
    """The version is read first, so that a newer file is not taken for a damaged one."""
    if (version := from_json(content, _Versioned).version) > newest:
        raise DataError(f"{path}: version {version} needs a newer beamgauge")
    return from_json(content, type_)


def to_msgpack(value: Any) -> bytes:
    return msgspec.msgpack.encode(value, order="deterministic")


def from_msgpack(data: bytes | memoryview, type_: type[T]) -> T:
    return msgspec.msgpack.decode(data, type=type_, dec_hook=_revive)


def from_builtins(value: Any, type_: type[T]) -> T:
    return msgspec.convert(value, type_, dec_hook=_revive)
