"""What a job computes for a dataspec."""

from dataclasses import dataclass

from ..coders.blocks import Block
from ..core.options import Selection
from .guides import Guidance
from .state import DataSpecState


@dataclass
class DataSpecAggregator:
    guidance: Guidance
    selection: Selection = Selection()

    budget_bytes = 256 << 20  # Of exact counts.
    parts = 64

    def new_state(self) -> DataSpecState:
        return DataSpecState()

    def add(self, state: DataSpecState, block: Block) -> None:
        state.add(block, self.guidance)

    def settle(self, part: DataSpecState) -> DataSpecState:
        return part.settle(self.guidance)

    def verify(self, state: DataSpecState) -> DataSpecState:
        """Its faults depend on the columns' types, so they show when it is described."""
        return state
