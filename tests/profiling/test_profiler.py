import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pytest
from tensorflow_metadata.proto.v0.statistics_pb2 import DatasetFeatureStatistics

from beamgauge import (
    CombinerStatsGenerator,
    DataError,
    OptionError,
    Profile,
    StatsOptions,
    compute_profile,
    experimental_get_feature_value_slicer,
    generate_statistics,
    validate,
    write_records,
)
from beamgauge.profiling.profile import state_of
from support.records import example
from support.schemas import profile_of, schema_of
from support.statistics import assert_alike, custom, features

TABLE = pa.table(
    {
        "country": ["DE", "DE", "FR", None, "FR"],
        "tags": [["a", "b", "a"], [], ["b"], ["a"], None],
        "fare": [5.0, 10.0, 70.0, float("nan"), 9.0],
        "tip": [1, 2, None, 4, None],
    }
)


def sizes(**options):
    statistics = generate_statistics(TABLE, StatsOptions(**options))
    return {dataset.name: dataset.num_examples for dataset in statistics.datasets[1:]}


def expensive(batch):
    yield "expensive", batch.filter(pc.greater(pc.list_element(batch["fare"], 0), 9))


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"slices": ["country"]}, {"country_DE": 2, "country_FR": 2}),
        ({"slices": ["country=FR,NL", "country=FR"]}, {"country_FR": 2}),
        ({"slices": ["tags"]}, {"tags_a": 2, "tags_b": 2}),
        (
            {"slices": ["fare:10,50"]},
            {"fare_[-inf, 10)": 2, "fare_[10, 50)": 1, "fare_[50, inf)": 1},
        ),
        ({"slices": ["tags=b+country"]}, {"country_DE_tags_b": 1, "country_FR_tags_b": 1}),
        ({"slice_functions": [expensive]}, {"expensive": 2}),
        ({"slice_functions": [experimental_get_feature_value_slicer({"tip": [2]})]}, {"tip_2": 1}),
    ],
)
def test_slices(options, expected):
    assert sizes(**options) == expected


def test_a_slice_has_the_statistics_of_its_records():
    sliced = generate_statistics(TABLE, StatsOptions(slices=["country=DE"]))
    sliced.datasets[1].ClearField("name")
    assert_alike(sliced.datasets[1], generate_statistics(TABLE[:2]).datasets[0])


def test_a_feature_that_a_slice_lacks_is_shown_as_missing():
    tip = features(generate_statistics(TABLE, StatsOptions(slices=["country=FR"])), 1)["tip"]
    assert (tip.type, tip.num_stats.common_stats.num_missing) == (tip.INT, 2)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"slices": ["contry"]}, "a slice names 'contry'.*did you mean 'country'"),
        ({"feature_allowlist": ["Fare"]}, "feature_allowlist names 'Fare'.*did you mean 'fare'"),
        ({"id_feature": "tipp"}, "did you mean 'tip'"),
        (
            {"slices": ["country", "tip"], "max_slices": 4},
            "slicing by tip gives more than 4 slices",
        ),
        ({"slices": ["country:1"]}, "BYTES, so it cannot be sliced into buckets"),
        ({"slices": ["fare:5,1"]}, "must be finite and ascend"),
    ],
)
def test_options_that_do_not_fit_the_data(options, message):
    with pytest.raises(OptionError, match=message):
        sizes(**options)


@pytest.mark.parametrize(
    ("feature", "message"),
    [("fare", "row 3.*is nan"), ("tip", "row 2.*has 0 numbers"), ("far", "mean 'fare'")],
)
def test_a_bad_weight_is_located(feature, message):
    with pytest.raises(DataError, match=message):
        sizes(weight_feature=feature)


def test_a_feature_can_have_a_weight_of_its_own():
    table = pa.table({"x": [0, 10], "y": [0, 10], "v": [1, 3], "w": [3, 1]})
    options = StatsOptions(weight_feature="v", per_feature_weight_override={"y": "w"})
    found = features(generate_statistics(table, options))
    assert [found[name].num_stats.weighted_numeric_stats.mean for name in "xy"] == [7.5, 2.5]


def test_an_allow_list_still_reads_what_slices_need(tmp_path):
    write_records(tmp_path / "data", [example(a=1, b="x", c=0.5), example(a=2, b="y", c="mixed")])
    statistics = generate_statistics(tmp_path, StatsOptions(feature_allowlist=["a"], slices=["b"]))
    assert [dataset.name for dataset in statistics.datasets] == ["All Examples", "b_x", "b_y"]
    assert list(features(statistics)) == ["a"]


@pytest.mark.parametrize("in_file", [False, True])
def test_sampling_is_by_record_and_by_seed(in_file, tmp_path):
    data = pa.table({"x": np.arange(4000) % 2})
    if in_file:
        write_records(data := tmp_path / "data", [example(x=number % 2) for number in range(4000)])

    def sampled(seed):
        profile = compute_profile(data, StatsOptions(sample_rate=0.1, sample_seed=seed))
        assert profile.num_records + state_of(profile).read_log.unsampled == 4000
        return profile.num_records, features(profile.statistics())["x"].num_stats.mean

    assert sampled(1) == sampled(1) != sampled(2)
    assert sampled(1) == pytest.approx((400, 0.5), rel=0.2)


def test_serialized_records_without_locations_are_sampled_too():
    profile = profile_of([example(x=1)] * 1000, sample_rate=0.5)
    assert 400 < profile.num_records == 1000 - state_of(profile).read_log.unsampled < 600


def test_too_many_features_are_refused():
    with pytest.raises(DataError, match=r"more than 3 features.*--max-features"):
        sizes(max_features=3)


class LongestBatch(CombinerStatsGenerator):
    def create_accumulator(self):
        return 0, 0

    def add_input(self, accumulator, batch):
        return max(accumulator[0], len(batch)), accumulator[1] + len(batch["tip"].flatten())

    def merge_accumulators(self, accumulators):
        longest, tips = zip(*accumulators, strict=True)
        return max(longest), sum(tips)

    def extract_output(self, accumulator):
        stats = [
            {"name": "longest", "num": accumulator[0]},
            {"name": "tips", "num": accumulator[1]},
        ]
        return DatasetFeatureStatistics(
            features=[{"path": {"step": ["tip"]}, "custom_stats": stats}]
        )


@pytest.mark.parametrize("defaults", [True, False])
def test_users_generators_see_each_slice_as_lists(defaults):
    options = StatsOptions(
        [LongestBatch("mine")],
        slices=["country=DE"],
        desired_batch_size=3,
        add_default_generators=defaults,
    )
    one, other = (state_of(compute_profile(TABLE, options)) for _ in range(2))
    one.absorb(other)
    tips = [features(Profile(one).statistics(options), dataset)["tip"] for dataset in (0, 1)]
    assert [(custom(tip, "longest"), custom(tip, "tips")) for tip in tips] == [(3, 6), (2, 4)]
    assert tips[0].HasField("num_stats") == defaults


def test_files_of_one_name_are_sampled_apart(tmp_path):
    for day in range(200):
        write_records(tmp_path / f"day={day}/part-0", [example(x=1)] * 10)
    assert 120 < compute_profile(tmp_path, StatsOptions(sample_rate=0.1)).num_records < 280


def test_a_sample_is_not_taken_for_the_size_of_the_data():
    schema = schema_of("""
        feature { name: "x" type: INT presence { min_count: 900 } }
        dataset_constraints { min_examples_count: 900 }
    """)
    result = validate(profile_of([example(x=1)] * 1000, sample_rate=0.1), schema)
    assert (result.findings, len(result.not_run)) == ([], 2)


def test_numbers_are_sliced_by_value_and_not_by_spelling():
    table = pa.table({"x": [-0.0, 0.0, 1.0, 123456792.0, 123456790.0]})
    statistics = generate_statistics(table, StatsOptions(slices=["x=0,1.0,123456792"]))
    found = {dataset.name: dataset.num_examples for dataset in statistics.datasets[1:]}
    assert found == {"x_0": 2, "x_1": 1, "x_123456792": 1}


def test_a_value_of_another_kind_is_in_no_bucket():
    schema = schema_of('feature { name: "x" type: INT }')
    profile = profile_of([example(x=1), example(x="oops")], schema=schema, slices=["x:10"])
    assert state_of(profile).slices == {"x_[-inf, 10)"}
    assert [finding.kind for finding in validate(profile, schema).findings] == [
        "UNEXPECTED_DATA_TYPE"
    ]


def test_a_name_with_a_dot_means_the_flat_feature_if_there_is_one():
    table = pa.table({"a.b": [1, 2], "a": [{"b": 5}, {"b": 6}]})
    options = StatsOptions(feature_allowlist=["a.b"], slices=["a.b"])
    whole, *slices = generate_statistics(table, options).datasets
    assert [list(feature.path.step) for feature in whole.features] == [["a.b"]]
    assert [part.name for part in slices] == ["a.b_1", "a.b_2"]
