"""Blocks into states, in bounded memory, and parts of states into one."""

from collections.abc import Iterable
from typing import Any, Generic, Protocol, Self, TypeVar

from ..coders.blocks import Block
from ..core.options import Selection
from ..core.parcels import Parcel, unpack
from .keys import Key

# What a worker holds of the keys that it is not adding to at the moment.
_IDLE_BYTES = 128 << 20
_BLOCKS_BETWEEN_WEIGHINGS = 16


class Mergeable(Protocol):
    @property
    def nbytes(self) -> int: ...

    def absorb(self, other: Any) -> Self:
        """Merge in place. The other is not used again."""

    def split(self, parts: int) -> Iterable[tuple[int, Self]]:
        """Numbered parts. What must be merged has the same number on every worker."""


S = TypeVar("S", bound=Mergeable)


class Aggregator(Protocol[S]):
    """What a job computes of each data set: a profile's state, or a dataspec's."""

    budget_bytes: int  # A worker hands on a state that has grown beyond this, and starts anew.
    parts: int  # How many workers can share in merging one data set.

    @property
    def selection(self) -> Selection: ...

    def new_state(self) -> S: ...

    def add(self, state: S, block: Block) -> Any:
        """What it gives is passed on to the job's collectors."""

    def settle(self, part: S) -> S:
        """Shrink a part of a state, once it is merged with that part from every worker."""

    def verify(self, state: S) -> S:
        """Raise what only a whole data set can show."""


class PartialStates(Generic[S]):
    """The states that one worker is adding to."""

    def __init__(self, aggregator: Aggregator[S]) -> None:
        self._aggregator = aggregator
        self._states: dict[Key, S] = {}
        self._active: Key | None = None
        self._blocks = 0
        self._idle_bytes = 0
        self._weights: dict[Key, int] = {}  # Of the idle ones.

    def add(self, key: Key, block: Block) -> Any:
        if key != self._active:
            self._activate(key)
        self._blocks += 1
        return self._aggregator.add(self._states[key], block)

    def _activate(self, key: Key) -> None:
        if self._active is not None:
            self._weights[self._active] = self._states[self._active].nbytes
            self._idle_bytes += self._weights[self._active]
        self._idle_bytes -= self._weights.pop(key, 0)
        self._active = key
        if key not in self._states:
            self._states[key] = self._aggregator.new_state()

    def take_excess(self) -> list[tuple[Key, S]]:
        """The states that no longer fit. To be called after each `add`."""
        assert self._active is not None
        is_due = self._blocks % _BLOCKS_BETWEEN_WEIGHINGS == 0  # Weighing a wide state is slow.
        if is_due and self._states[self._active].nbytes > self._aggregator.budget_bytes:
            return self.take_all()
        return self._take_idle() if self._idle_bytes > _IDLE_BYTES else []

    def take_all(self) -> list[tuple[Key, S]]:
        taken = list(self._states.items())
        self._states, self._active, self._weights, self._idle_bytes = {}, None, {}, 0
        return taken

    def _take_idle(self) -> list[tuple[Key, S]]:
        taken = [(key, self._states.pop(key)) for key in self._weights]
        self._weights, self._idle_bytes = {}, 0
        return taken


def merged(aggregator: Aggregator[S], parcels: Iterable[Parcel]) -> S:
    """One parcel is open at a time."""
    state = aggregator.new_state()
    for parcel in parcels:
        state.absorb(unpack(parcel))
    return state
