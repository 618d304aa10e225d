from support.findings import faults, result_for
from support.records import example
from support.schemas import kinds, result_of, statistics_of


def sized(constraints, records, **baselines):
    return result_of([example()] * records, f"dataset_constraints {{ {constraints} }}", **baselines)


def test_no_records_fail():
    assert faults(result_for("type: INT presence { min_count: 1 }", [])) == {
        "NO_DATA_IN_SPAN": None
    }


def test_each_bound_holds_without_the_other():
    assert kinds(sized("max_examples_count: 4", 5)) == [("", "DATASET_HIGH_NUM_EXAMPLES")]
    assert not sized("min_examples_count: 10", 5).passed()
    assert sized("min_examples_count: 5 max_examples_count: 5", 5).passed()


def test_each_comparator_has_its_own_baseline():
    ten, bounds = statistics_of([example()] * 10), "{ min_fraction_threshold: 0.9 }"
    both = f"num_examples_drift_comparator {bounds} num_examples_version_comparator {bounds}"
    result = sized(both, 8, previous_version=ten)
    assert ["version" in finding.expected for finding in result.findings] == [True]
    assert ["previous data" in check.check for check in result.not_run] == [True]
    assert sized(both, 9, previous=ten, previous_version=ten).passed(strict=True)
