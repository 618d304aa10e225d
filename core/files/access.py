"""Reading and changing files wherever they are, with errors that name them."""

import os
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager
from typing import IO

from ..errors import BeamgaugeError, DataError
from .disk import Disk, lock_file
from .paths import File, PathName, for_each, is_url, join
from .store import Store


class MissingFileError(DataError):
    """A file that was to be read is not there."""


def store_of(path: str) -> Store:
    if not is_url(path):
        return Disk()
    from .remote import remote_store  # It imports Beam, which local files do without.

    return remote_store(path)


@contextmanager
def naming(path: str, action: str, error: type[BeamgaugeError]) -> Iterator[None]:
    try:
        yield
    except BeamgaugeError:
        raise
    except Exception as cause:
        # The errors of the remote stores' clients have no class in common.
        if not isinstance(cause, OSError) and not is_url(path):
            raise
        if error is DataError and isinstance(cause, FileNotFoundError | NotADirectoryError):
            error = MissingFileError
        raise error(f"{path}: cannot be {action}: {_reason(cause)}") from cause


def _reason(error: Exception) -> str:
    if by_path := getattr(error, "exception_details", None):
        return _reason(next(iter(by_path.values())))
    return getattr(error, "strerror", None) or getattr(error, "message", None) or str(error)


def exists(path: str) -> bool:
    """Whether a file is there. A folder is not a file."""
    with naming(path, "read", DataError):
        return store_of(path).size(path) is not None


def sizes_below(folder: str) -> dict[str, int]:
    """The size of every file at any depth, hidden ones too, by its path from the folder."""
    root = join(folder, "")
    with naming(folder, "listed", DataError):
        return {file.path.removeprefix(root): file.size for file in store_of(root).below(root)}


def names_in(folder: str) -> list[str]:
    """The names of the files and folders that are directly in it, in order."""
    root = join(folder, "")
    with naming(folder, "listed", DataError):
        return sorted(store_of(root).names_in(root))


@contextmanager
def reading(file: File | str) -> Iterator[IO[bytes]]:
    """The file's bytes as they are stored. A File must keep the size that it was listed with."""
    path = file.path if isinstance(file, File) else file
    with naming(path, "read", DataError), store_of(path).open(path) as stream:
        _require_unchanged(file, stream)
        yield stream
        _require_unchanged(file, stream)


def _require_unchanged(file: File | str, stream: IO[bytes]) -> None:
    if isinstance(file, File) and not stream.closed:
        size = stream.seek(0, os.SEEK_END)
        stream.seek(0)
        if size != file.size:
            raise DataError(
                f"{file.path}: the file changed during the run, "
                f"from {file.size:,} bytes to {size:,}"
            )


def read(path: PathName) -> bytes:
    with reading(os.fspath(path)) as stream:
        return stream.read()


def writing_to(path: str) -> AbstractContextManager[None]:
    """Turn a full disk, and the like, into an error that names the file."""
    return naming(path, "written", BeamgaugeError)


def create(path: str) -> IO[bytes]:
    with writing_to(path):
        return store_of(path).create(path)


def write(path: PathName, content: bytes) -> None:
    """The file appears whole or not at all."""
    path = os.fspath(path)
    with writing_to(path):
        store_of(path).write(path, content)


def copy(sources: Mapping[str, str]) -> None:
    """Make each key a copy of its value, a file in the same store."""

    def copy_to(target: str) -> None:
        with writing_to(target):
            store_of(target).copy(sources[target], target)

    for_each(copy_to, sources)


def remove(*paths: str) -> None:
    """Remove files of one store, if they are there."""
    if paths:
        with naming(paths[0], "removed", BeamgaugeError):
            store_of(paths[0]).remove(paths)


def remove_folder(folder: str) -> None:
    with naming(folder, "removed", BeamgaugeError):
        store_of(folder).remove_folder(join(folder, ""))


@contextmanager
def locked(path: str) -> Iterator[None]:
    """A file that is locked until the block or the process ends. Only a disk has locks."""
    with ExitStack() as held:
        if not is_url(path):
            with writing_to(path):
                held.enter_context(lock_file(path))
        yield
