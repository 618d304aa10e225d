"""Compute statistics, and infer a schema.

examples:
  beamgauge profile data/train -o out/train
  beamgauge profile 'data/2025-*' -o out/year --slice country
"""

from ...core.options import Display, Privacy, ReadOptions, StatsOptions
from ..arguments import Arguments
from ..paths import Inputs, Output, SchemaFile
from ..runners import RunOptions

OPTIONS = Inputs, Output, SchemaFile, Display, Privacy, RunOptions, ReadOptions, StatsOptions


def run(given: Arguments) -> int:
    from ...results.conclusion import Conclusion
    from ..running import run_job, stats_options

    inputs, output = given.get(Inputs).required(), given.get(Output).required()
    return run_job(
        Conclusion("profile", inputs, output, stats_options(given), given.get(Privacy)), given
    )
