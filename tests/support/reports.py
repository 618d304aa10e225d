"""Making results folders without a pipeline, and reading what a report embeds."""

import json
import re
from typing import NamedTuple

from beamgauge import StatsOptions
from beamgauge.core.options import Privacy, ValidationOptions
from beamgauge.results.results import Results
from beamgauge.results.run import Run

from .schemas import schema_of, state_from

AWKWARD = [
    "</script><img src=x onerror=alert(1)>",
    "<!--<script>",
    "{{7*7}}",
    "[bold]",
    "\x1b[31mred",
    "\u202eevil",
    "שלום",
]


def publish(folder, records, schema=None, *, hide=None, previous=None, **options):
    """As `validate` does if there is a schema, or else as `profile` does."""
    options["schema"] = schema and schema_of(schema)
    validation = schema and ValidationOptions(previous=previous and [str(previous)])
    command, privacy = "validate" if schema else "profile", Privacy(hide_values=hide)
    run = Run(command, ["data"], str(folder), StatsOptions(**options), privacy, validation)
    Results.of(run, state_from(records, **options)).publish()
    return folder


class Embedded(NamedTuple):
    outline: dict
    slices: list

    @classmethod
    def of(cls, page):
        blocks = re.findall(r'<script type="application/json"[^>]*>(.*?)</script>', page)
        outline, *slices = map(json.loads, blocks)
        return cls(outline, slices)

    @property
    def names(self):
        return [feature["name"] for feature in self.outline["features"]]

    def feature(self, name, slice_=0):
        """Its heading and its entry together."""
        number = self.names.index(name)
        return self.outline["features"][number] | self.slices[slice_]["entries"][number]
