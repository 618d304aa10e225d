import math
from datetime import datetime

import numpy as np
import pyarrow as pa
import pytest

from beamgauge import StatsOptions, compute_profile, generate_statistics, load_statistics, validate
from beamgauge.checks.checklist import Checklist
from beamgauge.checks.suggestion import suggest_schema
from beamgauge.summaries.messages.importing import from_statistics
from support.drift import statistics, words
from support.records import example
from support.schemas import kinds, statistics_of

SIZE = 2000


@pytest.fixture
def random():
    return np.random.default_rng(0)


def suggested(values, name="x"):
    return suggest_schema(from_statistics(statistics({name: values}))).feature[0]


def limits(feature):
    domain = getattr(feature, feature.WhichOneof("domain_info"))
    return tuple(getattr(domain, end) if domain.HasField(end) else None for end in ("min", "max"))


def ordinary_columns(random, size):
    return {
        "normal": random.normal(3, size=size),
        "lognormal": random.lognormal(size=size),
        "cauchy": random.standard_cauchy(size),
        "counts": random.poisson(0.05, size),
        "amounts": random.exponential(size=size) * (random.random(size) < 0.2),
        "colour": random.choice(["red", "green", "blue"], size),
        "brand": [f"b{n}" for n in random.geometric(0.3, size)],
        "seldom_missing": pa.array(np.ones(size), mask=random.random(size) < 0.5 / size),
        "seldom_there": pa.array(np.ones(size), mask=random.random(size) > 2 / size),
    }


def awkward_columns(random, size):
    def some(values, type_=None):
        chosen = random.choice(len(values), random.integers(1, len(values) + 1), replace=False)
        return pa.array([values[i] for i in random.choice(chosen, size)], type_)

    return {
        "extreme": some([-(2**63), 2**63 - 1, 2**61 + 1, 2**61 + 2, 0, 1, None], pa.int64()),
        "offset": 2**60 + random.binomial(1000, 0.5, size),
        "doubles": some([math.nan, math.inf, -1e308, 1e308, 1e-320, 0.1, None], pa.float64()),
        "narrow": 1.7e10 + random.normal(size=size),
        "tiny": random.normal(size=size) * 10.0 ** random.integers(-320, 300),
        "flags": some(["true", "false", "", "1", None], pa.string()),
        "bytes": some([b"\xff", b"a" * 5000, b"b", None], pa.binary()),
        "times": some(["2024-01-31", "2024-02-30", "10:30", "2024-03-01"]),
        "lists": some([[], [1], [1, 2], None], pa.list_(pa.int64())),
        "structs": some(
            [[{"a": 1.5}], [{"a": None}, {"a": 2.0}], []], pa.list_(pa.struct({"a": pa.float64()}))
        ),
        "w": random.choice([0, 0.01, 1, 50], size),
    }


@pytest.mark.parametrize("seed", range(24))
def test_the_data_passes_its_own_suggested_schema(seed):
    random = np.random.default_rng(seed)
    size = [1, 35, 400][seed % 3]
    table = pa.table(ordinary_columns(random, size) | awkward_columns(random, size))
    options = {"weight_feature": "w"} if seed % 4 == 0 else {}
    plain = generate_statistics(table, StatsOptions(**options))
    schema = suggest_schema(from_statistics(plain))
    assert Checklist(schema).flaws == []
    checked = compute_profile(table, StatsOptions(schema=schema, **options))
    assert kinds(validate(plain, schema, previous=plain)) == []
    result = validate(checked, schema, previous=plain)
    assert kinds(result) == [] and not any(skipped.path for skipped in result.not_run)


def test_the_next_healthy_sample_passes(random):
    for size in [100, 1000] * 5:
        before, now = (statistics(ordinary_columns(random, size)) for _ in range(2))
        assert kinds(validate(now, suggest_schema(from_statistics(before)), previous=before)) == []


def test_the_taxi_splits_pass_each_other(shared):
    train, other = (generate_statistics(shared / "data/taxi" / name) for name in ("train", "eval"))
    tfdvs = load_statistics(shared / "reference/statistics/taxi_train.pb")
    for before, now in (train, other), (other, train), (tfdvs, other):
        assert kinds(validate(now, suggest_schema(from_statistics(before)), previous=before)) == []


@pytest.mark.parametrize(
    ("name", "fault", "kind"),
    [
        ("normal", lambda v: v * 100, "FLOAT_TYPE_BIG_FLOAT"),
        ("normal", lambda v: [math.nan, *v[1:]], "FLOAT_TYPE_HAS_NAN"),
        ("lognormal", lambda v: [-1, *v[1:]], "FLOAT_TYPE_SMALL_FLOAT"),
        ("lognormal", lambda v: v * 2, "COMPARATOR_JENSEN_SHANNON_DIVERGENCE_HIGH"),
        ("colour", lambda v: ["rde", *v[1:]], "ENUM_TYPE_UNEXPECTED_STRING_VALUES"),
        ("brand", lambda v: ["?"] * 100 + v[100:], "ENUM_TYPE_UNEXPECTED_STRING_VALUES"),
        ("brand", lambda v: [None] * 100 + v[100:], "FEATURE_TYPE_LOW_FRACTION_PRESENT"),
    ],
)
def test_faults_are_caught(random, name, fault, kind):
    before = statistics({name: ordinary_columns(random, SIZE)[name]})
    now = statistics({name: fault(ordinary_columns(random, SIZE)[name])})
    assert (name, kind) in kinds(
        validate(now, suggest_schema(from_statistics(before)), previous=before)
    )


def test_a_domain_is_as_open_as_its_values_seen_once():
    assert not suggested(["a", "b"] * 1000).HasField("distribution_constraints")
    feature = suggested(["a", "b"] * 960 + [f"rare {i}" for i in range(80)])
    assert 0.9 < feature.distribution_constraints.min_domain_mass < 0.96


def test_presence_has_a_margin_and_rare_features_are_optional():
    assert 0.99 < suggested([1.0] * SIZE).presence.min_fraction < 1
    assert 0.35 < suggested([1.0, None] * SIZE).presence.min_fraction < 0.5
    assert not suggested([1.0] * 5 + [None] * SIZE).HasField("presence")


def test_a_feature_without_values_may_turn_out_to_be_of_any_type():
    schema = suggest_schema(from_statistics(statistics_of([example(x=None)] * 50)))
    assert validate(statistics_of([example(x=1)]), schema).passed(strict=True)


def test_ranges_follow_the_tails(random):
    low, high = limits(suggested(random.normal(size=SIZE)))
    assert -30 < low < -6 < 6 < high < 30
    assert limits(suggested(random.lognormal(size=SIZE))) == (0, None)
    assert limits(suggested(random.standard_cauchy(SIZE))) == (None, None)
    assert limits(suggested(random.integers(1, 6, SIZE))) == (1, 5)


def test_times_get_their_format():
    days = [f"2024-03-{day:02}" for day in range(1, 29)] * 5
    assert "logical_type: date" in suggested(days).annotation.tag
    in_examples = from_statistics(statistics_of([example(x=day) for day in days]))
    assert suggest_schema(in_examples).feature[0].time_domain.string_format == "%Y-%m-%d"
    assert "UNIX_MILLISECONDS" in str(suggested([1_700_000_000_000 + i for i in range(99)]))


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("x", range(SIZE)),
        ("x", words(range(10**6, 10**6 + SIZE))),
        ("x", [f"user {i}" for i in range(60)]),
        ("x", [1.7e9 + i for i in range(SIZE)]),
        ("x", ["01/02/2024", "02/02/2024"] * 50),
        ("userId", [i * i for i in range(500)] * 3),
        ("order_month", [3, 4] * 50),
    ],
)
def test_times_and_ids_are_free_to_move(name, values):
    feature = suggested(values, name)
    assert not feature.HasField("drift_comparator")
    assert not feature.HasField("string_domain")
    assert not feature.int_domain.HasField("max")


@pytest.mark.parametrize("name", ["country_id", "visits_per_day", "paid"])
def test_codes_and_rates_are_watched(name):
    assert suggested([3, 4] * 50, name).HasField("drift_comparator")


def test_a_drift_threshold_is_above_chance_and_the_least_effect(random):
    small, large = (
        suggested(random.normal(size=size)).drift_comparator.jensen_shannon_divergence.threshold
        for size in (200, 50_000)
    )
    assert 0.01 < large < 0.015 < 0.05 < small


def test_only_lists_that_are_surely_aligned_are_joined():
    records = [
        example(
            {},
            {
                "a": [1, 2],
                "b": [3, [4, 5]],
                "c": [[1, 1], [1]][i % 2],
                "d": [[[1, 1]], [1, 1]][i % 2],
            },
        )
        for i in range(50)
    ]
    [sequence] = suggest_schema(from_statistics(statistics_of(records))).feature
    groups = [feature.sequence_metadata.joint_group for feature in sequence.struct_domain.feature]
    assert groups == ["a", "a", "", ""]


@pytest.mark.parametrize("name", ["spend_last_month", "sales_this_week", "total_to_date", "amount"])
@pytest.mark.parametrize("most", [10, SIZE, 10**6])
def test_a_name_or_an_even_spread_alone_leaves_nothing_unwatched(random, name, most):
    before, now = (statistics({name: random.integers(1, most, SIZE) * n}) for n in (1, 100))
    result = validate(now, suggest_schema(from_statistics(before)))
    assert (kinds(result), result.unwatched) == ([(name, "INT_TYPE_BIG_INT")], [])


def test_what_is_free_to_move_is_listed_and_fails_nothing():
    data = statistics({"month": [3, 4] * 50, "row": range(100), "size": [1.5, 2.5] * 50})
    result = validate(data, suggest_schema(from_statistics(data)), previous=data)
    assert [str(each.path) for each in result.unwatched] == ["month", "row"]
    assert result.passed(strict=True)


def test_amounts_that_are_always_positive_start_at_zero(random):
    for values in random.uniform(1, 100, SIZE), random.gamma(2, 10, SIZE):
        assert limits(suggested(values))[0] == 0
    near_zero = abs(random.normal(100, 25, SIZE))
    assert limits(suggested(near_zero, "unit_price"))[0] == 0
    assert limits(suggested(near_zero, "balance"))[0] < 0


def test_a_far_sentinel_does_not_make_times_drift():
    def day(number):
        times = [datetime(2024, 1, number, hour) for hour in range(24)] * 4 + [datetime.max] * 20
        return statistics({"dt": [time.date() for time in times], "valid_to": times})

    assert kinds(validate(day(2), suggest_schema(from_statistics(day(1))), previous=day(1))) == []


def test_a_slice_is_held_to_its_own_past():
    def trips(tips_by_card):
        kind = ["cash"] * 1000 + ["card"] * 100 + ["rare"]
        tip = [None] * 1000 + [1.0] * tips_by_card + [None] * (101 - tips_by_card)
        return generate_statistics(
            pa.table({"kind": kind, "tip": tip}), StatsOptions(slices=["kind"])
        )

    schema = suggest_schema(from_statistics(trips(100)))
    assert validate(trips(100), schema).passed()
    assert validate(trips(95), schema, previous=trips(100)).passed()
    [finding] = validate(trips(60), schema, previous=trips(100)).findings
    assert (finding.slice, finding.change) == ("kind_card", [])
    assert finding.expected.endswith("as the slice had 100% before")
