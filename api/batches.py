"""Files to batches of tensors, for a training loop."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from math import ceil
from os import PathLike
from typing import Self

import numpy as np
import pyarrow as pa
from tensorflow_metadata.proto.v0 import schema_pb2

from ..coders.arrow.dense import batch_from_block
from ..coders.blocks import Block
from ..coders.columns import Indices, int64_array
from ..coders.formats import choose_format
from ..coders.formats.format import Format, Piece, merge_inspections
from ..coders.formats.lakes import find_inputs
from ..coders.records import Origins
from ..coders.tensors.adapter import Plan
from ..coders.tensors.composite import Tensor
from ..core.errors import DataError, OptionError
from ..core.files import File, PathName
from ..core.kinds import Kind
from ..core.options import ReadOptions, Selection
from ..core.wording import listing


def iter_batches(
    pattern: PathName | Sequence[PathName],
    schema: schema_pb2.Schema,
    batch_size: int,
    *,
    names: Iterable[str] | None = None,
    shuffle: bool = False,
    seed: int = 0,
    shuffle_buffer: int = 10_000,
    shard: tuple[int, int] = (0, 1),
    drop_remainder: bool = False,
    read_options: ReadOptions | None = None,
) -> Iterator[dict[str, Tensor]]:
    """One pass over the files, as batches of tensors for a training loop.

    Args:
        pattern: Paths, folders or globs, of any format.
        schema: It lists or implies the tensors, as for `TensorAdapter`.
        batch_size: The records in each batch.
        names: Make only these tensors.
        shuffle: Order the files at random, and mix their records.
        seed: Which order to take.
        shuffle_buffer: About how many records are mixed at a time.
        shard: This reader's index, and the count of readers. Each record goes to exactly one of
            them, whatever their seeds.
        drop_remainder: Leave out a last batch that is short.
        read_options: How to read the files.

    Examples:
        >>> batches = beamgauge.iter_batches("prices.tfrecord", schema, batch_size=2)
        >>> [tensors["price"].shape for tensors in batches]
        [(2, 1), (1, 1)]
    """
    index, count = shard
    for name, value, least in [
        ("batch_size", batch_size, 1),
        ("shuffle_buffer", shuffle_buffer, 1),
        ("seed", seed, 0),
        ("the shard's index", index, 0),
        ("the count of shards", count, 1),
    ]:
        if not isinstance(value, int | np.integer) or value < least:
            raise OptionError(f"{name} must be a whole number of {least} or more, not {value!r}")
    if index >= count:
        raise OptionError(f"the shard's index counts from 0, so must be below {count}, not {index}")
    plan = Plan(schema, names)
    inputs = find_inputs([pattern] if isinstance(pattern, str | PathLike) else pattern)
    selection = Selection(only=frozenset(plan.columns), schema=schema)
    format_ = choose_format(inputs, read_options or ReadOptions(), selection)
    if Kind.NONE in plan.columns.values():  # A pass of its own, so that all shards agree on types.
        format_ = format_.with_types(merge_inspections(format_.inspect(list(map(Piece, inputs)))))

    random = np.random.default_rng([seed, index]) if shuffle else None
    parts = _read(format_, inputs, plan, shard, random)
    if random:
        parts = _shuffled(parts, shuffle_buffer, random)
    return _in_batches(parts, plan, batch_size, drop_remainder)


@dataclass(slots=True)
class _Rows:
    """Records that remember where they came from."""

    batch: pa.RecordBatch
    origins: Origins

    @classmethod
    def concat(cls, parts: Sequence[Self]) -> Self:
        origins = Origins.concat([part.origins for part in parts])
        tables = [pa.Table.from_batches([part.batch]) for part in parts]
        try:
            table = pa.concat_tables(tables, promote_options="permissive")
        except pa.ArrowException as error:
            raise DataError(f"{listing(origins.files)} have unlike columns: {error}") from None
        [batch] = table.combine_chunks().to_batches()
        return cls(batch, origins)

    def __len__(self) -> int:
        return len(self.origins.positions)

    def take(self, rows: Indices) -> "_Rows":
        return _Rows(self.batch.take(int64_array(rows)), self.origins.take(rows))

    def place(self, row: int) -> str:
        return str(self.origins[row])


def _read(
    format_: Format,
    inputs: Sequence[File],
    plan: Plan,
    shard: tuple[int, int],
    random: np.random.Generator | None,
) -> Iterator[_Rows]:
    """The shard's records. Readers take turns at a piece only if there are too few to go round."""
    index, count = shard
    cuts = ceil(count / len(inputs))
    pieces = [
        p for file in inputs for p in (format_.cut(file, cuts) if cuts > 1 else [Piece(file)])
    ]
    turn, first = divmod(index, len(pieces))
    readers, own = len(range(first, count, len(pieces))), pieces[first::count]
    if random:
        own = [own[i] for i in random.permutation(len(own))]
    for block in format_.read(own):
        for damage in block.damage:
            warnings.warn(f"skipped {damage}", stacklevel=2)
        rows = _rows_of(block, plan)
        yield rows if readers == 1 else rows.take(np.arange(turn, block.rows, readers))
        turn = (turn - block.rows) % readers


def _rows_of(block: Block, plan: Plan) -> _Rows:
    """Just the wanted columns, with nulls for those that a table lacks."""
    assert block.origins
    batch = batch_from_block(block, plan.columns)
    given = dict(zip(batch.schema.names, batch.columns, strict=True))
    wanted = {name: given.get(name, pa.nulls(block.rows)) for name, *_ in plan.columns}
    return _Rows(pa.RecordBatch.from_arrays(list(wanted.values()), list(wanted)), block.origins)


def _gathered(parts: Iterator[_Rows], held: list[_Rows], size: int) -> _Rows | None:
    """What is held and as many more parts as make up the size, or all that are left."""
    total = sum(map(len, held))
    while total < size and (part := next(parts, None)) is not None:
        held.append(part)
        total += len(part)
    return _Rows.concat([part for part in held if len(part)]) if total else None


def _shuffled(parts: Iterator[_Rows], size: int, random: np.random.Generator) -> Iterator[_Rows]:
    """Half a buffer stays behind after each mixing, to be mixed with the records that follow."""
    held: list[_Rows] = []
    while pool := _gathered(parts, held, size):
        order = random.permutation(len(pool))
        kept = size // 2 if len(pool) >= size else 0
        yield pool.take(order[kept:])
        held = [pool.take(order[:kept])]


def _in_batches(
    parts: Iterator[_Rows], plan: Plan, size: int, drop_remainder: bool
) -> Iterator[dict[str, Tensor]]:
    held: list[_Rows] = []
    while (pool := _gathered(parts, held, size)) and (len(pool) >= size or not drop_remainder):
        size = min(size, len(pool))  # A pool is short only at the end.
        columns, end = plan.read(pool.batch, pool.place), len(pool) // size * size
        for start in range(0, end, size):
            yield plan.build(lists.slice(start, start + size) for lists in columns)
        held = [pool.take(np.arange(end, len(pool)))]
