"""The one pass over the data, which every entry point shares."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..accumulators.state import State
from ..accumulators.violations import BlockViolations
from ..checks.checklist import Checklist
from ..checks.constraints.constraint import Constraint
from ..coders.blocks import Block
from ..coders.columns import Indices
from ..core.options import Rule, StatsOptions
from ..core.options.gate import ruling
from .profiler import Profiler


class Checked(NamedTuple):
    """A block, and what each record check found in it."""

    block: Block
    offences: list[tuple[Constraint, BlockViolations | None]]

    def faults(self, rules: Sequence[Rule] = ()) -> list[tuple[Constraint, Indices]]:
        """The constraints that records fail, each with its rows. A mere warning fails none."""
        return [
            (constraint, np.unique(offence.rows))
            for constraint, offence in self.offences
            if offence is not None
            and constraint.blames_records
            and ruling(rules, constraint.path, constraint.anomaly)[0] in (None, "error")
        ]


class Survey:
    """Samples blocks, checks their records if there is a schema, and profiles them."""

    def __init__(self, options: StatsOptions) -> None:
        self.options, self.profiler = options, Profiler(options)

    def __reduce__(self) -> tuple[type, tuple[StatsOptions]]:
        return Survey, (self.options,)  # The rest is compiled, and is made anew on each worker.

    @cached_property
    def checklist(self) -> Checklist | None:
        options = self.options
        if options.schema is None:
            return None
        return Checklist(
            options.schema,
            options.environment,
            vocab_paths=options.vocab_paths,
            only=self.profiler.allowed,
        )

    def check(self, block: Block) -> Checked:
        return Checked(block, self.checklist.check(block) if self.checklist else [])

    def add(self, state: State, block: Block) -> Checked:
        checked = self.check(self.profiler.sample(block, state))
        offences = [(c.path, c.fingerprint, offence) for c, offence in checked.offences]
        self.profiler.add(state, checked.block, offences)
        return checked

    def run(self, blocks: Iterable[Block]) -> State:
        state = self.profiler.new_state()
        for block in blocks:
            self.add(state, block)
        return self.profiler.verify(state)
