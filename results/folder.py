"""Reading a results folder."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress

from google.protobuf import text_format
from google.protobuf.message import DecodeError
from tensorflow_metadata.proto.v0.statistics_pb2 import DatasetFeatureStatisticsList

from ..accumulators.state import State
from ..checks.result import ValidationResult
from ..coders.formats.tfrecord import TFRecord, read_records
from ..core import files
from ..core.errors import DataError
from ..core.files import MissingFileError, PathName
from .manifest import MANIFEST, PROFILE, RESULT, STATISTICS, content_hash, read_manifest
from .staging import whole_drafts

_IF_DATA = "; if that is data, profile it first, with beamgauge profile DATA -o DIR"


class NoResultsError(DataError):
    """No run has finished writing to a folder."""


class ResultsFolder:
    """The results in a folder. A file that does not match the manifest is refused.

    While a run puts its files in place, or if it was killed then, they are read from its draft.
    """

    def __init__(self, folder: PathName) -> None:
        self.folder = os.fspath(folder)
        for place in self._places():
            with suppress(MissingFileError):
                self.manifest = read_manifest(files.join(place, MANIFEST))
                return
        raise NoResultsError(
            f"{self.folder}: no results are there (it has no {MANIFEST}){_IF_DATA}"
        )

    def _places(self) -> Iterator[str]:
        yield self.folder
        yield from whole_drafts(self.folder)
        yield self.folder  # A draft is removed once it is in place.

    def read(self, name: str) -> bytes:
        if name not in self.manifest.files:
            raise DataError(f"{self.folder}: the results of {self.manifest.command} have no {name}")
        for place in self._places():
            with suppress(MissingFileError):
                content = files.read(files.join(place, name))
                if content_hash(content) == self.manifest.files[name]:
                    return content
        raise DataError(
            f"{files.join(self.folder, name)}: the file does not match {MANIFEST}; it is missing, "
            "damaged, or from another run"
        )

    def state(self) -> State:
        return State.from_bytes(self.read(PROFILE), files.join(self.folder, PROFILE))

    def statistics(self) -> DatasetFeatureStatisticsList:
        return DatasetFeatureStatisticsList.FromString(self.read(STATISTICS))

    def result(self) -> ValidationResult | None:
        return ValidationResult.from_json(self.read(RESULT)) if self.manifest.verdict else None


def merged_state(folders: Sequence[PathName]) -> State:
    return State.merged(ResultsFolder(folder).state() for folder in folders)


def load_statistics(input_path: PathName) -> DatasetFeatureStatisticsList:
    """Read statistics, ours or TFDV's.

    Args:
        input_path: A results folder, or a file: binary, text or a TFRecord.

    Examples:
        >>> beamgauge.write_stats_text(beamgauge.generate_statistics(frame), "statistics.pbtxt")
        >>> beamgauge.load_statistics("statistics.pbtxt").datasets[0].num_examples
        3
    """
    path = os.fspath(input_path)
    if not files.exists(path):
        return ResultsFolder(path).statistics()
    content = files.read(path)
    records = list(read_records(path)) if TFRecord.recognizes(content) else [content]
    try:
        statistics = _parse(records[0]) if len(records) == 1 else None
    except (text_format.ParseError, UnicodeDecodeError):
        statistics = None
    if statistics is None or not statistics.datasets:
        raise DataError(f"{path}: the file does not hold statistics{_IF_DATA}")
    return statistics


def _parse(content: bytes) -> DatasetFeatureStatisticsList:
    try:
        return DatasetFeatureStatisticsList.FromString(content)
    except DecodeError:
        return text_format.Parse(content.decode("utf-8-sig"), DatasetFeatureStatisticsList())
