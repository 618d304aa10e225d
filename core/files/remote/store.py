"""What remote stores have in common."""

import errno
import io
import re
from abc import abstractmethod
from collections.abc import Iterable, Iterator
from functools import partial
from typing import IO, Any, cast

from ..paths import File, join
from ..store import Store
from .streams import Download, Upload

_GLOB_PART = re.compile(r"(?<=/)\*\*/|\*\*|\[!?+.[^]]*\]|.", re.DOTALL)
_WILDCARDS = {"**/": "(.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}


class RemoteStore(Store):
    @abstractmethod
    def __init__(self, filesystem: Any, options: Any) -> None:
        """Connect with Beam's filesystem for the scheme, and with the pipeline's options."""

    @abstractmethod
    def starting_with(self, prefix: str) -> Iterable[File]:
        """The files whose URLs start with the prefix, at any depth."""

    @abstractmethod
    def fetch(self, path: str, start: int, end: int) -> bytes: ...

    @abstractmethod
    def upload(self, path: str, content: IO[bytes]) -> None:
        """The file appears whole or not at all."""

    def below(self, folder: str) -> Iterator[File]:
        return self._files(join(folder, ""))

    def matching(self, pattern: str) -> Iterator[File]:
        prefix, regex = _translated(join(pattern))
        matches = re.compile(f"{regex}(/.*)?", re.DOTALL).fullmatch
        return (file for file in self._files(prefix) if matches(file.path))

    def _files(self, prefix: str) -> Iterator[File]:
        """Some tools mark a folder with an empty object whose name ends in a slash."""
        return (file for file in self.starting_with(prefix) if not file.path.endswith("/"))

    def open(self, path: str) -> IO[bytes]:
        if (size := self.size(path)) is None:
            raise FileNotFoundError(errno.ENOENT, "No such file")
        return cast(IO[bytes], Download(path, size, partial(self.fetch, path)))

    def create(self, path: str) -> IO[bytes]:
        return cast(IO[bytes], Upload(partial(self.upload, path)))

    def write(self, path: str, content: bytes) -> None:
        self.upload(path, io.BytesIO(content))

    def copy(self, source: str, target: str) -> None:
        with self.open(source) as content:
            self.upload(target, content)


def bucket_and_key(url: str) -> tuple[str, str]:
    bucket, _, key = url.partition("://")[2].partition("/")
    return bucket, key


def _translated(pattern: str) -> tuple[str, str]:
    """The text that all of a glob's matches start with, and a regular expression of them."""
    prefix, regex, is_fixed = "", "", True
    for part in _GLOB_PART.findall(pattern):
        if part in _WILDCARDS:
            regex, is_fixed = regex + _WILDCARDS[part], False
        elif len(part) > 3:  # A set of characters, which is written alike in both but for `!`.
            members = part[1:-1].replace("\\", "\\\\").replace("[", r"\[").replace("^", r"\^")
            regex, is_fixed = regex + f"(?!/)[{re.sub('^!', '^', members)}]", False
        else:
            character = part[len(part) // 2]  # It may be a set of one, as in an escaped glob.
            regex += re.escape(character)
            prefix += character if is_fixed else ""
    return prefix, regex
