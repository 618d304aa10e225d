import math

import pyarrow as pa
import pytest

from beamgauge import generate_statistics
from beamgauge.core.options import Privacy
from beamgauge.reports.terminal.features import overview_of
from beamgauge.summaries.messages.importing import from_statistics


@pytest.mark.parametrize(
    ("numbers", "shown"),
    [
        ([2013, 2013], "always 2013"),
        ([2016.51, 2017.68], "2016.5 to 2017.7, mean 2017.1"),
        ([-1.23456, 20_000.0], "-1.235 to 20,000, mean 9999"),
        ([1.0, math.inf], "1 to inf"),
    ],
)
def test_a_range_has_the_digits_that_show_its_width(numbers, shown):
    summary = from_statistics(generate_statistics(pa.table({"x": numbers})))
    assert overview_of(summary, Privacy()).rows[0][-1].startswith(shown)
