"""Whatever Python users give as data or as a baseline: a frame, paths, a Profile, or results."""

import os
from contextlib import suppress
from typing import Any, TypeAlias

from tensorflow_metadata.proto.v0.statistics_pb2 import DatasetFeatureStatisticsList

from ..accumulators.state import State
from ..coders.reading import Data, blocks_of
from ..core.options import ReadOptions, StatsOptions
from ..profiling.profile import Profile, state_of
from ..profiling.profiler import Profiler
from ..summaries.messages.importing import from_statistics
from ..summaries.summarizing import summarize
from ..summaries.summary import Summary
from .folder import NoResultsError, ResultsFolder, load_statistics
from .manifest import PROFILE

DataOrProfile: TypeAlias = Data | Profile  # A path may be that of a results folder.
DataOrStatistics: TypeAlias = DataOrProfile | DatasetFeatureStatisticsList

_STATISTICS_SUFFIXES = ".pb", ".pbtxt"


def summary_for(
    data: DataOrStatistics, options: StatsOptions, reading: ReadOptions | None = None
) -> Summary:
    if isinstance(data, DatasetFeatureStatisticsList):
        return from_statistics(data)
    if _path(data).endswith(_STATISTICS_SUFFIXES):
        return from_statistics(load_statistics(_path(data)))
    return summarize(state_for(data, Profiler(options), reading), options)


def state_for(data: DataOrProfile, profiler: Profiler, reading: ReadOptions | None = None) -> State:
    """Records are profiled. What is a profile already must have been made as is asked for."""
    if isinstance(data, Profile):
        state = state_of(data)
    elif stored := _stored_state(data):
        state = stored
    else:
        return profiler.run(blocks_of(data, reading or ReadOptions(), profiler.selection))
    profiler.settings.require_within(state.settings, _path(data) or "the profile")
    return state


def results_folder(data: Any) -> ResultsFolder | None:
    with suppress(NoResultsError):
        return ResultsFolder(path) if (path := _path(data)) else None
    return None


def _stored_state(data: Data) -> State | None:
    if folder := results_folder(data):
        return folder.state()
    return state_of(Profile.load(_path(data))) if _path(data).endswith(PROFILE) else None


def _path(data: Any) -> str:
    """The path that the data is, or an empty string if it is not one path."""
    return os.fspath(data) if isinstance(data, str | os.PathLike) else ""
