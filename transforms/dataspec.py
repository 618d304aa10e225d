"""Records to the dataspec of decision forests."""

from collections.abc import Iterable, Iterator
from dataclasses import KW_ONLY
from functools import reduce
from typing import Any

import apache_beam as beam
import pyarrow as pa
from apache_beam.transforms.window import GlobalWindows

from ..coders.blocks import Block
from ..coders.converting import Rejected, blocks_of_batch, salvage
from ..core.errors import OptionError
from ..core.options import Selection
from ..dataspec.describing import describe
from ..dataspec.guides import Guidance, Guide
from ..dataspec.messages import DataSpecification
from ..dataspec.summary import DataSpecState
from .transform import Transform, tally

# What a worker holds of exact counts before it hands them on.
_BUDGET_BYTES = 256 << 20
_PARTITIONS = 64


class InferDataSpec(Transform):
    """RecordBatches to their one DataSpecification. The arguments are those of `infer_dataspec`."""

    guide: Guide = None
    _: KW_ONLY
    label_name: str | None = None

    def expand(self, batches: beam.PCollection[pa.RecordBatch | Block]) -> beam.PCollection:
        if not batches.windowing.is_default():
            raise OptionError("a dataspec is of a whole data set: it needs the global window")
        guidance = Guidance(self.guide, self.label_name)
        if self._lenient:
            batches = batches | "Check" >> self._attempt(_sound, guidance).with_output_types(Any)
        parts = batches | "Summarize" >> beam.ParDo(_Summarize(guidance))
        nothing = batches.pipeline | "NoRecords" >> beam.Create([(0, DataSpecState())])
        return (
            (parts, nothing)
            | "EvenIfEmpty" >> beam.Flatten().with_output_types(tuple[int, Any])
            | "GroupParts" >> beam.GroupByKey()
            | "Prune" >> beam.Map(_prune, guidance)
            | "GroupAll" >> beam.GroupByKey()
            | "Describe" >> beam.Map(_describe, guidance).with_output_types(DataSpecification)
        )


def _sound(batch: pa.RecordBatch, guidance: Guidance) -> list[pa.RecordBatch | Rejected]:
    """By trial, since a summary cannot take back the part of a batch before a bad value."""

    def tried(rows: pa.RecordBatch) -> pa.RecordBatch:
        for block in blocks_of_batch(rows, Selection()):
            DataSpecState().add(block, guidance)
        return rows

    return salvage(tried, batch, lenient=True)


class _Summarize(beam.DoFn):
    """Summarizes a bundle, and hands the result on in parts that are keyed by hash."""

    def __init__(self, guidance: Guidance) -> None:
        self._guidance = guidance

    def start_bundle(self) -> None:
        self._summary = DataSpecState()

    def process(self, rows: Any) -> Iterator[tuple[int, Any]]:
        is_block = isinstance(rows, Block)
        blocks = [rows] if is_block else blocks_of_batch(rows, Selection())
        for block in blocks:
            self._summary.add(block, self._guidance)
        size = rows.stored_bytes if is_block else rows.nbytes
        tally("summarized", sum(block.rows for block in blocks), size)
        if self._summary.nbytes > _BUDGET_BYTES:
            yield from self._flush()

    def finish_bundle(self) -> Any:
        return map(GlobalWindows.windowed_value, self._flush())

    def _flush(self) -> Iterable[tuple[int, DataSpecState]]:
        summary, self._summary = self._summary, DataSpecState()
        return summary.split(_PARTITIONS)


def _prune(parts: tuple[int, Iterable[Any]], guidance: Guidance) -> tuple[int, Any]:
    return 0, reduce(DataSpecState.absorb, parts[1], DataSpecState()).settle(guidance)


def _describe(parts: tuple[int, Iterable[Any]], guidance: Guidance) -> Any:
    return describe(reduce(DataSpecState.absorb, parts[1], DataSpecState()), guidance)
