"""JSON Lines: an object on each line.

A kernel reads the lines into sparse columns. Only a line that it refuses goes to Python's parser,
which says what is wrong with it, or writes it again in the usual way.
"""

import json
import re
import sys
import warnings
from collections import Counter
from collections.abc import Collection, Iterator
from functools import partial
from itertools import compress

import numpy as np
import pyarrow as pa

from .....core.locations import Damage
from .....core.paths import FeaturePath
from .....kernels import objects
from ....arrow.retyping import RetypedBlock
from ....arrow.sparse import is_wanted
from ....columns import Column, Indices, Strings
from ....lazy import LazyBatch
from ....logical.number_format import NumberFormat
from ....records import Origins, Records
from ..cell_types import inspect_strings_among_numbers
from ..evidence import Evidence, Rank
from ..table import Rows
from ..text import Layout, Lines, TextTable
from .shapes import Shape, batch_of, columns_of, paths_of

# Comments and arrays are not JSON Lines, but should be refused as that rather than as CSV.
_START = re.compile(rb'(\xef\xbb\xbf|\xff\xfe|\xfe\xff)?([#/`].*\n)*[\s\[]*\{\s*["}]')
_EXPECTED = "JSON Lines has a whole object on each line"
# Sparse lines may yet be wanted as a RecordBatch, which has a cell for each name in each row.
_MOST_CELLS = 1 << 25


class JsonLines(TextTable):
    name = "jsonl"
    advice_on_words = "Write numbers without quotes and null for no value, or give a schema"

    @classmethod
    def recognizes(cls, head: bytes) -> bool:
        return bool(_START.match(head.replace(b"\0", b"")))  # In UTF-16 too.

    @property
    def number_format(self) -> NumberFormat:
        return NumberFormat()

    def parse(self, lines: Lines, layout: Layout) -> Iterator[Rows]:
        texts = Records(np.frombuffer(lines.scan.text, np.uint8), lines.starts, lines.ends)
        todo = np.arange(len(texts))
        rewritten: set[int] = set()
        damage: list[Damage] = []
        while len(todo):
            some = texts.take(todo)
            count, faults, shapes = objects.parse(some, self.selection.max_features, _MOST_CELLS)
            if faults:
                causes = {int(todo[index]): fault for index, fault in faults}
                texts, refused = self._rewrite_unusual(texts, causes, rewritten)
                damage += [Damage(lines.location(line), why) for line, why in refused.items()]
                todo = np.setdiff1d(todo, list(refused))
                continue
            as_read = LazyBatch(partial(_batch, some), np.arange(count))
            positions, todo = lines.first.position + todo[:count], todo[count:]
            end = lines.location(int(todo[0]) if len(todo) else len(lines.kept))
            due = sorted(found for found in damage if found.location < end)
            damage = [found for found in damage if found.location >= end]
            yield Rows(positions=positions, damage=due, as_read=as_read, shapes=shapes)
        if damage:
            yield Rows(damage=sorted(damage))

    def inspect_rows(
        self, rows: Rows, origins: Origins, decided: Collection[str]
    ) -> dict[FeaturePath, Evidence | None]:
        shapes = list(map(Shape._make, rows.shapes))
        paths = paths_of(shapes)
        wanted = [path[0] not in decided and is_wanted(path, self.selection.only) for path in paths]
        inspection: dict[FeaturePath, Evidence | None] = {}

        def note(path: FeaturePath, evidence: Evidence | None) -> None:
            earlier = inspection.get(path)
            inspection[path] = earlier | evidence if earlier and evidence else earlier or evidence

        for number, (shape, path) in enumerate(zip(shapes, paths, strict=True)):
            if wanted[number] and shape.holds != objects.OBJECTS:
                wanted[number] = bool(shape.forms_seen & objects.STRING)
                note(path, None if wanted[number] else _inspect_numbers(shape))
        columns = columns_of(shapes, wanted)
        for shape, column in zip(compress(shapes, wanted), columns, strict=True):
            if shape.forms_seen & (objects.INTEGER | objects.REAL):
                note(column.path, _inspect_mixed(shape, column, origins))
            else:
                note(column.path, self.inspect_column(column, origins))
        return inspection

    def block(self, rows: Rows, origins: Origins) -> RetypedBlock:
        if rows.as_read is None:
            return super().block(rows, origins)
        shapes = list(map(Shape._make, rows.shapes))
        paths, count = paths_of(shapes), len(rows.positions)
        if count == 1 and _is_a_frame_by_column(paths):
            warnings.warn(
                f"{origins[0]}: this one record looks like a whole frame, as pandas' to_json "
                "writes it by default; write it with orient='records' and lines=True",
                stacklevel=2,
            )
        wanted = [is_wanted(path, self.selection.only) for path in paths]
        passed_over = tuple(
            path
            for shape, path, is_read in zip(shapes, paths, wanted, strict=True)
            if not is_read and (shape.parent < 0 or wanted[shape.parent])
        )
        columns = self.retyping.columns(columns_of(shapes, wanted, self.retyping.array), count)
        source = rows.as_read.then(self.retyping.batch)
        return RetypedBlock(
            count, columns, source, origins, passed_over=passed_over, as_read=rows.as_read
        )

    def _rewrite_unusual(
        self, texts: Records, faults: dict[int, int], rewritten: set[int]
    ) -> tuple[Records, dict[int, str]]:
        """The texts with the unusual lines written again, once; and why the others are refused."""
        refused, new_texts = {}, {}
        faulty = texts.take(np.array(list(faults))).tolist()
        for (line, fault), text in zip(faults.items(), faulty, strict=True):
            if fault == objects.TOO_DEEP:
                refused[line] = f"the object is nested more than {objects.DEEPEST} deep"
            elif fault == objects.TOO_WIDE:
                refused[line] = (
                    f"the object has more than {self.selection.max_features:,} features; "
                    "if that is meant, raise max_features (--max-features)"
                )
            elif line in rewritten:
                refused[line] = "the object has a list that mixes values, lists and objects"
            else:
                try:
                    new_texts[line] = _in_usual_form(text)
                except ValueError as error:
                    refused[line] = f"{_EXPECTED}, but {error}"
        if new_texts:
            rewritten.update(new_texts)
            sources = np.arange(len(texts))
            sources[list(new_texts)] = len(texts) + np.arange(len(new_texts))
            texts = Records.concat([texts, Records.of(new_texts.values())]).take(sources)
        return texts, refused


def _is_a_frame_by_column(paths: list[FeaturePath]) -> bool:
    """Whether every field is an object, and they all have the same row numbers for names."""
    names = [path[0] for path in paths if len(path) == 1]
    rows = Counter(path[1] for path in paths if len(path) == 2)
    return len(rows) > 1 and all(row.isdigit() and n == len(names) for row, n in rows.items())


def _in_usual_form(line: bytes) -> bytes:
    """Of a name that is given twice, the last value stands."""
    if line.lstrip().startswith(b"["):
        raise ValueError("this is a JSON array; convert it, as with jq -c '.[]'")
    try:
        value = json.loads(line.decode())
    except (ValueError, RecursionError) as error:
        raise ValueError(f"this is not JSON ({getattr(error, 'msg', error)})") from None
    if not isinstance(value, dict):
        raise ValueError("this is another kind of value")
    return json.dumps(value).encode()


def _inspect_numbers(shape: Shape) -> Evidence | None:
    forms = shape.forms_seen
    if not forms:
        return None
    whole = Rank.LONG_ID if forms & objects.LONG else Rank.INT
    rank = Rank.FLOAT if forms & objects.REAL else whole
    return Evidence(
        rank, excess_numbers=len(shape.slots), has_long_integers=shape.has_long_integers
    )


def _inspect_mixed(shape: Shape, column: Column, origins: Origins) -> Evidence:
    assert isinstance(column.values, Strings)
    strings = np.flatnonzero(shape.forms == objects.STRING)
    places, numbers = origins.take(column.rows_of_values(strings)), len(shape.forms) - len(strings)
    return inspect_strings_among_numbers(column.values[strings], places, numbers)


def _batch(texts: Records, rows: Indices) -> pa.RecordBatch:
    """They are parsed again, so that its types are those of these rows alone."""
    _, _, shapes = objects.parse(texts.take(rows), sys.maxsize, sys.maxsize)
    return batch_of(list(map(Shape._make, shapes)), len(rows))
