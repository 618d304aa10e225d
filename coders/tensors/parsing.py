"""Serialized Examples and SequenceExamples to tensors, by TensorFlow's rules."""

import sys
from bisect import bisect_left
from collections.abc import Iterable, Mapping
from typing import TypeAlias

import numpy as np
import pyarrow as pa

from ...core.errors import DataError, OptionError
from ...core.kinds import Kind
from ...core.paths import ROOT, SEQUENCE, FeaturePath
from ..blocks import Block
from ..decoding import decode_block
from ..records import Records
from .composite import Tensor
from .features import Feature, FixedLenFeature, FixedLenSequenceFeature, SparseFeature
from .lists import lists_in_block

Features: TypeAlias = Mapping[str, Feature]
Tensors: TypeAlias = dict[str, Tensor]
_Inputs: TypeAlias = dict[str, list[tuple[FeaturePath, Kind]]]


def parse_examples(records: Iterable[bytes] | pa.Array, features: Features) -> Tensors:
    """A tensor for each feature, as `tf.io.parse_example` gives."""
    for name, feature in features.items():
        if isinstance(feature, FixedLenSequenceFeature) and not feature.allow_missing:
            raise OptionError(f"{name!r}: in an Example, {feature} needs allow_missing=True")
    inputs = _inputs(features, ROOT)
    return _build(_decode(Records.of(records), _paths(inputs)), features, inputs)


def parse_sequence_examples(
    records: Iterable[bytes] | pa.Array,
    context_features: Features | None = None,
    sequence_features: Features | None = None,
) -> tuple[Tensors, Tensors, dict[str, np.ndarray]]:
    """As `tf.io.parse_sequence_example`: the context's tensors, the feature lists' tensors, and
    each record's number of steps for every FixedLenSequenceFeature."""
    context, sequences = context_features or {}, sequence_features or {}
    for name, feature in context.items():
        if isinstance(feature, FixedLenSequenceFeature | SparseFeature):
            raise OptionError(f"{name!r}: a context cannot have a {type(feature).__name__}")
    for name, feature in sequences.items():
        if isinstance(feature, FixedLenFeature | SparseFeature):
            raise OptionError(f"{name!r}: a feature list cannot be a {type(feature).__name__}")
        if isinstance(feature, FixedLenSequenceFeature) and feature.default_value is not None:
            raise OptionError(f"{name!r}: a feature list cannot have a default value")
    in_context, in_sequences = _inputs(context, ROOT), _inputs(sequences, SEQUENCE)

    serialized = Records.of(records)
    block = _decode(serialized, _paths(in_context) + _paths(in_sequences))
    for name, feature in context.items():
        if isinstance(feature, FixedLenFeature):
            _refuse_kindless(block, serialized, ROOT.child(name))
    steps = {
        name: lists_in_block(block, *in_sequences[name][0]).lengths(0)
        for name, feature in sequences.items()
        if isinstance(feature, FixedLenSequenceFeature)
    }
    return _build(block, context, in_context), _build(block, sequences, in_sequences), steps


def _inputs(features: Features, parent: FeaturePath) -> _Inputs:
    inputs: _Inputs = {}
    uses: dict[str, tuple[str, Kind]] = {}
    for name, feature in features.items():
        if not isinstance(name, str) or not isinstance(feature, Feature):
            raise OptionError(
                f"features must map names to beamgauge's specs, not {name!r} to {feature!r}"
            )
        inputs[name] = []
        for key, kind in feature._inputs(name):
            family, first_kind = uses.setdefault(key, (feature._family, kind))
            if (family, first_kind) != (feature._family, kind):
                raise OptionError(
                    f"feature {key!r} is asked for both as {family} {first_kind} "
                    f"and as {feature._family} {kind}"
                )
            inputs[name].append((parent.child(key), kind))
    return inputs


def _paths(inputs: _Inputs) -> list[FeaturePath]:
    return [path for listed in inputs.values() for path, _ in listed]


def _decode(records: Records, paths: list[FeaturePath]) -> Block:
    if not paths:
        raise OptionError("there are no features to parse")
    has_lists = any(len(path) > 1 for path in paths)
    return decode_block(records, feature_lists=has_lists, only=paths, max_features=sys.maxsize)


def _build(block: Block, features: Features, inputs: _Inputs) -> Tensors:
    return {
        name: feature._build(*[lists_in_block(block, *source) for source in inputs[name]])
        for name, feature in features.items()
    }


def _refuse_kindless(block: Block, records: Records, path: FeaturePath) -> None:
    """A block tells that some record has the key with no kind, but not which, so that is sought."""

    def is_reached_by(row: int) -> bool:
        return bool(_decode(records.take(np.arange(row + 1)), [path]).column(path, Kind.NONE))

    if block.column(path, Kind.NONE):
        row = bisect_left(range(block.rows), True, key=is_reached_by)
        raise DataError(
            f"{block.place(row)}: feature {str(path)!r} has no kind; "
            "in a context, only a feature that is left out counts as missing"
        )
