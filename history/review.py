"""A whole history as people look at it, without the values that any of its runs hid."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

from ..core import files
from ..core.options import Privacy
from ..core.periods import Period
from ..reports.hiding import hidden_finding, require_known
from ..reports.html.history import HistoryPage
from ..reports.partitions import ListedPartition
from .limits import Limits
from .partition import Partition
from .store import Store
from .trends import trends_of, worth_drawing

PAGE = "history.html"

_MOST_DRAWN_PARTITIONS, _MOST_DRAWN_FEATURES = 400, 200


@dataclass(frozen=True)
class Review:
    store: Store
    partitions: list[Partition]
    privacy: Privacy

    @classmethod
    def of(cls, store: Store, asked: Privacy) -> Self:
        partitions = store.read(store.starts())
        require_known(asked, {path for partition in partitions for path in partition.features})
        choices = [asked.hide_values, *(partition.hide_values for partition in partitions)]
        return cls(store, partitions, Privacy.together(choices))

    @property
    def period(self) -> Period:
        return self.store.timeline.period_of([partition.start for partition in self.partitions])

    @cached_property
    def listed(self) -> list[ListedPartition]:
        """The partitions in order of time, with an entry for each one that is missing."""
        timeline = self.store.timeline
        by_start = {p.start: listed_partition(p, self.store, self.privacy) for p in self.partitions}
        for start in list(timeline.missing(list(by_start), self.period)):
            by_start[start] = ListedPartition(timeline.name_of(start), "missing")
        return [by_start[start] for start in sorted(by_start)]

    def write_page(self) -> str:
        """Write the history's page, and return its path."""
        drawn = self.partitions[-_MOST_DRAWN_PARTITIONS:]
        series = worth_drawing(drawn)
        paths = list(dict.fromkeys(each.path for each in series))
        left_out = set(paths[_MOST_DRAWN_FEATURES + 1 :])  # The data as a whole is the first.
        series = [each for each in series if each.path not in left_out]
        page = HistoryPage(
            folder=self.store.folder,
            period=self.period,
            zone=self.store.timeline.zone,
            partitions=self.listed,
            trends=trends_of(series, drawn, self.store.timeline).shown(self.privacy),
            features_left_out=len(left_out),
        )
        files.write(path := files.join(self.store.folder, PAGE), page.html().encode())
        return path


def listed_partition(partition: Partition, store: Store, privacy: Privacy) -> ListedPartition:
    return ListedPartition(
        store.timeline.name_of(partition.start),
        partition.status,
        partition.records,
        partition.passed,
        partition.limits != Limits(),
        [hidden_finding(finding, privacy) for finding in partition.findings],
        store.folder_of(partition.start),
    )
