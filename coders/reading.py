"""Files and tables as Blocks, without a pipeline."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from heapq import merge
from itertools import islice
from typing import Any, Protocol, TypeAlias

import pyarrow as pa

from ..core.errors import DataError, OptionError, require
from ..core.files import PathName
from ..core.locations import Damage
from ..core.options import ReadOptions, Selection
from .arrow.tables import blocks_in_memory
from .blocks import Block
from .formats import choose_format
from .formats.format import Piece, merge_inspections
from .formats.lakes import find_inputs


class Tabular(Protocol):
    """An Arrow table or RecordBatch, or a DataFrame."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> Any: ...


Data: TypeAlias = Tabular | Iterable[pa.RecordBatch] | PathName | Sequence[PathName]


def read_blocks(
    patterns: Iterable[PathName], options: ReadOptions, selection: Selection
) -> Iterator[Block]:
    found = find_inputs(patterns)
    format_, pieces = choose_format(found, options, selection), list(map(Piece, found))
    return format_.with_types(merge_inspections(format_.inspect(pieces))).read(pieces)


def each_record(
    patterns: Iterable[PathName], options: ReadOptions, position: int | None = None
) -> Iterator[tuple[Block, int]]:
    """Each record as a block and a row, from a position on. Damage counts once it is reached.

    To be quick, it takes a table's types from the first block alone.
    """
    found = find_inputs(patterns)
    if position is not None and len(found) > 1:
        raise OptionError(f"a position is in one file, but {len(found):,} are given")
    lenient = replace(options, on_bad_record="skip")
    format_ = choose_format(found, lenient, Selection(partition_columns=True))
    pieces = [format_.piece_from(file, position or 0) for file in found]
    format_ = format_.with_types(merge_inspections(islice(format_.inspect(pieces), 1)))
    sought, skips = position, options.on_bad_record == "skip"
    for block in format_.read(pieces):
        assert block.origins is not None
        rows = range(block.origins.positions.searchsorted(sought or 0), block.rows)
        damage = [
            (d.location, d)
            for d in block.damage
            if d.rest_of_file or d.location.position >= (position or 0)
        ]
        for location, item in merge(((block.origins[row], row) for row in rows), damage):
            if isinstance(item, Damage) and (not skips or location.position == sought):
                raise DataError(str(item))
            if sought is not None and location.position != sought:
                raise DataError(
                    f"{location.file}: no record starts at {sought}; "
                    f"the next is at {location.position}"
                )
            sought = None
            if isinstance(item, int):
                yield block, item
    if sought is not None:
        raise DataError(f"{found[0].path}: no record starts at {sought} or after it")


def patterns_in(data: Any) -> list[PathName]:
    """The files, folders or globs that the data is; none if it is in memory."""
    patterns = list(data) if isinstance(data, list | tuple) else [data]
    return patterns if all(isinstance(each, str | os.PathLike) for each in patterns) else []


def options_for(data: Any, among: Iterable[Any], options: ReadOptions | None) -> ReadOptions:
    """The options of a call with several data sets apply to those that are files.

    If none is, each gets them all the same, so that `blocks_of` refuses them.
    """
    are_for_others = not patterns_in(data) and any(map(patterns_in, among))
    return ReadOptions() if options is None or are_for_others else options


def blocks_of(data: Data, options: ReadOptions, selection: Selection) -> Iterator[Block]:
    if patterns := patterns_in(data):
        return read_blocks(patterns, require(options, ReadOptions), selection)
    if options != ReadOptions():
        raise OptionError("read_options are for files, and this data is in memory")
    return blocks_in_memory(data, selection)
