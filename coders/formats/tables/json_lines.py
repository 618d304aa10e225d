"""JSON Lines: an object on each line.

Arrow refuses a whole chunk for one bad line, or for a field that changes its type. Only such a
chunk is gone through line by line.
"""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.json

from ...columns import Indices, Strings
from ...logical.spelling import Spelling
from .json_extent import portions
from .text import Fault, Layout, Lines, Parsed, TextTable, joined

# Comments and arrays are not JSON Lines, but should be refused as that rather than as CSV.
_START = re.compile(rb'(\xef\xbb\xbf|\xff\xfe|\xfe\xff)?([#/`].*\n)*[\s\[]*\{\s*["}]')
_EXPECTED = "JSON Lines has a whole object on each line"


class JsonLines(TextTable):
    name = "jsonl"

    @classmethod
    def recognizes(cls, head: bytes) -> bool:
        return bool(_START.match(head.replace(b"\0", b"")))  # In UTF-16 too.

    @property
    def spelling(self) -> Spelling:
        return Spelling()

    def parse(self, lines: Lines, layout: Layout) -> Iterator[Parsed | Fault]:
        for part in portions(lines.texts, np.arange(len(lines.texts)), self.selection.max_features):
            if isinstance(part, Fault):
                yield part
                continue
            texts = Strings(lines.texts.offsets[part[0] : part[-1] + 2], lines.texts.data)
            try:
                yield Parsed(_batch(texts), part)
            except pa.ArrowException:
                yield from _line_by_line(texts.tolist(), int(part[0]))


def _batch(texts: Strings) -> pa.RecordBatch:
    unindented = pc.ascii_ltrim_whitespace(texts.to_arrow().view(pa.large_string()))
    if not pc.all(pc.starts_with(unindented, "{")).as_py():  # Arrow takes `null` for a row.
        raise pa.ArrowInvalid("a line does not start with an object")
    reading = pyarrow.json.ReadOptions(use_threads=False, block_size=len(texts.data) + 1)
    table = pyarrow.json.read_json(joined(texts), reading)
    fields = pa.struct(table.schema)
    if _without_times(fields) != fields or not _is_valid(table):
        parsing = pyarrow.json.ParseOptions(explicit_schema=pa.schema(_without_times(fields)))
        table = pyarrow.json.read_json(joined(texts), reading, parsing)
        table.validate()
    if len(table) != len(texts):
        raise pa.ArrowInvalid("the lines are not one object each")
    [batch] = table.combine_chunks().to_batches()
    return batch


def _is_valid(table: pa.Table) -> bool:
    """Arrow miscounts the nulls in a list until it knows the list's type."""
    try:
        table.validate()
    except pa.ArrowInvalid:
        return False
    return True


def _without_times(type_: pa.DataType) -> pa.DataType:
    """Arrow takes strings for times if all those of one chunk look so."""
    if pa.types.is_struct(type_):
        return pa.struct([(field.name, _without_times(field.type)) for field in type_])
    if pa.types.is_list(type_):
        return pa.list_(_without_times(type_.value_type))
    return pa.string() if pa.types.is_timestamp(type_) else type_


def _line_by_line(texts: list[bytes], first: int) -> Iterator[Parsed | Fault]:
    objects: dict[int, dict[str, Any]] = {}
    for line, text in enumerate(texts, first):
        try:
            value = json.loads(text.decode())
        except (ValueError, RecursionError) as error:
            yield Fault(line, f"{_EXPECTED}, but this is not JSON ({getattr(error, 'msg', error)})")
            continue
        if isinstance(value, dict):
            objects[line] = value
        else:
            yield Fault(line, f"{_EXPECTED}, but this is another kind of value")

    types: dict[tuple[str, ...], set[type]] = defaultdict(set)
    _map_leaves(list(objects.values()), lambda path, value: types[path].add(type(value)))

    def widened(path: tuple[str, ...], value: Any) -> Any:
        if str in types[path] and not isinstance(value, str):
            return json.dumps(value).removesuffix(".0")  # As Arrow writes it.
        return int(value) if isinstance(value, bool) and len(types[path]) > 1 else value

    rewritten = [f"{json.dumps(_map_leaves(o, widened))}\n".encode() for o in objects.values()]
    if rewritten:
        yield from _in_halves(rewritten, np.array(list(objects)))


def _map_leaves(value: Any, change: Callable[..., Any], path: tuple[str, ...] = ()) -> Any:
    if isinstance(value, dict):
        return {key: _map_leaves(item, change, (*path, key)) for key, item in value.items()}
    if isinstance(value, list):
        items = [_map_leaves(item, change, path) for item in value]
        return items if any(item is not None for item in value) else []  # See `_is_valid`.
    return None if value is None else change(path, value)


def _in_halves(texts: list[bytes], lines: Indices) -> Iterator[Parsed | Fault]:
    """No one batch can hold a field that is a list or an object in only some of its lines."""
    try:
        yield Parsed(_batch(Strings.of(texts)), lines)
    except pa.ArrowException as error:
        if len(texts) == 1:
            cause = str(error).removesuffix(" in row 0")
            yield Fault(int(lines[0]), f"the object cannot be read ({cause})")
        else:
            half = len(texts) // 2
            yield from _in_halves(texts[:half], lines[:half])
            yield from _in_halves(texts[half:], lines[half:])
