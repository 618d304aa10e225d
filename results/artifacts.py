"""The folders in which TFX's components leave their results."""

import re
from dataclasses import dataclass

from google.protobuf.message import DecodeError
from tensorflow_metadata.proto.v0.anomalies_pb2 import Anomalies
from tensorflow_metadata.proto.v0.schema_pb2 import Schema
from tensorflow_metadata.proto.v0.statistics_pb2 import DatasetFeatureStatisticsList

from ..core import files
from ..core.errors import DataError
from ..core.files import PathName
from ..schemas.files import load_schema
from .folder import load_statistics

_SPLIT = re.compile(r"(?:Split-)?([^/]+)/")


@dataclass(frozen=True)
class TfxArtifact:
    """One output of one TFX component: the paths to write to, and what is there.

    Args:
        uri: The artifact's folder.

    Examples:
        >>> beamgauge.TfxArtifact("StatisticsGen").statistics_path("train")
        'StatisticsGen/Split-train/FeatureStats.pb'
    """

    uri: PathName

    def split_names(self) -> list[str]:
        root = files.join(files.identity(str(self.uri)), "")
        splits = (_SPLIT.match(file.path, len(root)) for file in files.find([root]))
        return sorted({split[1] for split in splits if split})

    def split_path(self, split: str) -> str:
        """The folder of a split's Examples, for a reader."""
        return files.join(self.uri, f"Split-{split}")

    def examples_prefix(self, split: str) -> str:
        """The prefix to write a split's Examples to. TFX expects gzip, and the suffix .gz."""
        return files.join(self.split_path(split), "data_tfrecord")

    def statistics_path(self, split: str) -> str:
        return files.join(self.split_path(split), "FeatureStats.pb")

    def schema_path(self) -> str:
        return files.join(self.uri, "schema.pbtxt")

    def anomalies_path(self, split: str) -> str:
        return files.join(self.split_path(split), "SchemaDiff.pb")

    def load_statistics(self, split: str) -> DatasetFeatureStatisticsList:
        """A split's statistics, even from where TFX put them before version 0.29."""
        paths = self.statistics_path(split), files.join(self.uri, split, "stats_tfrecord")
        if path := next(filter(files.exists, paths), None):
            return load_statistics(path)
        raise DataError(f"{paths[0]}: no statistics are there")

    def load_schema(self) -> Schema:
        return load_schema(self.schema_path())

    def load_anomalies(self, split: str) -> Anomalies:
        return load_anomalies(self.anomalies_path(split))


def load_anomalies(path: str) -> Anomalies:
    try:
        return Anomalies.FromString(files.read(path))
    except DecodeError:
        raise DataError(f"{path}: the file does not hold Anomalies") from None


def is_blessed(anomalies: Anomalies) -> bool:
    """TFX's verdict, to which a warning is as bad as an error."""
    return not (anomalies.anomaly_info or anomalies.HasField("dataset_anomaly_info"))
