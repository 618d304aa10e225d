"""One schema for RecordBatches whose columns differ, such that no value changes."""

import json
from collections.abc import Collection, Iterable
from functools import partial, reduce

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..columns import int64_array, numbers_of, offsets_of
from .sparse import LISTS, plain

_TEXT = pa.large_string()


class Inexact(Exception):
    """Its argument names a column with a value that the wanted type would round or overflow."""


def common_schema(schemas: Iterable[pa.Schema], as_text: Collection[str] = ()) -> pa.Schema:
    """All their columns. Where those in `as_text` have unlike types of value, they are text."""
    types: dict[str, list[pa.DataType]] = {}
    for schema in schemas:
        for field in schema:
            types.setdefault(field.name, []).append(field.type)
    return pa.schema(
        (name, reduce(partial(_common_type, as_text=name in as_text), found))
        for name, found in types.items()
    )


def conformed(batch: pa.RecordBatch, schema: pa.Schema) -> pa.RecordBatch:
    """The batch with the columns of a common schema. Those that it lacks are nulls."""
    if batch.schema == schema:
        return batch
    given = dict(zip(batch.schema.names, batch.columns, strict=True))
    arrays = []
    for field in schema:
        try:
            arrays.append(cast(given.get(field.name, pa.nulls(len(batch))), field.type))
        except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
            raise Inexact(field.name) from None
    return pa.RecordBatch.from_arrays(arrays, schema=schema) if arrays else batch.select([])


def _common_type(a: pa.DataType, b: pa.DataType, as_text: bool) -> pa.DataType:
    if a == b or pa.types.is_null(b):
        return a
    if pa.types.is_null(a):
        return b
    a, b = (plain(pa.nulls(0, type_)).type for type_ in (a, b))
    if isinstance(a, LISTS) or isinstance(b, LISTS):  # A lone value is read as a list of one.
        a, b = (type_.value_type if isinstance(type_, LISTS) else type_ for type_ in (a, b))
        return pa.list_(_common_type(a, b, as_text))
    if pa.types.is_struct(a) and pa.types.is_struct(b):
        names = [field.name for field in (*a, *b)] if as_text else []
        return pa.struct(common_schema([pa.schema(a), pa.schema(b)], names))
    if a == b:
        return a
    if any(_is_binary(type_) for type_ in (a, b)):
        return pa.large_binary()
    return _TEXT if as_text else _wider(a, b)


def _wider(a: pa.DataType, b: pa.DataType) -> pa.DataType:
    pair = [pa.int8() if pa.types.is_boolean(type_) else type_ for type_ in (a, b)]
    if any(map(pa.types.is_floating, pair)) and any(map(pa.types.is_decimal, pair)):
        return _TEXT  # A cast from decimals to floats rounds without a word.
    try:
        schemas = [pa.schema([("", type_)]) for type_ in pair]
        return pa.unify_schemas(schemas, promote_options="permissive").field(0).type
    except pa.ArrowException:
        return _TEXT


def _is_binary(type_: pa.DataType) -> bool:
    return type_ in (pa.binary(), pa.large_binary()) or pa.types.is_fixed_size_binary(type_)


def cast(array: pa.Array, type_: pa.DataType) -> pa.Array:
    """To a type that is common to the array's and others. It raises rather than rounds."""
    if array.type == type_:
        return array
    if array.null_count == len(array):
        return pa.nulls(len(array), type_)
    if _is_empty_struct(array.type) and pa.types.is_map(type_):
        no_entries = int64_array(np.zeros(len(array) + 1)).cast(pa.int32())
        keys, items = pa.nulls(0, type_.key_type), pa.nulls(0, type_.item_type)
        return pa.MapArray.from_arrays(no_entries, keys, items, mask=array.is_null())
    if _is_empty_struct(type_):
        return structs([], type_, array.is_valid())
    array = plain(array)
    if isinstance(type_, pa.ListType):
        return _as_lists(array, type_)
    if pa.types.is_struct(type_):
        given = dict(zip((field.name for field in array.type), array.flatten(), strict=True))
        children = [cast(given.get(f.name, pa.nulls(len(array))), f.type) for f in type_]
        return structs(children, type_, array.is_valid())
    if type_ in (_TEXT, pa.large_binary()) and not _is_binary(array.type):
        if pa.types.is_struct(array.type):
            array = pa.array(map(_as_json, array.to_pylist()), _TEXT)
        array = array.cast(_TEXT)
    if pa.types.is_boolean(array.type):
        array = array.cast(pa.int8())
    return array.cast(type_)


def _is_empty_struct(type_: pa.DataType) -> bool:
    return pa.types.is_struct(type_) and not type_.num_fields


def structs(children: list[pa.Array], type_: pa.StructType, is_valid: pa.Array) -> pa.Array:
    """Unlike `StructArray.from_arrays`, it can make structs that have no fields."""
    validity = pc.and_(is_valid, is_valid).buffers()[1]  # A copy that starts at its first bit.
    return pa.Array.from_buffers(type_, len(is_valid), [validity], children=children)


def _as_lists(array: pa.Array, type_: pa.ListType) -> pa.Array:
    if isinstance(array.type, LISTS):
        lengths, items = pc.list_value_length(array).fill_null(0), array.flatten()
    else:
        lengths, items = array.is_valid(), array.drop_null()
    offsets = int64_array(offsets_of(numbers_of(lengths.cast(pa.int64()), np.int64)))
    items = cast(items, type_.value_type)
    return pa.ListArray.from_arrays(offsets.cast(pa.int32()), items, type_, mask=array.is_null())


def _as_json(value: object) -> str | None:
    return None if value is None else json.dumps(value, ensure_ascii=False, default=str)
