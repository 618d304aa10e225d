from datetime import date, datetime, timedelta

import pyarrow as pa
import pytest

from beamgauge import generate_statistics
from beamgauge.core.paths import FeaturePath
from beamgauge.core.schema_index import SchemaIndex
from beamgauge.reports.html.features import FeatureView
from beamgauge.summaries.messages.importing import from_statistics

START = datetime(2013, 1, 1)


def shown(*sides, is_hidden=False):
    wholes = [from_statistics(generate_statistics(pa.table({"x": values}))) for values in sides]
    view = FeatureView(FeaturePath(["x"]), wholes, SchemaIndex(None), is_hidden)
    return view.heading(), view.entry(wholes[0], wholes[-1:])


@pytest.mark.parametrize(
    ("values", "names"),
    [
        ([START.date() + timedelta(n) for n in range(365)], ["2013-01", "2013-02"]),
        ([f"{year}-06-01" for year in range(1950, 2000)], ["1950", "1952"]),
        ([START.date()], ["2013-01-01", "2013-01-02"]),
        ([START + timedelta(hours=n) for n in range(24)], ["2013-01-01 00:00", "2013-01-01 01:00"]),
        ([timedelta(minutes=n) for n in range(100)], ["0s", "5m"]),
        ([date.min, date.max], ["-030", "0470"]),
    ],
)
def test_edges_are_round_in_the_calendar(values, names):
    heading, entry = shown(values)
    assert heading.edge_names[:2] == names
    assert sum(entry.current.shares[1:-1]) == pytest.approx(1, abs=1e-4)


def test_sides_that_hold_times_differently_share_bins_and_figures():
    _, entry = shown(["2013-01-01", "2013-01-05"], [START, START + timedelta(4)])
    assert entry.current.shares == entry.baselines[0].shares
    assert entry.current.figures["latest"] == "2013-01-05"
    assert entry.baselines[0].figures["latest"] == "2013-01-05 00:00"


def test_a_boolean_is_a_share():
    heading, entry = shown([True, False, True, True], ["FALSE", "true"])
    assert (heading.type, entry.current.figures) == ("boolean", {"true": "75%"})
    assert (entry.labels, entry.baselines[0].shares) == (["true", "false"], [0.5, 0.5])


def test_hidden_times_stay_hidden():
    assert "2013" not in repr(shown(["2013-01-01"], [START], is_hidden=True))
