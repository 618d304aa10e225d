import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import beamgauge as bg


def kinds(found):
    return {(".".join(each.path), each.kind): each for each in found.findings}


def test_features_of_no_use(train):
    train = train.assign(
        same="a",
        vector=[[1.0, 2.0]] * len(train),
        rare=train.noise.where(train.id < 5),
        nothing=np.nan,
        town=train.city,
        almost_town=train.city.where(train.id > 0),
        flag=pd.Series(1, train.index).where(train.id < 500),
    )
    found = kinds(bg.audit(train, label="y"))
    assert found.keys() == {
        *(("same", "FEATURE_CONSTANT"), ("vector", "FEATURE_CONSTANT"), ("town", "FEATURE_COPY")),
        *(("rare", "FEATURE_NEARLY_EMPTY"), ("nothing", "FEATURE_NEARLY_EMPTY")),
    }
    assert "equals city" in found["town", "FEATURE_COPY"].seen


def test_spellings_by_case_spaces_and_unicode_form(train):
    train.loc[:4, "city"] = ["OSLO", "Lima ", "Bogotá", "Bogotá", "Bogota\u0301"]
    train.loc[:1, "token"] = ["ab", "AB"]
    [finding] = bg.audit(train).findings
    assert (finding.path, finding.records) == (("city",), 3)
    assert [at.position for at in finding.locations] == [0, 1, 4]
    assert {"'Oslo' or 'OSLO'", r"'Bogot\xe1' or 'Bogota\u0301'"} < set(finding.values)


def test_drift_and_new_categories_in_test_data(train):
    train["day"] = pd.Timestamp("2024-01-01") + pd.to_timedelta(train.id // 100, "D")
    test = train[1000:].reset_index(drop=True)
    test["noise"] += 1
    test.loc[20:49, "city"] = "Kyiv"
    test.loc[7, "y"] = 2
    found = bg.audit(train[:1000], label="y", test=test)
    assert {key: each.severity for key, each in kinds(found).items()} == {
        ("noise", "TEST_DRIFT"): "warning",
        ("city", "TEST_DRIFT"): "warning",
        ("city", "TEST_NEW_CATEGORIES"): "warning",
        ("y", "TEST_NEW_CATEGORIES"): "note",
    }
    new = kinds(found)["city", "TEST_NEW_CATEGORIES"]
    assert (new.values, new.records, new.locations[0].position) == (["'Kyiv'"], 30, 20)
    assert {each.path[0] for each in found.unwatched} == {"id", "token", "day"}


def test_rules_set_severities(train):
    rules = [bg.Rule(finding="LABEL_LEAK", feature="planted", severity="note")]
    assert bg.audit(train.assign(planted=train.y), label="y", rules=rules).passed(strict=True)


@pytest.mark.parametrize("nothing", [[], pa.table({"y": pa.array([], "int64")})])
def test_a_data_set_with_no_records_fails(train, nothing):
    assert not bg.audit(nothing, label="y").passed()
    assert not bg.audit(nothing, label="y", test=train).passed()
    [failure] = bg.audit(train, label="y", test=nothing).failures
    assert failure.expected == "records in the test data"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"label": "citty"}, "label names 'citty'.*did you mean 'city'"),
        ({"id": ["id", "tokn"]}, "id names 'tokn'"),
        ({"label": "y", "id": "y"}, "'y' is the label"),
        ({"serving": []}, "give the id"),
        ({"test": bg.Profile.merged([])}, "give the data"),
    ],
)
def test_options_that_cannot_work_are_refused(train, options, message):
    with pytest.raises(bg.OptionError, match=message):
        bg.audit(train, **options)


def test_the_schema_may_be_a_path(tmp_path):
    (tmp_path / "schema.pbtxt").write_text("feature {name: 'n' type: INT int_domain {max: 1}}")
    found = bg.audit(pd.DataFrame({"n": [1, 2]}), schema=tmp_path / "schema.pbtxt")
    assert kinds(found)["n", "INT_TYPE_BIG_INT"].records == 1
