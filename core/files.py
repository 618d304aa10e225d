"""Files on the local disk or, given a URL, on any of Beam's filesystems."""

import fcntl
import glob
import io
import os
import re
import shutil
import uuid
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import IO, Any, NamedTuple, TypeAlias

from .errors import BeamgaugeError, DataError, OptionError

PathName: TypeAlias = str | os.PathLike[str]

_URL = re.compile(r"[A-Za-z][-A-Za-z0-9+.]*://")
_URL_OF_FOLDER = re.compile(r".*/|.*://[^/]*")
_NOT_TEXT = re.compile("[\\ud800-\\udfff]")
_WILDCARD = re.compile(r"[*?[]")


class MissingFileError(DataError):
    """A file that was to be read is not there."""


class File(NamedTuple):
    path: str
    size: int


def is_url(path: str) -> bool:
    return bool(_URL.match(path))


def _beam() -> Any:
    from apache_beam.io.filesystems import FileSystems
    from apache_beam.options.pipeline_options import PipelineOptions
    from apache_beam.options.value_provider import RuntimeValueProvider

    # S3 refuses to work without options, and before the first pipeline there are none.
    if not (FileSystems._pipeline_options or RuntimeValueProvider.runtime_options):
        FileSystems.set_options(PipelineOptions([]))
    return FileSystems


def join(folder: PathName, *names: str) -> str:
    return "/".join([os.fspath(folder).rstrip("/"), *names])


def exists(path: str) -> bool:
    """Whether a file is there. A folder is not a file."""
    if not is_url(path):
        return os.path.isfile(path)
    with _naming(path, "read", DataError):
        return not _URL_OF_FOLDER.fullmatch(path) and bool(_beam().exists(path))


@contextmanager
def _naming(path: str, action: str, error: type[BeamgaugeError]) -> Iterator[None]:
    try:
        yield
    except BeamgaugeError:
        raise
    except Exception as cause:
        # The errors of the remote filesystems' clients have no class in common.
        if not isinstance(cause, OSError) and not is_url(path):
            raise
        if error is DataError and _is_absence(cause):
            error = MissingFileError
        raise error(f"{path}: cannot be {action}: {_reason(cause)}") from cause


def _is_absence(error: Exception) -> bool:
    return (
        isinstance(error, FileNotFoundError | NotADirectoryError)
        or "not found" in str(error).lower()
    )


def _reason(error: Exception) -> str:
    if by_path := getattr(error, "exception_details", None):
        return _reason(next(iter(by_path.values())))
    return getattr(error, "strerror", None) or getattr(error, "message", None) or str(error)


@contextmanager
def reading(file: File | str) -> Iterator[IO[bytes]]:
    """The file's bytes as they are stored. A File must have the size that it was listed with."""
    path = file.path if isinstance(file, File) else file
    with (
        _naming(path, "read", DataError),
        _beam().open(path, compression_type="uncompressed")
        if is_url(path)
        else open(path, "rb") as stream,
    ):
        if isinstance(file, File):
            if (size := stream.seek(0, os.SEEK_END)) != file.size:
                raise DataError(
                    f"{path}: the file changed during the run, from {file.size:,} bytes to {size:,}"
                )
            stream.seek(0)
        yield stream


class _S3Upload(io.BufferedWriter):
    """Beam sends no part of an empty file, and S3 refuses an upload that has none."""

    raw: Any

    def close(self) -> None:
        if not self.closed and not self.tell():
            self.raw._uploader._write_to_s3(b"")
        super().close()


def _create(path: str) -> IO[bytes]:
    if is_url(path):
        stream = _beam().create(path, compression_type="uncompressed")
        return _S3Upload(stream.detach()) if path.startswith("s3://") else stream
    with suppress(FileNotFoundError):  # Another run may remove the folder while it is empty.
        return _create_locally(path)
    return _create_locally(path)


def _create_locally(path: str) -> IO[bytes]:
    os.makedirs(os.path.dirname(path) or ".", exist_ok=True)
    return open(path, "wb")


def writing_to(path: str) -> AbstractContextManager[None]:
    """A full disk, and the like, as an error that names the file."""
    return _naming(path, "written", BeamgaugeError)


def create(path: str) -> IO[bytes]:
    with writing_to(path):
        return _create(path)


def read(path: PathName) -> bytes:
    with reading(os.fspath(path)) as stream:
        return stream.read()


def write(path: PathName, content: bytes) -> None:
    """The file appears whole or not at all. An object store does that for every upload."""
    path = os.fspath(path)
    path = os.path.realpath(path) if os.path.islink(path) else path
    folder, name = os.path.split(path)
    draft = path if is_url(path) else os.path.join(folder, f".{name}.{uuid.uuid4().hex[:8]}")
    with writing_to(path):
        try:
            with _create(draft) as stream:
                stream.write(content)
            if draft != path:
                if os.path.exists(path):
                    shutil.copymode(path, draft)
                os.replace(draft, path)
        finally:
            if draft != path and os.path.exists(draft):
                os.remove(draft)


def copy(sources: Mapping[str, str]) -> None:
    """Make each target, the key, a copy of its source. It appears whole or not at all."""
    for target, source in sources.items():
        with writing_to(target):
            if is_url(source):
                _beam().copy([source], [target])
                continue
            os.makedirs(os.path.dirname(target), exist_ok=True)
            twin = f"{source}.{uuid.uuid4().hex[:8]}"
            try:
                os.link(source, twin)
            except OSError:  # Not every filesystem has hard links.
                shutil.copyfile(source, twin)
            os.replace(twin, target)


def remove(*paths: str) -> None:
    """Remove files, or folders with all that is in them, if they are there."""
    for path in paths:
        with _naming(path, "removed", BeamgaugeError), suppress(FileNotFoundError):
            if is_url(path):
                found = [file.path for file in _match(join(path, "**"))] + [path] * exists(path)
                if found:
                    _beam().delete(found)
            elif os.path.isdir(path):
                shutil.rmtree(path)
            else:
                os.remove(path)


def remove_empty_folders(root: str) -> None:
    for folder, _, _ in os.walk(root, topdown=False):
        with suppress(OSError):
            os.rmdir(folder)


def sizes_below(folder: str) -> dict[str, int]:
    """The size of every file at any depth, hidden ones too, by its path from the folder."""
    if is_url(folder):
        root = join(folder, "")
        return {file.path.removeprefix(root): file.size for file in _match(f"{root}**")}
    sizes = {}
    for parent, _, names in os.walk(folder):
        for path in (os.path.join(parent, name) for name in names):
            with suppress(FileNotFoundError):
                sizes[os.path.relpath(path, folder)] = os.path.getsize(path)
    return sizes


@contextmanager
def locked(path: str) -> Iterator[None]:
    """Make a file that is locked until the block or the process ends. A bucket has no locks."""
    if is_url(path):
        yield
        return
    new_folders = [folder for folder in Path(path).parents if not folder.exists()]
    with create(draft := f"{path}-draft") as stream:
        try:
            with suppress(OSError):  # Some network filesystems have none either.
                fcntl.flock(stream, fcntl.LOCK_EX)
                os.replace(draft, path)
            yield
        finally:
            remove(path, draft)
            with suppress(OSError):
                for folder in new_folders:
                    folder.rmdir()


def is_locked(path: str) -> bool | None:
    """None if there is no such file."""
    if is_url(path):
        return None
    try:
        with open(path, "rb") as stream:
            fcntl.flock(stream, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    except OSError:
        return None
    return False


def _match(pattern: str) -> list[File]:
    if is_url(pattern):
        [result] = _beam().match([pattern])
        return [File(found.path, found.size_in_bytes) for found in result.metadata_list]
    paths = glob.glob(pattern, recursive=True)
    return [File(path, os.path.getsize(path)) for path in paths if not os.path.isdir(path)]


def _data_files(pattern: str) -> list[File]:
    literal = pattern if is_url(pattern) else glob.escape(pattern)
    is_literal = not _WILDCARD.search(pattern) or (not is_url(pattern) and os.path.exists(pattern))
    if is_literal and exists(pattern):
        return _match(literal)
    if is_literal:
        root, found = join(pattern, ""), _match(join(literal, "**"))
    else:
        root = _WILDCARD.split(pattern)[0].rpartition("/")[0]
        found = _match(pattern) + _match(join(pattern, "**"))
    return [
        file
        for file in found
        if not file.path.endswith("/")
        and not any(step.startswith((".", "_")) for step in file.path[len(root) :].split("/"))
    ]


def listed(pattern: str) -> list[File]:
    with _naming(pattern, "listed", DataError):
        return _data_files(pattern)


def find(patterns: Iterable[PathName]) -> list[File]:
    """The data files that files, folders and globs name, each once, in order of their paths.

    Below a folder or a wildcard, names that start with a dot or an underscore are not data.
    """
    found: dict[object, File] = {}
    for pattern in [os.fspath(pattern) for pattern in patterns]:
        if not (files := listed(pattern)):
            raise DataError(f"{pattern}: no data file is there")
        for file in files:  # Results name their inputs, in formats that hold only text.
            if _NOT_TEXT.search(file.path):
                raise DataError(f"{file.path!a}: the file's name is not valid text; rename it")
        for file in sorted(files):
            first = found.setdefault(_content_id(file.path), file)
            if identity(first.path) != identity(file.path):
                warnings.warn(f"{file.path} is {first.path} again, and is read once", stacklevel=1)
    if not found:
        raise OptionError("no file, folder or glob is given")
    return sorted(found.values())


def identity(path: str) -> str:
    """One spelling for all the ways to write a path."""
    return path if is_url(path) else os.path.abspath(path)


def real_path(path: str) -> str:
    """The path with no links in it."""
    return path if is_url(path) else os.path.realpath(path)


def _content_id(path: str) -> object:
    """The same for all the names of one file."""
    if is_url(path):
        return path
    with _naming(path, "read", DataError):
        status = os.stat(path)
    return (status.st_dev, status.st_ino) if status.st_ino else real_path(path)
