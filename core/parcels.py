"""Large values as they cross a shuffle: as bytes, or as the place of those in a file.

Neither can be changed, so a stage that runs again finds them as they were.
"""

import pickle
import uuid
from collections.abc import Iterable
from typing import Any, NamedTuple, TypeAlias, TypeVar

from isal import isal_zlib

from . import files

K = TypeVar("K")


class Spilled(NamedTuple):
    path: str
    start: int
    size: int
    is_deflated: bool


class Unpacked:
    """The value itself, which will do where no stage runs again. It can be taken only once."""

    def __init__(self, value: Any) -> None:
        self._held = [value]

    def take(self) -> Any:
        return self._held.pop()  # So that its memory is freed once it is merged.


Parcel: TypeAlias = bytes | Spilled | Unpacked


def pack(value: Any) -> bytes:
    """Deflated, since sketches shrink fourfold and a runner holds several copies of a shuffle."""
    return isal_zlib.compress(pickle.dumps(value, pickle.HIGHEST_PROTOCOL), 1)


def unpack(parcel: Parcel) -> Any:
    """The value, which is the caller's to change."""
    if isinstance(parcel, Unpacked):
        return parcel.take()
    if isinstance(parcel, Spilled):
        with files.reading(parcel.path) as stream:
            stream.seek(parcel.start)
            content = stream.read(parcel.size)
        return unpack(content) if parcel.is_deflated else pickle.loads(content)
    return pickle.loads(isal_zlib.decompress(parcel))


def spill(
    folder: str, values: Iterable[tuple[K, Any]], *, deflate: bool = True
) -> list[tuple[K, Spilled]]:
    """Write labelled values to one new file, and give each label with its value's place."""
    path, places = files.join(folder, f"spill-{uuid.uuid4().hex}"), []
    with files.writing_to(path), files.create(path) as stream:
        start = 0
        for label, value in values:
            packed = pack(value) if deflate else pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
            stream.write(packed)
            places.append((label, Spilled(path, start, len(packed), deflate)))
            start += len(packed)
    return places
