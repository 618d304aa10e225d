"""Coders for our own large elements."""

from typing import Any

import apache_beam as beam

from ...accumulators.state import State
from ...coders.blocks import Block
from ...core.parcels import pack, unpack
from ...profiling.profile import Profile, state_of

_BYTES_OF_A_GROUP = 10_000


class LargeElementCoder(beam.coders.PickleCoder):
    """Sizes are guessed, since Beam samples them even for elements that it never moves."""

    def _create_impl(self) -> Any:
        return beam.coders.coder_impl.CallbackCoderImpl(pack, unpack, _size)

    @classmethod
    def from_type_hint(cls, *_: Any) -> "LargeElementCoder":
        return cls()


def _size(element: Block | State | Profile) -> int:
    if isinstance(element, Block):
        return element.stored_bytes
    state = state_of(element) if isinstance(element, Profile) else element
    return _BYTES_OF_A_GROUP * len(state.groups)


# These classes are our own, so no user's pipeline is changed by it.
for element_type in Block, State, Profile:
    beam.coders.registry.register_coder(element_type, LargeElementCoder)
