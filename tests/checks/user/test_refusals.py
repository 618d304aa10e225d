import re

import pytest

from beamgauge import OptionError, RecordValidator, validate
from beamgauge.checks.user.sql import engine
from support.checks import checked
from support.schemas import schema_of

DATA = {"fare": [1.0], "city": ["Oslo"]}


@pytest.mark.parametrize(
    ("check", "message"),
    [
        ("fare > 0", "a check is a mapping"),
        ({"rows": "fare > 0"}, "did you mean 'row'?"),
        ({"row": "fare > 0", "unique": "fare"}, "just one of the keys"),
        ({"row": "fare > 0", "tolerence": 0.1}, "did you mean 'tolerance'?"),
        ({"row": "city in ('a'", "'b')": None}, "put SQL that has a comma in quotes"),
        ({"row": "fare > 0", "tolerance": 5}, "tolerance is 5; write a share from 0 to 1"),
        ({"row": "fare > 0", "severity": "warn"}, "'warn'; write error, warning or note"),
        ({"row": " "}, "write SQL"),
        ({"unique": "city", "lists": "city"}, "the check has no SQL"),
        ({"feature": "fare", "min": 0}, "fresh; to bound each value, write a row"),
        ({"metrc": "mean", "feature": "fare", "min": 0}, "did you mean 'metric'?"),
        ({"metric": "count", "min": 5, "tolerance": 0.1}, "tolerance needs by; or widen min"),
        ({"fresh": "fare", "within": "1d", "tolerance": 0.1}, "tolerance needs by; or lengthen"),
        ({"share": "fare > 0", "max": "5%"}, "max is '5%'; write a share"),
        ({"metric": "missing", "feature": "fare", "max": 5}, "is a share from 0 to 1"),
        ({"metric": "p99", "feature": "fare", "max": 5}, "there are copied, count, distinct"),
        ({"feature": "city", "in": ["Oslo", None]}, "a list of values with no null"),
        ({"fresh": "fare"}, "needs 'within'"),
        ({"row": "fare >"}, "'fare >' is not SQL"),
        ({"row": "fair > 0"}, "no feature 'fair'; did you mean 'fare'?"),
        ({"row": "Fare > 0"}, "did you mean 'fare'?"),
        ({"row": 'city = "Oslo"'}, "no feature 'Oslo'; in SQL, text goes in single quotes"),
        ({"row": "fare > 0", "when": "citty = 'a'"}, "did you mean 'city'?"),
        ({"row": "fare > 0", "by": "citty"}, "did you mean 'city'?"),
        ({"row": "fare"}, "not true or false"),
        ({"row": "city > 3"}, "Cannot compare values of type VARCHAR"),
        ({"row": "lowr(city) = 'a'"}, 'Did you mean "lower"'),
        ({"row": "fare < avg(fare)"}, "has an aggregate"),
        ({"row": "fare < geomean(fare)"}, "has an aggregate"),
        ({"row": "fare > lag(fare) over ()"}, "has a window"),
        ({"row": "fare > (select 1)"}, "has a subquery"),
        ({"row": "fare > random()"}, "volatile"),
        ({"row": "city < now()::text"}, "volatile"),
        ({"row": "city < current_date::text"}, "volatile"),
        ({"row": "unnest([fare]) > 0"}, "has unnest"),
        ({"row": "columns(*) is null"}, "has a star"),
        ({"row": "true from other"}, "not one expression"),
        ({"row": "true; select 1"}, "not one expression"),
        ({"row": "fare > 0, true"}, "not one expression"),
        ({"share": "fare > 0"}, "needs a min, a max or both"),
        ({"share": "fare > 0", "min": 0.5, "max": 0.1}, "above the max"),
        ({"metric": "meen", "feature": "fare", "max": 1}, "did you mean 'mean'"),
        ({"metric": "category", "feature": "city", "max": 1}, "write a `share` check"),
        ({"metric": "overlap", "max": 1}, "only a history can tell"),
        ({"metric": "duplicates", "max": 1, "by": "city"}, "takes no feature, by or when"),
        ({"metric": "mean", "max": 1}, "needs a feature"),
        ({"metric": "mean", "feature": "fair", "max": 1}, "did you mean 'fare'?"),
        ({"metric": "mean", "feature": "city", "max": 1}, "city is text, which has no mean"),
        ({"metric": "mean", "feature": "fare", "max": "big"}, "'big' is not a time"),
        ({"unique": []}, "write a feature, or a list of features"),
        ({"unique": ["fare", "citty"]}, "did you mean 'city'?"),
        ({"feature": "city", "in": "nowhere.csv"}, "nowhere.csv"),
        ({"fresh": "fare", "within": "1 month"}, "write a span such as"),
        ({"fresh": "fare", "within": "1d"}, "fare is no date or timestamp"),
    ],
)
def test_a_check_that_cannot_work_is_refused_with_its_place(check, message):
    with pytest.raises(OptionError, match=rf"^checks\[1\]: .*{re.escape(message)}"):
        checked(DATA, {"row": "true"}, check)


def test_a_function_keeps_its_own_error_and_gains_its_place():
    with pytest.raises(KeyError, match=r"(?s)fair.*the check at checks\[0\]"):
        checked(DATA, lambda rows: rows["fair"])


def test_two_checks_cannot_have_one_name():
    with pytest.raises(OptionError, match="two checks are named 'a'"):
        checked(DATA, {"name": "a", "row": "true"}, {"name": "a", "row": "false"})


@pytest.mark.parametrize(
    ("sql", "message"), [("fair > 0", "did you mean 'fare'"), ("lower(fare) = 'a'", "cannot work")]
)
def test_a_schema_is_enough_to_refuse_a_check(sql, message):
    with pytest.raises(OptionError, match=message):
        RecordValidator(schema_of("feature {name: 'fare' type: FLOAT}"), checks=[{"row": sql}])


def test_duckdb_has_one_thread_and_no_files_or_extensions():
    settings = {
        "threads": 1,
        "enable_external_access": False,
        "autoload_known_extensions": False,
        "lock_configuration": True,
        "TimeZone": "UTC",
    }
    assert {name: engine.call("current_setting", name) for name in settings} == settings


@pytest.mark.parametrize("check", [lambda rows: rows.fare > 0, lambda rows: rows["fare"] > 0])
def test_a_function_written_for_pandas_is_told_what_it_was_given(check):
    with pytest.raises((AttributeError, TypeError), match=r"RecordBatch; to_pandas\(\) makes"):
        validate(DATA, checks=[check])
    assert validate(DATA, checks=[lambda rows: check(rows.to_pandas())]).passed()
