"""Show records as people read them.

examples:
  beamgauge head data/train
  beamgauge head data/today/part-00003.tfrecord --offset 191486
"""

from dataclasses import dataclass
from typing import Annotated

import msgspec

from ...core.options import ReadOptions
from ...core.options.fields import Positive, option
from ..options.arguments import Arguments
from ..options.paths import Inputs


@dataclass(frozen=True, kw_only=True)
class Which:
    offset: Annotated[int, msgspec.Meta(ge=0)] | None = option(
        None,
        "start at this byte offset, or row, as a finding gives it",
        "N",
        flags="--offset --row",
    )
    count: Positive | None = option(
        None, "how many records (default: 3, or 1 with --offset)", "N", flags="-n --count"
    )


OPTIONS = Inputs, Which, ReadOptions


def run(given: Arguments) -> int:
    from itertools import islice

    from ...coders.reading import each_record
    from ...reports.records import record_lines

    which = given.get(Which)
    records = each_record(given.get(Inputs).required(), given.get(ReadOptions), which.offset)
    for block, row in islice(records, which.count or (3 if which.offset is None else 1)):
        print(*record_lines(block, row), sep="\n")
    return 0
