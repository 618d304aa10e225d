import math
from fractions import Fraction

import numpy as np
import pyarrow as pa
import pytest

from beamgauge import Profile, StatsOptions, compute_profile, generate_statistics
from beamgauge.accumulators.accumulator import Subject
from beamgauge.profiling.profile import state_of
from support.statistics import custom, features


def feature_of(values, **options):
    return features(generate_statistics(pa.table({"x": values}), StatsOptions(**options)))["x"]


def counts(histogram):
    return [bucket.sample_count for bucket in histogram.buckets]


def in_parts(table, parts, options=None):
    size = -(-len(table) // parts)
    return Profile.merged(
        compute_profile(table[first : first + size], options)
        for first in range(0, len(table), size)
    )


RNG = np.random.default_rng(0)
HARD = {
    "near the largest int": 2**63 - 1 - np.arange(1000),
    "both ends of int64": np.array([2**63 - 1, -(2**63)] * 500),
    "nanoseconds": 1_700_000_000 * 10**9 + RNG.integers(0, 100, 3000),
    "a large offset": RNG.normal(1e9, 100, 3000).astype(np.float32),
    "a large offset in doubles": RNG.normal(1e15, 1, 3000),
    "cancelling": np.array([1e30, 1, -1e30] * 400, np.float32),
    "an outlier first": np.append(1e12, RNG.normal(0, 1, 3000)),
    "small integers far from zero": 2**25 - RNG.integers(0, 3, 3001),
    "integers that grow large": RNG.integers(-(2**25), 2**25, 3000) * (1 + np.arange(3000) // 1000),
    "constant": np.full(2000, 123456.789, np.float32),
}


@pytest.mark.parametrize("parts", [1, 7])
@pytest.mark.parametrize("name", HARD)
def test_mean_and_deviation_are_right_at_any_offset(name, parts):
    exact = list(map(Fraction, HARD[name].tolist()))
    mean = sum(exact) / len(exact)
    deviation = math.sqrt(sum((value - mean) ** 2 for value in exact) / len(exact))
    stats = features(in_parts(pa.table({"x": HARD[name]}), parts).statistics())["x"].num_stats
    assert (stats.mean, stats.std_dev) == pytest.approx((float(mean), deviation), rel=1e-10, abs=0)


def test_infinities_and_nans_are_counted_apart():
    feature = feature_of([1.0, 2.0, math.inf, math.nan])
    stats = feature.num_stats
    assert (stats.mean, stats.std_dev, stats.min, stats.max) == (1.5, 0.5, 1, math.inf)
    assert [histogram.num_nan for histogram in stats.histograms] == [1, 1]
    assert custom(feature, "beamgauge.num_infinite") == 1


@pytest.mark.parametrize("odd_one", [0.0, -7.0, 9.0, math.nan, -math.inf])
@pytest.mark.parametrize("place", [0, 1, 2, 600, 601, 1299])
def test_one_value_among_many_counts_wherever_it_is(odd_one, place):
    values = np.insert(1 + RNG.random(1299), place, odd_one)
    stats, finite = feature_of(values).num_stats, values[np.isfinite(values)]
    assert (stats.min, stats.max) == (np.nanmin(values), np.nanmax(values))
    assert (stats.num_zeros, stats.histograms[0].num_nan) == (odd_one == 0, math.isnan(odd_one))
    assert (stats.mean, stats.std_dev) == pytest.approx((finite.mean(), finite.std()), rel=1e-12)


def test_an_empty_bucket_shows_zero():
    assert counts(feature_of([0] * 50 + [1] * 50).num_stats.histograms[0]) == [50, *[0] * 8, 50]


def test_large_integers_fall_in_their_own_buckets():
    feature = feature_of(2**63 - 1 - np.arange(1000))
    assert counts(feature.num_stats.histograms[0]) == [100] * 10
    assert str(2**63 - 1000) in custom(feature, "beamgauge.extremes")


def test_histograms_are_exact_with_few_distinct_numbers():
    values = RNG.choice(RNG.normal(size=256), 700_000)
    feature = features(in_parts(pa.table({"x": values}), 5).statistics())["x"]
    assert counts(feature.num_stats.histograms[0]) == np.histogram(values, 10)[0].tolist()
    assert "beamgauge.rank_error" not in [stat.name for stat in feature.custom_stats]


def test_a_lone_outlier_shows_in_its_bucket():
    feature = feature_of(np.insert(RNG.random(2_000_000), 1_500_000, 1e6))
    *empty, last = counts(feature.num_stats.histograms[0])[1:]
    assert (empty, 0 < last < 10) == ([0] * 8, True)
    assert custom(feature, "beamgauge.rank_error") == 0.005


ORDERS = {
    "random": lambda values: values,
    "ascending": np.sort,
    "periodic": lambda values: np.sort(values).reshape(256, -1).T.ravel(),
    "closing in": lambda values: values[np.argsort(-np.abs(values - np.median(values)))],
}


@pytest.mark.parametrize(("parts", "weighted"), [(1, False), (60, False), (3, True)])
@pytest.mark.parametrize("order", ORDERS)
def test_ranks_are_within_their_bound(order, parts, weighted):
    rng = np.random.default_rng(parts)
    values = ORDERS[order](rng.lognormal(size=1 << 20))
    weights = rng.pareto(1.5, len(values)) * 1e-3 if weighted else np.ones(len(values))
    options = StatsOptions(weight_feature="w" if weighted else None, feature_allowlist=["x"])
    profile = in_parts(pa.table({"x": values, "w": weights}), parts, options)
    ranks = state_of(profile).groups[Subject(path=("x",), kind=2, depth=1, weighted=weighted)][
        "ranks"
    ]
    points, masses = ranks.items()
    ascending = np.argsort(values)
    truth = np.append(0, weights[ascending].cumsum()) / weights.sum()
    estimate = np.append(0, masses.cumsum()) / masses.sum()
    for side, ranks in ("left", estimate[:-1]), ("right", estimate[1:]):
        assert np.abs(ranks - truth[values[ascending].searchsorted(points, side)]).max() < 0.005
    assert len(points) < 2000


def test_weights_count_as_repeats():
    values, weights = RNG.integers(0, 50, 200), RNG.integers(0, 4, 200)
    statistics = generate_statistics(
        pa.table({"x": values, "w": weights}), StatsOptions(weight_feature="w")
    )
    weighted = features(statistics)["x"].num_stats.weighted_numeric_stats
    repeated = feature_of(np.repeat(values, weights)).num_stats
    assert statistics.datasets[0].weighted_num_examples == weights.sum()
    assert (weighted.mean, weighted.std_dev) == pytest.approx((repeated.mean, repeated.std_dev))
    assert (weighted.median, weighted.histograms) == (repeated.median, repeated.histograms)


def test_a_record_without_weight_stretches_no_weighted_histogram():
    table = pa.table({"x": np.append(RNG.random(5000), 1e6), "w": np.append(np.ones(5000), 0)})
    stats = features(generate_statistics(table, StatsOptions(weight_feature="w")))["x"].num_stats
    assert stats.weighted_numeric_stats.histograms[0].buckets[-1].high_value < 1 < stats.max


def test_a_deviation_that_overflows_is_not_zero():
    assert feature_of([1.0, 2.0, 3.0, 1e160]).num_stats.std_dev == math.inf


@pytest.mark.parametrize("parts", [1, 3])
@pytest.mark.parametrize("values", [[1.0, 2.0, 1.7e308, 1.7e308], [-1.7e308] * 1500])
def test_the_mean_of_finite_numbers_is_finite(values, parts):
    stats = features(in_parts(pa.table({"x": values}), parts).statistics())["x"].num_stats
    assert stats.mean == pytest.approx(float(sum(map(Fraction, values)) / len(values)))
