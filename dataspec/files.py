"""Dataspecs and guides in files: binary or text, as the suffix says."""

import io
import os
from typing import Any

from google.protobuf import text_format
from google.protobuf.message import DecodeError, Message

from ..core import files
from ..core.errors import OptionError
from ..core.files import PathName


def _is_binary(path: PathName) -> bool:
    return os.fspath(path).lower().endswith((".pb", ".binpb", ".bin"))


def load(path: PathName, message_class: Any) -> Any:
    content = files.read(path)
    try:
        if _is_binary(path):
            return message_class.FromString(content)
        text = io.TextIOWrapper(io.BytesIO(content), "utf-8-sig").read()  # With any line ends.
        return text_format.Parse(text, message_class())
    except UnicodeDecodeError:
        raise OptionError(
            f"{os.fspath(path)}: this is not UTF-8 text; a binary file's name must end in .pb"
        ) from None
    except (text_format.ParseError, DecodeError) as error:
        raise OptionError(f"{os.fspath(path)}:{error}") from None


def write_dataspec(dataspec: Message, path: PathName) -> None:
    """Write a dataspec, whole or not at all.

    Args:
        dataspec: A DataSpecification.
        path: The file is binary if its name ends in .pb, .binpb or .bin, and otherwise text.

    Examples:
        >>> beamgauge.write_dataspec(beamgauge.infer_dataspec(frame), "data_spec.pb")
    """
    if _is_binary(path):
        files.write(path, dataspec.SerializeToString())
    else:
        files.write(path, text_format.MessageToString(dataspec).encode())
