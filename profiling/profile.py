"""What users hold of a data set's state."""

import os
from collections.abc import Iterable

from tensorflow_metadata.proto.v0.statistics_pb2 import DatasetFeatureStatisticsList

from ..accumulators.state import State
from ..core import files
from ..core.errors import require
from ..core.files import PathName
from ..core.options import StatsOptions
from ..core.wording import count
from ..summaries.messages.exporting import to_statistics
from ..summaries.summarizing import summarize


class Profile:
    """All that is kept of some records: enough to give their statistics, or to merge with more.

    It is small, however many the records. `compute_profile` makes one, and whatever takes data
    takes a Profile too.

    Examples:
        >>> week = beamgauge.Profile.merged([beamgauge.compute_profile(frame)] * 7)
        >>> week.num_records
        21
    """

    def __init__(self, _state: State) -> None:
        self._state = _state

    def __repr__(self) -> str:
        features = count(len(self._state.paths), "feature")
        return f"<Profile: {count(self.num_records, 'record')}, {features}>"

    @property
    def num_records(self) -> int:
        """How many records it is of."""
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
        """Store it, in a format that every later version reads."""
        files.write(path, self._state.to_bytes())

    @staticmethod
    def load(path: PathName) -> "Profile":
        """The profile that `save` stored, or the `profile.bin` of a results folder."""
        return Profile(State.from_bytes(files.read(path), os.fspath(path)))


def state_of(profile: Profile) -> State:
    return require(profile, Profile)._state
