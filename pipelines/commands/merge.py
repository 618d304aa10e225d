"""Merge stored profiles, as if their data had been profiled together.

example:
  beamgauge merge out/monday out/tuesday -o out/week
"""

from dataclasses import dataclass

from ...core.options import Display, Privacy
from ...core.options.fields import option
from ..arguments import Given
from ..paths import Inputs, Output, SchemaFile


@dataclass(frozen=True, kw_only=True)
class Folders(Inputs):
    inputs: list[str] | None = option(None, "results folders", "DIR", flags="inputs")


OPTIONS = Folders, Output, SchemaFile, Display, Privacy


def run(given: Given) -> int:
    from ...api.results.conclusion import Conclusion
    from ...api.results.folder import ResultsFolder, merged_state
    from ...api.results.publishing import drafting
    from ..running import stats_options
    from ..telling import Outcome, tell

    folders, output = given.get(Folders).required(), given.get(Output).required()
    conclusion = Conclusion("merge", folders, output, stats_options(given), given.get(Privacy))
    with drafting(output):
        conclusion.publish(merged_state(folders))
    return tell(given, Outcome(ResultsFolder(output), None))
