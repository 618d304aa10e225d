"""What users hold of a data set's state."""

import os
from collections.abc import Iterable

from tensorflow_metadata.proto.v0.statistics_pb2 import DatasetFeatureStatisticsList

from ..accumulators.state import State
from ..core import files
from ..core.files import PathName
from ..core.options import StatsOptions
from ..summaries.messages.exporting import to_statistics
from ..summaries.messages.importing import from_statistics
from ..summaries.summarizing import summarize
from ..summaries.summary import Summary


class Profile:
    """All that is kept of some records: enough to give their statistics, or to merge with more."""

    def __init__(self, _state: State) -> None:
        self._state = _state

    @property
    def num_records(self) -> int:
        return self._state.records

    def statistics(self, options: StatsOptions | None = None) -> DatasetFeatureStatisticsList:
        """The statistics of all records, and then of each slice.

        Of the options, those count that say how results are shown. Unless they hold a schema, a
        feature with values of two kinds is an error.
        """
        options = options or StatsOptions()
        return to_statistics(summarize(self._state, options), options)

    @staticmethod
    def merged(profiles: Iterable["Profile"]) -> "Profile":
        """The profile of all their records, from what can be stored. They stay as they are."""
        return Profile(State.merged(map(state_of, profiles)))

    def save(self, path: PathName) -> None:
        files.write(path, self._state.to_bytes())

    @staticmethod
    def load(path: PathName) -> "Profile":
        return Profile(State.from_bytes(files.read(path), os.fspath(path)))


def state_of(profile: Profile) -> State:
    return profile._state


def summary_of(data: Profile | DatasetFeatureStatisticsList, options: StatsOptions) -> Summary:
    if isinstance(data, Profile):
        return summarize(data._state, options)
    return from_statistics(data)
