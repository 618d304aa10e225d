"""Serialized Examples and SequenceExamples to tensors, by TensorFlow's rules."""

import sys
from bisect import bisect_left
from collections.abc import Iterable, Mapping
from typing import TypeAlias

import numpy as np
import pyarrow as pa

from ...core.errors import DataError, OptionError, require
from ...core.kinds import Kind
from ...core.paths import ROOT, SEQUENCE, FeaturePath
from ..blocks import Block
from ..decoding import decode_block
from ..records import Records
from .composite import Tensor
from .features import Feature, FixedLenFeature, FixedLenSequenceFeature, Request, SparseFeature

Features: TypeAlias = Mapping[str, Feature]
Tensors: TypeAlias = dict[str, Tensor]


def parse_examples(records: Iterable[bytes] | pa.Array, features: Features) -> Tensors:
    """A tensor for each feature, as `tf.io.parse_example` gives.

    Args:
        records: Serialized Examples.
        features: For each name, how to parse it: a `FixedLenFeature` or its like.

    Examples:
        >>> wanted = {"price": beamgauge.FixedLenFeature([], "float32")}
        >>> beamgauge.parse_examples(records, wanted)["price"].tolist()
        [9.5, 12.0, -1.0]
    """
    for name, feature in require(features, Mapping).items():
        if isinstance(feature, FixedLenSequenceFeature) and not feature.allow_missing:
            raise OptionError(f"{name!r}: in an Example, {feature} needs allow_missing=True")
    request = Request(features, ROOT)
    return request.tensors(_decode(Records.of(records), request.paths))


def parse_sequence_examples(
    records: Iterable[bytes] | pa.Array,
    context_features: Features | None = None,
    sequence_features: Features | None = None,
) -> tuple[Tensors, Tensors, dict[str, np.ndarray]]:
    """Tensors of SequenceExamples, as `tf.io.parse_sequence_example` gives.

    Args:
        records: Serialized SequenceExamples.
        context_features: For each name in the context, how to parse it.
        sequence_features: The same for the feature lists.

    Returns:
        The context's tensors, the feature lists' tensors, and each record's number of steps for
        every FixedLenSequenceFeature.

    Examples:
        >>> wanted = {"price": beamgauge.FixedLenFeature([], "float32")}
        >>> context, sequences, steps = beamgauge.parse_sequence_examples(records, wanted)
        >>> context["price"].shape
        (3,)
    """
    context, sequences = (require(f or {}, Mapping) for f in (context_features, sequence_features))
    for name, feature in context.items():
        if isinstance(feature, FixedLenSequenceFeature | SparseFeature):
            raise OptionError(f"{name!r}: a context cannot have a {type(feature).__name__}")
    for name, feature in sequences.items():
        if isinstance(feature, FixedLenFeature | SparseFeature):
            raise OptionError(f"{name!r}: a feature list cannot be a {type(feature).__name__}")
        if isinstance(feature, FixedLenSequenceFeature) and feature.default_value is not None:
            raise OptionError(f"{name!r}: a feature list cannot have a default value")
    in_context, in_sequences = Request(context, ROOT), Request(sequences, SEQUENCE)

    serialized = Records.of(records)
    block = _decode(serialized, in_context.paths + in_sequences.paths)
    for name, feature in context.items():
        if isinstance(feature, FixedLenFeature):
            _refuse_kindless(block, serialized, ROOT.child(name))
    steps = {
        name: in_sequences.lists(block, name)[0].lengths(0)
        for name, feature in sequences.items()
        if isinstance(feature, FixedLenSequenceFeature)
    }
    return in_context.tensors(block), in_sequences.tensors(block), steps


def _decode(records: Records, paths: list[FeaturePath]) -> Block:
    if not paths:
        raise OptionError("there are no features to parse")
    has_lists = max(map(len, paths)) > 1
    return decode_block(records, feature_lists=has_lists, only=paths, max_features=sys.maxsize)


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
