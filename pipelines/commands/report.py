"""Draw report.html again from stored results, or compare any two.

examples:
  beamgauge report out/today --against out/last-week
  beamgauge report out/today --hide-values -o for-the-vendor.html
  beamgauge report eval/FeatureStats.pb --against train/FeatureStats.pb -o splits.html
"""

from dataclasses import dataclass

from ...core.errors import OptionError
from ...core.options import Privacy
from ...core.options.fields import option
from ..options.arguments import Arguments


@dataclass(frozen=True, kw_only=True)
class Drawing:
    results: str = option(None, "a results folder, or a statistics file", "DIR", flags="results")
    against: str | None = option(None, "compare with these results, or statistics", "DIR")
    page: str | None = option(
        None, "write the page here, and leave the folder as it is", "FILE", flags="-o --output"
    )
    show_values: bool = option(False, "show the values that an earlier run hid")

    def __post_init__(self) -> None:
        # Other commands take a folder for -o, and a slip must not overwrite a result.
        if self.page is not None and not self.page.lower().endswith((".html", ".htm")):
            raise OptionError(f"-o names the page, so {self.page} must end in .html")


OPTIONS = Drawing, Privacy


def run(given: Arguments) -> int:
    from ...results.reporting import redraw

    asked, privacy = given.get(Drawing), given.get(Privacy)
    page = redraw(asked.results, asked.against, asked.page, privacy, reveal=asked.show_values)
    print(f"Wrote {page}")
    return 0
