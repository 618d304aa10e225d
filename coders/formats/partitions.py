"""The columns that `key=value` folders give to the records of the files in them."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Self
from urllib.parse import unquote

import numpy as np
import pyarrow as pa

from ...core import files
from ...core.files import File
from ...core.kinds import Kind
from ...core.options import ReadOptions, Selection
from ...core.paths import FeaturePath
from ..arrow.retyping import RetypedBlock, Retyping, declared_kinds
from ..arrow.sparse import is_wanted
from ..blocks import Block
from ..columns import Column, Strings
from ..logical.spelling import Spelling

_FOLDER = re.compile(r"([^=]+)=(.*)", re.DOTALL)
_NO_VALUE = "", "__HIVE_DEFAULT_PARTITION__"
# Months, days and hours are padded to two digits. Any other leading zero marks a code.
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,17}")
_PADDED_TO_TWO = re.compile(r"0[0-9]")


def whole_path(path: str) -> str:
    """Links are not followed: a file is in the folder where it was found."""
    return path if files.is_url(path) else os.path.abspath(path)


def partition_values(path: str) -> dict[str, str | None]:
    """The values in the folders of a file's whole path, outermost first, by their keys."""
    folders = filter(None, map(_FOLDER.fullmatch, whole_path(path).split("/")[:-1]))
    return {
        _unescaped(folder[1]): None if folder[2] in _NO_VALUE else _unescaped(folder[2])
        for folder in folders
    }


def _unescaped(text: str) -> str:
    try:
        return unquote(text, errors="strict")
    except UnicodeDecodeError:  # The percent signs are not escapes.
        return text


@dataclass(frozen=True)
class PartitionColumns:
    """Those that a job reads, each with the kind that the schema or all the paths give it."""

    kinds: dict[FeaturePath, Kind] = field(default_factory=dict)
    passed_over: tuple[FeaturePath, ...] = ()

    @classmethod
    def of(cls, inputs: Sequence[File], options: ReadOptions, selection: Selection) -> Self:
        are_wanted = options.partition_columns
        if are_wanted is None:  # To name a column is to ask for it.
            are_wanted = selection.partition_columns or selection.only is not None
        if not are_wanted:
            return cls()
        values: dict[FeaturePath, set[str | None]] = defaultdict(set)
        for file in inputs:
            for key, value in partition_values(file.path).items():
                values[FeaturePath([key])].add(value)
        declared = declared_kinds(selection.schema) if values else {}
        kinds = {
            path: declared.get(path) or _kind_of(found)
            for path, found in values.items()
            if is_wanted(path, selection.only)
        }
        return cls(kinds, tuple(path for path in values if path not in kinds))

    def __bool__(self) -> bool:
        return bool(self.kinds or self.passed_over)

    def add_to(self, blocks: Iterable[Block], file: str) -> Iterator[Block]:
        """The file's blocks. Once it has shown a column of its own by a key's name, that stands."""
        values = {FeaturePath([key]): value for key, value in partition_values(file).items()}
        lacking = {path: value for path, value in values.items() if path in self.kinds}
        for block in blocks:
            block = replace(block, passed_over=(*block.passed_over, *self.passed_over))
            lacking = {path: value for path, value in lacking.items() if path not in block.by_path}
            if lacking and block.rows:
                block = _side_by_side(block, self._repeated(lacking, block.rows))
            yield block

    def _repeated(self, texts: dict[FeaturePath, str | None], rows: int) -> RetypedBlock:
        row = pa.record_batch({p[0]: _cell(text, self.kinds[p]) for p, text in texts.items()})
        return (
            Retyping(self.kinds, Spelling()).block(row, None, None).take(np.zeros(rows, np.int64))
        )


def _kind_of(values: set[str | None]) -> Kind:
    given = [value for value in values if value is not None]
    are_integers = all(_INTEGER.fullmatch(v) or _PADDED_TO_TWO.fullmatch(v) for v in given)
    return Kind.INT if given and are_integers else Kind.BYTES


def _cell(text: str | None, kind: Kind) -> pa.Array:
    if text is None:
        return pa.nulls(1, pa.large_string())
    if kind != Kind.BYTES and _PADDED_TO_TWO.fullmatch(text):
        text = text[1:]
    return Strings.of([text.encode()]).to_arrow().view(pa.large_string())


def _side_by_side(block: Block, added: RetypedBlock) -> Block:
    block = replace(block, partition_columns=frozenset(added.by_path))
    if isinstance(block, RetypedBlock):
        return replace(
            block,
            columns=block.columns + added.columns,
            raw=_joined(block.raw, added.raw),
            as_read=_joined(block.as_read, added.as_read),
        )
    features = [_as_in_examples(column) for column in added.columns if len(column.rows)]
    return replace(block, columns=block.columns + features)


def _as_in_examples(column: Column) -> Column:
    if column.kind == Kind.FLOAT:
        return column.replace(values=np.asarray(column.values, np.float32))
    return column


def _joined(left: pa.RecordBatch, right: pa.RecordBatch) -> pa.RecordBatch:
    names = left.schema.names + right.schema.names
    return pa.RecordBatch.from_arrays(left.columns + right.columns, names)
