import base64
import gzip
import json

import pyarrow as pa
import pytest
from tensorflow_metadata.proto.v0.statistics_pb2 import DatasetFeatureStatisticsList

from beamgauge import DataError, Profile, compute_profile, generate_statistics
from support.records import Empty, example
from support.schemas import profile_of, statistics_of
from support.statistics import assert_alike, features


def exact_part(statistics):
    """Without histograms and medians, which TFDV only approximates, and without our additions."""
    for feature in statistics.datasets[0].features:
        del feature.custom_stats[:]
        stats = getattr(feature, feature.WhichOneof("stats"))
        stats.common_stats.ClearField("num_values_histogram")
        if feature.HasField("num_stats"):
            stats.ClearField("median")
            del stats.histograms[:]
    return statistics


@pytest.mark.parametrize(
    ("data", "name"),
    [
        ("taxi/train", "taxi_train"),
        ("taxi/eval", "taxi_eval"),
        ("taxi/sequence_examples", "taxi_sequence_examples"),
        ("adult/adult_train.recordio.gz", "adult_train"),
    ],
)
def test_agrees_with_tfdv_on_real_data(shared, data, name):
    ours = generate_statistics(shared / "data" / data)
    content = (shared / f"reference/statistics/{name}.pb").read_bytes()
    theirs = DatasetFeatureStatisticsList.FromString(content)
    for path, feature in features(theirs).items():
        if len(feature.num_stats.histograms) == 2:
            edges = [bucket.high_value for bucket in feature.num_stats.histograms[1].buckets]
            assert edges[3] <= features(ours)[path].num_stats.median <= edges[5]
    assert_alike(exact_part(ours), exact_part(theirs), tolerance=1e-6)


def test_agrees_with_tfdv_on_small_data_sets(shared):
    compared = 0
    with gzip.open(shared / "reference/validation_cases.jsonl.gz") as lines:
        for case in list(map(json.loads, lines))[::5]:
            ours = statistics_of(list(map(base64.b64decode, case["baseline_records"])))
            theirs = DatasetFeatureStatisticsList.FromString(
                base64.b64decode(case["baseline_statistics"])
            )
            assert list(features(ours)) == list(features(theirs))
            for path, feature in features(ours).items():
                other, names = features(theirs)[path], [stat.name for stat in feature.custom_stats]
                # TFDV lets infinities spoil its moments, and hides what is not UTF-8.
                if "beamgauge.num_infinite" in names or feature.string_stats.invalid_utf8_count:
                    feature.CopyFrom(other)
                assert feature.num_stats.median == pytest.approx(
                    other.num_stats.median, nan_ok=True
                )
                compared += 1
            assert_alike(exact_part(ours), exact_part(theirs), tolerance=1e-6)
    assert compared > 200


def test_levels_of_a_feature_list():
    records = [example({}, {"s": [[1, 2], None, Empty(int)]}), example({}, {"s": []}), example(a=1)]
    common = features(statistics_of(records))["##SEQUENCE##.s"].num_stats.common_stats
    assert [
        (level.num_non_missing, level.num_missing, level.min_num_values, level.max_num_values)
        for level in common.presence_and_valency_stats
    ] == [(2, 1, 0, 3), (2, 1, 0, 2)]


def test_no_figure_depends_on_where_a_batch_ends():
    records = [example(a=1), example({"a": None}, {"s": [None]}), example({}, {"s": [1.5]})]
    apart = Profile.merged(profile_of([record]) for record in records)
    assert_alike(apart.statistics(), statistics_of(records))


def test_children_are_missing_from_structs_and_not_from_records():
    table = pa.table({"items": [[{"x": 1}, {"x": None}, {"x": 3}], None]})
    common = features(generate_statistics(table))["items.x"].num_stats.common_stats
    assert (common.num_non_missing, common.num_missing) == (2, 1)


def test_two_kinds_are_an_error_without_a_schema():
    with pytest.raises(DataError, match="'a' is FLOAT in 1 record, but INT in 2 records"):
        statistics_of([example(a=1), example(a=0.5), example(a=2)])


@pytest.mark.parametrize("blank", [pa.array([None, None], pa.string()), pa.array([[], []])])
def test_a_column_with_no_values_conflicts_with_nothing(blank):
    days = [compute_profile(pa.table({"x": x})) for x in (blank, [[[1, 2]]])]
    common = features(Profile.merged(days).statistics())["x"].num_stats.common_stats
    assert (common.num_non_missing, common.tot_num_values) == (3 - blank.null_count, 2)
