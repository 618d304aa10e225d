"""Reading a results folder."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from google.protobuf import text_format
from google.protobuf.message import DecodeError
from tensorflow_metadata.proto.v0.statistics_pb2 import DatasetFeatureStatisticsList

from ..accumulators.state import State
from ..checks.baselines import ROLES, Baseline, Role
from ..checks.findings import ValidationResult
from ..coders.formats.tfrecord import TFRecord, read_records
from ..core import files
from ..core.errors import DataError, OptionError
from ..core.files import MissingFileError, PathName
from ..core.options import StatsOptions, ValidationOptions
from ..core.wording import listing
from ..summaries.messages.importing import datasets_of, from_statistics
from ..summaries.summarizing import summarize
from .manifest import MANIFEST, PROFILE, RESULT, STATISTICS, content_hash, read_manifest
from .staging import whole_drafts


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
        raise NoResultsError(f"{self.folder}: no results are there (it has no {MANIFEST})")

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
        raise DataError(f"{path}: the file does not hold one DatasetFeatureStatisticsList")
    return statistics


def _parse(content: bytes) -> DatasetFeatureStatisticsList:
    try:
        return DatasetFeatureStatisticsList.FromString(content)
    except DecodeError:
        return text_format.Parse(content.decode("utf-8-sig"), DatasetFeatureStatisticsList())


def load_baselines(validation: ValidationOptions, options: StatsOptions) -> list[Baseline]:
    named = ((role, getattr(validation, role)) for role in ROLES)
    return [
        replace(load_baseline(role, sources, options), thresholds_only=validation.thresholds_only)
        for role, sources in named
        if sources
    ]


def require_baselines(validation: ValidationOptions, options: StatsOptions) -> None:
    """Raise what loading them would, at less cost."""
    for role in ROLES:
        match getattr(validation, role):
            case [source]:
                datasets_of(load_statistics(source))
            case [*sources] if sources:
                load_baseline(role, sources, options)


def load_baseline(role: Role, sources: Sequence[str], options: StatsOptions) -> Baseline:
    """From one statistics file or results folder, or from several folders together."""
    folders = [ResultsFolder(source) for source in sources if not files.exists(source)]
    if len(sources) == 1:
        # The statistics hold exact counts, which a stored profile does not.
        summary = from_statistics(load_statistics(sources[0]))
    elif file := next(filter(files.exists, sources), None):
        raise OptionError(f"{file}: statistics alone cannot be merged; give results folders")
    else:
        summary = summarize(merged_state(sources), options)
    failed = tuple(each.folder for each in folders if each.manifest.verdict == "failed")
    return Baseline(summary, role, listing(sources, 3), len(sources), failed)
