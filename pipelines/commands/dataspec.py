"""Compute the dataspec that Yggdrasil Decision Forests trains from.

examples:
  beamgauge dataspec data/train -o out/dataspec.pb --label churned
  beamgauge dataspec data/train -o out/dataspec.pbtxt --guide guide.pbtxt
"""

from collections import Counter
from dataclasses import dataclass

from ...core.errors import OptionError
from ...core.options import MAX_FEATURES, ReadOptions, Selection
from ...core.options.fields import Positive, option
from ..options.arguments import Arguments
from ..options.paths import Inputs, keep_apart
from ..runners import RunOptions
from ..runners.launch import launch_job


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
    from ...dataspec.aggregator import DataSpecAggregator
    from ...dataspec.describing import describe
    from ...dataspec.files import write_dataspec
    from ...dataspec.guides import Guidance
    from ...jobs.job import Job
    from ...jobs.planning import Source

    inputs, options = given.get(Inputs).required(), given.get(DataSpecOptions)
    output, reading = options.output, given.get(ReadOptions)
    if not output:
        raise OptionError("no file for the dataspec is given: use -o FILE")
    keep_apart([*inputs, *filter(None, [options.guide])], output)

    guidance = Guidance(options.guide, options.label)
    job = Job(
        [Source(inputs, reading)],
        DataSpecAggregator(guidance, Selection(max_features=options.max_features)),
        finish=lambda data: write_dataspec(describe(data.state, guidance), output),
    )
    if launch_job(job, given.get(RunOptions), given.beam_flags, [*inputs, output]):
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
