"""Tables whose log, and not their folder, says which files hold their rows."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence

from ....core import files
from ....core.errors import DataError
from ....core.files import File, PathName
from ..partitions import whole_path
from . import delta

_IN_A_LAKE = ".parquet", ".orc", ".avro"
_ICEBERG_METADATA = re.compile(r".*\.metadata\.json(\.gz)?")


def find_inputs(patterns: Iterable[PathName]) -> list[File]:
    """The data files that the patterns name, less those that are no part of their Delta table.

    One file that is named alone is read wherever it lies, so that a finding's row can be seen.
    """
    named = [os.fspath(pattern) for pattern in patterns]
    found = files.find(named)
    if [file.path for file in found] == named[:1] == named:
        return found
    folders = tuple(files.join(whole_path(pattern), "") for pattern in named)
    for root in _delta_tables(found, folders):
        found = _without_dead_files(found, root, folders)
        if not found:
            raise DataError(f"{root}: the Delta table has no rows in {', '.join(named)}")
    return found


def _delta_tables(found: Sequence[File], named: tuple[str, ...]) -> list[str]:
    """The roots of those that any of the files are in. Other lakes' tables are refused."""
    paths = (whole_path(file.path) for file in found if file.path.endswith(_IN_A_LAKE))
    folders = {path.rpartition("/")[0] for path in paths}
    candidates = sorted({root for folder in folders for root in _possible_roots(folder)})
    kinds = files.for_each(lambda folder: _lake_at(folder, named), candidates)
    lakes = dict(zip(candidates, kinds, strict=True))
    for root, lake in lakes.items():
        if lake not in (None, "Delta"):
            raise DataError(
                f"{root}: this is an {lake} table, which cannot be read: its folder also holds "
                "rows that were deleted or replaced. Export the table as Parquet, and read that"
            )
    return [root for root, lake in lakes.items() if lake]


def _possible_roots(folder: str) -> Iterator[str]:
    """The folder and those above it. A partition's folder is no table's root."""
    while folder and not folder.endswith(":/"):
        parent, _, name = folder.rpartition("/")
        if "=" not in name:
            yield folder
        folder = parent


def _lake_at(folder: str, named: tuple[str, ...]) -> str | None:
    parent, _, name = folder.rpartition("/")
    try:
        if _files_in(folder, delta.LOG):
            return "Delta"
        if files.exists(files.join(folder, ".hoodie", "hoodie.properties")):
            return "Apache Hudi"
        # Iceberg keeps the two folders side by side.
        metadata = _files_in(parent, "metadata") if name in ("data", "metadata") else []
        if any(_ICEBERG_METADATA.fullmatch(file.path) for file in metadata):
            return "Apache Iceberg"
    except DataError:
        # Permission to read an input need not extend to the folders around it.
        if files.join(parent, "").startswith(named):
            raise
    return None


def _files_in(parent: str, name: str) -> list[File]:
    folder = files.join(parent, name)
    return files.listed(folder) if files.is_url(folder) or os.path.isdir(folder) else []


def _without_dead_files(found: list[File], root: str, named: tuple[str, ...]) -> list[File]:
    live = delta.live_files(root)
    paths = {whole_path(file.path): file for file in found}
    inside = files.join(root, "")
    for path in sorted(live - paths.keys()):
        if inside.startswith(named) or path.startswith(named):
            raise DataError(f"{root}: the Delta log lists {path}, which is not among its files")
    return [file for path, file in paths.items() if path in live or not path.startswith(inside)]
