"""Compute the dataspec that Yggdrasil Decision Forests trains from.

examples:
  beamgauge dataspec data/train -o out/dataspec.pb --label churned
  beamgauge dataspec data/train -o out/dataspec.pbtxt --guide guide.pbtxt
"""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from ...core.errors import OptionError
from ...core.options import MAX_FEATURES, ReadOptions, Selection
from ...core.options.fields import Positive, option
from ..arguments import Arguments
from ..launch import launch
from ..paths import Inputs, keep_apart
from ..runners import RunOptions


@dataclass(frozen=True, kw_only=True)
class DataSpecOptions:
    output: str | None = option(
        None, "the dataspec: binary if it ends in .pb, else text", "FILE", flags="-o --output"
    )
    guide: str | None = option(None, "a DataSpecificationGuide, as text or binary", "FILE")
    label: str | None = option(None, "the column of classes: categorical, and never pruned", "NAME")
    max_features: Positive = option(MAX_FEATURES, "refuse more features", "N")


OPTIONS = Inputs, DataSpecOptions, ReadOptions, RunOptions


def run(given: Arguments) -> int:
    from ...dataspec.files import write_dataspec

    inputs, options = given.get(Inputs).required(), given.get(DataSpecOptions)
    output, reading = options.output, given.get(ReadOptions)
    if not output:
        raise OptionError("no file for the dataspec is given: use -o FILE")
    keep_apart([*inputs, *filter(None, [options.guide])], output)

    def build(pipeline: Any) -> None:
        import apache_beam as beam

        from ...transforms.dataspec import InferDataSpec
        from ...transforms.sources import ReadBlocks

        _ = (
            pipeline
            | "Read" >> ReadBlocks(inputs, reading, Selection(max_features=options.max_features))
            | "Infer" >> InferDataSpec(options.guide, label_name=options.label)
            | "Write" >> beam.Map(write_dataspec, output)
        )

    if launch(build, given.get(RunOptions), given.beam_flags, [*inputs, output]):
        _tell(output)
    return 0


def _tell(output: str) -> None:
    from ...core.wording import count
    from ...dataspec.files import load
    from ...dataspec.messages import ColumnType, DataSpecification

    dataspec = load(output, DataSpecification)
    types = Counter(ColumnType(column.type).name for column in dataspec.columns)
    print(count(dataspec.created_num_rows, "record"))
    for name, columns in types.most_common():
        print(count(columns, f"{name} column"))
    print(f"Wrote {output}")
