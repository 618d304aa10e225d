"""Replacing a folder's results, so that it always has the old ones or the new ones.

A bucket has no locks and cannot rename a folder. So the new results are first written whole, as a
draft. Then the manifest is taken away, the draft is copied into place, and its manifest is copied
last. Meanwhile, and if the run is killed, `ResultsFolder` reads the draft.

Runs that overlap may mix their files. So each checks the folder when it has written, and writes
again unless the folder holds one whole result. Whoever writes last checks last.
"""

import threading
import time
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from weakref import WeakValueDictionary

from msgspec import Struct, structs

from ..core import files
from ..core.errors import BeamgaugeError, DataError
from ..core.serializing import from_json, to_json
from . import staging
from .folder import ResultsFolder
from .manifest import MANIFEST, Manifest, content_hash, read_manifest
from .ownership import REPLACES, own_files, require_harmless, shard_sizes
from .run import Run
from .staging import Shard

_PLAN = ".plan.json"
_TRIES = 8

# A run that is stopped must wait for its own worker thread, which may be publishing.
_LOCKS: WeakValueDictionary[str, threading.Lock] = WeakValueDictionary()
_LOCKS_GUARD = threading.Lock()


class _Plan(Struct):
    """What a draft puts in place. It is stored there, so that a stopped run can be finished."""

    hashes: dict[str, str]  # Of the draft's own files, by name.
    shards: dict[str, Shard]


def _lock(folder: str) -> threading.Lock:
    with _LOCKS_GUARD:
        return _LOCKS.setdefault(folder, threading.Lock())


@contextmanager
def drafting(run: Run) -> Iterator[None]:
    """Guard a run whose workers end with it. If it is stopped while publishing, it finishes."""
    staging.discard_abandoned(run.output, keep_whole=True)  # To make room.
    with files.locked(staging.lock_path(run.output, run.id)):
        try:
            yield
        except BaseException:
            with suppress(BeamgaugeError), _lock(run.output):  # The first error is raised.
                for draft in staging.whole_drafts(run.output, run.id):
                    _put_in_place(draft, run.output)
                staging.discard(run.output, run.id)
            raise
        staging.discard(run.output, run.id)


def publish(
    folder: str,
    manifest: Manifest,
    contents: Mapping[str, bytes],
    shards: Mapping[str, Shard],
    inputs: Collection[str] = (),
) -> None:
    """Put these files in the folder, in place of its results. `inputs` must outlive that."""
    with _lock(folder):
        if _is_published(folder, manifest.run):  # By another attempt, as runners may make.
            return
        require_harmless(folder, [*manifest.files, *manifest.shards], inputs)
        plan = _Plan({name: content_hash(data) for name, data in contents.items()}, dict(shards))
        _shards_to_copy(plan, folder)  # To fail while the old results are whole.
        draft = staging.new_draft(folder, manifest.run)
        notes = {_PLAN: to_json(plan), REPLACES: to_json(sorted(own_files(folder)))}
        by_path = {files.join(draft, name): data for name, data in {**contents, **notes}.items()}
        files.for_each(lambda path: files.write(path, by_path[path]), by_path)
        files.write(files.join(draft, MANIFEST), to_json(manifest, indent=1))
        _put_in_place(draft, folder)
        files.remove_folder(staging.staging_folder(folder, manifest.run))
        staging.discard_abandoned(folder)


def amend(results: ResultsFolder, contents: Mapping[str, bytes]) -> None:
    """Add or replace some files, and store any change that was made to `results.manifest`."""
    kept = {name: results.read(name) for name in results.manifest.files if name not in contents}
    contents = {**kept, **contents}
    hashes = {name: content_hash(content) for name, content in contents.items()}
    results.manifest = structs.replace(results.manifest, run=staging.new_run_id(), files=hashes)
    publish(results.folder, results.manifest, contents, {})


def _is_published(folder: str, run: str) -> bool:
    with suppress(DataError):
        return read_manifest(files.join(folder, MANIFEST)).run == run
    return False


def _put_in_place(draft: str, folder: str) -> None:
    plan = from_json(files.read(files.join(draft, _PLAN)), _Plan)
    manifest = read_manifest(files.join(draft, MANIFEST))
    for attempt in range(1, _TRIES + 1):
        began = time.monotonic()
        try:
            _copy(draft, folder, plan, manifest)
            _verify(folder, plan, manifest)
            break
        except BeamgaugeError:
            if attempt == _TRIES:
                raise
        # Runs that collide must not retry in step, so each waits for those that are newer.
        newer = [other for other in staging.whole_drafts(folder) if other > draft]
        time.sleep(2 * attempt * len(newer) * (time.monotonic() - began))
    files.remove(files.join(draft, MANIFEST))  # First, since it says that the draft is whole.
    files.remove_folder(draft)


def _copy(draft: str, folder: str, plan: _Plan, manifest: Manifest) -> None:
    sources = _shards_to_copy(plan, folder) | {
        name: files.join(draft, name) for name in plan.hashes
    }
    leftovers = _leftovers(folder, manifest)
    files.remove(files.join(folder, MANIFEST))
    files.remove(*(files.join(folder, name) for name in leftovers))
    files.copy({files.join(folder, name): source for name, source in sources.items()})
    files.copy({files.join(folder, MANIFEST): files.join(draft, MANIFEST)})


def _verify(folder: str, plan: _Plan, manifest: Manifest) -> None:
    sizes = shard_sizes(folder)
    if (
        _leftovers(folder, manifest)
        or any(sizes.get(name) != shard.size for name, shard in plan.shards.items())
        or any(content_hash(files.read(files.join(folder, n))) != h for n, h in plan.hashes.items())
        or not _is_published(folder, manifest.run)
    ):
        raise BeamgaugeError(f"{folder}: another run keeps writing to this folder")


def _leftovers(folder: str, manifest: Manifest) -> set[str]:
    return own_files(folder) - {MANIFEST, *manifest.files, *manifest.shards}


def _shards_to_copy(plan: _Plan, folder: str) -> dict[str, str]:
    """The drafts of the shards, by name, but for those that another attempt has published."""
    staged = {
        files.join(parent, name)
        for parent in {shard.staged.rpartition("/")[0] for shard in plan.shards.values()}
        for name in files.sizes_below(parent)
    }
    sizes = shard_sizes(folder)
    for name, shard in plan.shards.items():
        if shard.staged not in staged and sizes.get(name) != shard.size:
            path = files.join(folder, name)
            raise BeamgaugeError(f"{path}: its draft was removed while the job ran")
    return {name: shard.staged for name, shard in plan.shards.items() if shard.staged in staged}
