"""Where runs keep what they have not yet published: `.staging/`, in the results folder.

    RUN/              what the run's workers wrote, such as shards
    RUN.ATTEMPT/      a draft of the results, which is whole once it has a manifest
    RUN.lock          held by a local run for as long as it lives

Runs may overlap, so one removes another's files only when that one is known to be dead.
"""

import re
import uuid
from collections import defaultdict
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from ..core import files
from .manifest import MANIFEST

STAGING = ".staging"

_TIME = "%Y%m%dT%H%M%S%f"
_ENTRY = re.compile(r"(?P<run>\d{8}T\d{12}-[0-9a-f]{8})(\..+)?")
_DRAFT_OF_FIRST_RELEASE = re.compile(r"[0-9a-f]{32}")
_LONGEST_RUN = timedelta(days=7)


class Shard(NamedTuple):
    """A finished file in the staging folder, which is to be numbered and published."""

    folder: str
    first_record: str  # To number shards by.
    staged: str
    suffix: str
    records: int = 0
    size: int = 0
    schema: bytes = b""  # A table's, until all the shards of its folder are known to agree on it.


def new_run_id() -> str:
    """Ids sort by the time at which their runs began."""
    return f"{datetime.now(UTC):{_TIME}}-{uuid.uuid4().hex[:8]}"


def start_of(run: str) -> datetime:
    return datetime.strptime(run.partition("-")[0], _TIME).replace(tzinfo=UTC)


def staging_folder(output: str, run: str) -> str:
    return files.join(output, STAGING, run)


def staging_path(staging: str) -> str:
    """A new name in a run's staging folder. A task that is tried again gets another."""
    return files.join(staging, uuid.uuid4().hex)


def new_draft(output: str, run: str) -> str:
    return f"{staging_folder(output, run)}.{uuid.uuid4().hex[:8]}"


def lock_path(output: str, run: str) -> str:
    return f"{staging_folder(output, run)}.lock"


def whole_drafts(output: str, run: str = "") -> list[str]:
    """The drafts that wait to be put in place, of one run or of all, the newest first."""
    return [
        files.join(output, STAGING, entry)
        for entry, names in sorted(_entries(output).items(), reverse=True)
        if entry.startswith(run) and MANIFEST in names
    ]


def discard(output: str, run: str) -> None:
    """Remove all that a run has staged."""
    _remove(output, {e: names for e, names in _entries(output).items() if e.startswith(run)})


def discard_abandoned(output: str, *, keep_whole: bool = False) -> None:
    """Remove what dead runs have staged, or all of it but their whole drafts and their locks."""
    abandoned = {
        entry: names
        for entry, names in _entries(output).items()
        if not (keep_whole and (MANIFEST in names or entry.endswith(".lock")))
        and _is_abandoned(output, entry)
    }
    _remove(output, abandoned)


def _remove(output: str, entries: dict[str, set[str]]) -> None:
    for entry, names in entries.items():
        remove = files.remove if names == {""} else files.remove_folder
        remove(files.join(output, STAGING, entry))
    files.remove_empty_folders(files.join(output, STAGING))


def _entries(output: str) -> dict[str, set[str]]:
    """What is in the staging folder, with the names of the files in each, or "" for a file."""
    entries = defaultdict(set)
    for name in files.sizes_below(files.join(output, STAGING)):
        entry, _, rest = name.partition("/")
        entries[entry].add(rest)
    return entries


def _is_abandoned(output: str, entry: str) -> bool:
    match = _ENTRY.fullmatch(entry)
    if not match:
        return bool(_DRAFT_OF_FIRST_RELEASE.fullmatch(entry))
    is_held = files.is_locked(lock_path(output, match["run"]))
    if is_held is not None:
        return not is_held
    began = start_of(entry)
    return datetime.now(UTC) - began > _LONGEST_RUN
