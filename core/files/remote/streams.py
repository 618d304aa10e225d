"""Remote files as streams."""

import io
import os
import tempfile
import time
from bisect import bisect_right, insort
from collections.abc import Callable
from typing import IO, Any

from ...errors import DataError

_TRIES = 6
_FIRST_PAUSE = 0.1  # In seconds. It doubles with each try.
_SMALLEST_FETCH = 4 << 10
_MOST_AHEAD = 8 << 20
_KEPT_BYTES = 128 << 20


class Download(io.RawIOBase):
    """Fetches little more than is read, and tries again when a request fails.

    A run of adjacent fetches reads ahead by an eighth of its length, to need few requests. A reader
    that goes back in the file, as Parquet's does, reads some parts twice, so these are kept for it.
    """

    def __init__(self, path: str, size: int, fetch: Callable[[int, int], bytes]) -> None:
        self._path, self._size, self._fetch = path, size, fetch
        self._position = 0
        self._run = range(0)  # The bytes of the latest adjacent fetches.
        self._pieces: dict[int, bytes] = {}  # By where they start, the oldest first.
        self._starts: list[int] = []
        self._kept_bytes = self._room = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        origins = {os.SEEK_SET: 0, os.SEEK_CUR: self._position, os.SEEK_END: self._size}
        self._position = origins[whence] + offset
        return self._position

    def readall(self) -> bytes:
        return self.read(max(self._size - self._position, 0))

    def readinto(self, buffer: Any) -> int:
        target, start = memoryview(buffer).cast("B"), self._position
        end = min(start + len(target), self._size)
        while self._position < end:
            part = self._from(self._position, end)[: end - self._position]
            target[self._position - start :][: len(part)] = part
            self._position += len(part)
        return self._position - start

    def _from(self, start: int, end: int) -> memoryview:
        """Some bytes from the start on, which may be fewer or more than are wanted."""
        following = bisect_right(self._starts, start)
        if following:
            first = self._starts[following - 1]
            if kept := memoryview(self._pieces[first])[start - first :]:
                return kept
        if start < self._run.stop:
            self._room = _KEPT_BYTES
        if start != self._run.stop:
            self._run = range(start, start)
        least = min(max(len(self._run) // 8, _SMALLEST_FETCH), _MOST_AHEAD)
        limit = self._starts[following] if following < len(self._starts) else self._size
        piece = self._fetched(start, min(max(end, start + least), limit))
        self._run = range(self._run.start, start + len(piece))
        self._keep(start, piece)
        return memoryview(piece)

    def _keep(self, start: int, piece: bytes) -> None:
        while self._kept_bytes > self._room:
            oldest = next(iter(self._pieces))
            self._starts.remove(oldest)
            self._kept_bytes -= len(self._pieces.pop(oldest))
        self._pieces[start] = piece
        insort(self._starts, start)
        self._kept_bytes += len(piece)

    def _fetched(self, start: int, end: int) -> bytes:
        """Fetch a range, with retries.

        Its error is never an OSError, which readers of Parquet would take for damage to the file.
        """
        for attempt in range(_TRIES):
            time.sleep(_FIRST_PAUSE * (2**attempt - 1))
            try:
                if len(piece := self._fetch(start, end)) == end - start:
                    return piece
                reason = f"{len(piece):,} bytes came in place of {end - start:,}"
            except Exception as error:  # The clients' errors have no class in common.
                reason = str(error)
        raise DataError(f"{self._path}: cannot be read: {reason}")


class Upload(io.RawIOBase):
    """Gathers a file on the disk, and sends it when it is closed.

    Knowing its size, the client can choose the size of its parts, and send any of them again.
    """

    def __init__(self, send: Callable[[IO[bytes]], None]) -> None:
        self._spool, self._send = tempfile.TemporaryFile(), send  # noqa: SIM115

    def writable(self) -> bool:
        return True

    def write(self, content: Any) -> int:
        return self._spool.write(content)

    def tell(self) -> int:
        return self._spool.tell()

    def close(self) -> None:
        if not self.closed:
            super().close()
            with self._spool:
                self._spool.seek(0)
                self._send(self._spool)

    def __del__(self) -> None:
        """What nobody has closed is unfinished, and is not sent."""
        self._spool.close()
