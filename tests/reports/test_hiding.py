import pyarrow as pa
import pytest

from beamgauge import OptionError, StatsOptions, generate_statistics
from beamgauge.checks.findings import Drift, Finding, Move, NotRun
from beamgauge.checks.result import ValidationResult
from beamgauge.core.options import Privacy
from beamgauge.core.paths import SEQUENCE, FeaturePath
from beamgauge.reports.hiding import hidden, require_known, slice_aliases
from beamgauge.summaries.messages.importing import from_statistics


def sliced(table, **options):
    return from_statistics(generate_statistics(pa.table(table), StatsOptions(**options)))


SLICES = sliced({"user": [{"email": "secret"}], "age": ["secret"]}, slices=["user.email", "age"])


def result_about(*steps):
    path, slice_ = FeaturePath(steps), f"{'.'.join(steps)}_secret"
    told = {"values": ["secret"], "change": ["add secret"], "ids": ["secret"], "slice": slice_}
    told["difference"] = "The share of secret is 9%."
    sizes = {"score": 1, "threshold": 0, "chance": 0, "baseline_size": 1, "current_size": 1}
    moves = [Move("secret", 0, 1)]
    return ValidationResult(
        records=1,
        findings=[Finding(path=path, kind="K", severity="error", expected="e", seen="s", **told)],
        not_run=[NotRun(path, "check", "reason", slice_)],
        drift=[Drift(path=path, baseline="previous", metric="M", moves=moves, **sizes)],
    )


@pytest.mark.parametrize("names", [[], ["user"], ["user.email"]])
def test_no_value_is_left_and_hiding_again_changes_nothing(names):
    result, privacy = result_about("user", "email"), Privacy(hide_values=names)
    once = hidden(result, privacy, SLICES)
    assert "secret" not in once.to_json()
    assert hidden(once, privacy, SLICES) == once
    assert result == result_about("user", "email")


def test_other_features_keep_their_values_but_not_ids():
    [finding] = hidden(result_about("age"), Privacy(hide_values=["email"]), SLICES).findings
    assert (finding.values, finding.slice, finding.ids) == (["secret"], "age_secret", [])


def test_the_change_for_a_struct_would_tell_of_its_hidden_child():
    [finding] = hidden(result_about("user"), Privacy(hide_values=["user.email"]), SLICES).findings
    assert finding.change == []


def test_a_crossed_slice_is_hidden_for_either_feature():
    table = {"age": [3], "city": ["Oslo"], "velocity": [3]}
    slices = sliced(table, slices=[*table, "age+city"])
    assert slice_aliases(slices, Privacy(hide_values=["city"])) == {
        "age_3_city_Oslo": "hidden slice 2",
        "city_Oslo": "hidden slice 3",
    }


def test_a_name_that_a_function_gave_may_tell_of_any_feature():
    table = {"age": [3], "city": ["Oslo"]}
    slices = sliced(table, slices=["age"], slice_functions=[lambda rows: [("in Oslo", rows)]])
    assert slice_aliases(slices, Privacy(hide_values=["city"])) == {"in Oslo": "hidden slice 2"}


@pytest.mark.parametrize(
    ("name", "nearest"), [("emial", "'email'"), ("query", "'##SEQUENCE##.query'")]
)
def test_a_name_that_would_hide_nothing_is_an_error(name, nearest):
    with pytest.raises(OptionError, match=f"did you mean {nearest}"):
        require_known(
            Privacy(hide_values=[name]), [FeaturePath(["email"]), SEQUENCE.child("query")]
        )
