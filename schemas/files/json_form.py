"""Schemas as JSON: protobuf's own, and Merlin's, which needs mending first."""

import json
import re
import sys
from collections import Counter
from itertools import zip_longest
from typing import Any

from google.protobuf import json_format
from google.protobuf.message_factory import GetMessageClass
from tensorflow_metadata.proto.v0 import schema_pb2

from ...core.schema_index import walk
from .faults import Unreadable, no_such_field, no_such_value
from .removed import as_schema, with_removed_fields

_STRUCT = "type.googleapis.com/google.protobuf.Struct"


def parse(text: str) -> schema_pb2.Schema:
    message = with_removed_fields()
    try:
        document = json.loads(text, parse_constant=str, object_pairs_hook=_without_repeats)
        mended = _mended(document, message.DESCRIPTOR, "Schema", text)
        json_format.ParseDict(mended, message, max_recursion_depth=sys.getrecursionlimit())
    except json.JSONDecodeError as error:
        raise Unreadable(error.msg, error.lineno, error.colno) from None
    except json_format.ParseError as error:
        raise Unreadable(_cause(error)) from None
    schema = as_schema(message)
    for _, feature in walk(schema.feature):
        if _may_be_merlins(feature) and not feature.HasField("type"):
            feature.type = schema_pb2.TYPE_UNKNOWN
    return schema


def ambiguities(schema: schema_pb2.Schema) -> list[str]:
    return [
        f"{path}: if Merlin wrote this file, integerFormat is one unit off "
        "(seconds as UNIX_DAYS, milliseconds as UNIX_SECONDS, and so on)"
        for path, feature in walk(schema.feature)
        if _may_be_merlins(feature) and feature.time_domain.HasField("integer_format")
    ]


def _may_be_merlins(feature: schema_pb2.Feature) -> bool:
    """A file does not say who wrote it, but Merlin never writes a presence."""
    return feature.WhichOneof("presence_constraints") is None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    for key, uses in Counter(key for key, _ in pairs).most_common(1):
        if uses > 1:
            raise Unreadable(f"an object has the key {key!r} {uses} times")
    return dict(pairs)


def _mended(value: Any, message_type: Any, where: str, text: str) -> Any:
    """Mistakes are also found here, since protobuf would not say where they are."""
    if not isinstance(value, dict):
        raise Unreadable(f"{where} must be an object")
    if message_type.full_name == "google.protobuf.Any":
        return value if "@type" in value else {"@type": _STRUCT, "value": value}
    if message_type.GetOptions().map_entry:
        entry_type = message_type.fields_by_name["value"].message_type
        return {k: _mended(v, entry_type, f"{where}[{k!r}]", text) for k, v in value.items()}
    mended: dict[str, Any] = {}
    fields = {**message_type.fields_by_name, **message_type.fields_by_camelcase_name}
    for key, inner in value.items():
        if (field := fields.get(key)) is None:
            raise Unreadable(f"{where}: {no_such_field(message_type, key)}", _line(text, key))
        if inner is None or (inner == "None" and field.type != field.TYPE_STRING):
            continue
        if not field.message_type:
            if problem := _problem(field, inner):
                raise Unreadable(f"{where}.{key}: {problem}", _line(text, key, json.dumps(inner)))
            mended[key] = inner
        elif isinstance(inner, list):
            mended[key] = [
                _mended(member, field.message_type, f"{where}.{key}[{number}]", text)
                for number, member in enumerate(inner)
            ]
        else:
            mended[key] = _mended(inner, field.message_type, f"{where}.{key}", text)
    return mended


def _problem(field: Any, value: Any) -> str | None:
    try:
        json_format.ParseDict({field.name: value}, GetMessageClass(field.containing_type)())
    except json_format.ParseError as error:
        return no_such_value(field.enum_type, str(value)) if field.enum_type else _cause(error)
    return None


def _cause(error: json_format.ParseError) -> str:
    return re.sub(r"Failed to parse \w+ field: |\.+$", "", str(error))


def _line(text: str, key: str, value: str = "") -> int | None:
    """Where a key is first written, with this value if one is given."""
    found = re.search(rf'"{re.escape(key)}"\s*:\s*{re.escape(value)}', text)
    return text.count("\n", 0, found.start()) + 1 if found else None


def rewrite(text: str, old: schema_pb2.Schema, new: schema_pb2.Schema) -> str:
    """What has not changed keeps its spelling, so that whoever wrote the file can read it."""
    before, after = map(with_removed_fields, (old, new))
    is_snake_case = re.search(r'"(min_count|min_fraction|value_count|\w+_domain)"\s*:', text)
    before_and_after = [
        json_format.MessageToDict(message, preserving_proto_field_name=bool(is_snake_case))
        for message in (before, after)
    ]
    indent = re.search(r"\n([ \t]*)\S", text.strip())
    separators = None if '": ' in text else (",", ":")
    rewritten = json.dumps(
        _merged(json.loads(text), *before_and_after),
        indent=indent and indent[1],
        separators=separators,
        ensure_ascii=text.isascii(),
    )
    return rewritten + text[len(text.rstrip()) :]


def _merged(written: Any, before: Any, after: Any) -> Any:
    if before == after:
        return written
    if isinstance(before, list):
        members = zip_longest(written[: len(after)], before[: len(after)], after)
        return [_merged(*member) for member in members]
    if not isinstance(before, dict):
        return after
    spelling = {_folded(key): key for key in written}
    merged = dict(written)
    for name in before | after:
        key = name if name in written else spelling.get(_folded(name), name)
        if name not in after:
            merged.pop(key, None)
        elif before.get(name) != after[name]:
            merged[key] = _merged(written.get(key), before.get(name), after[name])
    return merged


def _folded(key: str) -> str:
    return key.replace("_", "").lower()
