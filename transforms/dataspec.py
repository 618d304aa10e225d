"""Records to the dataspec of decision forests."""

from collections.abc import Iterator
from dataclasses import KW_ONLY
from typing import Any

import apache_beam as beam
import pyarrow as pa

from ..coders.blocks import Block
from ..coders.converting import Rejected, blocks_of_batch, salvage
from ..core.errors import OptionError
from ..dataspec.aggregator import DataSpecAggregator
from ..dataspec.describing import describe
from ..dataspec.guides import Guidance, Guide
from ..dataspec.messages import DataSpecification
from .base.accumulating import Accumulate
from .base.transform import Transform, tally


class InferDataSpec(Transform):
    """RecordBatches to their one DataSpecification.

    Args:
        guide: A DataSpecificationGuide, ours or ydf's, or the path of one.
        label_name: The column of classes, which is categorical and never pruned.

    Examples:
        >>> with beam.Pipeline("FnApiRunner") as p:
        ...     dataspec = p | beam.Create([batch]) | beamgauge.InferDataSpec()
        ...     _ = dataspec | beam.Map(lambda spec: print(len(spec.columns)))
        2
    """

    guide: Guide = None
    _: KW_ONLY
    label_name: str | None = None

    _suits_dask = True

    def expand(self, batches: beam.PCollection[pa.RecordBatch]) -> beam.PCollection:
        if not batches.windowing.is_default():
            raise OptionError("a dataspec is of a whole data set: it needs the global window")
        guidance = Guidance(self.guide, self.label_name)
        aggregator = DataSpecAggregator(guidance)
        if self._lenient:
            batches = batches | "Check" >> self._attempt(_sound, aggregator).with_output_types(Any)
        return (
            batches
            | "ToBlocks" >> beam.FlatMap(_blocks, aggregator).with_output_types(Block)
            | "Accumulate" >> Accumulate(aggregator)
            | "Describe" >> beam.Map(describe, guidance).with_output_types(DataSpecification)
        )


def _sound(
    batch: pa.RecordBatch, aggregator: DataSpecAggregator
) -> list[pa.RecordBatch | Rejected]:
    """By trial, since a state cannot take back the part of a batch before a bad value."""

    def tried(rows: pa.RecordBatch) -> pa.RecordBatch:
        for block in blocks_of_batch(rows, aggregator.selection):
            aggregator.add(aggregator.new_state(), block)
        return rows

    return salvage(tried, batch, lenient=True)


def _blocks(batch: pa.RecordBatch, aggregator: DataSpecAggregator) -> Iterator[Block]:
    yield from blocks_of_batch(batch, aggregator.selection)
    tally("summarized", batch.num_rows, batch.nbytes)
