"""The profile's file format, which docs/results.md describes."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any
from zlib import crc32

import msgspec

from ..core.errors import BeamgaugeError, DataError
from ..core.serializing import from_msgpack, to_msgpack
from ..core.wording import listing
from .accumulator import Accumulator, Group, Subject
from .alignment import Alignment
from .facts import ReadLog, Totals
from .features import STATISTICS
from .logical_types import LogicalTypes
from .record_sample import RecordSample
from .settings import Settings
from .violations import RecordChecks

MAGIC = b"beamgauge profile\n"
VERSION = 1
ACCUMULATORS: tuple[type[Accumulator], ...] = (
    *STATISTICS,
    Totals,
    Alignment,
    ReadLog,
    RecordChecks,
    RecordSample,
    LogicalTypes,
)
SECTIONS = {kind.section: kind for kind in ACCUMULATORS if kind.stored}

_CONTRADICTIONS = (
    *(ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError),
    msgspec.DecodeError,
)


class Section(msgspec.Struct):
    version: int
    states: list[tuple[Subject, dict[str, Any]]]


class Content(msgspec.Struct):
    settings: Settings
    sections: dict[str, Section]


def encode(settings: Settings, groups: dict[Subject, Group]) -> bytes:
    return seal(to_msgpack(Content(settings, _sections(groups))))


def _sections(groups: dict[Subject, Group]) -> dict[str, Section]:
    """They are as large as the file, and are freed before it is sealed."""
    states = defaultdict(list)
    for subject in sorted(groups):
        for name, accumulator in groups[subject].items():
            if accumulator.stored:
                states[name].append((subject, accumulator.__getstate__()))
    return {name: Section(SECTIONS[name].version, states[name]) for name in sorted(states)}


def seal(body: bytes) -> bytes:
    return b"".join([MAGIC, VERSION.to_bytes(4, "little"), crc32(body).to_bytes(4, "little"), body])


def decode(content: bytes, name: str) -> tuple[Settings, dict[Subject, Group]]:
    if not content.startswith(MAGIC):
        raise DataError(f"{name}: this is not a beamgauge profile")
    rest = memoryview(content)[len(MAGIC) :]
    version, checksum = (int.from_bytes(rest[at : at + 4], "little") for at in (0, 4))
    if version > VERSION:
        raise _too_new(name, f"format version {version}")
    if len(rest) < 8 or checksum != crc32(rest[8:]):
        raise DataError(f"{name}: the profile is damaged: its checksum is wrong")
    with blaming([name]):
        stored = from_msgpack(rest[8:], Content)
        return stored.settings, _groups(stored.sections, name)


@contextmanager
def blaming(sources: Collection[str]) -> Iterator[None]:
    """Where work on stored state fails, the files that it came from are at fault.

    A checksum shows that a file is as it was written, not that its parts agree with each other.
    No list of checks would be whole, since even sound counts can overflow when they are merged.
    So the kernels check only what memory safety needs, and the rest shows when it is used.
    """
    try:
        yield
    except _CONTRADICTIONS as error:
        if isinstance(error, BeamgaugeError) or not sources:
            raise
        which = "the profile" if len(sources) == 1 else "one of the profiles"
        raise DataError(f"{listing(sorted(sources))}: {which} is damaged: {error!r}") from error


def _groups(sections: dict[str, Section], name: str) -> dict[Subject, Group]:
    groups: dict[Subject, Group] = defaultdict(dict)
    for title, section in sections.items():
        if title not in SECTIONS or section.version > SECTIONS[title].version:
            raise _too_new(name, f"version {section.version} of the section {title!r}")
        for subject, state in section.states:
            groups[subject][title] = SECTIONS[title].restore(state)
    return dict(groups)


def _too_new(name: str, what: str) -> DataError:
    return DataError(f"{name}: the profile has {what}, which needs a newer beamgauge")
