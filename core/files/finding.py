"""The data files that paths, folders and globs name. They are the same in every store."""

import glob
import os
import re
import warnings
from collections.abc import Iterable

from ..errors import DataError, OptionError
from .access import naming, store_of
from .paths import File, PathName, for_each, identity, is_url, join, real_path

_NOT_TEXT = re.compile("[\\ud800-\\udfff]")
_WILDCARD = re.compile(r"[*?[]")


def find(patterns: Iterable[PathName]) -> list[File]:
    """The data files, in order of their paths. Each comes once, however many names it has."""
    named = [os.fspath(pattern) for pattern in patterns]
    if not named:
        raise OptionError("no file, folder or glob is given")
    found: dict[object, File] = {}
    for pattern, files in zip(named, for_each(listed, named), strict=True):
        if not files:
            raise DataError(f"{pattern}: no data file is there")
        for file in files:
            if _NOT_TEXT.search(file.path):  # Results name their inputs, in formats of text.
                raise DataError(f"{file.path!a}: the file's name is not valid text; rename it")
            first = found.setdefault(_content_id(file.path), file)
            if first is not file and identity(first.path) != identity(file.path):
                warnings.warn(f"{file.path} is {first.path} again, and is read once", stacklevel=1)
    return sorted(found.values())


def listed(pattern: str) -> list[File]:
    """Below a folder or a wildcard, names that start with a dot or an underscore are not data.

    What looks like a glob is taken as it is written, if anything has that name.
    """
    with naming(pattern, "listed", DataError):
        store = store_of(pattern)
        if (size := store.size(pattern)) is not None:
            return [File(pattern, size)]
        root, found = pattern, set(store.matching(join(glob.escape(pattern), "*")))
        if not found and _WILDCARD.search(pattern):
            root = _WILDCARD.split(pattern)[0].rpartition("/")[0]
            found = set(store.matching(pattern))
    return sorted(file for file in found if _is_data(file.path.removeprefix(root)))


def _is_data(path: str) -> bool:
    return not any(step.startswith((".", "_")) for step in path.split("/"))


def _content_id(path: str) -> object:
    """The same for all the names of one file."""
    if is_url(path):
        return path
    with naming(path, "read", DataError):
        status = os.stat(path)
    return (status.st_dev, status.st_ino) if status.st_ino else real_path(path)
