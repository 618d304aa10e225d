"""Replacing a folder's results, so that it holds the old ones, the new ones, or none that match."""

import re
import uuid
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import NamedTuple, TypeAlias

from ..core import files
from ..core.errors import BeamgaugeError, DataError
from ..core.serializing import to_json
from .folder import ResultsFolder
from .manifest import MANIFEST, SHARD_FOLDERS, Manifest, content_hash

_STAGING = ".staging"
_WRITTEN_SCHEMAS = ".schemas"
_SHARD_NAME = re.compile(r"part-\d{5,}-of-\d{5,}\.(tfrecord|parquet)")

Contents: TypeAlias = Mapping[str, bytes]  # Of files, by name.


class Shard(NamedTuple):
    """A finished file in the staging area, which is to be numbered and moved to a folder."""

    folder: str
    first_record: str  # To number shards by.
    staged: str
    suffix: str
    records: int = 0
    size: int = 0


def staging_path(output: str) -> str:
    """A new name for a draft. A retried attempt gets another, and only one of them is published."""
    return files.join(output, _STAGING, uuid.uuid4().hex)


@contextmanager
def drafting(output: str) -> Iterator[None]:
    """Around a run whose workers end with it. A killed run's drafts go first, to make room."""
    _discard_drafts(output)
    try:
        yield
    except BaseException:
        with suppress(BeamgaugeError):  # Workers may still be writing. The first error is the news.
            _discard_drafts(output)
        raise


def _discard_drafts(output: str) -> None:
    files.remove(files.join(output, _STAGING))


def publish(
    output: str,
    manifest: Manifest,
    contents: Contents,
    schemas: Contents,
    shards: Iterable[Shard] = (),
) -> None:
    earlier = None
    with suppress(DataError):
        earlier = ResultsFolder(output).manifest
    schemas, ledger = _sparing_edits(output, schemas)
    numbered = _numbered(shards)
    manifest.files = {name: content_hash(content) for name, content in contents.items()}
    manifest.schemas = list(schemas)
    manifest.shards = {name: shard.records for name, shard in numbered.items()}

    # In the order in which they are moved.
    drafts = {name: s.staged for name, s in numbered.items() if not _was_moved(s, output, name)}
    wholes = {**ledger, **contents, **schemas, MANIFEST: to_json(manifest, indent=1)}
    for name, content in wholes.items():
        drafts[name] = staging_path(output)
        files.write(drafts[name], content)

    files.remove(files.join(output, MANIFEST))  # Nothing was touched until all was written.
    for name in _stale(output, earlier) - {*wholes, *numbered}:
        files.remove(files.join(output, name))
    for name, draft in drafts.items():
        files.move(draft, files.join(output, name))
    _discard_drafts(output)


def _was_moved(shard: Shard, output: str, name: str) -> bool:
    """By an earlier attempt to publish. An old shard must not stand in for a lost draft."""
    if files.exists(shard.staged):
        return False
    target = files.join(output, name)
    if not files.exists(target) or files.find([target])[0].size != shard.size:
        raise BeamgaugeError(f"{target}: its draft was removed while the job ran")
    return True


def _sparing_edits(output: str, schemas: Contents) -> tuple[Contents, Contents]:
    """The schemas, each under its own name unless that would overwrite somebody's edit.

    With them comes the ledger of what we wrote. It is kept apart from the manifest, and moved
    before the schemas, so that it outlives a killed run.
    """
    ledger = files.join(output, _WRITTEN_SCHEMAS)
    ours = files.read(ledger).decode().splitlines() if files.exists(ledger) else []
    named = {}
    for name, text in schemas.items():
        while files.exists(path := files.join(output, name)):
            there = files.read(path)
            if there == text or f"{content_hash(there)} {name}" in ours:
                break
            name = name.replace(".pbtxt", ".new.pbtxt")
        named[name] = text
        ours.append(f"{content_hash(text)} {name}")
    return named, {_WRITTEN_SCHEMAS: "\n".join(dict.fromkeys(ours)).encode()} if named else {}


def _numbered(shards: Iterable[Shard]) -> dict[str, Shard]:
    ordered = sorted(shards)
    groups = [[shard for shard in ordered if shard.folder == folder] for folder in SHARD_FOLDERS]
    return {
        f"{shard.folder}/part-{number:05}-of-{len(group):05}{shard.suffix}": shard
        for group in groups
        for number, shard in enumerate(group)
    }


def _stale(output: str, earlier: Manifest | None) -> set[str]:
    """What earlier runs wrote, also those that died while publishing."""
    names = {name for name in earlier.files if "/" not in name} if earlier else set()
    for folder in SHARD_FOLDERS:
        with suppress(DataError):
            found = [
                file.path.rpartition("/")[2] for file in files.find([files.join(output, folder)])
            ]
            names.update(f"{folder}/{name}" for name in found if _SHARD_NAME.fullmatch(name))
    return names
