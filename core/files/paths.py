"""Paths and URLs."""

import os
import re
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple, TypeAlias, TypeVar

T = TypeVar("T")

PathName: TypeAlias = str | os.PathLike[str]

_URL = re.compile(r"[A-Za-z][-A-Za-z0-9+.]*://")
_REQUESTS_AT_ONCE = 10  # The clients keep no more connections than this.


class File(NamedTuple):
    path: str
    size: int


def is_url(path: str) -> bool:
    return bool(_URL.match(path))


def join(folder: PathName, *names: str) -> str:
    return "/".join([os.fspath(folder).rstrip("/"), *names])


def identity(path: str) -> str:
    """One spelling for all the ways to write a path."""
    return path if is_url(path) else os.path.abspath(path)


def real_path(path: str) -> str:
    """The path with no links in it."""
    return path if is_url(path) else os.path.realpath(path)


def for_each(work: Callable[[str], T], paths: Iterable[str]) -> list[T]:
    """URLs are worked on side by side. On a disk, threads would only vie for the GIL."""
    paths = list(paths)
    if len(paths) < 2 or not any(map(is_url, paths)):
        return list(map(work, paths))
    with ThreadPoolExecutor(_REQUESTS_AT_ONCE) as pool:
        return list(pool.map(work, paths))
