"""What a job is made of, and how to run it without Beam."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain
from typing import Any, NamedTuple, TypeAlias

# Values with one address come together in the next stage. Numbers are dealt to workers in turn.
Address: TypeAlias = int | tuple[str | int, ...]
Addressed: TypeAlias = tuple[Address, Any]


class Stage(NamedTuple):
    """A function from the values of one address to values for the next stage.

    A runner may call it twice for an address, and may give the same values both times. So it must
    not change them, and may iterate over them only once.
    """

    name: str
    run: Callable[[Iterable[Any]], Iterable[Addressed]]


def run_in_threads(
    stages: Sequence[Stage], start: Iterable[Addressed], threads: int
) -> list[Addressed]:
    """Run stages in this process, and give what the last one gives."""
    pool = ThreadPoolExecutor(threads)
    try:
        return run_stages(stages, start, pool.map)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)  # An error or Ctrl-C waits for nothing.


def run_stages(
    stages: Sequence[Stage], start: Iterable[Addressed], map_: Callable[..., Iterable[Any]]
) -> list[Addressed]:
    """`map_` makes each stage's calls, and gives their results in order."""
    outputs = list(start)
    for stage in stages:
        groups = defaultdict(list)
        for address, value in outputs:
            groups[address].append(value)
        outputs = list(chain.from_iterable(map_(partial(_outputs, stage), list(groups.values()))))
    return outputs


def _outputs(stage: Stage, values: list[Any]) -> list[Addressed]:
    return list(stage.run(values))
