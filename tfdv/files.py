"""Statistics, schemas and anomalies in files. A loader goes by content, whatever its name says."""

import os
from typing import Any

from google.protobuf import text_format
from tensorflow_metadata.proto.v0.anomalies_pb2 import Anomalies
from tensorflow_metadata.proto.v0.schema_pb2 import Schema
from tensorflow_metadata.proto.v0.statistics_pb2 import DatasetFeatureStatisticsList

from ..core import files
from ..core.errors import DataError, require
from ..core.files import PathName
from ..results.folder import load_statistics
from ..schemas.files import load_schema, schema_text


def load_stats_binary(input_path: PathName) -> DatasetFeatureStatisticsList:
    return load_statistics(input_path)


def load_stats_text(input_path: PathName) -> DatasetFeatureStatisticsList:
    return load_statistics(input_path)


def load_schema_text(input_path: PathName) -> Schema:
    return load_schema(input_path)


def load_anomalies_text(input_path: PathName) -> Anomalies:
    try:
        return text_format.Parse(files.read(input_path).decode("utf-8-sig"), Anomalies())
    except (text_format.ParseError, UnicodeDecodeError) as error:
        raise DataError(f"{os.fspath(input_path)}: not Anomalies as text: {error}") from None


def write_stats_text(stats: DatasetFeatureStatisticsList, output_path: PathName) -> None:
    files.write(output_path, _text(require(stats, DatasetFeatureStatisticsList)))


def write_schema_text(schema: Schema, output_path: PathName) -> None:
    files.write(output_path, schema_text(require(schema, Schema)).encode())


def write_anomalies_text(anomalies: Anomalies, output_path: PathName) -> None:
    files.write(output_path, _text(require(anomalies, Anomalies)))


def _text(message: Any) -> bytes:
    return text_format.MessageToString(message, as_utf8=True).encode()
