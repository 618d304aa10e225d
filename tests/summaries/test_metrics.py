import math
from datetime import UTC, date, datetime

import numpy as np
import pyarrow as pa
import pytest

from beamgauge import OptionError
from beamgauge.core.paths import ROOT
from beamgauge.summaries.metrics import METRICS, metric_named, readings_of
from support.drift import summary

AT = datetime(2024, 5, 17, tzinfo=UTC)
NUMBERS = [0, -2, 4, None, 4]
WORDS = ["Ab", "b ", "Ab", "Ab", None]
VECTORS = [[3.0, 4.0], [0.0, 1.0], [6.0, 8.0], [2.0], None]
DAYS = [date(2024, 5, day) for day in (1, 15, 16, 16, 16)]
DAY = 86_400

# A column, and what each metric reads from it. A keyed metric has a dict.
CASES = [
    ("count", NUMBERS, 4),
    ("missing", NUMBERS, 0.2),
    ("type", NUMBERS, {"numbers": 1}),
    ("type", [0.5], {"numbers": 1}),
    ("type", DAYS, {"dates": 1}),
    ("type", [[["a"]]], {"lists of text": 1}),
    ("list_length", VECTORS, {"2": 0.75}),
    ("mean_list_length", VECTORS, 1.75),
    ("lag", DAYS, DAY),
    ("lag", [day.isoformat() for day in DAYS], DAY),
    ("lag", [int(AT.timestamp()) * 1000 - 5000], 5),
    ("median_lag", DAYS, DAY),
    ("longest_lag", DAYS, 2 * DAY),
    ("not_finite", [1.0, math.nan, math.inf, 2.0], 0.5),
    ("zeros", NUMBERS, 0.25),
    ("norm", VECTORS, 5),
    ("low_norm", VECTORS, 1),
    ("high_norm", VECTORS, 10),
    ("top", NUMBERS, 0.5),
    ("top", WORDS, 0.75),
    ("median", NUMBERS, 4),
    ("value", NUMBERS, {"4": 0.5}),
    ("value", [True, True, False], {"true": 2 / 3}),
    ("low", list(range(1000)), 10),
    ("low", [-999, *range(50)], 0),
    ("high", list(range(1000)), 990),
    ("negatives", NUMBERS, 0.25),
    ("multiples", [0, 0.25, 0.3, 3, 20], {"0.01": 1, "0.1": 0.75, "1": 0.5, "2": 0.25, "10": 0.25}),
    ("multiples", np.float32([1234.56]), {"0.01": 1, "0.1": 0, "1": 0, "2": 0, "10": 0}),
    ("category", WORDS, {"'Ab'": 0.75}),
    ("shape", ["1/2", "3"], {"have a digit": 1, "have '/'": 0.5, "are not UTF-8": 0}),
    ("longer", ["", "a", "abc", "abc"], {"0 bytes": 0.75, "1 byte": 0.5, "2 bytes": 0.5}),
    ("mean_length", WORDS, 2),
    ("distinct", NUMBERS, 3),
    ("distinct", WORDS, 2),
    ("min", NUMBERS, -2),
    ("max", NUMBERS, 4),
    ("mean", NUMBERS, 1.5),
    ("std", NUMBERS, np.std([0, -2, 4, 4])),
]


def read(name, table):
    return list(readings_of(METRICS[name], summary(table), AT))


@pytest.mark.parametrize(("name", "column", "expected"), CASES)
def test_a_metric_of_a_feature(name, column, expected):
    found = {reading.key: reading.value for path, reading in read(name, {"x": column}) if path}
    assert METRICS[name].is_keyed == isinstance(expected, dict)
    assert found == pytest.approx(expected if isinstance(expected, dict) else {"": expected})


def test_the_cases_cover_every_metric_of_a_feature():
    assert {name for name, *_ in CASES} == set(METRICS) - {
        "duplicates",
        "copied",
        "overlap",
        "known",
    }


@pytest.mark.parametrize(
    ("name", "expected"), [("count", 5), ("duplicates", 0.4), ("copied", 1 / 3)]
)
def test_a_metric_of_the_data_as_a_whole(name, expected):
    assert dict(read(name, {"x": WORDS}))[ROOT].value == expected


def test_a_feature_with_no_values_has_only_its_presence():
    table = {"n": pa.array([None], pa.float64()), "s": pa.array([None], pa.string())}
    found = {name for name in METRICS if any(path for path, _ in read(name, table))}
    assert found == {"count", "missing"}


def test_an_unknown_metric_is_refused_with_the_nearest_name():
    with pytest.raises(OptionError, match="did you mean 'median'"):
        metric_named("medain")
