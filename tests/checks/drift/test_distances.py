from types import SimpleNamespace

import numpy as np
import pytest

from beamgauge.checks.drift.bins import Bins
from beamgauge.checks.drift.distances import (
    COUNT_DIFFERENCE,
    JENSEN_SHANNON,
    L_INFINITY,
    Comparison,
)

LEVEL, DEALS = 0.02, 600


def comparison(dealt, pooled, are_ranges=False):
    counts = np.array([dealt, pooled - dealt])
    sizes = counts.sum(1)
    sides = (SimpleNamespace(total=n, draws=n, one_record=1 / n) for n in sizes.tolist())
    return Comparison(Bins(counts / sizes[:, None], str, are_ranges), *sides)


def pool(random, values, steepness, size):
    shares = 1 / np.arange(1, values + 1) ** steepness
    pooled = random.multinomial(size, shares / shares.sum())
    return pooled[pooled > 0]


def assert_calibrated(metric, deals, slack):
    """Chance is seldom exceeded, and yet is not far above what is."""
    scores, chance = np.array([*map(metric.score, deals)]), metric.chance(deals[0], LEVEL)
    assert (scores > chance + 1e-9).mean() < 2 * LEVEL
    assert chance < slack * np.quantile(scores, 1 - LEVEL)


@pytest.mark.parametrize("sizes", [(40, 40), (12, 2000), (1000, 1500)])
@pytest.mark.parametrize(("values", "steepness"), [(2, 0), (20, 0), (500, 1)])
def test_chance_is_that_of_a_permutation_test(sizes, values, steepness):
    random = np.random.default_rng(0)
    pooled = pool(random, values, steepness, sum(sizes))
    dealt = random.multivariate_hypergeometric(pooled, sizes[0], DEALS)
    deals = [comparison(one, pooled) for one in dealt]
    assert_calibrated(JENSEN_SHANNON, deals, 1.6 if values == 2 else 1.1)
    assert_calibrated(L_INFINITY, deals, 1.8)
    if values == 20:
        assert_calibrated(L_INFINITY, [comparison(one, pooled, True) for one in dealt], 1.6)


@pytest.mark.parametrize("are_ranges", [False, True])
def test_chance_for_counts_is_that_of_equal_volumes(are_ranges):
    random = np.random.default_rng(0)
    pooled = pool(random, 20, 0, 2000)
    dealt = random.binomial(pooled, 0.5, (DEALS, len(pooled)))
    assert_calibrated(COUNT_DIFFERENCE, [comparison(d, pooled, are_ranges) for d in dealt], 1.4)
