"""The families of constraints, a module each.

A family has `FIELDS`, the fields of the schema that it checks, and gives its constraints through
`of_feature(declared)`, `of_schema(context)` or both.
"""

from types import ModuleType

from . import comparators, dataset, features, presence, shapes, uniques, unknown
from .domains import (
    booleans,
    embeddings,
    formats,
    language,
    logical_types,
    media,
    numbers,
    strings,
    times,
)
from .relations import composites, derived, sequences, tensors

FAMILIES: tuple[ModuleType, ...] = (
    dataset,
    features,
    presence,
    shapes,
    strings,
    numbers,
    booleans,
    embeddings,
    formats,
    logical_types,
    times,
    media,
    language,
    uniques,
    sequences,
    composites,
    tensors,
    derived,
    comparators,
    unknown,
)

# The fields that demand nothing of the data.
DESCRIPTIVE = """
    Schema.annotation Annotation.comment Annotation.extra_metadata
    Schema.represent_variable_length_as_ragged FixedShape.Dim.name BoolDomain.name
    StringDomain.is_categorical FloatDomain.embedding_type SequenceMetadata.sequential_status
    TensorRepresentation.RaggedTensor.row_partition_dtype
"""
