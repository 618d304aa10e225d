"""What all mergeable state has in common."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields
from typing import Any, ClassVar, NamedTuple, Self, TypeAlias

from ..core.kinds import Kind
from ..core.options import StatsOptions
from ..core.paths import ROOT, FeaturePath
from ..core.serializing import from_builtins

EVERYTHING = "All Examples"  # The slice of all records, by TFDV's name for it.
GROUP = "\0"  # It starts the name of a slice that is a group of one check, and is not shown.


def group_slice(fingerprint: str, name: str) -> str:
    return GROUP.join(["", fingerprint, name])


class Subject(NamedTuple):
    """What a group of accumulators is about: a slice, a feature, or one way to read a column."""

    slice: str = EVERYTHING
    path: FeaturePath = ROOT
    kind: Kind = Kind.NONE
    depth: int = 0  # Of a column's lists; 0 where the subject is not a column.
    weighted: bool = False
    as_text: bool = False  # Categorical numbers are also counted as their digits.
    parsed: bool = False  # Text that spells booleans or times is also counted as numbers.

    @property
    def is_as_read(self) -> bool:
        """Whether it has the values as the data holds them, and not in a second form."""
        return not (self.as_text or self.parsed)

    @property
    def is_plain(self) -> bool:
        """Whether it is all the records, by count and as they were read."""
        return self.slice == EVERYTHING and not self.weighted and self.is_as_read


class Accumulator:
    """State of bounded size. Any split of the data, merged in any order, gives the same answer.

    `__getstate__` gives its logical content as plain data. That is what workers exchange and what
    a profile stores, so a change to it needs a new `version`.
    """

    section: ClassVar[str]
    version: ClassVar[int] = 1
    stored: ClassVar[bool] = True

    merge: Callable[..., None]  # Takes in another of its class, which stays as it was.
    __setstate__: Callable[..., None]

    @property
    def nbytes(self) -> int:
        return 256

    def spread(self, parts: int) -> Iterable[tuple[int, Self]] | None:
        """Numbered parts, if the state may be too large for one worker to merge."""
        return None

    def settle(self, options: StatsOptions) -> None:
        """Shrink to what will be shown. It is called once all workers' parts are merged."""

    def copy(self) -> Self:
        return self.restore(self.__getstate__())

    @classmethod
    def restore(cls, state: Any) -> Self:
        accumulator = cls.__new__(cls)
        accumulator.__setstate__(state)
        return accumulator


@dataclass
class Fields(Accumulator):
    """An accumulator whose state is its fields."""

    def __getstate__(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(vars(from_builtins(state, type(self))))


Group: TypeAlias = dict[str, Any]  # Accumulators by section.
