import math

import numpy as np
import pyarrow as pa
import pytest
from pyarrow import csv

from beamgauge import generate_statistics, load_statistics
from beamgauge.checks.drift import compare
from beamgauge.checks.findings import Move
from beamgauge.summaries.messages.importing import from_statistics
from support.drift import drift_of, drifts, statistics, without_custom_stats, words
from support.schemas import schema_of

EVEN = [i / 1000 for i in range(1000)]
CATEGORICAL = schema_of('feature { name: "x" type: INT int_domain { is_categorical: true } }')


@pytest.fixture
def random():
    return np.random.default_rng(0)


@pytest.fixture(scope="module")
def taxi(shared):
    return {name: generate_statistics(shared / "data/taxi" / name) for name in ("train", "eval")}


@pytest.mark.parametrize(
    ("baseline", "stray"), [(EVEN, 10000.0), ([0, 1, 2, 3] * 250, 4), ([5.0] * 999, 6.0)]
)
def test_one_outlier_changes_nothing(baseline, stray):
    assert drift_of(baseline, [*baseline, stray]).score < 0.001


def test_doubles_that_json_has_rounded_have_not_drifted():
    speeds = [knots * 1.15078 / 3 for knots in range(12)] * 100
    assert drift_of(speeds, [round(speed, 10) for speed in speeds]).score == 0
    tiny = [speed * 1e-13 for speed in speeds]
    assert drift_of(tiny, [5 * speed for speed in tiny]).failed


def test_an_outlier_hides_nothing():
    assert drift_of([*EVEN, 10000], [*(x + 5 for x in EVEN), 10000]).score > 0.9


def test_a_score_comes_with_the_shares_that_give_it():
    drift = drift_of(["a"] * 50 + ["b"] * 50, ["a"] * 90 + ["b"] * 10)
    assert drift.score == pytest.approx(0.147, abs=5e-4)
    assert sorted(drift.moves, key=str) == [Move("'a'", 0.5, 0.9), Move("'b'", 0.5, 0.1)]
    assert drift.failed


def test_twelve_values_are_too_few(random):
    drift = drift_of(random.normal(size=2000), random.normal(size=12))
    assert (drift.baseline_size, drift.current_size) == (2000, 12)
    assert drift.threshold < drift.score < drift.chance


def test_twelve_values_are_enough_for_a_gross_change(random):
    assert drift_of(random.normal(size=2000), random.normal(9, size=12)).failed


def test_the_taxi_splits_are_alike(taxi):
    found = drifts(taxi["train"], taxi["eval"]).values()
    assert len(found) == 17
    assert all(drift.score < 0.02 and not drift.failed for drift in found)


def test_doubled_fares_score_far_above_a_healthy_split(shared, taxi):
    fares = csv.read_csv(shared / "data/taxi/trips.csv")["fare"].to_numpy()
    healthy = drifts(taxi["train"], taxi["eval"])["fare"]
    assert drifts(taxi["train"], {"fare": 2 * fares})["fare"].score > 100 * healthy.score


def test_tfdvs_statistics_raise_no_false_drift_and_miss_no_gross_one(shared, taxi):
    train, other = (
        load_statistics(shared / f"reference/statistics/taxi_{name}.pb") for name in taxi
    )
    for pair in (train, taxi["eval"]), (other, taxi["eval"]), (taxi["eval"], train), (train, other):
        found = drifts(*pair).values()
        assert len(found) == 17
        assert [drift.path for drift in found if drift.score > drift.chance] == []
    fares = csv.read_csv(shared / "data/taxi/trips.csv")["fare"].to_numpy()
    assert drifts(train, {"fare": 2 * fares})["fare"].score > 0.1


def test_a_histogram_of_mere_shares_may_split_a_value():
    values = [0] * 55 + [1] * 45
    baseline = without_custom_stats(statistics(values))
    for bucket in baseline.datasets[0].features[0].num_stats.histograms[1].buckets:
        bucket.sample_count = 10
    assert drift_of(baseline, values).score == 0


def test_a_histogram_is_compared_on_its_own_buckets():
    drift = drift_of(without_custom_stats(statistics(range(1000))), range(2000, 3000))
    assert drift.score > 0.9
    assert drift.moves[0].label.startswith(("over ", "up to "))


@pytest.mark.parametrize("schemas", [(CATEGORICAL, None), (None, CATEGORICAL), (CATEGORICAL,) * 2])
@pytest.mark.parametrize("strip", [lambda ours: ours, without_custom_stats])
def test_a_new_category_is_named_whichever_side_has_categories(schemas, strip):
    baseline = statistics([1, 2, 9] * 50, schema=schemas[0])
    current = statistics([1, 2, 5] * 50, schema=schemas[1])
    drift = drift_of(strip(baseline) if schemas[0] else baseline, current)
    assert drift.score == pytest.approx(1 / 3)
    assert {move.label for move in drift.moves} == {"5", "9"}


def test_categories_are_not_pooled_as_ranges_are():
    evens, odds = [*range(0, 200, 2)] * 20, [*range(1, 200, 2)] * 20
    assert drift_of(evens, odds).score < 0.01
    assert drift_of(evens, odds, schema=CATEGORICAL).score == 1


@pytest.mark.parametrize(
    ("value", "label"), [(math.nan, "NaN"), (-math.inf, "infinite"), (0.5, "0.5")]
)
def test_a_default_value_stands_out(random, value, label):
    drift = drift_of(random.normal(size=2000), [*random.normal(size=1600), *[value] * 400])
    assert drift.failed
    assert drift.moves[0].label == label
    assert drift.moves[0].current == pytest.approx(0.2, abs=0.01)


def test_there_may_be_no_finite_value():
    assert drift_of([math.nan] * 50, [math.nan] * 50).score == 0
    assert drift_of([math.nan] * 50, [1.0] * 50).score == 1


def test_the_type_of_a_number_is_no_drift():
    tenths = [0.1, 0.2, 0.3] * 100
    assert drift_of(pa.array(tenths, pa.float32()), tenths).score == 0
    assert drift_of([1, 2] * 100, [1.0, 2.0] * 100).score == 0


def test_large_integers_are_told_apart():
    assert drift_of([2**63 - 1] * 50, [2**63 - 2] * 50).score == 1


def test_a_change_among_the_few_values_that_are_not_zero_is_seen(random):
    amounts = random.normal(100, 10, 5000) * (random.random(5000) < 0.05)
    assert drift_of(amounts, 2 * amounts).score > 0.03


@pytest.mark.parametrize("values", [["a", "b"], [1.0, 2.0], [1.0, math.nan]])
def test_shares_go_by_weight(values):
    before, now = ({"x": values * 200, "w": weights * 200} for weights in ([1.0, 1], [9.0, 1]))
    assert drift_of(before, now).score == 0
    assert drift_of(before, now, weight_feature="w").score == pytest.approx(0.147, abs=5e-4)


def test_values_that_are_not_listed_are_pooled(random):
    def column(heavy):
        return pa.concat_arrays(
            [words(random.integers(0, 2**62, 30_000)), pa.array(heavy * 9000, pa.string())]
        )

    drift = drift_of(column(["old"]), column(["new"]))
    assert drift.score == pytest.approx(9 / 39, abs=0.01)
    assert {move.label for move in drift.moves[:2]} == {"'old'", "'new'"}
    assert not drift_of(column(["old"]), column(["old"])).failed
    assert drifts(column([]), words(range(3000))) == {}


def test_healthy_data_of_every_sort_stays_within_chance(random):
    def columns(size):
        lengths = np.ceil(random.lognormal(1, 1, size)).astype(int)
        offsets = pa.array(np.append(0, lengths.cumsum()), pa.int32())
        scalars = {
            "normal": pa.array(random.normal(size=size)),
            "counts": pa.array(random.geometric(0.01, size)),
            "rare": words(random.zipf(1.3, size)),
            "ids": words(random.integers(0, 2**62, size)),
        }
        copies = np.arange(size).repeat(lengths)
        repeated = {
            f"{name} repeated": pa.ListArray.from_arrays(offsets, values.take(copies))
            for name, values in scalars.items()
        }
        return scalars | repeated | {"w": 1 + random.lognormal(size=size)}

    for sizes in (20, 20), (2000, 12), (300, 3000), (3000, 3000):
        for options in {}, {"weight_feature": "w"}:
            found = drifts(*map(columns, sizes), **options)
            assert len(found) == 9
            assert [name for name, drift in found.items() if drift.score > drift.chance] == []


def test_chance_allows_more_where_there_are_more_features():
    column = ["a", "b"] * 100
    wide = {"x": column} | {f"f{i}": column for i in range(50)}
    assert drift_of(wide, wide).chance > drift_of(column, column).chance


def test_chance_allows_a_slice_more_than_a_whole_of_its_size():
    data = from_statistics(statistics({"x": ["a", "b"] * 100, "s": ["all"] * 200}, slices=["s"]))
    whole, part = (
        [drift.chance for drift in compare(each, each)] for each in (data, *data.slices.values())
    )
    assert max(part) > max(whole)
