"""The audit, of PCollections."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import apache_beam as beam
from apache_beam.transforms.window import GlobalWindows
from tensorflow_metadata.proto.v0.schema_pb2 import Schema

from ..audits.content import Content, Preview
from ..audits.job import Auditor
from ..audits.result import AuditResult
from ..audits.roles import SERVING, TEST, TRAIN
from ..coders.blocks import Block
from ..coders.converting import Rejected, to_blocks
from ..core.errors import OptionError
from ..core.options import AuditOptions, Rule, Selection, StatsOptions
from ..jobs.job import Reader
from ..jobs.keys import Key
from .base.batching import BatchRecords, RecordList
from .base.stages import keyed, shuffled_through, workers_of
from .base.transform import Transform

_SIDES = {"train": TRAIN, "test": TEST, "serving": SERVING}


class AuditData(Transform):
    """RecordBatches or serialized records to their one AuditResult.

    It takes the training data, or a dict of PCollections with the keys `train`, `test` and
    `serving`. The arguments are those of `audit`, with `label_feature` for `label`. Its findings
    locate no records.

    Examples:
        >>> with beam.Pipeline("FnApiRunner") as p:
        ...     found = p | beam.Create(records * 2) | beamgauge.AuditData()
        ...     _ = found | beam.Map(lambda result: print(result.duplicates))
        3
    """

    label_feature: str | None = None
    id: str | Sequence[str] | None = None
    ignore: str | Sequence[str] | None = None
    float_tolerance: float = AuditOptions.float_tolerance
    sample_seed: int = 0
    schema: Schema | None = None
    rules: Sequence[Rule] = ()

    def expand(self, data: Any) -> beam.PCollection[AuditResult]:
        sides = _by_side(data)
        options = AuditOptions.of(
            self.label_feature, self.id, self.ignore, self.float_tolerance, self.sample_seed
        )
        auditor = Auditor(options, list(sides), StatsOptions(schema=self.schema), self.rules)
        blocks = {side: self._blocks(side, rows, auditor) for side, rows in sides.items()}
        previews = [_preview(side, blocks[side]) for side in (TRAIN, TEST) if TEST in sides]
        pipeline = sides[TRAIN].pipeline
        tasks = workers_of(pipeline).count
        read = [
            of_side | f"Read[{side}]" >> beam.ParDo(_Read(auditor, side, tasks), *previews)
            for side, of_side in blocks.items()
        ]
        nothing = pipeline | "EvenIfEmpty" >> beam.Create(list(map(keyed, auditor.no_records())))
        pairs = (*read, nothing) | "AllSides" >> beam.Flatten().with_output_types(tuple[Any, Any])
        results = shuffled_through(pairs, auditor.job(None, None).after_reading())
        return results | "Result" >> beam.Map(_result).with_output_types(AuditResult)

    def _blocks(self, side: str, rows: beam.PCollection, auditor: Auditor) -> beam.PCollection:
        convert = self._attempt(_to_blocks, auditor.selection, self._lenient)
        return (
            rows
            | f"Batch[{side}]" >> beam.ParDo(BatchRecords())
            | f"ToBlocks[{side}]" >> convert.with_output_types(Block)
        )


def _by_side(data: Any) -> dict[str, beam.PCollection]:
    given = data if isinstance(data, Mapping) else {"train": data}
    if "train" not in given or given.keys() - _SIDES.keys():
        raise OptionError(f"the inputs are train and perhaps test and serving, not {list(given)}")
    if not all(rows.windowing.is_default() for rows in given.values()):
        raise OptionError("an audit is of whole data sets: it needs the global window")
    return {_SIDES[name]: rows for name, rows in given.items()}


def _to_blocks(rows: Any, selection: Selection, lenient: bool) -> Iterable[Block | Rejected]:
    return to_blocks(rows.records if isinstance(rows, RecordList) else rows, selection, lenient)


def _preview(side: str, blocks: beam.PCollection) -> beam.pvalue.AsSingleton:
    """Of all the blocks, since a PCollection has no first one."""
    previews = blocks | f"Preview[{side}]" >> beam.Map(Preview.of)
    return beam.pvalue.AsSingleton(
        previews | f"MergePreviews[{side}]" >> beam.CombineGlobally(Preview.merged)
    )


class _Read(beam.DoFn):
    """A bundle does what a task of the command's job does."""

    def __init__(self, auditor: Auditor, side: str, tasks: int) -> None:
        self._auditor, self._key, self._tasks = auditor, Key(side), tasks

    def start_bundle(self) -> None:
        self._reader: Reader | None = None

    def process(self, block: Block, *previews: Any) -> Iterator[tuple[Any, Any]]:
        if self._reader is None:
            job = self._auditor.job(Content(*previews) if previews else None, None)
            self._reader = job.new_reader(self._tasks)
        return map(keyed, self._reader.add(self._key, block))

    def finish_bundle(self) -> Any:
        outputs = map(keyed, self._reader.close() if self._reader else ())
        return map(GlobalWindows.windowed_value, outputs)


def _result(pair: tuple[Any, Any]) -> AuditResult:
    return pair[1]
