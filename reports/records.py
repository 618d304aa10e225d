"""Records as people read them."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..coders.blocks import Block
from ..coders.columns import Column
from ..coders.logical.values import as_numbers
from ..core.kinds import Kind
from ..core.locations import Location
from ..core.logical_types import show_value, unix_type
from ..core.paths import feature_order
from ..core.wording import cut
from ..summaries.logical_types import is_named_as_id

_MOST_VALUES = 20
_LONGEST_VALUE = 200


def record_lines(block: Block, row: int) -> Iterator[str]:
    yield block.place(row)
    columns = sorted(block.take(np.array([row])).columns, key=lambda c: feature_order(c.path))
    shown = [_typed(c, block) for c in columns if len(c.rows) and c.kind != Kind.STRUCT]
    names = [_name(column) for column in shown]
    types = [c.logical_type.name if c.logical_type else str(c.kind) for c in shown]
    name_width = min(max(map(len, names), default=0), 40)
    type_width = max(map(len, ["BYTES", *types]))
    for name, type_, column in zip(names, types, shown, strict=True):
        yield f"  {name:<{name_width}}  {type_:<{type_width}}  {_nested(column)}"


def _typed(column: Column, block: Block) -> Column:
    """The column as Unix times, if all of the block's values plainly are such."""
    whole = block.column(column.path, column.kind)
    if column.logical_type or column.kind != Kind.INT or whole is None or not len(whole.values):
        return column
    values = np.asarray(whole.values)
    times = (
        None if is_named_as_id(column.path) else unix_type(values.min().item(), values.max().item())
    )
    return column.replace(logical_type=times)


def _shown_values(column: Column) -> list[str]:
    if (
        column.logical_type
        and column.logical_type.name == "decimal"
        and column.typed_values is not None
    ):
        return [f"{exact:f}" for exact in column.typed_values.to_pylist()]
    numbers = as_numbers(column)
    column = numbers if len(numbers.values) == len(column.values) else column
    return [show_value(value, column.logical_type) for value in column.values.tolist()]


def head_command(location: Location, read_flags: Sequence[str]) -> list[str]:
    """The words after `beamgauge` that show a record, read as the run read it."""
    return ["head", location.file, f"--{location.unit}", str(location.position), *read_flags]


def _name(column: Column) -> str:
    name = ".".join(column.path)
    return name if name.isprintable() and name else repr(name)


def _nested(column: Column) -> str:
    items = [cut(value, _LONGEST_VALUE) for value in _shown_values(column)]
    sizes = [len(column.rows), *(level.items for level in column.levels[:-1])]
    for depth, level in reversed(list(enumerate(column.levels))):
        lists = ["null"] * sizes[depth]
        for index, slot in enumerate(level.slots.tolist()):
            part = items[level.offsets[index] : level.offsets[index + 1]]
            if len(part) > _MOST_VALUES:
                part[_MOST_VALUES:] = [f"… {len(part) - _MOST_VALUES:,} more"]
            lists[slot if depth else index] = f"[{', '.join(part)}]"
        items = lists
    return " ".join(items)
