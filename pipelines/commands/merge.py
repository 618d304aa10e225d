"""Merge stored profiles, as if their data had been profiled together.

example:
  beamgauge merge out/monday out/tuesday -o out/week
"""

from dataclasses import dataclass

from ...core.options import Display, Privacy
from ...core.options.fields import option
from ..options.arguments import Arguments
from ..options.paths import Inputs, Output, SchemaFile


@dataclass(frozen=True, kw_only=True)
class Folders(Inputs):
    inputs: list[str] | None = option(None, "results folders", "DIR", flags="inputs")


OPTIONS = Folders, Output, SchemaFile, Display, Privacy


def run(given: Arguments) -> int:
    from ...results.folder import merged_state
    from ...results.publishing import drafting
    from ...results.results import Results
    from ..output.outcomes import Outcome, show_outcomes
    from ..running import new_run

    merging = new_run("merge", given.get(Folders).required(), given)
    with drafting(merging):
        Results.of(merging, merged_state(merging.inputs)).publish()
    return show_outcomes(given, Outcome.of(merging))
