"""Merge stored profiles, as if their data had been profiled together.

example:
  beamgauge merge out/monday out/tuesday -o out/week
"""

from dataclasses import dataclass

from ...core.options import Display, Privacy
from ...core.options.fields import option
from ..arguments import Arguments
from ..paths import Inputs, Output, SchemaFile


@dataclass(frozen=True, kw_only=True)
class Folders(Inputs):
    inputs: list[str] | None = option(None, "results folders", "DIR", flags="inputs")


OPTIONS = Folders, Output, SchemaFile, Display, Privacy


def run(given: Arguments) -> int:
    from ...results.conclusion import Conclusion
    from ...results.folder import ResultsFolder, merged_state
    from ...results.publishing import drafting
    from ..output import Outcome, tell
    from ..running import stats_options

    folders, output = given.get(Folders).required(), given.get(Output).required()
    conclusion = Conclusion("merge", folders, output, stats_options(given), given.get(Privacy))
    with drafting(output):
        conclusion.publish(merged_state(folders))
    return tell(given, Outcome(ResultsFolder(output), None))
