"""Sparse and ragged tensors as TensorFlow's serialized CompositeTensorVariant."""

from collections.abc import Sequence
from math import prod
from typing import Any, NamedTuple

import numpy as np
from google.protobuf.message import DecodeError

from ...core.errors import DataError
from ..columns import Strings
from .composite import RaggedTensor, SparseTensor, StaticShape
from .dense import STRING, Dense, Shape, StringTensor, as_dense, take
from .messages import TensorProto, TypeSpec, VariantData, split_content, with_length

_TYPE_NAME = "CompositeTensorVariant"
_VARIANT = 21
_SPARSE, _RAGGED = 1, 3

# A list shorter than its shape repeats its last value. Those repeats may take this much memory.
_MOST_REPEATED_BYTES = 64 << 20


class _Type(NamedTuple):
    number: int
    dtype: np.dtype
    field: str


_TYPES = [
    _Type(number, np.dtype(dtype), field)
    for number, dtype, field in [
        (1, "float32", "float_val"),
        (2, "float64", "double_val"),
        (3, "int32", "int_val"),
        (4, "uint8", "int_val"),
        (5, "int16", "int_val"),
        (6, "int8", "int_val"),
        (7, "object", "string_val"),
        (9, "int64", "int64_val"),
        (10, "bool", "bool_val"),
        (17, "uint16", "int_val"),
        (19, "float16", "half_val"),
        (22, "uint32", "uint32_val"),
        (23, "uint64", "uint64_val"),
    ]
]
_BY_NUMBER = {type_.number: type_ for type_ in _TYPES}
_BY_NAME = {type_.dtype.name: type_ for type_ in _TYPES}


def to_variant(tensor: SparseTensor | RaggedTensor) -> bytes:
    """What `tf.io.serialize_tensor` gives for the tensor's variant, whose spec has its `shape`.

    Examples:
        >>> lists = beamgauge.RaggedTensor([1, 2, 3], [[0, 2, 3]])
        >>> beamgauge.from_variant(beamgauge.to_variant(lists)) == lists
        True
    """
    if not isinstance(tensor, SparseTensor | RaggedTensor):
        raise TypeError(f"expected a SparseTensor or a RaggedTensor, not {type(tensor).__name__}")
    tensor.validate()
    if tensor.dtype.name not in _BY_NAME:
        raise DataError(f"a variant cannot hold values of {tensor.dtype}")
    data = VariantData(type_name=_TYPE_NAME, metadata={"type_spec_proto": _spec(tensor)})
    for component in tensor.components:
        type_, values = _BY_NAME[component.dtype.name], component.reshape(-1)
        if type_.field == "half_val":
            values = np.asarray(values, np.float16).view(np.uint16)
        proto = data.tensors.add(dtype=type_.number, tensor_shape=_shape_proto(component.shape))
        getattr(proto, type_.field).extend(values.tolist())
    content = with_length(data.SerializeToString())
    return TensorProto(dtype=_VARIANT, tensor_shape={}, tensor_content=content).SerializeToString()


def _shape_proto(shape: StaticShape) -> dict[str, Any]:
    return {"dim": [{"size": -1 if size is None else size} for size in shape]}


def _spec(tensor: SparseTensor | RaggedTensor) -> Any:
    state: list[dict[str, Any]] = [
        {"tensor_shape_value": _shape_proto(tensor.shape)},
        {"tensor_dtype_value": _BY_NAME[tensor.dtype.name].number},
    ]
    if isinstance(tensor, RaggedTensor):
        splits = _BY_NAME[tensor.nested_row_splits[0].dtype.name]
        state += [{"int64_value": tensor.ragged_rank}, {"tensor_dtype_value": splits.number}]
    is_sparse = isinstance(tensor, SparseTensor)
    return TypeSpec(
        type_spec_class=_SPARSE if is_sparse else _RAGGED,
        type_state={"tuple_value": {"values": state}},
        type_spec_class_name="SparseTensorSpec" if is_sparse else "RaggedTensorSpec",
        num_flat_components=len(tensor.components),
    )


def from_variant(data: bytes) -> Any:
    """The SparseTensor or RaggedTensor in a serialized variant, or the array of them."""
    try:
        outer = TensorProto.FromString(data)
        shape = _shape(outer)
        variants = [VariantData.FromString(item) for item in _items(outer, prod(shape))]
        _check_repeats([proto for variant in variants for proto in variant.tensors])
        return np.fromiter(map(_composite, variants), object).reshape(shape)[()]
    except (DecodeError, OverflowError, ValueError) as error:
        raise DataError(f"the bytes are not a sound {_TYPE_NAME}: {error}") from None


def _items(outer: Any, count: int) -> Sequence[bytes]:
    if outer.dtype != _VARIANT:
        raise DataError(f"its DataType is {outer.dtype}, not {_VARIANT}")
    if outer.tensor_content:
        return _strings(outer.tensor_content, count).tolist()
    if len(outer.variant_val) != count:
        raise DataError(f"it holds {len(outer.variant_val):,} variants for {count:,} places")
    return outer.variant_val


def _composite(variant: Any) -> SparseTensor | RaggedTensor:
    if variant.type_name != _TYPE_NAME:
        raise DataError(f"it holds a {variant.type_name!r}")
    spec = variant.metadata.type_spec_proto
    state = spec.type_state.tuple_value.values
    shape = None
    if state and not state[0].tensor_shape_value.unknown_rank:
        shape = tuple(None if d.size == -1 else d.size for d in state[0].tensor_shape_value.dim)

    parts = [_component(proto) for proto in variant.tensors]
    tensor: SparseTensor | RaggedTensor
    if spec.type_spec_class == _SPARSE and len(parts) == 3:
        tensor, structure = SparseTensor(*parts, shape=shape), parts[::2]
    elif spec.type_spec_class == _RAGGED and len(parts) > 1:
        tensor, structure = RaggedTensor(parts[0], parts[1:], shape=shape), parts[1:]
    else:
        raise DataError(
            f"type spec class {spec.type_spec_class} with {len(parts)} components "
            "is neither a sparse nor a ragged tensor"
        )
    tensor.validate()
    if any(a.dtype != b.dtype for a, b in zip(parts, tensor.components, strict=True)):
        raise DataError(f"its indices cannot be {' and '.join(str(p.dtype) for p in structure)}")
    # TensorFlow reads a spec that has nothing but its class.
    differs = state and state[1:] != _spec(tensor).type_state.tuple_value.values[1:]
    if differs or spec.num_flat_components not in (0, len(parts)):
        raise DataError("its type spec does not describe its components")
    return tensor


def _shape(proto: Any) -> Shape:
    shape = tuple(dim.size for dim in proto.tensor_shape.dim)
    if proto.tensor_shape.unknown_rank or len(shape) > 32 or any(size < 0 for size in shape):
        raise DataError("a shape is unknown, negative or of too many dimensions")
    return shape


def _type(proto: Any) -> _Type:
    if proto.dtype not in _BY_NUMBER:
        raise DataError(f"a component has the unsupported DataType {proto.dtype}")
    return _BY_NUMBER[proto.dtype]


def _check_repeats(protos: Sequence[Any]) -> None:
    total = 0
    for proto in protos:
        if not proto.tensor_content:
            listed, shape = getattr(proto, _type(proto).field), _shape(proto)
            text = len(listed[-1]) if listed and isinstance(listed[-1], bytes) else 0
            total += (prod(shape) - len(listed)) * (8 + text)
            if len(listed) > prod(shape) or total > _MOST_REPEATED_BYTES:
                raise DataError(f"a component of shape {shape} has {len(listed):,} values")


def _component(proto: Any) -> Dense:
    type_, shape = _type(proto), _shape(proto)
    if not (content := proto.tensor_content):
        return _listed_values(getattr(proto, type_.field), type_, prod(shape)).reshape(shape)
    if type_.dtype == STRING:
        return _strings(content, prod(shape)).reshape(shape)
    if len(content) != prod(shape) * type_.dtype.itemsize:
        raise DataError(f"a {type_.dtype} component of shape {shape} has {len(content):,} bytes")
    stored = np.uint8 if type_.field == "bool_val" else type_.dtype.newbyteorder("<")
    return np.frombuffer(content, stored).astype(type_.dtype).reshape(shape)


def _strings(content: bytes, count: int) -> StringTensor:
    return StringTensor(Strings(split_content(content, count), np.frombuffer(content, np.uint8)))


def _listed_values(listed: Sequence[Any], type_: _Type, count: int) -> Dense:
    """No values at all stand for zeros or empty strings."""
    if type_.dtype == STRING:
        values = as_dense(np.array(listed[:] or [b""], STRING))
    else:
        stored = np.uint16 if type_.field == "half_val" else type_.dtype
        values = np.array(listed[:] or [0], stored).view(type_.dtype)
    if len(values) == count:
        return values
    return take(values, np.minimum(np.arange(count), len(values) - 1))
