"""Slice functions, which name their slices exactly as TFDV does."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

import pyarrow as pa

from ...profiling import slicing
from ..constants import DEFAULT_SLICE_KEY
from ..types import SlicedRecordBatch, SliceFunction


def get_feature_value_slicer(features: Mapping[Any, Iterable[Any] | None]) -> slicing.FeatureSlicer:
    """A slice for each combination of the features' values: those listed, or all for None."""
    facets = slicing.experimental_get_feature_value_slicer(features).facets
    return slicing.FeatureSlicer.of(replace(facet, spells_floats_out=True) for facet in facets)


experimental_get_feature_value_slicer = get_feature_value_slicer


def default_slicer(record_batch: pa.RecordBatch) -> Iterator[SlicedRecordBatch]:
    yield DEFAULT_SLICE_KEY, record_batch


def generate_slices(
    record_batch: pa.RecordBatch, slice_functions: Iterable[SliceFunction], **kwargs: Any
) -> Iterator[SlicedRecordBatch]:
    for function in slice_functions:
        yield from function(record_batch, **kwargs)
