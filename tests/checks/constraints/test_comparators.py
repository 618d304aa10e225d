import numpy as np
import pyarrow as pa
import pytest

from beamgauge import validate
from beamgauge.checks.anomalies import to_anomalies
from beamgauge.checks.baselines import Baseline
from beamgauge.checks.checklist import Checklist
from beamgauge.checks.judge import verdicts
from beamgauge.schemas.edits import apply_edits
from beamgauge.summaries.messages.importing import from_statistics
from support.drift import statistics
from support.schemas import kinds, schema_of

JENSEN = "jensen_shannon_divergence { threshold: 0.05 }"
ALL = JENSEN + "infinity_norm { threshold: 0.05 } normalized_abs_difference { threshold: 0.05 }"
EVEN, UNEVEN = [0] * 50 + [1] * 50, [0] * 90 + [1] * 10


def schema_with(limits=JENSEN, comparator="drift_comparator", more=""):
    return schema_of(f"""
        feature {{ name: "x" type: TYPE_UNKNOWN {comparator} {{ {limits} }} {more} }}
        feature {{ name: "y" type: TYPE_UNKNOWN }}
    """)


def scores(result):
    return [drift.score for drift in result.drift]


@pytest.mark.parametrize("spelt", [int, float, str])
def test_each_metric_works_on_numbers_and_on_strings(spelt):
    before, now = (statistics([*map(spelt, values)]) for values in (EVEN, UNEVEN))
    result = validate(now, schema_with(ALL), previous=before)
    assert scores(result) == pytest.approx([0.4, 0.147, 0.2], abs=5e-4)
    assert [finding.kind for finding in result.failures] == [
        "COMPARATOR_L_INFTY_HIGH",
        "COMPARATOR_JENSEN_SHANNON_DIVERGENCE_HIGH",
    ]


def test_a_gap_in_ranges_is_that_of_a_run_of_them():
    values = np.arange(1000.0)
    result = validate(statistics(values + 300), schema_with(ALL), previous=statistics(values))
    assert scores(result)[::2] == pytest.approx([0.3, 0.15], abs=0.01)


def test_only_the_difference_of_counts_sees_volume():
    result = validate(statistics(EVEN * 30), schema_with(ALL), previous=statistics(EVEN * 10))
    assert scores(result) == [0, 0, 0.25]
    assert kinds(result) == [("x", "COMPARATOR_NORMALIZED_ABSOLUTE_DIFFERENCE_HIGH")]


def test_a_score_that_chance_explains_is_shown_and_fails_nothing():
    schema = schema_with()
    result = validate(statistics([0, 0, 0]), schema, previous=statistics(EVEN))
    assert result.drift[0].is_over_threshold
    assert result.passed(strict=True)
    anomalies = to_anomalies(result, schema)
    assert not anomalies.anomaly_info
    assert anomalies.drift_skew_info[0].drift_measurements[0].value == result.drift[0].score


def test_a_score_at_its_threshold_passes():
    schema = schema_with("infinity_norm { threshold: 0.4 }")
    assert validate(statistics(UNEVEN * 9), schema, previous=statistics(EVEN * 9)).passed()


def test_a_finding_keeps_the_datas_values_apart():
    result = validate(statistics(["new"] * 99), schema_with(), previous=statistics(["old"] * 99))
    [finding] = result.findings
    assert sorted(finding.values) == ["'new'", "'old'"]
    assert "new" not in finding.seen + finding.expected + finding.advice + "".join(finding.change)


@pytest.mark.parametrize("baseline", [{"x": EVEN * 9}, {"y": EVEN}])
def test_the_edits_accept_the_data(baseline):
    schema, before, now = schema_with(ALL), statistics(baseline), statistics(UNEVEN * 9)
    assert not validate(now, schema, previous=before).passed()
    found = verdicts(from_statistics(now), Checklist(schema), [Baseline(from_statistics(before))])
    apply_edits(schema, [edit for *_, v in found for edit in getattr(v, "edits", ())])
    assert validate(now, schema, previous=before).passed()


@pytest.mark.parametrize(
    ("current", "baselines", "reason"),
    [
        (EVEN, {}, "no previous data"),
        (EVEN, {"serving": EVEN}, "no previous data"),
        (EVEN, {"previous": ["a"]}, "one side has numbers"),
        ({"y": EVEN}, {"previous": EVEN}, "the data has no values"),
    ],
)
def test_what_cannot_be_measured_is_listed_as_not_run(current, baselines, reason):
    given = {role: statistics(values) for role, values in baselines.items()}
    result = validate(statistics(current), schema_with(), **given)
    assert not result.findings
    [not_run] = [skipped for skipped in result.not_run if skipped.path]
    assert reason in not_run.reason


def test_a_comparator_needs_a_threshold_that_makes_sense():
    data = statistics(EVEN)
    assert validate(data, schema_with("infinity_norm {}"), previous=data).not_run
    assert Checklist(schema_with("infinity_norm { threshold: -1 }")).flaws


def test_skew_is_measured_against_the_serving_data():
    schema = schema_with(comparator="skew_comparator")
    now = statistics(UNEVEN)
    result = validate(now, schema, previous=now, serving=statistics(EVEN))
    assert [(drift.baseline, drift.failed) for drift in result.drift] == [("serving", True)]
    result = validate(now, schema, serving=statistics({"y": EVEN}))
    assert kinds(result) == [("x", "COMPARATOR_CONTROL_DATA_MISSING")]


@pytest.mark.parametrize(("name", "serving"), [("SERVING", {"x": EVEN}), ("online", {"y": EVEN})])
def test_a_feature_that_serving_excludes_raises_no_skew(name, serving):
    schema = schema_with(comparator="skew_comparator", more=f'not_in_environment: "{name}"')
    result = validate(statistics(UNEVEN), schema, serving=statistics(serving))
    assert result.findings == [] and not any(skipped.path for skipped in result.not_run)


def test_each_slice_is_compared_with_its_own_baseline():
    before = statistics({"x": [0] * 99 + [1] * 99, "y": ["a"] * 99 + ["b"] * 99}, slices=["y"])
    now = statistics(
        {"x": [1] * 99 + [0] * 100, "y": ["a"] * 99 + ["b"] * 99 + ["c"]}, slices=["y"]
    )
    result = validate(now, schema_with(), previous=before)
    assert [finding.slice[-1] for finding in result.findings] == ["a", "b"]
    assert [not_run.slice[-1] for not_run in result.not_run] == ["c"]
    assert [not_run.slice for not_run in validate(now, schema_with()).not_run] == [None]


@pytest.mark.parametrize(
    ("now", "difference"),
    [
        (lambda x: x * 1000, "The median is 3,000, and was 3 in the previous data."),
        (lambda x: (x - 3) * 10 + 3, "The range of the middle 90% is -6 to 12, and was 2.1 to 3.9"),
    ],
)
def test_drift_is_told_in_the_features_units_and_no_advice_ends_the_check(now, difference):
    schema = schema_of(
        'feature { name: "x" type: FLOAT '
        "drift_comparator { jensen_shannon_divergence { threshold: 0.1 } } }"
    )
    before = np.linspace(2, 4, 201).repeat(10)
    [finding] = validate(
        pa.table({"x": now(before)}), schema, previous=pa.table({"x": before})
    ).findings
    assert finding.description.startswith(difference)
    assert (finding.headline, finding.change) == ("Drift from the previous data", [])
