"""Records as people read them."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..coders.blocks import Block
from ..coders.columns import Column
from ..core.kinds import Kind
from ..core.locations import Location
from ..core.paths import feature_order
from ..core.wording import cut, show

_MOST_VALUES = 20
_LONGEST_VALUE = 200


def record_lines(block: Block, row: int) -> Iterator[str]:
    yield block.place(row)
    columns = sorted(block.take(np.array([row])).columns, key=lambda c: feature_order(c.path))
    shown = [(_name(c), c) for c in columns if len(c.rows) and c.kind != Kind.STRUCT]
    width = min(max((len(name) for name, _ in shown), default=0), 40)
    for name, column in shown:
        yield f"  {name:<{width}}  {column.kind!s:<5}  {_nested(column)}"


def head_command(location: Location, read_flags: Sequence[str]) -> list[str]:
    """The words after `beamgauge` that show a record, read as the run read it."""
    return ["head", location.file, f"--{location.unit}", str(location.position), *read_flags]


def _name(column: Column) -> str:
    name = ".".join(column.path)
    return name if name.isprintable() and name else repr(name)


def _nested(column: Column) -> str:
    items = [cut(show(value), _LONGEST_VALUE) for value in column.values.tolist()]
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
