"""The mergeable state of a data set."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Self, TypeVar
from zlib import crc32

from ..core.errors import OptionError
from ..core.options import StatsOptions
from ..core.paths import FeaturePath
from . import storage
from .accumulator import EVERYTHING, GROUP, Accumulator, Group, Subject
from .facts import ReadLog, Totals
from .settings import Settings

A = TypeVar("A", bound=Accumulator)


class State:
    """Groups of accumulators, by slice and feature. Users see it as a Profile."""

    def __init__(self, settings: Settings | None = None) -> None:
        self.settings = settings or Settings()
        self.groups: dict[Subject, Group] = {}
        self.sources: set[str] = set()  # The files that any of it was loaded from.

    @property
    def records(self) -> int:
        return self.get(Subject(), Totals).records

    @classmethod
    def merged(cls, states: Iterable["State"]) -> Self:
        """The state of all their records, from what can be stored. They stay as they are."""
        total = cls()
        for number, state in enumerate(states):
            total.settings = total.settings if number else state.settings
            total.settings.require_same(state.settings)
            if twice := total.read_log.files & state.read_log.files:
                raise OptionError(
                    f"{min(twice)[0]} is in two of the profiles, and would count twice"
                )
            total.absorb(state._stored_part(), copy=True)
        return total

    def to_bytes(self) -> bytes:
        with storage.blaming(self.sources):
            return storage.encode(self.settings, self.groups)

    @classmethod
    def from_bytes(cls, content: bytes, name: str) -> Self:
        state = cls()
        state.settings, state.groups = storage.decode(content, name)
        state.sources = {name}
        return state

    def _stored_part(self) -> "State":
        part = State(self.settings)
        part.sources = self.sources
        for subject, group in self.groups.items():
            part.groups[subject] = {name: state for name, state in group.items() if state.stored}
        return part

    def get(self, subject: Subject, kind: type[A]) -> A:
        """The subject's accumulator of this class, which starts empty."""
        group = self.groups.setdefault(subject, {})
        if kind.section not in group:
            group[kind.section] = kind()
        return group[kind.section]

    @property
    def read_log(self) -> ReadLog:
        return self.get(Subject(), ReadLog)

    @property
    def paths(self) -> set[FeaturePath]:
        return {subject.path for subject in self.groups if subject.depth}

    @property
    def slices(self) -> set[str]:
        names = {subject.slice for subject in self.groups} - {EVERYTHING}
        return {name for name in names if not name.startswith(GROUP)}

    @property
    def check_groups(self) -> dict[str, list[str]]:
        """The names of each check's groups, by its fingerprint."""
        groups = defaultdict(list)
        for name in sorted({s.slice for s in self.groups if s.slice.startswith(GROUP)}):
            _, fingerprint, group = name.split(GROUP, 2)
            groups[fingerprint].append(group)
        return groups

    @property
    def nbytes(self) -> int:
        return sum(part.nbytes for group in self.groups.values() for part in group.values())

    def absorb(self, other: "State", *, copy: bool = False) -> Self:
        """Merge in place. Unless copied, the other's accumulators may become this state's."""
        self.sources = self.sources | other.sources
        with storage.blaming(self.sources):
            for subject, theirs in other.groups.items():
                mine = self.groups.setdefault(subject, {})
                for section, accumulator in theirs.items():
                    if section in mine:
                        mine[section].merge(accumulator)
                    else:
                        mine[section] = accumulator.copy() if copy else accumulator
        return self

    def split(self, parts: int) -> Iterator[tuple[int, "State"]]:
        """Become numbered parts, by a hash of slice and feature that is the same on every worker.

        No part is kept once it is given, so that memory is freed as fast as they are sent.
        """
        split: dict[int, State] = defaultdict(lambda: State(self.settings))
        for subject, group in self.groups.items():
            key = "\0".join([subject.slice, *subject.path]).encode()
            home = crc32(key) % parts
            for section, whole in group.items():
                for number, part in whole.spread(parts) or [(home, whole)]:
                    split[number].groups.setdefault(subject, {})[section] = part
        self.groups = {}
        while split:
            yield split.popitem()

    def settle(self, options: StatsOptions) -> Self:
        for group in self.groups.values():
            for accumulator in group.values():
                accumulator.settle(options)
        return self
