"""The local disk."""

import fcntl
import glob
import os
import shutil
import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from .paths import File, join
from .store import Store


class Disk(Store):
    def size(self, path: str) -> int | None:
        return os.path.getsize(path) if os.path.isfile(path) else None

    def below(self, folder: str) -> Iterator[File]:
        for parent, _, names in os.walk(folder):
            yield from _files(os.path.join(parent, name) for name in names)

    def names_in(self, folder: str) -> list[str]:
        with suppress(FileNotFoundError):
            return os.listdir(folder)
        return []

    def matching(self, pattern: str) -> Iterator[File]:
        for wanted in pattern, join(pattern, "**", "*"):
            yield from _files(glob.iglob(wanted, recursive=True))

    def open(self, path: str) -> IO[bytes]:
        return open(path, "rb")

    def create(self, path: str) -> IO[bytes]:
        with suppress(FileNotFoundError):  # Another run may remove the folder while it is empty.
            return open(_in_new_folder(path), "wb")
        return open(_in_new_folder(path), "wb")

    def write(self, path: str, content: bytes) -> None:
        path = os.path.realpath(path) if os.path.islink(path) else path
        draft = _beside(path)
        try:
            with self.create(draft) as stream:
                stream.write(content)
            if os.path.exists(path):
                shutil.copymode(path, draft)
            os.replace(draft, path)
        finally:
            if os.path.exists(draft):
                os.remove(draft)

    def copy(self, source: str, target: str) -> None:
        """Make a hard link, which takes no time and no room, if the filesystem has them."""
        draft = _beside(source)
        try:
            os.link(source, draft)
        except OSError:
            shutil.copyfile(source, draft)
        os.replace(draft, _in_new_folder(target))

    def remove(self, paths: Sequence[str]) -> None:
        for path in paths:
            with suppress(FileNotFoundError):
                os.remove(path)

    def remove_folder(self, folder: str) -> None:
        with suppress(FileNotFoundError):
            shutil.rmtree(folder)


def _files(paths: Iterable[str]) -> Iterator[File]:
    """A file may be moved away as it is listed. A link that leads nowhere is an error."""
    for path in paths:
        try:
            if not os.path.isdir(path):
                yield File(path, os.path.getsize(path))
        except FileNotFoundError as error:
            if os.path.islink(path):
                raise OSError(f"the link {path} leads nowhere") from error


def _in_new_folder(path: str) -> str:
    os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
    return path


def _beside(path: str) -> str:
    folder, name = os.path.split(path)
    return os.path.join(folder, f".{name}.{uuid.uuid4().hex[:8]}")


def remove_empty_folders(root: str) -> None:
    for folder, _, _ in os.walk(root, topdown=False):
        with suppress(OSError):
            os.rmdir(folder)


@contextmanager
def lock_file(path: str) -> Iterator[None]:
    """Make the file and lock it. Then remove it, with the empty folders that were made for it."""
    draft, disk = f"{path}-draft", Disk()
    new_folders = [folder for folder in Path(path).parents if not folder.exists()]
    with disk.create(draft) as stream:
        try:
            with suppress(OSError):  # Some network filesystems have none.
                fcntl.flock(stream, fcntl.LOCK_EX)
                os.replace(draft, path)
            yield
        finally:
            disk.remove([path, draft])
            for folder in new_folders:
                with suppress(OSError):
                    folder.rmdir()


def is_locked(path: str) -> bool | None:
    """Whether a process holds the file's lock, or None if there is no such file on the disk."""
    try:
        with open(path, "rb") as stream:
            fcntl.flock(stream, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    except OSError:
        return None
    return False
