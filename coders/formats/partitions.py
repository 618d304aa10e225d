"""The columns that `key=value` folders give to the records of the files in them."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Self
from urllib.parse import unquote

import numpy as np
import pyarrow as pa

from ...core import files
from ...core.files import File
from ...core.kinds import Kind
from ...core.logical_types import LogicalType
from ...core.options import ReadOptions, Selection
from ...core.paths import FeaturePath
from ..arrow.retyping import RetypedBlock, Retyping
from ..blocks import Block
from ..columns import Column, Strings, int64_array
from ..lazy import LazyBatch
from ..logical.detection import detect_type
from ..logical.number_format import NumberFormat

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
    """Those that a job reads, each with the type that the schema or all the paths give it."""

    retyping: Retyping

    @classmethod
    def of(cls, inputs: Sequence[File], options: ReadOptions, selection: Selection) -> Self | None:
        values: dict[FeaturePath, set[str]] = {}
        for file in inputs:
            for key, value in partition_values(file.path).items():
                if _is_wanted(path := FeaturePath([key]), options, selection):
                    values.setdefault(path, set()).update([value] if value else [])
        if not values:
            return None
        declared = Retyping.of(selection.schema, NumberFormat(), options.date_format)
        kinds, types = {}, {}
        for path, found in values.items():
            texts = Strings.of([value.encode() for value in sorted(found)])
            types[path] = declared.typing.types.get(path) or detect_type(texts, options.date_format)
            kinds[path] = declared.kinds.get(path) or _kind_of(found, types[path])
        return cls(replace(declared, kinds=kinds, typing=replace(declared.typing, types=types)))

    def add_to(self, blocks: Iterable[Block], file: str) -> Iterator[Block]:
        """The file's blocks. Once it has shown a column of its own by a key's name, that stands."""
        values = {FeaturePath([key]): value for key, value in partition_values(file).items()}
        lacking = {path: value for path, value in values.items() if path in self.retyping.kinds}
        for block in blocks:
            own = {*block.by_path, *block.passed_over}
            lacking = {path: value for path, value in lacking.items() if path not in own}
            yield _extended(block, self._row(lacking)) if lacking and block.rows else block

    def _row(self, values: dict[FeaturePath, str | None]) -> Block:
        kinds = self.retyping.kinds
        cells = {path[0]: _cell(text, kinds[path]) for path, text in values.items()}
        return self.retyping.block(pa.record_batch(cells), None, None)


def _is_wanted(path: FeaturePath, options: ReadOptions, selection: Selection) -> bool:
    if options.partition_columns is not None:
        return options.partition_columns
    return selection.partition_columns or path in (selection.only or ())


def _kind_of(values: set[str], logical_type: LogicalType | None) -> Kind:
    are_integers = all(_INTEGER.fullmatch(v) or _PADDED_TO_TWO.fullmatch(v) for v in values)
    return Kind.INT if values and are_integers and not logical_type else Kind.BYTES


def _cell(text: str | None, kind: Kind) -> pa.Array:
    if text is None:
        return pa.nulls(1, pa.large_string())
    if kind != Kind.BYTES and _PADDED_TO_TWO.fullmatch(text):
        text = text[1:]
    return Strings.of([text.encode()]).to_arrow().view(pa.large_string())


def _extended(block: Block, row: Block) -> Block:
    """The block with the one row's values in each of its own."""
    columns = row.take(np.zeros(block.rows, np.int64)).columns
    block = replace(block, partition_columns=frozenset(row.by_path))
    if not isinstance(block, RetypedBlock):
        features = [_as_in_examples(column) for column in columns if len(column.rows)]
        return replace(block, columns=block.columns + features)
    assert isinstance(block.source, LazyBatch)
    extend = partial(_with_row, row=row.raw)
    return replace(
        block,
        columns=block.columns + columns,
        source=block.source.then(extend),
        as_read=block.as_read.then(extend),
    )


def _as_in_examples(column: Column) -> Column:
    if column.kind == Kind.FLOAT:
        return column.replace(values=np.asarray(column.values, np.float32))
    return column


def _with_row(batch: pa.RecordBatch, row: pa.RecordBatch) -> pa.RecordBatch:
    added = row.take(int64_array(np.zeros(len(batch))))
    names = batch.schema.names + added.schema.names
    return pa.RecordBatch.from_arrays(batch.columns + added.columns, names)
