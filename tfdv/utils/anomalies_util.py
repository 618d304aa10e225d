"""Anomalies in files, and without some of their reasons."""

import os
from collections.abc import Collection

from google.protobuf import text_format
from tensorflow_metadata.proto.v0.anomalies_pb2 import Anomalies

from ...checks.anomalies import describe
from ...core import files
from ...core.errors import DataError, require
from ...core.files import PathName
from ...results.artifacts import load_anomalies


def load_anomalies_text(input_path: PathName) -> Anomalies:
    """The Anomalies in a text file, such as a results folder's `anomalies.pbtxt`."""
    try:
        return text_format.Parse(files.read(input_path).decode("utf-8-sig"), Anomalies())
    except (text_format.ParseError, UnicodeDecodeError) as error:
        raise DataError(f"{os.fspath(input_path)}: not Anomalies as text: {error}") from None


def load_anomalies_binary(input_path: PathName) -> Anomalies:
    return load_anomalies(os.fspath(input_path))


def write_anomalies_text(anomalies: Anomalies, output_path: PathName) -> None:
    """Write Anomalies as text, which TFDV reads too."""
    files.write(
        output_path, text_format.MessageToBytes(require(anomalies, Anomalies), as_utf8=True)
    )


def remove_anomaly_types(anomalies: Anomalies, types_to_remove: Collection[int]) -> None:
    """Drop the features' reasons of these AnomalyInfo.Types, and features that have no other."""
    for name, info in list(anomalies.anomaly_info.items()):
        kept = [reason for reason in info.reason if reason.type not in types_to_remove]
        if not kept:
            del anomalies.anomaly_info[name]
        elif len(kept) < len(info.reason):
            del info.reason[:]
            info.reason.extend(kept)
            describe(info)
