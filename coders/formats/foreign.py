"""Naming what cannot be read, so that it is not refused as something damaged."""

import re
from typing import Any

from google.protobuf.empty_pb2 import Empty
from google.protobuf.message import DecodeError
from google.protobuf.unknown_fields import UnknownFieldSet

SIGNATURE_BYTES = 512

_RECOMPRESS = "decompress it, or compress it with gzip or zstd"
_EXPORT = "save it as Parquet or CSV"
# Each has a byte that is not text, or is too long for a CSV header to start so by chance.
_SIGNATURES = {
    rb"BZh[1-9](1AY&SY|\x17rE8P\x90)": ("compressed with bzip2", _RECOMPRESS),
    rb"\xfd7zXZ\x00": ("compressed with xz", _RECOMPRESS),
    rb"\x04\x22\x4d\x18": ("compressed with LZ4", _RECOMPRESS),
    rb"\xff\x06\x00\x00sNaPpY": ("compressed with Snappy", _RECOMPRESS),
    rb"PK\x03\x04": ("a zip archive or an Excel workbook", f"unpack it, or {_EXPORT}"),
    rb".{257}ustar(\x0000|  \x00)": ("a tar archive", "unpack it"),
    rb"\xd0\xcf\x11\xe0": ("an Excel workbook", _EXPORT),
    rb"PARE.{0,3}[\x00-\x08]": ("encrypted Parquet", "decrypt it"),
    rb"Obj\x01": ("Avro", _EXPORT),
    rb"ORC.{0,15}[\x00-\x08]": ("ORC", _EXPORT),
    rb"ARROW1\x00": ("Arrow IPC (Feather)", _EXPORT),
    rb"SQLite format 3\x00": ("an SQLite database", _EXPORT),
    rb"\x89HDF": ("HDF5", _EXPORT),
    rb"\x93NUMPY": ("a NumPy array", _EXPORT),
}
# Field 1 and its size, three times over: the features, the first of them, and its name.
_FIRST_NAME = re.compile(rb"\n[\x80-\xff]{0,4}[\0-\x7f]\n([\x80-\xff]{0,4}[\0-\x7f])\n([\0-\x7f])")
_FIXED64, _SIZED = 1, 2  # Protobuf's wire types.


def foreign_file(head: bytes) -> str | None:
    """Why a file that starts so cannot be read, if it is of a well-known other format."""
    for signature, (what, advice) in _SIGNATURES.items():
        if re.match(signature, head, re.DOTALL):
            return f"the file is {what}, which cannot be read; {advice}"
    return None


def foreign_message(record: bytes) -> str | None:
    """Why a record is of another message, which protobuf would take for an Example of nothing."""
    if _starts_as_an_example(record):
        return None
    top = _fields(record)
    maps = [field for field in top if _is_sized(field, 1, 2)]
    members = [member for field in maps for member in _fields(field.data)]
    entries = [_fields(member.data) for member in members if _is_sized(member, 1)]
    if any(map(_has_value, entries)):
        return None
    keys = (field.data for entry in entries for field in entry if _is_sized(field, 1))
    if any(key.startswith(b"\n") and _has_value(_fields(key)) for key in keys):
        what = "TF-Ranking's ExampleListWithContext"  # Whole features lie where names would.
    elif top and (top[0].field_number, top[0].wire_type) == (1, _FIXED64):
        what = "TensorBoard's Event"
    elif len(maps) < len(top) or len(entries) < len(members):
        what = "of some other message"
    else:
        return None
    return f"the records are {what}, and not Examples or SequenceExamples"


def _starts_as_an_example(record: bytes) -> bool:
    """Whether its first feature has a name and a value. It spares most files the closer look."""
    start = _FIRST_NAME.match(record)
    if start is None:
        return False
    entry_size, name_size = start[1][0], start[2][0]  # A size of several bytes starts above 127.
    return name_size + 2 < entry_size and record.startswith(b"\x12", start.end() + name_size)


def _fields(message: bytes) -> list[Any]:
    """None of a malformed message: the decoder says what is wrong with it."""
    try:
        fields: Any = UnknownFieldSet(Empty.FromString(message))
    except DecodeError:
        return []
    return list(fields)


def _is_sized(field: Any, *numbers: int) -> bool:
    return field.wire_type == _SIZED and field.field_number in numbers


def _has_value(entry: list[Any]) -> bool:
    return any(_is_sized(field, 2) for field in entry)
