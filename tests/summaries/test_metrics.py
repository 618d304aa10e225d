import math

import numpy as np
import pyarrow as pa
import pytest

from beamgauge import OptionError
from beamgauge.summaries.metrics import METRICS, Columns
from support.drift import summary

TABLE = {"n": [0, 2, 4, None, 4], "s": ["a", "b", "a", "a", None]}
EXPECTED = {
    "count": (4, 4),
    "missing": (0.2, 0.2),
    "zeros": (0.25, math.nan),
    "min": (0, math.nan),
    "max": (4, math.nan),
    "mean": (2.5, math.nan),
    "median": (4, math.nan),
    "std": (np.std([0, 2, 4, 4]), math.nan),
    "distinct": (3, 2),
}


@pytest.mark.parametrize("name", METRICS)
def test_a_metric_is_a_column_across_the_features(name):
    assert Columns(summary(TABLE))[name].tolist() == pytest.approx(EXPECTED[name], nan_ok=True)


@pytest.mark.parametrize("name", ["missing", "zeros", "mean", "median", "std"])
def test_noise_is_how_much_samples_differ(name):
    random = np.random.default_rng(0)
    values = random.normal(1, size=(300, 400)).round(2) * (random.random((300, 400)) > 0.02)
    samples = {f"x{i}": pa.array(x, mask=random.random(400) < 0.1) for i, x in enumerate(values)}
    columns = Columns(summary(samples))
    assert columns.noise(name).mean() == pytest.approx(columns[name].std(), rel=0.25)


def test_an_unknown_metric_is_refused_with_the_nearest_name():
    with pytest.raises(OptionError, match="did you mean 'median'"):
        Columns(summary(TABLE))["medain"]
