"""Reading a results folder."""

import os
from collections.abc import Sequence

import msgspec
from google.protobuf import text_format
from google.protobuf.message import DecodeError
from tensorflow_metadata.proto.v0.statistics_pb2 import DatasetFeatureStatisticsList

from ..accumulators.state import State
from ..checks.findings import ValidationResult
from ..coders.formats.tfrecord import TFRecord, read_records
from ..core import files
from ..core.errors import DataError, OptionError
from ..core.files import PathName
from ..core.options import StatsOptions
from ..core.serializing import from_json
from .manifest import MANIFEST, PROFILE, RESULT, STATISTICS, VERSION, Manifest, content_hash


class _Versioned(msgspec.Struct):
    version: int


class ResultsFolder:
    """What does not match the manifest is refused: it was left half written, or changed."""

    def __init__(self, folder: PathName) -> None:
        self.folder = os.fspath(folder)
        path = files.join(folder, MANIFEST)
        if not files.exists(path):
            raise DataError(f"{self.folder}: no results are there (it has no {MANIFEST})")
        content = files.read(path)
        try:
            if (version := from_json(content, _Versioned).version) > VERSION:
                raise DataError(f"{path}: version {version} needs a newer beamgauge")
            self.manifest = from_json(content, Manifest)
        except msgspec.DecodeError as error:
            raise DataError(f"{path}: the manifest is damaged: {error}") from None

    def read(self, name: str) -> bytes:
        path = files.join(self.folder, name)
        if name not in self.manifest.files:
            raise DataError(f"{self.folder}: the results of {self.manifest.command} have no {name}")
        content = files.read(path)
        if content_hash(content) != self.manifest.files[name]:
            raise DataError(
                f"{path}: the file does not match {MANIFEST}; it is damaged, or from another run"
            )
        return content

    def state(self) -> State:
        return State.from_bytes(self.read(PROFILE), files.join(self.folder, PROFILE))

    def statistics(self) -> DatasetFeatureStatisticsList:
        return DatasetFeatureStatisticsList.FromString(self.read(STATISTICS))

    def result(self) -> ValidationResult | None:
        return ValidationResult.from_json(self.read(RESULT)) if self.manifest.verdict else None


def merged_state(folders: Sequence[PathName]) -> State:
    return State.merged(ResultsFolder(folder).state() for folder in folders)


def load_statistics(input_path: PathName) -> DatasetFeatureStatisticsList:
    """The statistics in a results folder, or in a file: binary, text or a TFRecord."""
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
        raise DataError(f"{path}: the file does not hold one DatasetFeatureStatisticsList")
    return statistics


def _parse(content: bytes) -> DatasetFeatureStatisticsList:
    try:
        return DatasetFeatureStatisticsList.FromString(content)
    except DecodeError:
        return text_format.Parse(content.decode("utf-8-sig"), DatasetFeatureStatisticsList())


def load_baseline(sources: Sequence[str], options: StatsOptions) -> DatasetFeatureStatisticsList:
    """The statistics of one source, or of several results folders together."""
    if len(sources) == 1:
        return load_statistics(sources[0])
    if file := next(filter(files.exists, sources), None):
        raise OptionError(f"{file}: statistics alone cannot be merged; give results folders")
    return merged_state(sources).statistics(options)
