"""Files on the local disk or, given a URL, in a bucket or another of Beam's filesystems."""

from .access import (
    MissingFileError,
    copy,
    create,
    exists,
    locked,
    names_in,
    read,
    reading,
    remove,
    remove_folder,
    sizes_below,
    write,
    writing_to,
)
from .disk import is_locked, remove_empty_folders
from .finding import find, listed
from .paths import File, PathName, for_each, identity, is_url, join, real_path

__all__ = [
    "File",
    "MissingFileError",
    "PathName",
    "copy",
    "create",
    "exists",
    "find",
    "for_each",
    "identity",
    "is_locked",
    "is_url",
    "join",
    "listed",
    "locked",
    "names_in",
    "read",
    "reading",
    "real_path",
    "remove",
    "remove_empty_folders",
    "remove_folder",
    "sizes_below",
    "write",
    "writing_to",
]
