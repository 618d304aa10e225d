"""Files that keep coming, to a stream of blocks."""

import time
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import apache_beam as beam
import pyarrow as pa
from apache_beam.transforms.periodicsequence import PeriodicImpulse
from apache_beam.transforms.userstate import ReadModifyWriteStateSpec
from apache_beam.transforms.window import TimestampedValue
from apache_beam.utils.timestamp import MAX_TIMESTAMP

from ...coders.blocks import Block
from ...coders.reading import read_blocks
from ...coders.records import Records
from ...core import files
from ...core.errors import BeamgaugeError
from ...core.files import File
from ...core.locations import Damage, Location
from ...core.options import ReadOptions, Selection


class _Look(NamedTuple):
    """Each look gives one, so that no window is without an element."""

    problem: Damage | None = None


@dataclass(eq=False)
class WatchFiles(beam.PTransform):
    """A file's blocks have the time at which it was first seen. No file can end the stream.

    Beam's MatchContinuously will not do: its local runs do not wait, and it skips empty windows.
    """

    pattern: str
    interval: float
    duration: float | None
    reading: ReadOptions
    selection: Selection
    already_read: Callable[[], Collection[str]]  # Workers ask it, since they may be restarted.

    def expand(self, begin: beam.pvalue.PBegin) -> beam.PCollection:
        now = time.time()
        stop = now + self.duration if self.duration else MAX_TIMESTAMP
        return (
            begin
            | "Tick" >> PeriodicImpulse(now, stop, self.interval)
            | "Look" >> beam.FlatMap(_look, self.pattern).with_output_types(tuple[str, Any])
            | "KeepNew" >> beam.ParDo(_KeepNew(self.already_read)).with_output_types(Any)
            | "Deal" >> beam.Reshuffle()
            | "Read" >> beam.FlatMap(_read, self.reading, self.selection).with_output_types(Any)
        )


def _look(_: float, pattern: str, tick: Any = beam.DoFn.TimestampParam) -> Iterator[Any]:
    try:
        found = files.listed(pattern)
    except BeamgaugeError as error:
        yield "", _Look(_damage(pattern, error))
        return
    yield "", _Look()
    # A runner that restarts the job replays its ticks, but these files are seen only now.
    seen_at = max(float(tick), time.time())
    yield from (TimestampedValue((file.path, file), seen_at) for file in found)


class _KeepNew(beam.DoFn):
    SEEN = beam.DoFn.StateParam(ReadModifyWriteStateSpec("seen", beam.coders.BooleanCoder()))

    def __init__(self, already_read: Callable[[], Collection[str]]) -> None:
        self._already_read = already_read

    def setup(self) -> None:
        self._earlier = self._already_read()

    def process(self, keyed: tuple[str, Any], seen: Any = SEEN) -> Iterator[Any]:
        path, found = keyed
        if isinstance(found, _Look):
            yield found
        elif files.identity(path) not in self._earlier and not seen.read():
            seen.write(True)
            yield found


def _read(found: File | _Look, reading: ReadOptions, selection: Selection) -> Iterator[Any]:
    if isinstance(found, _Look):
        yield _unreadable(found.problem) if found.problem else pa.RecordBatch.from_pydict({})
        return
    noted: tuple[File, ...] = (found,)
    try:
        for block in read_blocks([found.path], reading, selection):
            noted = () if block.files else noted
            yield block
    except BeamgaugeError as error:
        yield _unreadable(_damage(found.path, error), noted)


def _damage(path: str, error: BeamgaugeError) -> Damage:
    return Damage(Location(path, 0), str(error).removeprefix(path).lstrip(":, "), rest_of_file=True)


def _unreadable(damage: Damage, noted: tuple[File, ...] = ()) -> Block:
    return Block(0, [], Records.of([]), files=noted, damage=(damage,))
