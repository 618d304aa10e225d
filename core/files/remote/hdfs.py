"""HDFS, through WebHDFS. Unlike a bucket, it has real folders."""

import posixpath
import uuid
from collections.abc import Iterator, Sequence
from typing import IO, Any

from ..paths import File, for_each, join
from .store import RemoteStore

_CHUNK_BYTES = 8 << 20


class Hdfs(RemoteStore):
    def __init__(self, filesystem: Any, options: Any) -> None:
        self._client, self._parse_url = filesystem._hdfs_client, filesystem._parse_url

    def _path(self, url: str) -> str:
        return self._parse_url(url)[1]

    def size(self, path: str) -> int | None:
        status = self._client.status(self._path(path), strict=False)
        return status["length"] if status and status["type"] == "FILE" else None

    def starting_with(self, prefix: str) -> Iterator[File]:
        folder, _, start = prefix.rpartition("/")
        status = self._client.status(path := self._path(f"{folder}/"), strict=False)
        if not status or status["type"] != "DIRECTORY":
            return
        for name, status in self._client.list(path, status=True):
            if name.startswith(start) and status["type"] == "DIRECTORY":
                yield from self.starting_with(join(folder, name, ""))
            elif name.startswith(start):
                yield File(join(folder, name), status["length"])

    def fetch(self, path: str, start: int, end: int) -> bytes:
        with self._client.read(self._path(path), offset=start, length=end - start) as reader:
            return reader.read()

    def upload(self, path: str, content: IO[bytes]) -> None:
        """A file can be seen while it is written, so it gets its name afterwards."""
        target = self._path(path)
        folder, name = posixpath.split(target)
        draft = posixpath.join(folder, f".{name}.{uuid.uuid4().hex[:8]}")
        self._client.write(draft, iter(lambda: content.read(_CHUNK_BYTES), b""))
        self._client.delete(target)
        self._client.rename(draft, target)

    def remove(self, paths: Sequence[str]) -> None:
        for_each(lambda path: self._client.delete(self._path(path)), paths)

    def remove_folder(self, folder: str) -> None:
        self._client.delete(self._path(folder), recursive=True)
