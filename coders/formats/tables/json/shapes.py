"""What the JSON kernel gives, as sparse columns or as a RecordBatch."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from .....core.errors import DataError
from .....core.kinds import Kind
from .....core.paths import ROOT, FeaturePath
from .....kernels.layout import MAX_DEPTH
from .....kernels.objects import BOOLEAN, INTEGER, LONG, OBJECTS, REAL, STRING
from ....arrow.sparse import logical_type_of, values_of
from ....arrow.unifying import cast, common_schema, structs
from ....columns import (
    NO_VALUES,
    Column,
    Indices,
    Level,
    Strings,
    arrow_array,
    counting,
    int64_array,
)
from ....logical.number_format import EXACT_IN_A_FLOAT


class Shape(NamedTuple):
    """The values of one field that are alike: scalars or objects, in lists of one depth."""

    parent: int  # The shape of the objects that have the field; -1 for the lines themselves.
    name: str
    holds: int
    levels: list[tuple[Indices, Indices]]  # The outermost slots are the parent's objects.
    slots: Indices  # Of the values that are not null.
    forms_seen: int
    forms: np.ndarray
    numbers: np.ndarray
    text: np.ndarray

    @property
    def has_long_integers(self) -> bool:
        if not self.forms_seen & INTEGER:
            return bool(self.forms_seen & LONG)
        integers = (
            self.numbers if self.forms_seen == INTEGER else self.numbers[self.forms == INTEGER]
        )
        largest = max(int(integers.max()), -int(integers.min()))
        return largest >= EXACT_IN_A_FLOAT or bool(self.forms_seen & LONG)

    def scalars(self) -> pa.Array:
        """In the narrowest type that holds them all exactly, which at worst is text."""
        seen = self.forms_seen
        if not seen:
            return pa.nulls(0)
        if not seen & ~(LONG | STRING):
            return _texts(self.numbers, self.text)
        if seen in (INTEGER, BOOLEAN, REAL):
            return _numbers(self.numbers, seen)
        if seen == INTEGER | BOOLEAN:
            return _numbers(self.numbers, INTEGER)
        if not seen & (LONG | STRING):
            is_real = self.forms == REAL
            reals = np.where(is_real, self.numbers.view(np.float64), self.numbers)
            if np.abs(reals[~is_real]).max() < EXACT_IN_A_FLOAT:
                return arrow_array(reals)
        groups = {form: np.flatnonzero(self.forms == form) for form in (INTEGER, BOOLEAN, REAL)}
        parts = [_numbers(self.numbers[at], f).cast(pa.large_string()) for f, at in groups.items()]
        texts = np.flatnonzero(self.forms >= LONG)
        parts.append(_texts(self.numbers[texts], self.text))
        order = np.argsort(np.concatenate([*groups.values(), texts]))
        return pa.concat_arrays(parts).take(int64_array(order))


def _numbers(numbers: np.ndarray, form: int) -> pa.Array:
    array = arrow_array(numbers.view(np.float64) if form == REAL else numbers)
    return array.cast(pa.bool_()) if form == BOOLEAN else array


def _texts(ends: Indices, text: np.ndarray) -> pa.Array:
    return Strings(np.concatenate([[0], ends]), text).to_arrow().view(pa.large_string())


def paths_of(shapes: Sequence[Shape]) -> list[FeaturePath]:
    paths: list[FeaturePath] = []
    for shape in shapes:
        paths.append((paths[shape.parent] if shape.parent >= 0 else ROOT).child(shape.name))
    return paths


def columns_of(
    shapes: Sequence[Shape],
    wanted: Sequence[bool],
    retype: Callable[[FeaturePath, pa.Array], pa.Array] = lambda _, scalars: scalars,
) -> Iterator[Column]:
    """A column for each wanted shape, whose parents must be wanted too."""
    rows_of_objects: dict[int, Indices] = {}
    for number, (shape, path) in enumerate(zip(shapes, paths_of(shapes), strict=True)):
        if not wanted[number]:
            continue
        if len(shape.levels) >= MAX_DEPTH:
            raise DataError(f"the lists of {str(path)!r} are nested {MAX_DEPTH} deep or more")
        levels = _levels(shape, rows_of_objects.get(shape.parent))
        if shape.holds == OBJECTS:
            column = Column(path, Kind.STRUCT, levels, NO_VALUES)
            rows_of_objects[number] = column.value_rows()
        else:
            # Lists with nothing in them may turn out to hold lists, so they are given no type.
            scalars, is_blank = shape.scalars(), shape.levels and not shape.forms_seen
            scalars = scalars if is_blank else retype(path, scalars)
            kind, values = values_of(path, scalars)
            column = Column(path, kind, levels, values, logical_type_of(scalars.type))
        yield column


def _levels(shape: Shape, rows_of_parents: Indices | None) -> tuple[Level, ...]:
    levels = list(map(Level._make, shape.levels))
    if not levels:
        levels.append(Level(shape.slots, counting(len(shape.slots) + 1)))
    elif len(shape.slots) < levels[-1].items:  # A null in a list is no value.
        levels[-1] = levels[-1]._replace(offsets=shape.slots.searchsorted(levels[-1].offsets))
    if rows_of_parents is not None:
        levels[0] = levels[0]._replace(slots=rows_of_parents[levels[0].slots])
    return tuple(levels)


def batch_of(shapes: Sequence[Shape], rows: int) -> pa.RecordBatch:
    members: dict[int, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for number, shape in enumerate(shapes):
        members[shape.parent][shape.name].append(number)

    def objects(number: int, count: int) -> pa.Array:
        arrays = {name: field(numbers, count) for name, numbers in members[number].items()}
        type_ = pa.struct({name: array.type for name, array in arrays.items()})
        all_valid = arrow_array(np.ones(count, np.uint8)).cast(pa.bool_())
        return structs(list(arrays.values()), type_, all_valid)

    def field(numbers: list[int], count: int) -> pa.Array:
        slots, arrays = zip(*map(values, numbers), strict=True)
        if len(arrays) == 1:
            return _spread(arrays[0], slots[0], count)
        [common] = common_schema((pa.schema([("", array.type)]) for array in arrays), [""])
        array = pa.concat_arrays([cast(array, common.type) for array in arrays])
        return _spread(array, np.concatenate(slots), count)

    def values(number: int) -> tuple[Indices, pa.Array]:
        """Those of a shape that are not null, and their slots."""
        shape = shapes[number]
        slots = shape.slots
        array = objects(number, len(slots)) if shape.holds == OBJECTS else shape.scalars()
        if array.type == pa.large_string():
            array = array.cast(pa.string())
        for outer_slots, offsets in reversed(shape.levels):
            items = _spread(array, slots, int(offsets[-1]))
            array = pa.ListArray.from_arrays(int64_array(offsets).cast(pa.int32()), items)
            slots = outer_slots
        return slots, array

    return pa.RecordBatch.from_struct_array(objects(-1, rows))


def _spread(array: pa.Array, slots: Indices, count: int) -> pa.Array:
    """Each item in its slot, and nulls in the others."""
    if len(slots) == count and (slots[1:] > slots[:-1]).all():
        return array
    sources = np.full(count, -1)
    sources[slots] = np.arange(len(slots))
    return array.take(arrow_array(sources, sources >= 0))
