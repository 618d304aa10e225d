"""TFRecord files.

They have no sync marks, and a value may itself hold TFRecord bytes. So a record is never found by
scanning: every position comes from a walk over the headers from the start of the file.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import IO, NamedTuple

import numpy as np

from ...core import files
from ...core.errors import DataError
from ...core.files import File, PathName
from ...core.locations import Damage, Location
from ...core.options import ReadOptions, Selection
from ...kernels.framing import FOOTER_SIZE, HEADER_SIZE, declared_length, find_frames, make_frames
from ..blocks import Block
from ..columns import NO_VALUES, Indices
from ..decoding import decode_block
from ..records import Origins, Records
from ..sampling import sample_by_location
from .compression import Readable, compress, compression_of, fill, inflated
from .foreign import SIGNATURE_BYTES, foreign_file, foreign_message
from .format import BLOCK_BYTES, Format, Piece, head_of

FRAME_SIZE = HEADER_SIZE + FOOTER_SIZE
# Tiny records cost more as rows than as bytes.
_MOST_ROWS = 1 << 16
_WIDE = 300  # Each column of a block has a fixed cost, so beyond so many the blocks are larger.

_READABLE = "the other formats are Parquet, JSON Lines and CSV, plain or in gzip, zlib or zstd"


class Run(NamedTuple):
    """Consecutive records of one file, and the damage among or after them."""

    records: Records
    positions: Indices
    damage: list[Damage]
    stored_bytes: int = 0


class TFRecord(Format):
    name = "tfrecord"

    @classmethod
    def recognizes(cls, head: bytes) -> bool:
        return declared_length(head) is not None

    def cut(self, file: File, pieces: int) -> list[Piece]:
        with files.reading(file) as stream:
            if self._compression(stream) != "none":
                return [Piece(file)]
        targets = np.arange(1, pieces) * file.size // pieces
        starts = [0]
        for run in self.runs(Piece(file), verify=False):
            reached = np.searchsorted(run.positions, targets)
            starts += run.positions[reached[reached < len(run.positions)]].tolist()
            targets = targets[reached == len(run.positions)]
            if not len(targets):
                break
        # Damage ends the walk, so it falls to the last piece, which reports it.
        return [
            Piece(file, start or 0, end) for start, end in pairwise([*sorted(set(starts)), None])
        ]

    def piece_from(self, file: File, position: int) -> Piece:
        with files.reading(file) as stream:
            if not 0 < position < file.size or self._compression(stream) != "none":
                return Piece(file)
            stream.seek(position)
            return Piece(file, position if self.recognizes(stream.read(HEADER_SIZE)) else 0)

    def blocks(self, pieces: Sequence[Piece]) -> Iterator[Block]:
        pending: list[tuple[Piece, Run]] = []
        started: list[File] = []
        size, columns = 0, 0

        def block_bytes() -> int:
            return 2 * BLOCK_BYTES if columns > _WIDE else BLOCK_BYTES

        for piece in pieces:
            if piece.start == 0:
                started.append(piece.file)
            for run in self._runs_of_examples(piece, block_bytes):
                pending.append((piece, run))
                size += len(run.records.data)
                if size >= block_bytes() // 2 or run.damage:
                    block = self._block(pending, started)
                    pending, started, size, columns = [], [], 0, len(block.columns)
                    yield block
        if pending:
            yield self._block(pending, started)

    def _runs_of_examples(self, piece: Piece, run_bytes: Callable[[], int]) -> Iterator[Run]:
        """A file's first record shows if it holds another message. That is damage to all of it."""
        is_due = piece.start == 0 and self.selection.only != frozenset()
        for run in self.runs(piece, run_bytes=run_bytes):
            if is_due and len(run.records):
                is_due = False
                first = run.records.data[run.records.starts[0] : run.records.ends[0]].tobytes()
                if cause := foreign_message(first):
                    damage = Damage(Location(piece.file.path, 0), cause, True, piece.end)
                    yield Run(run.records.take(NO_VALUES), NO_VALUES, [damage], run.stored_bytes)
                    return
            yield run

    def _block(self, runs: list[tuple[Piece, Run]], started: list[File]) -> Block:
        records = Records.concat([run.records for _, run in runs])
        origins = Origins.concat([Origins.within(p.file.path, run.positions) for p, run in runs])
        unsampled = None
        if self.selection.sample_rate:
            kept = sample_by_location(origins, self.selection)
            unsampled = len(records) - len(kept)
            records, origins = records.take(kept), origins.take(kept)
        block = decode_block(
            records,
            origins,
            feature_lists=self.options.record_type != "example",
            only=self.selection.only,
            max_features=self.selection.max_features,
            skip_bad_records=True,
        )
        damage = sorted([*block.damage, *(found for _, run in runs for found in run.damage)])
        if damage and self.options.on_bad_record == "fail":
            raise DataError(str(damage[0]))
        stored = sum(run.stored_bytes for _, run in runs)
        return replace(
            block,
            files=tuple(started),
            stored_bytes=stored,
            damage=tuple(damage),
            unsampled=unsampled,
        )

    def runs(
        self, piece: Piece, verify: bool = True, run_bytes: Callable[[], int] = lambda: BLOCK_BYTES
    ) -> Iterator[Run]:
        """The piece's records, undecoded. There is at least one run, if only an empty one."""
        with files.reading(piece.file) as stream:
            compression = self._compression(stream)
            size = piece.file.size if compression == "none" else None
            read_to = stream.seek(piece.start) if piece.start else 0
            for run in self._walk(inflated(stream, compression), piece, size, verify, run_bytes):
                read_from, read_to = read_to, stream.tell()
                yield run._replace(stored_bytes=read_to - read_from)

    def _compression(self, stream: IO[bytes]) -> str:
        if self.options.compression != "auto":
            return self.options.compression
        head = head_of(stream, HEADER_SIZE)
        return "none" if self.recognizes(head) else compression_of(head)

    def _walk(
        self,
        stream: Readable,
        piece: Piece,
        size: int | None,
        verify: bool,
        run_bytes: Callable[[], int],
    ) -> Iterator[Run]:
        """`size` is that of the file, where it is known: a compressed one does not tell."""
        at, end = piece.start, piece.end or size
        path, longest = piece.file.path, self.options.max_record_bytes
        rest, wanted = np.empty(0, np.uint8), run_bytes()
        while True:
            buffer = np.empty(wanted if end is None else min(wanted, end - at), np.uint8)
            buffer[: len(rest)] = rest
            read, cause = fill(stream, buffer.data[len(rest) :])
            filled = len(rest) + read
            is_last = filled < len(buffer) or at + filled == end
            bounds, corrupt = find_frames(buffer[:filled], longest, verify)
            rest, after = buffer[bounds[-1] : filled], at + int(bounds[-1])
            length = declared_length(rest)

            damage = [
                Damage(Location(path, at + a), "the record's checksum is wrong", end=at + b)
                for a, b in zip(bounds[corrupt].tolist(), bounds[corrupt + 1].tolist(), strict=True)
            ]
            cause = self._obstacle(len(rest), length, after, size) or cause
            if not after and length is None:
                cause = foreign_file(rest[:SIGNATURE_BYTES].tobytes()) or cause
            if is_last and len(rest):
                cause = cause or "the file is truncated: it ends inside a record"
            if cause:
                damage.append(Damage(Location(path, after), cause, rest_of_file=True, end=size))

            starts, ends = bounds[:-1], bounds[1:]
            if len(corrupt):
                starts, ends = np.delete(starts, corrupt), np.delete(ends, corrupt)
            for first in range(0, max(len(starts), 1), _MOST_ROWS):
                part = slice(first, first + _MOST_ROWS)
                records = Records(
                    buffer[:filled], starts[part] + HEADER_SIZE, ends[part] - FOOTER_SIZE
                )
                yield Run(records, starts[part] + at, damage if part.stop >= len(starts) else [])
            if cause or is_last:
                return
            at, wanted = after, max(run_bytes(), (length or 0) + FRAME_SIZE)

    def _obstacle(
        self, available: int, length: int | None, at: int, size: int | None
    ) -> str | None:
        """Why reading on would not complete the frame at `at`."""
        if available < HEADER_SIZE:
            return None
        if length is None:
            wrong = "the checksum of a record's length is wrong"
            return wrong if at else f"this is not a TFRecord file: {wrong}; {_READABLE}"
        if size is not None and at + length + FRAME_SIZE > size:
            return f"the file is truncated: it ends inside a record of {length:,} bytes"
        if length > self.options.max_record_bytes:
            return (
                f"a record of {length:,} bytes is over the limit of "
                f"{self.options.max_record_bytes:,}; if it is meant, raise --max-record-bytes"
            )
        return None


def read_records(path: PathName) -> Iterator[bytes]:
    """The serialized records of TFRecord files, compressed or not.

    Args:
        path: A file, a folder or a glob.

    Examples:
        >>> list(beamgauge.read_records("prices.tfrecord")) == records
        True
    """
    for file in files.find([path]):
        for run in TFRecord(ReadOptions(), Selection()).runs(Piece(file)):
            if run.damage:
                raise DataError(str(run.damage[0]))
            yield from run.records.tolist()


def framed(records: Records) -> bytes:
    return make_frames(records).tobytes()


def write_records(path: PathName, records: Iterable[bytes], compression: str = "none") -> None:
    """Write one TFRecord file, whole or not at all.

    Args:
        path: Where to write it.
        records: Serialized records.
        compression: "none", "gzip", "zlib" or "zstd".

    Examples:
        >>> beamgauge.write_records("prices.tfrecord.gz", records, "gzip")
    """
    ReadOptions(compression=compression)  # type: ignore[arg-type]
    files.write(path, compress(framed(Records.of(records)), compression))
