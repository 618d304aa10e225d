import math
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pytest

from beamgauge import generate_statistics
from beamgauge.reports.html.histograms import choose_bins, curve_of
from beamgauge.results.folder import load_statistics
from beamgauge.summaries.messages.importing import from_statistics

RNG = np.random.default_rng(0)
SIZE = 5000
SAMPLES = {
    "normal": RNG.normal(size=SIZE),
    "one outlier": np.append(RNG.random(SIZE), 1e9),
    "lognormal": RNG.lognormal(0, 3, SIZE),
    "two long tails": RNG.standard_cauchy(SIZE),
    "negative tail": -RNG.pareto(1.5, SIZE),
    "counts": RNG.zipf(1.3, SIZE),
    "timestamps": 1_700_000_000_000 + RNG.integers(0, 10**6, SIZE),
    "tiny": RNG.normal(0, 1e-30, SIZE),
    "many decades": 10 ** RNG.uniform(-100, 100, SIZE),
}


def drawn(*samples):
    curves = [
        curve_of(from_statistics(generate_statistics(pa.table({"x": sample}))).features[("x",)])
        for sample in samples
    ]
    bins = choose_bins(curves, np.asarray(samples[0]).dtype.kind == "i")
    return bins, *map(bins.shares, curves)


@pytest.mark.parametrize("name", SAMPLES)
def test_bars_are_the_true_shares_and_no_tail_flattens_them(name):
    bins, shares = drawn(SAMPLES[name])
    truth = np.bincount(np.searchsorted(bins.edges, SAMPLES[name], "right"), minlength=len(shares))
    assert shares == pytest.approx(truth / truth.sum(), abs=0.012)
    assert max(shares) < 0.5
    assert 10 <= len(shares) <= 40


@pytest.mark.parametrize(
    "values",
    [
        [0.0],
        [-5],
        [-1.7e308, 1.7e308],
        [0.0, 1.0, 1.7e308] * 9,
        [0.0, 5e-324],
        [-(2**63), 2**63 - 1],
        [2**63 - 1, 2**63 - 2],
        [1.0, math.nextafter(1.0, 2)],
        [math.nan, math.inf, 1.5],
    ],
    ids=str,
)
def test_extreme_numbers_get_sound_bins(values):
    bins, shares = drawn(values)
    assert all(math.isfinite(high) and low < high for low, high in pairwise(bins.edges))
    assert 2 <= len(bins.edges) <= 40
    assert min(shares) >= 0
    assert sum(shares) == pytest.approx(1, abs=1e-4)


def test_a_few_integers_get_a_bar_each():
    bins, shares = drawn([1] * 5 + [2] * 3 + [4] * 2)
    assert (bins.edges, shares) == ([1, 2, 3, 4, 5], [0, 0.5, 0.3, 0, 0.2, 0])


def test_a_float32_is_in_the_bin_that_its_decimal_starts():
    bins, shares = drawn(np.array([0.1, 0.7, 0.7, 2.9], np.float32))
    assert shares[bins.edges.index(0.7) + 1] == 0.5


def test_a_common_value_among_many_does_not_crowd_out_the_others():
    _, shares = drawn(np.append(np.ones(SIZE), RNG.normal(0, 100, SIZE)))
    assert shares[0] + shares[-1] <= 0.1


def test_a_change_of_unit_shows_both_shapes():
    kilometres = RNG.lognormal(1, 0.6, SIZE)
    bins, now, before = drawn(1000 * kilometres, kilometres)
    assert bins.is_log
    assert max(now) < 0.4
    assert max(before) < 0.4


def test_tfdv_histograms_give_a_curve(shared):
    data = from_statistics(load_statistics(shared / "reference/statistics/taxi_train.pb"))
    fare = data.features[("fare",)]
    values, shares = curve_of(fare)
    assert np.interp(0.5, shares, values) == pytest.approx(fare.numbers.median, rel=0.05)
    assert (values[0], values[-1]) == fare.numbers.extremes


@pytest.mark.parametrize("far", [-500.0, 500.0])
def test_no_values_are_invented_between_two_clusters(far):
    sample = np.append(RNG.random(SIZE), far + RNG.random(SIZE // 2))
    statistics = from_statistics(generate_statistics(pa.table({"x": sample})))
    curve = curve_of(statistics.features[("x",)])
    low, high = np.interp(sorted([far / 100, far * 0.99]), *curve)
    assert low == high
