"""Compute statistics, and infer a schema.

examples:
  beamgauge profile data/train -o out/train
  beamgauge profile 'data/2025-*' -o out/year --slice country
"""

from ...core.options import Display, Privacy, ReadOptions, StatsOptions
from ..options.arguments import Arguments
from ..options.paths import Inputs, Output, SchemaFile
from ..runners import RunOptions

OPTIONS = Inputs, Output, SchemaFile, Display, Privacy, RunOptions, ReadOptions, StatsOptions


def run(given: Arguments) -> int:
    from ..running import new_run, run_job

    return run_job(new_run("profile", given.get(Inputs).required(), given), given)
