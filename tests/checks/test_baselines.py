from beamgauge.checks.baselines import Baseline
from beamgauge.checks.checklist import Checklist
from beamgauge.checks.findings import Measurement
from beamgauge.checks.judge import judge
from support.drift import summary
from support.schemas import schema_of

GROWTH = Checklist(
    schema_of("""
    feature { name: "x" type: INT }
    dataset_constraints { num_examples_drift_comparator { min_fraction_threshold: 0.8 } }
    """)
)
DRIFT = Checklist(
    schema_of("""
    feature { name: "x" type: INT drift_comparator { infinity_norm { threshold: 0.1 } } }
    """)
)


def day(records, value=1):
    return summary({"x": [value] * records})


def test_a_merged_baseline_is_called_a_sum():
    [finding] = judge(day(100), GROWTH, [Baseline(day(400), parts=4)]).findings
    assert finding.seen == "the data has 100 against 400, the sum of 4 results"
    assert "--history" in finding.advice
    assert finding.measurement == Measurement("growth", 0.25, min=0.8)


def test_a_baseline_that_failed_is_named_and_loosens_no_limit():
    result = judge(day(10), GROWTH, [Baseline(day(100), failed=("tuesday",))])
    error, note = result.findings
    assert error.change == []
    assert (note.severity, note.seen) == (
        "note",
        "the previous data failed its own validation: tuesday",
    )


def test_a_drift_finding_has_its_score_and_threshold_as_fields():
    [finding] = judge(day(100, 2), DRIFT, [Baseline(day(100))]).findings
    assert finding.baseline == "previous"
    assert finding.measurement == Measurement("infinity_norm", 1.0, max=0.1)


def test_a_baseline_that_nothing_is_compared_with_is_a_check_that_did_not_run():
    result = judge(day(100), DRIFT, [Baseline(day(100)), Baseline(day(100, 2), "serving")])
    assert [skipped.reason for skipped in result.not_run] == [
        "no feature has a skew comparator that applies"
    ]
    assert result.passed() and not result.passed(strict=True)
