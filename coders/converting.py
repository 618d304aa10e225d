"""Records from one form to another, such that a bad one need not take its neighbours with it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

import numpy as np
import pyarrow as pa
from tensorflow_metadata.proto.v0.schema_pb2 import Schema

from ..core.errors import BeamgaugeError, DataError
from ..core.kinds import Kind
from ..core.options import Selection
from ..core.schema_index import SchemaIndex
from .arrow.dense import batch_from_block, typed_column
from .arrow.frames import is_row
from .arrow.retyping import declared_kinds
from .arrow.tables import blocks_in_memory
from .blocks import Block
from .decoding import decode_block
from .examples import decoded_kinds
from .records import Records

T = TypeVar("T")


class Rejected(NamedTuple):
    """What is set aside, and why."""

    element: Any
    error: BeamgaugeError


def salvage(convert: Callable[[Any], T], rows: Any, lenient: bool) -> list[T | Rejected]:
    """Convert the rows at once or, if that fails, by halves until the bad ones stand alone."""
    try:
        return [convert(rows)]
    except DataError as error:
        if not lenient:
            raise
        if len(rows) <= 1:
            return [Rejected(rows if isinstance(rows, pa.RecordBatch) else next(iter(rows)), error)]
    half = len(rows) // 2
    return salvage(convert, rows[:half], lenient) + salvage(convert, rows[half:], lenient)


def to_blocks(
    rows: pa.RecordBatch | Sequence[Any], selection: Selection, lenient: bool
) -> Iterator[Block | Rejected]:
    """Records that cannot be decoded are also their block's damage, so a profile counts them."""
    if isinstance(rows, pa.RecordBatch) or any(map(is_row, rows[:1])):
        for blocks in salvage(lambda part: blocks_of_batch(part, selection), rows, lenient):
            yield from [blocks] if isinstance(blocks, Rejected) else blocks
        return
    block = decode_block(
        Records.of(rows),
        only=selection.only,
        max_features=selection.max_features,
        skip_bad_records=lenient,
    )
    yield block
    for damage in block.damage:
        yield Rejected(rows[damage.location.position], DataError(damage.cause))


def blocks_of_batch(batch: pa.RecordBatch | Sequence[Any], selection: Selection) -> list[Block]:
    """One of many batches, in no order, so the numbers of its rows locate nothing."""
    return [replace(block, origins=None) for block in blocks_in_memory(batch, selection)]


def selection_for(schema: Schema | None) -> Selection:
    """What a reader has to deliver, for RecordBatches that have the schema's columns."""
    only = None if schema is None else frozenset(SchemaIndex(schema).features)
    return Selection(only=only, schema=schema)


def to_batches(
    block: Block, schema: Schema | None, batch_size: int | None, lenient: bool
) -> Iterator[pa.RecordBatch | Rejected]:
    """A block that was read from files. What is rejected is known by its Location."""
    is_table = isinstance(block.raw, pa.RecordBatch)
    kinds = None if schema is None or is_table else decoded_kinds(schema, feature_lists=True)

    def convert(rows: range) -> pa.RecordBatch:
        part = block if len(rows) == block.rows else _part(block, rows)
        return _declared(part, schema) if schema and is_table else batch_from_block(part, kinds)

    assert block.origins
    yield from _damage_of(block)
    size = batch_size or block.rows or 1
    for start in range(0, block.rows, size):
        for batch in salvage(convert, range(block.rows)[start : start + size], lenient):
            is_bad = isinstance(batch, Rejected)
            yield Rejected(block.origins[batch.element], batch.error) if is_bad else batch


def _declared(table: Block, schema: Schema) -> pa.RecordBatch:
    """The table's columns that the schema has, which must be of its kinds."""
    for path, kind in declared_kinds(schema).items():
        if any(column.kind not in (kind, Kind.NONE) for column in table.columns_at(path)):
            typed_column(table, path, kind)  # Raises, with the row.
    batch = batch_from_block(table)
    return batch.select([f.name for f in schema.feature if f.name in batch.schema.names])


def _part(block: Block, rows: range) -> Block:
    """A copy, with the features that these rows have. Beam would pickle a slice's parent too."""
    part = block.take(np.arange(rows.start, rows.stop))
    return replace(part, columns=[column for column in part.columns if len(column.rows)])


def to_records(block: Block) -> Iterator[bytes | Rejected]:
    yield from _damage_of(block)
    yield from block.raw.tolist()


def _damage_of(block: Block) -> Iterator[Rejected]:
    for damage in block.damage:
        loss = "; the rest of the file is lost" if damage.rest_of_file else ""
        yield Rejected(damage.location, DataError(f"{damage}{loss}"))
