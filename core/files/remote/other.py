"""Any other of Beam's filesystems that lists by prefix, as Azure's does."""

import shutil
from collections.abc import Iterator, Sequence
from typing import IO, Any

from ..paths import File
from .store import RemoteStore


class OtherStore(RemoteStore):
    def __init__(self, filesystem: Any, options: Any) -> None:
        self._filesystem = filesystem

    def size(self, path: str) -> int | None:
        """The size comes from a listing, since Azure's `exists` raises for a missing file."""
        first = next(self.starting_with(path), None)
        return first.size if first and first.path == path and not path.endswith("/") else None

    def starting_with(self, prefix: str) -> Iterator[File]:
        return (File(found.path, found.size_in_bytes) for found in self._filesystem._list(prefix))

    def fetch(self, path: str, start: int, end: int) -> bytes:
        with self._filesystem.open(path, compression_type="uncompressed") as buffered:
            stream = getattr(buffered, "raw", buffered)
            stream.seek(start)
            return stream.read(end - start)

    def upload(self, path: str, content: IO[bytes]) -> None:
        with self._filesystem.create(path, compression_type="uncompressed") as stream:
            shutil.copyfileobj(content, stream)

    def remove(self, paths: Sequence[str]) -> None:
        if present := [path for path in paths if self.size(path) is not None]:
            self._filesystem.delete(present)
