"""Files to Blocks. Only byte ranges are shuffled; the reading fuses with what follows it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, TypeAlias

import apache_beam as beam
from apache_beam.metrics import Metrics
from apache_beam.options.pipeline_options import DirectOptions
from apache_beam.runners.portability.fn_api_runner import FnApiRunner

from ..coders.blocks import Block
from ..coders.formats import choose_format
from ..coders.formats.format import merge_looks
from ..coders.formats.planning import Task, plan
from ..core import files
from ..core.options import ReadOptions, Selection
from ..core.progress import PROGRESS
from . import elements  # noqa: F401 (registers the coder of Tasks and Blocks)

NAMESPACE = "beamgauge"
# Where the runner decides for itself how many workers there are.
_UNKNOWN_PARALLELISM = 32

_Order: TypeAlias = tuple[int, int]
_Looked: TypeAlias = tuple[_Order, Task, Any]


class ReadBlocks(beam.PTransform):
    def __init__(self, patterns: Sequence[str], options: ReadOptions, selection: Selection) -> None:
        super().__init__()
        self._patterns, self._options, self._selection = list(patterns), options, selection

    def expand(self, begin: beam.pvalue.PBegin) -> beam.PCollection[Block]:
        workers = _parallelism(begin.pipeline)
        # Each step costs Beam some 20 ms to set up, and a Reshuffle is five. Grouping spreads the
        # light stages well enough.
        return (
            begin
            | "Start" >> beam.Impulse()
            | "Plan" >> beam.FlatMap(_plan, self._patterns, self._options, self._selection, workers)
            | "DealFiles" >> beam.GroupByKey()
            | "Cut" >> beam.FlatMap(_cut)
            | "DealPieces" >> beam.GroupByKey()
            | "Look" >> beam.FlatMap(_look)
            | "GatherLooks" >> beam.GroupByKey()
            | "Settle" >> beam.FlatMap(_settle)
            | "DealSettled" >> beam.Reshuffle()
            | "Read" >> beam.FlatMap(_read).with_output_types(Block)
        )


def _parallelism(pipeline: beam.Pipeline) -> int:
    if isinstance(pipeline.runner, FnApiRunner):  # Its one worker by default is no unknown.
        return pipeline.options.view_as(DirectOptions).direct_num_workers or _UNKNOWN_PARALLELISM
    given = pipeline.options.get_all_options(drop_default=True)
    names = "direct_num_workers", "parallelism", "max_num_workers", "num_workers"
    return next((given[name] for name in names if given.get(name, 0) > 0), _UNKNOWN_PARALLELISM)


def _plan(
    _: bytes, patterns: list[str], options: ReadOptions, selection: Selection, workers: int
) -> Iterable[tuple[int, Task]]:
    found = files.find(patterns)
    PROGRESS.expect(sum(file.size for file in found))
    return enumerate(plan(choose_format(found, options, selection), found, workers))


def _cut(dealt: tuple[int, Iterable[Task]]) -> Iterator[tuple[_Order, Task]]:
    number, [task] = dealt
    return (((number, part), piece) for part, piece in enumerate(task.cut()))


def _look(dealt: tuple[_Order, Iterable[Task]]) -> Iterator[tuple[int, _Looked]]:
    order, [task] = dealt
    yield 0, (order, task, merge_looks(task.format.look(task.pieces)))


def _settle(gathered: tuple[int, Iterable[_Looked]]) -> Iterator[Task]:
    """In the order of the plan, since some runners deal tasks out in turn."""
    looked = sorted(gathered[1], key=lambda entry: entry[0])
    look = merge_looks(look for _, _, look in looked)
    return (replace(task, format=task.format.settled(look)) for _, task, _ in looked)


def _read(task: Task) -> Iterator[Block]:
    for block in task.format.read(task.pieces):
        Metrics.counter(NAMESPACE, "records_read").inc(block.rows)
        Metrics.counter(NAMESPACE, "bytes_read").inc(block.stored_bytes)
        PROGRESS.advance(block.stored_bytes, block.rows)
        yield block
