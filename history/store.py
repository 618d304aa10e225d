"""A history's files, on a disk or a bucket.

    history.json         the format's version, the period and the zone
    partitions/NAME/     a results folder, which also holds its partition's row
    metrics/NAME.bin     the table of metrics: a copy of each row, so that a verdict reads little

A bucket has no locks, so runs on different partitions write no file in common. The results folders
are the truth. A row is emptied before its folder is replaced, and a row that cannot be read is
taken from its folder, so a run may be killed at any point.
"""

import os
import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import datetime, time
from functools import lru_cache

from msgspec import DecodeError, Struct, structs

from ..core import files
from ..core.errors import DataError, OptionError
from ..core.files import MissingFileError, PathName
from ..core.periods import Period, Time
from ..core.serializing import from_versioned_json, to_json
from ..results.folder import NoResultsError, ResultsFolder
from ..results.manifest import content_hash
from ..results.publishing import amend
from ..results.results import Results
from ..results.staging import Shard
from .partition import Partition, Status
from .timeline import Timeline

VERSION = 1
HEADER = "history.json"
PARTITIONS = "partitions"
TABLE = "metrics"
ROW = "partition.bin"

_NAME = re.compile(r"\d{4}-\d\d-\d\d(T\d{4}[+-]\d{4,6})?")


class _Header(Struct):
    version: int
    period: Period | None = None
    zone: str = "UTC"


class Store:
    """A history's folder, which need not exist yet. Its header is read once, at the start."""

    def __init__(
        self, folder: PathName, zone: str | None = None, period: Period | None = None
    ) -> None:
        """A zone or a period is for a history that has none, and must fit one that has."""
        self.folder = os.fspath(folder)
        self._stored = self._stored_timeline()
        stored = self._stored or Timeline(period, zone or "UTC")
        self.timeline = Timeline(period or stored.period, zone or stored.zone)
        if self.timeline.zone != stored.zone:
            raise OptionError(f"{self.folder} goes by the clocks of {stored.zone}, not of {zone}")
        if stored.period not in (None, self.timeline.period):
            raise OptionError(
                f"{self.folder} has a partition for each {stored.period}, not {period}"
            )
        if self.timeline != stored and not self.timeline.fits(self.starts()):
            raise OptionError(f"{self.folder} has partitions that are not whole {period}s")

    def require_existing(self) -> None:
        if self._stored is None:
            raise DataError(f"{self.folder}: no history is there (it has no {HEADER})")

    def folder_of(self, start: datetime) -> str:
        return files.join(self.folder, PARTITIONS, _file_name(start))

    def starts(self) -> list[datetime]:
        """The start of each partition, in order. No file is opened."""
        return self._listed(TABLE) or self._listed(PARTITIONS)

    def read(self, starts: Sequence[datetime]) -> list[Partition]:
        """The partitions with these starts. One whose first run has not finished is left out."""
        by_path = {self._row_path(start): start for start in starts}
        return list(filter(None, files.for_each(lambda path: self._read(by_path[path]), by_path)))

    def find(self, at: Time) -> Partition:
        self.require_existing()
        start = self.timeline.start_of(at)
        if partition := self._read(start):
            return partition
        starts, name_of = self.starts(), self.timeline.name_of
        place = bisect_left(starts, start)
        nearest = " and ".join(map(name_of, starts[max(place - 1, 0) : place + 1]))
        hint = f"; nearest to it: {nearest}" if nearest else ""
        raise OptionError(f"{self.folder} has no partition at {name_of(start)}{hint}")

    def decision_on(self, partition: Partition) -> Status | None:
        """Whether someone has accepted or rejected these very records at that time."""
        stored = self._read(partition.start)
        is_same = stored and stored.fingerprint == partition.fingerprint
        if stored and is_same and stored.status in ("accepted", "rejected"):
            return stored.status
        return None

    def prepare(self, new_starts: Iterable[datetime]) -> None:
        """Make the history ready to be given these partitions."""
        if self._stored and not self._listed(TABLE):
            self.rebuild_table()
        if self.timeline.period is None:
            self.timeline = self.timeline.settled(sorted({*self.starts(), *new_starts}))
        if self.timeline != self._stored:
            header = _Header(version=VERSION, **structs.asdict(self.timeline))
            files.write(files.join(self.folder, HEADER), to_json(header, indent=1))
            self._stored = self.timeline

    def put(self, partition: Partition, results: Results, shards: Iterable[Shard] = ()) -> None:
        """Store a partition and its results, in place of any with that start."""
        run = replace(results.run, output=self.folder_of(partition.start))
        with self._changing(partition.start):
            replace(results, run=run, extra={ROW: partition.to_bytes()}).publish(shards)

    def accept(self, at: Time) -> Partition:
        """Learn from a partition. A good one is learnt from already, and stays as it is."""
        partition = self.find(at)
        return partition if partition.is_learnt else self._set_status(partition.start, "accepted")

    def reject(self, at: Time) -> Partition:
        return self._set_status(self.find(at).start, "rejected")

    def rebuild_table(self) -> None:
        """Bring the table into line with the folders, some of which may have been removed."""
        by_path = {self._row_path(s): s for s in self._listed(PARTITIONS) + self._listed(TABLE)}
        files.for_each(lambda path: self._mend_row(by_path[path]), by_path)

    def _mend_row(self, start: datetime) -> None:
        path, row = self._row_path(start), b""
        with suppress(MissingFileError):
            row = files.read(path)
        try:
            if ResultsFolder(self.folder_of(start)).manifest.files.get(ROW) != content_hash(row):
                self._copy_row(start)
        except NoResultsError:
            if row:  # An empty one may be that of a run which has not finished.
                files.remove(path)

    def _set_status(self, start: datetime, status: Status) -> Partition:
        folder = ResultsFolder(self.folder_of(start))
        partition = structs.replace(_row_in(folder), status=status)
        with self._changing(start):
            amend(folder, {ROW: partition.to_bytes()})
        return partition

    @contextmanager
    def _changing(self, start: datetime) -> Iterator[None]:
        files.write(self._row_path(start), b"")
        yield
        self._copy_row(start)

    def _copy_row(self, start: datetime) -> None:
        """Copy a folder's row to the table, and again if another run has replaced it meanwhile."""
        copied = None
        while (row := ResultsFolder(self.folder_of(start)).read(ROW)) != copied:
            files.write(self._row_path(start), row)
            copied = row

    def _read(self, start: datetime) -> Partition | None:
        path = self._row_path(start)
        with suppress(MissingFileError):
            content = files.read(path)
            with suppress(DataError):
                return Partition.from_bytes(content, path)
        with suppress(NoResultsError):
            return _row_in(ResultsFolder(self.folder_of(start)))
        return None

    def _row_path(self, start: datetime) -> str:
        return files.join(self.folder, TABLE, f"{_file_name(start)}.bin")

    def _listed(self, subfolder: str) -> list[datetime]:
        names = (n.removesuffix(".bin") for n in files.names_in(files.join(self.folder, subfolder)))
        return sorted(filter(None, (_start_named(name, self.timeline.zone) for name in names)))

    def _stored_timeline(self) -> Timeline | None:
        path = files.join(self.folder, HEADER)
        if files.exists(self.folder):
            raise OptionError(f"{self.folder} is a file, but a history is a folder")
        try:
            header = from_versioned_json(files.read(path), _Header, VERSION, path)
        except MissingFileError:
            return None
        except DecodeError as error:
            raise DataError(f"{path}: the file is damaged, or not beamgauge's: {error}") from None
        return Timeline(header.period, header.zone)


def _row_in(folder: ResultsFolder) -> Partition:
    return Partition.from_bytes(folder.read(ROW), files.join(folder.folder, ROW))


@lru_cache(1 << 16)
def _start_named(name: str, zone: str) -> datetime | None:
    with suppress(OptionError):
        return Timeline(zone=zone).start_of(name) if _NAME.fullmatch(name) else None
    return None


def _file_name(start: datetime) -> str:
    """The same whatever the period, which may be settled later. HDFS allows no colons."""
    day = start.date().isoformat()
    return day if start.time() == time() else f"{day}T{start:%H%M%z}"
