"""Coders for our own large elements."""

from typing import Any

import apache_beam as beam

from ..accumulators.profile import Profile, state_of
from ..accumulators.state import State
from ..api.records import Sorted
from ..coders.blocks import Block

_BYTES_OF_A_GROUP = 10_000


class GuessingCoder(beam.coders.PickleCoder):
    """Beam samples the sizes of elements that it never moves, by default by encoding them."""

    def _create_impl(self) -> Any:
        pickling = super()._create_impl()
        return beam.coders.coder_impl.CallbackCoderImpl(pickling.encode, pickling.decode, _size)

    @classmethod
    def from_type_hint(cls, *_: Any) -> "GuessingCoder":
        return cls()


def _size(element: Block | Sorted | State | Profile) -> int:
    if isinstance(element, Profile):
        return _size(state_of(element))
    if isinstance(element, State):
        return _BYTES_OF_A_GROUP * len(element.groups)
    return (element.block if isinstance(element, Sorted) else element).stored_bytes


# These classes are our own, so no user's pipeline is changed by it.
for element_type in Block, Sorted, State, Profile:
    beam.coders.registry.register_coder(element_type, GuessingCoder)
