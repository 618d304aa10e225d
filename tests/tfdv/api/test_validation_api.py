import pytest

import beamgauge as tfdv
from support.records import example
from support.schemas import schema_of, statistics_of

pytestmark = pytest.mark.filterwarnings("error")


def test_slices_are_checked_only_on_request():
    records = [example(country="A", tip=1)] * 99 + [example(country="B")]
    statistics = statistics_of(records, slices=["country"])
    schema = schema_of("""feature { name: "country" type: BYTES }
        feature { name: "tip" type: INT presence { min_fraction: 0.95 } }""")
    assert not tfdv.validate_statistics(statistics, schema).anomaly_info
    [key] = tfdv.validate_corresponding_slices(statistics, schema).anomaly_info
    assert key == "'slice(country_B)::tip'"


def test_a_check_that_did_not_run_warns_the_caller():
    schema = schema_of("""feature { name: "s" type: BYTES
        drift_comparator { infinity_norm { threshold: 0.1 } } }""")
    statistics = statistics_of([example(s="a")])
    with pytest.warns(UserWarning, match="1 check did not run: s: ") as caught:
        tfdv.validate_statistics(statistics, schema)
    assert caught[0].filename == __file__
    assert not tfdv.validate_statistics(statistics, schema, None, statistics).anomaly_info


def test_a_previous_version_is_compared():
    schema = schema_of("""dataset_constraints {
        num_examples_version_comparator { min_fraction_threshold: 0.9 } }""")
    now, before = statistics_of([example()] * 5), statistics_of([example()] * 10)
    anomalies = tfdv.validate_statistics(now, schema, previous_version_statistics=before)
    [reason] = anomalies.dataset_anomaly_info.reason
    assert reason.type == anomalies.dataset_anomaly_info.COMPARATOR_LOW_NUM_EXAMPLES


def test_custom_validation_is_refused():
    with pytest.raises(tfdv.OptionError, match="use the `checks`"):
        tfdv.validate_statistics(statistics_of([]), schema_of(""), custom_validation_config=1)


def test_a_slice_that_only_the_baseline_has_is_an_anomaly():
    before = statistics_of([example(s="x"), example(s="y")], slices=["s"])
    now = statistics_of([example(s="x")], slices=["s"])
    schema = schema_of("""feature { name: "s" type: BYTES
        drift_comparator { infinity_norm { threshold: 1 } } }""")
    anomalies = tfdv.validate_corresponding_slices(now, schema, previous_statistics=before)
    assert list(anomalies.anomaly_info) == ["slice(s_y)::"]


def test_a_short_description_stands_alone():
    schema = schema_of("""feature { name: "n" type: INT int_domain { max: 1 } }
        feature { name: "gone" type: INT presence { min_count: 1 } }""")
    found = tfdv.validate_statistics(statistics_of([example(n=2, new=1)]), schema).anomaly_info
    assert {name: info.short_description for name, info in found.items()} == {
        "n": "Values above the maximum",
        "gone": "A missing feature",
        "new": "A new feature",
    }


def test_an_empty_allow_list_allows_all():
    [dataset] = statistics_of([example(a=1, b=2)], feature_allowlist=[]).datasets
    assert len(dataset.features) == 2


def test_drift_that_chance_explains_warns_and_fails_only_on_request():
    schema = schema_of("""feature { name: "s" type: BYTES
        drift_comparator { infinity_norm { threshold: 0.01 } } }""")
    now, before = (
        tfdv.generate_statistics({"s": ["a"] * n + ["b"] * (1000 - n)}) for n in (560, 500)
    )
    with pytest.warns(UserWarning, match="chance explains it, as for s; with thresholds_only"):
        assert not tfdv.validate_statistics(now, schema, None, before).anomaly_info
    anomalies = tfdv.validate_statistics(now, schema, None, before, thresholds_only=True)
    assert list(anomalies.anomaly_info) == ["s"]


@pytest.mark.filterwarnings("ignore")
def test_an_update_adds_the_values_that_are_frequent_enough_to_be_listed():
    schema = schema_of('feature { name: "s" type: BYTES string_domain { value: ["x", "z"] } }')
    options = tfdv.StatsOptions(frequency_threshold=2)
    updated = tfdv.update_schema(schema, tfdv.generate_statistics({"s": list("yyx")}, options))
    assert tfdv.get_domain(updated, "s").value == ["x", "z", "y"]


def test_neither_a_repeated_value_nor_the_index_of_a_frame_is_an_anomaly():
    schema = schema_of("""feature { name: "s" type: BYTES string_domain { value: ["x", "x"] } }
        feature { name: "__index_level_0__" type: INT presence { min_fraction: 1 } }""")
    assert not tfdv.validate_statistics(statistics_of([example(s="x")]), schema).anomaly_info
