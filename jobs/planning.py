"""The stages from patterns to tasks: list files, tell their format, cut them, and infer types."""

import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate
from typing import NamedTuple

from ..coders.blocks import Block
from ..coders.formats import choose_format, formats_among
from ..coders.formats.format import Format, Inspection, merge_inspections
from ..coders.formats.lakes import find_inputs
from ..coders.formats.planning import Task, plan
from ..core.files import File
from ..core.options import ReadOptions, Selection
from ..core.progress import Reporter
from .keys import Partitioning
from .stages import Addressed, Stage

_FILES_IN_A_LISTING = 256
_SECONDS_BETWEEN_REPORTS = 0.3
_TOGETHER = 0  # The address at which one worker gets to see everything.


@dataclass(frozen=True)
class Source:
    """Files of one format. A job that has several tells them apart by `side`."""

    patterns: Sequence[str]
    options: ReadOptions = ReadOptions()
    side: str = ""
    by: Partitioning | None = None


@dataclass(frozen=True)
class Workers:
    """How many read at once. Where they are fixed, each gets all its tasks in one call."""

    count: int
    are_fixed: bool = True


class Assignment(NamedTuple):
    """A task, with its place in the plan and what gives its records their keys."""

    number: int
    tasks: int  # In the whole job. Every number is less.
    readers: int  # How many calls share those.
    task: Task
    side: str
    by: Partitioning | None

    @property
    def address(self) -> int:
        return self.number % self.readers

    def read(self, reporter: Reporter) -> Iterator[Block]:
        """Progress is told a few times a second, since on a cluster each report is a message."""
        stored_bytes, records, told = 0, 0, time.monotonic()
        for block in self.task.format.read(self.task.pieces):
            stored_bytes, records = stored_bytes + block.stored_bytes, records + block.rows
            if time.monotonic() - told > _SECONDS_BETWEEN_REPORTS:
                reporter.advance(stored_bytes, records)
                stored_bytes, records, told = 0, 0, time.monotonic()
            yield block
        reporter.advance(stored_bytes, records)


class _Listing(NamedTuple):
    """A source, with some of its files once they are listed, and then with their formats."""

    source: Source
    selection: Selection
    files: Sequence[File] = ()
    formats: Sequence[tuple[File, type[Format]]] = ()


def planning_start(sources: Sequence[Source], wanted: Selection) -> list[Addressed]:
    """What the first of the planning stages takes."""
    return [
        (number, _Listing(source, source.by.added_to(wanted) if source.by else wanted))
        for number, source in enumerate(sources)
    ]


def planning_stages(sources: Sequence[Source], workers: Workers, reporter: Reporter) -> list[Stage]:
    """They give Assignments. A format that is named spares some of the stages."""
    formats = {source.options.format for source in sources}
    if "auto" in formats:
        stages = [Stage("List", _list_in_shares), Stage("TellFormats", _tell_formats)]
    else:
        stages = [Stage("List", _list)]
    stages += [Stage("Plan", partial(_plan, workers, reporter)), Stage("Cut", _cut)]
    if formats != {"tfrecord"}:
        stages += [Stage("Inspect", _inspect), Stage("InferTypes", _infer_types)]
    return stages


def _list(listings: Iterable[_Listing]) -> Iterator[Addressed]:
    for listing in listings:
        found = find_inputs(listing.source.patterns)
        source = replace(listing.source, patterns=())  # They are spent, and may be many.
        for first in range(0, len(found), _FILES_IN_A_LISTING):
            share = found[first : first + _FILES_IN_A_LISTING]
            yield _TOGETHER, _Listing(source, listing.selection, share)


def _list_in_shares(listings: Iterable[_Listing]) -> Iterator[Addressed]:
    for _, listing in _list(listings):
        yield (listing.source.side, listing.files[0].path), listing


def _tell_formats(listings: Iterable[_Listing]) -> Iterator[Addressed]:
    for listing in listings:
        formats = formats_among(listing.files, listing.source.options)
        yield _TOGETHER, listing._replace(formats=formats)


def _plan(
    workers: Workers, reporter: Reporter, listings: Iterable[_Listing]
) -> Iterator[Addressed]:
    by_side = defaultdict(list)
    for listing in listings:
        by_side[listing.source.side].append(listing)
    planned: list[tuple[Task, Source]] = []
    for _, of_side in sorted(by_side.items()):
        source, selection = of_side[0].source, of_side[0].selection
        found = sorted(file for listing in of_side for file in listing.files)
        formats = [pair for listing in of_side for pair in listing.formats]
        format_ = choose_format(found, source.options, selection, formats)
        planned += [(task, source) for task in plan(format_, found, workers.count)]
    reporter.expect(sum(piece.file.size for task, _ in planned for piece in task.pieces))
    # Each piece that a task is cut into gets a number of its own.
    *numbers, tasks = accumulate((task.parts for task, _ in planned), initial=0)
    readers = workers.count if workers.are_fixed else tasks
    for number, (task, source) in zip(numbers, planned, strict=True):
        yield number, Assignment(number, tasks, readers, task, source.side, source.by)


def _cut(assignments: Iterable[Assignment]) -> Iterator[Addressed]:
    for whole in assignments:
        for number, task in enumerate(whole.task.cut(), whole.number):
            piece = whole._replace(number=number, task=task)
            yield piece.address, piece


def _inspect(assignments: Iterable[Assignment]) -> Iterator[Addressed]:
    for assignment in assignments:
        task = assignment.task
        yield _TOGETHER, (assignment, merge_inspections(task.format.inspect(task.pieces)))


def _infer_types(inspected: Iterable[tuple[Assignment, Inspection]]) -> Iterator[Addressed]:
    """In the order of the plan, since some runners deal tasks out as they come."""
    in_order = sorted(inspected, key=lambda pair: pair[0].number)
    formats: dict[str, Format] = {}
    for assignment, _ in in_order:
        side, task = assignment.side, assignment.task
        if side not in formats:
            inspection = merge_inspections(
                inspection for other, inspection in in_order if other.side == side
            )
            formats[side] = task.format.with_types(inspection)
        yield assignment.address, assignment._replace(task=replace(task, format=formats[side]))
