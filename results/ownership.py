"""Which files in a folder are beamgauge's own. A run replaces and removes no others."""

import re
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from itertools import compress

from ..core import files
from ..core.errors import DataError, OptionError
from ..core.serializing import from_json
from .manifest import MANIFEST, SHARD_FOLDERS, content_hash, read_manifest
from .staging import whole_drafts

# A draft lists the files that it replaces, in case its run is killed before it has removed them.
REPLACES = ".replaces.json"

_WRITTEN_SCHEMAS = ".schemas"
_SHARD_NAME = re.compile(r"part-\d{5,}-of-\d{5,}\.(tfrecord|parquet)")


def shard_sizes(folder: str) -> dict[str, int]:
    """The files that are named as our shards are, by their names in the folder."""
    return {
        f"{subfolder}/{name}": size
        for subfolder in SHARD_FOLDERS
        for name, size in files.sizes_below(files.join(folder, subfolder)).items()
        if _SHARD_NAME.fullmatch(name)
    }


def own_files(folder: str) -> set[str]:
    """The results that are in the folder. `require_harmless` must have passed on it."""
    listed = {name for name in _listed(folder) if "/" not in name}
    return _present(folder, listed) | shard_sizes(folder).keys()


def require_harmless(folder: str, names: Collection[str], inputs: Iterable[str] = ()) -> None:
    """Refuse to write these names if that would destroy someone else's file, or an input."""
    # A run that publishes just now can make its files seem foreign for a moment.
    if _foreign_files(folder, names) and (foreign := _foreign_files(folder, names)):
        raise OptionError(
            f"{files.join(folder, min(foreign))} is not one of beamgauge's results, and would be "
            "replaced; move it away, or choose another folder"
        )
    if own := {files.real_path(files.join(folder, name)) for name in own_files(folder)}:
        for path in inputs:
            if files.real_path(path) in own:
                raise OptionError(f"{path} and the results in {folder} overlap; choose another -o")


def sparing_edits(
    folder: str, schemas: Mapping[str, bytes], schema_file: str | None
) -> tuple[dict[str, bytes], dict[str, bytes]]:
    """The schemas by file name. A file that was edited, or is the run's input, is not replaced.

    With them comes the list of the schemas that beamgauge has written here. It is kept apart from
    the manifest, since schemas stay when other results take the folder over.
    """
    if not schemas:
        return {}, {}
    ledger = files.join(folder, _WRITTEN_SCHEMAS)
    written = files.read(ledger).decode().splitlines() if files.exists(ledger) else []

    def is_free(name: str, text: bytes) -> bool:
        path = files.join(folder, name)
        if not files.exists(path) or (there := files.read(path)) == text:
            return True
        is_input = schema_file and files.real_path(schema_file) == files.real_path(path)
        return f"{content_hash(there)} {name}" in written and not is_input

    named = {}
    for name, text in schemas.items():
        while not is_free(name, text):
            name = name.replace(".pbtxt", ".new.pbtxt")
        named[name] = text
        written.append(f"{content_hash(text)} {name}")
    return named, {_WRITTEN_SCHEMAS: "\n".join(dict.fromkeys(written)).encode()}


def _foreign_files(folder: str, names: Collection[str]) -> set[str]:
    at_top = [MANIFEST, *(name for name in names if "/" not in name)]
    return (_present(folder, at_top) | shard_sizes(folder).keys()) - _listed(folder)


def _present(folder: str, names: Iterable[str]) -> set[str]:
    paths = {files.join(folder, name): name for name in names}
    return set(compress(paths.values(), files.for_each(files.exists, paths)))


def _listed(folder: str) -> set[str]:
    """What the manifest lists, and what runs that have not finished are writing or replacing."""
    names = set()
    with suppress(DataError):
        manifest = read_manifest(files.join(folder, MANIFEST))
        names = {MANIFEST, *manifest.files, *manifest.shards}
    for draft in whole_drafts(folder):
        with suppress(DataError):
            manifest = read_manifest(files.join(draft, MANIFEST))
            names.update(manifest.files, manifest.shards)
            names.update(from_json(files.read(files.join(draft, REPLACES)), list[str]))
    return names
