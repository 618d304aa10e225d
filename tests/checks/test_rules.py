import pyarrow as pa
import pytest

from beamgauge import OptionError, Rule, StatsOptions, compute_profile, validate
from beamgauge.checks.checklist import Checklist
from beamgauge.checks.findings import Finding, Measurement, Unwatched
from beamgauge.checks.judge import OtherFindings, judge
from beamgauge.core.paths import as_path
from beamgauge.results.data import summary_for

PROFILE = compute_profile(pa.table({"fare": [1.0, 2.0]}))


def learnt(metric):
    return Finding(
        path=as_path("fare"),
        kind="UNKNOWN_TYPE",
        severity="error",
        expected="",
        seen="",
        measurement=Measurement(metric, 1.0),
    )


def judged(*rules, findings=()):
    history = OtherFindings(findings, [Unwatched(as_path("fare"), "new")], [as_path("gone")])
    return judge(summary_for(PROFILE, StatsOptions()), Checklist(rules=rules), others=history)


def test_a_rule_can_name_a_metric_of_a_history():
    rule = Rule(feature="fare", metric="mean", severity="note")
    result = judged(rule, findings=[learnt("mean"), learnt("median")])
    assert [(f.measurement.metric, f.severity) for f in result.findings] == [
        ("median", "error"),
        ("mean", "note"),
    ]


def test_without_a_schema_no_column_is_new_and_what_is_unwatched_fails_nothing():
    result = judged(Rule(feature="gone", severity="note"))
    assert result.unwatched and result.passed(strict=True)


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (Rule(feature="fair"), "no such feature; did you mean 'fare'"),
        (Rule(metric="meen"), "did you mean 'mean'"),
        (Rule(check="tips"), "names the check 'tips'"),
    ],
)
def test_a_rule_that_can_match_nothing_is_refused(rule, message):
    with pytest.raises(OptionError, match=message):
        judged(rule)


def test_a_run_with_nothing_to_check_is_an_error():
    with pytest.raises(OptionError, match="nothing to check"):
        validate(PROFILE)
