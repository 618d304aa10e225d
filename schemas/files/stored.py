"""A schema, with the file that it came from."""

import os
import re
import warnings
from codecs import BOM_UTF8
from typing import Any

from google.protobuf.message import DecodeError
from tensorflow_metadata.proto.v0 import schema_pb2
from tensorflow_metadata.proto.v0.statistics_pb2 import DatasetFeatureStatisticsList

from ...core import files
from ...core.errors import SchemaError
from ...core.files import PathName
from ...core.schema_index import DEEPEST_STRUCT, SchemaIndex
from . import json_form, rewriting, text
from .faults import Unreadable

_CONTROL_BYTE = re.compile(rb"[\x00-\x08\x0e-\x1f]")
_LINE_END = re.compile(rb"\r\n?|\n")
_TOO_DEEP = f"nested too deeply (structs may be nested {DEEPEST_STRUCT} deep)"


def load_schema(path: PathName) -> schema_pb2.Schema:
    """Read a schema.

    Args:
        path: A file of text, binary or JSON, Merlin's JSON included.

    Examples:
        >>> beamgauge.write_schema_text(schema, "schema.pbtxt")
        >>> beamgauge.load_schema("schema.pbtxt") == schema
        True
    """
    file = StoredSchema(path)
    for ambiguity in file.ambiguities:
        warnings.warn(f"{file.path}: {ambiguity}", stacklevel=2)
    return file.schema


def schema_from(given: schema_pb2.Schema | PathName | None) -> schema_pb2.Schema | None:
    """The schema of an argument that takes either one or the path of one."""
    return load_schema(given) if isinstance(given, str | os.PathLike) else given


class StoredSchema:
    def __init__(self, path: PathName) -> None:
        self.path = os.fspath(path)
        if os.path.isfile(inside := files.join(path, "schema.pbtxt")):
            raise SchemaError(f"{self.path} is a folder; name a schema in it, such as {inside}")
        self._content = files.read(path)
        # A small binary schema can look like text, but no text is wholly a binary schema.
        is_schema = _is_wholly(schema_pb2.Schema, self._content)
        if not is_schema and _is_wholly(DatasetFeatureStatisticsList, self._content):
            raise SchemaError(f"{self.path}: the file holds statistics, not a schema")
        self.is_binary = is_schema or bool(_CONTROL_BYTE.search(self._content))
        try:
            self.text = "" if self.is_binary else _decoded(self._content)
            self.schema = SchemaIndex(self._parse()).schema
        except Unreadable as error:
            raise SchemaError(f"{self.path}{error.place}: {error}") from None
        except SchemaError as error:
            raise SchemaError(f"{self.path}: {error}") from None
        except (RecursionError, DecodeError):
            raise SchemaError(f"{self.path}: the schema is {_TOO_DEEP}") from None
        if self.is_binary:
            self.text = text.schema_text(self.schema)

    @property
    def ambiguities(self) -> list[str]:
        """Warnings about fields that may not mean what they say."""
        return json_form.ambiguities(self.schema) if self._is_json else []

    def text_of(self, schema: schema_pb2.Schema) -> str:
        """What `text` would be if the file held this schema instead."""
        if schema == self.schema:
            return self.text
        if self.is_binary:
            return text.schema_text(schema)
        return (json_form if self._is_json else rewriting).rewrite(self.text, self.schema, schema)

    def write(self, schema: schema_pb2.Schema) -> None:
        """Put another schema in the file, which keeps its form, comments and layout."""
        if self.is_binary:
            return files.write(self.path, schema.SerializeToString(deterministic=True))
        line_end = _LINE_END.search(self._content)
        content = self.text_of(schema).encode().replace(b"\n", line_end[0] if line_end else b"\n")
        mark = BOM_UTF8 if self._content.startswith(BOM_UTF8) else b""
        return files.write(self.path, mark + content)

    @property
    def _is_json(self) -> bool:
        return self.text.lstrip().startswith(("{", "["))

    def _parse(self) -> schema_pb2.Schema:
        if not self.is_binary:
            return (json_form if self._is_json else text).parse(self.text)
        try:
            return schema_pb2.Schema.FromString(self._content)
        except DecodeError:
            raise Unreadable(
                f"this is not UTF-8 text and, if it is a binary schema, is damaged or {_TOO_DEEP}"
            ) from None


def _is_wholly(message_type: Any, content: bytes) -> bool:
    """Whether the content is such a message in binary, with no unknown fields."""
    try:
        message = message_type.FromString(content)
    except DecodeError:
        return False
    message.DiscardUnknownFields()
    return 0 < message.ByteSize() == len(content)


def _decoded(content: bytes) -> str:
    try:
        return _LINE_END.sub(b"\n", content).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise Unreadable("the text is not UTF-8; save it as that", line) from None
