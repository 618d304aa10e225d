"""Coders for our own large elements."""

from typing import Any

import apache_beam as beam
from isal import isal_zlib

from ..accumulators.state import State
from ..coders.blocks import Block
from ..coders.formats.planning import Task
from ..profiling.profile import Profile, state_of
from ..profiling.sorting import SortedBlock

_BYTES_OF_A_GROUP = 10_000
_BYTES_OF_A_PIECE = 100


class LargeElementCoder(beam.coders.PickleCoder):
    """Deflated, since sketches shrink fourfold and a runner holds several copies of a shuffle.

    Sizes are guessed, since Beam samples them even for elements that it never moves.
    """

    def _create_impl(self) -> Any:
        pickling = super()._create_impl()
        return beam.coders.coder_impl.CallbackCoderImpl(
            lambda element: isal_zlib.compress(pickling.encode(element), 1),
            lambda encoded: pickling.decode(isal_zlib.decompress(encoded)),
            _size,
        )

    @classmethod
    def from_type_hint(cls, *_: Any) -> "LargeElementCoder":
        return cls()


def _size(element: Task | Block | SortedBlock | State | Profile) -> int:
    if isinstance(element, Task):
        return _BYTES_OF_A_PIECE * len(element.pieces)
    if isinstance(element, Profile):
        return _size(state_of(element))
    if isinstance(element, State):
        return _BYTES_OF_A_GROUP * len(element.groups)
    return (element.block if isinstance(element, SortedBlock) else element).stored_bytes


# These classes are our own, so no user's pipeline is changed by it.
for element_type in Task, Block, SortedBlock, State, Profile:
    beam.coders.registry.register_coder(element_type, LargeElementCoder)
