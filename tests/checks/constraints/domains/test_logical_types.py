"""A schema with logical types judges a table alike in every form."""

from datetime import date, datetime, timedelta

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import beamgauge
from beamgauge import StatsOptions, compute_profile, generate_statistics, validate
from beamgauge.checks.checklist import Checklist
from support.findings import faults, offenders, result_for
from support.schemas import kinds, schema_of

FORMS = "frame", "parquet", "csv", "jsonl"
SIZE = 300


def bookings(day):
    random = np.random.default_rng(day)
    start = pd.Timestamp("2024-01-01", tz="UTC") + pd.Timedelta(days=day)
    times = start + pd.to_timedelta(random.integers(0, 86_400, SIZE), "s")
    return pd.DataFrame(
        {
            "at": times,
            "day": times.date,
            "clock": times.time,
            "born": [
                date(1950, 1, 1) + timedelta(int(n)) for n in random.integers(0, 20_000, SIZE)
            ],
            "wait": pd.to_timedelta(random.integers(1, 9000, SIZE), "s"),
            "paid": random.random(SIZE) < 0.6,
            "zip": [f"{n:05}" for n in random.integers(0, 30_000, SIZE)],
        }
    )


def held_as(frame, form, path):
    if form == "frame":
        return frame
    if form == "jsonl":
        frame.to_json(path, orient="records", lines=True, date_format="iso")
    else:
        getattr(frame, f"to_{form}")(path, index=False)
    return path


@pytest.fixture(scope="module", params=FORMS)
def first_day(request, tmp_path_factory):
    path = tmp_path_factory.mktemp("first") / "table"
    return generate_statistics(held_as(bookings(0), request.param, path))


@pytest.mark.parametrize("form", FORMS)
def test_the_next_day_passes_in_any_form(first_day, form, tmp_path):
    data, schema = (
        held_as(bookings(1), form, tmp_path / "table"),
        beamgauge.suggest_schema(first_day),
    )
    checked = compute_profile(data, StatsOptions(schema=schema))
    for profile in checked, generate_statistics(data):
        result = validate(profile, schema, previous=first_day)
        assert kinds(result) == []
        assert {str(drift.path) for drift in result.drift} == {"clock", "paid", "wait"}
    assert validate(checked, schema, previous=first_day).passed(strict=True)
    assert validate(checked, beamgauge.infer_schema(first_day)).passed()


@pytest.mark.parametrize("form", FORMS)
def test_faults_are_found_alike_in_any_form(first_day, form, tmp_path):
    frame = bookings(1)
    frame["at"] = pd.to_datetime(frame["at"].dt.as_unit("s").astype("int64"), unit="us", utc=True)
    frame["born"], frame["paid"] = date(1970, 1, 1), False
    frame["wait"] *= 60
    frame["zip"] = frame["zip"].str.lstrip("0")
    schema = beamgauge.suggest_schema(first_day)
    profile = compute_profile(held_as(frame, form, tmp_path / "t"), StatsOptions(schema=schema))
    result = validate(profile, schema, previous=first_day)
    found = {str(finding.path): finding for finding in result.findings}
    assert sorted(found) == ["at", "born", "paid", "wait", "zip"]
    assert found["at"].records == SIZE and found["at"].values[0].startswith("1970-01-01 00:28")
    assert found["at"].expected == "no timestamp before 2014-01-01"
    assert sorted(found["paid"].values) == ["false", "true"]
    assert validate(profile, beamgauge.update_schema(schema, profile.statistics())).passed()


def test_a_cell_that_is_no_date_is_found_with_its_row(tmp_path):
    schema = beamgauge.infer_schema(generate_statistics(pa.table({"x": [date(2024, 1, 1)]})))
    (path := tmp_path / "a.csv").write_text("x\n2024-01-02\n2024-02-30\n03/04/2024\n")
    [finding] = validate(compute_profile(path, StatsOptions(schema=schema)), schema).findings
    assert [at.position for at in finding.locations] == [1, 2]
    assert finding.values == ["'03/04/2024'", "'2024-02-30'"]
    reading = beamgauge.ReadOptions(date_format="%d/%m/%Y")
    profile = compute_profile(path, StatsOptions(schema=schema), read_options=reading)
    assert faults(validate(profile, schema)) == {"UNEXPECTED_DATA_TYPE": 1}


@pytest.mark.parametrize(
    ("values", "found"),
    [
        ([datetime(2024, 1, 1), datetime(2024, 1, 2)], None),
        ([datetime(2024, 1, 1), datetime(2024, 1, 2, 10)], "values of type timestamp"),
        ([True], "values of type boolean"),
        ([20240101], "plain numbers"),
        ([0.5], "plain numbers"),
    ],
)
@pytest.mark.parametrize("checks_records", [True, False])
def test_only_dates_pass_as_dates(values, found, checks_records):
    schema = beamgauge.infer_schema(generate_statistics(pa.table({"x": ["2024-01-01"]})))
    options = StatsOptions(schema=schema if checks_records else None)
    result = validate(compute_profile(pa.table({"x": values}), options), schema)
    assert [finding.seen for finding in result.findings] == (
        [f"there are {found}"] if found else []
    )


def test_times_that_json_counts_in_milliseconds_pass(tmp_path):
    table = pa.table({"day": [date(2024, 1, 1)] * 40, "at": [datetime(2024, 1, 1, 10)] * 40})
    schema = beamgauge.suggest_schema(generate_statistics(table))
    (path := tmp_path / "a").write_text('{"day": 1704067200000, "at": 1704103200000}\n' * 40)
    assert kinds(validate(compute_profile(path, StatsOptions(schema=schema)), schema)) == []


def test_a_schema_with_no_logical_type_judges_by_kinds(tmp_path):
    schema = schema_of('feature { name: "x" type: INT int_domain { max: 19850 } }')
    [finding] = validate(compute_profile(pa.table({"x": [date(2024, 6, 1)]})), schema).findings
    assert (finding.expected, finding.values) == ("values of at most 2024-05-07", ["2024-06-01"])
    result = validate(compute_profile(pa.table({"x": ["2024-01-01"]})), schema)
    assert kinds(result) == [("x", "UNEXPECTED_DATA_TYPE")]


def test_limits_are_inclusive_in_the_unit_of_examples():
    declaration = """type: INT time_domain { integer_format: UNIX_SECONDS } annotation { tag:
        ["logical_type: timestamp", "earliest: 1970-01-01 00:01", "latest: 1970-01-01"] }"""
    assert offenders(declaration, [59, 60, 86_399, 86_400]) == [59, 86_400]
    [finding] = result_for(declaration, [86_400]).findings
    assert finding.values == ["1970-01-02 00:00 UTC"]
    assert finding.change == ["set the tag 'latest' to '1970-01-02'"]


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ('type: INT annotation { tag: "logical_type: datum" }', "did you mean 'date'"),
        ('type: FLOAT annotation { tag: "logical_type: date" }', "does not fit the type FLOAT"),
        ('type: INT annotation { tag: ["logical_type: date", "latest: soon"] }', "such as 2024"),
        ('type: INT annotation { tag: ["logical_type: time", "latest: 2024-01-01"] }', "needs the"),
    ],
)
def test_a_faulty_tag_is_a_flaw(fields, words):
    [flaw] = Checklist(schema_of(f'feature {{ name: "x" {fields} }}')).flaws
    assert words in flaw.problem


@pytest.mark.parametrize(
    ("bound", "passing", "failing"),
    [
        ("max: 100", 100.0, 100.000001),
        ("max: 16777216", 16777216.0, 16777217.0),
        ("max: 0.7", 7 * 0.1, 0.70000001),
        ("min: 0.1", 0.1, 0.0999999999),
        ("min: 0", 0.0, -1e-300),
        ("max: 0.123456789", 0.123456789, 0.1234568),
    ],
)
def test_doubles_are_not_rounded_to_a_bound(bound, passing, failing):
    schema = schema_of(f'feature {{ name: "x" type: FLOAT float_domain {{ {bound} }} }}')
    table = pa.table({"x": [passing, failing]})
    [finding] = validate(compute_profile(table, StatsOptions(schema=schema)), schema).findings
    assert [at.position for at in finding.locations] == [1]
    statistics = generate_statistics(table)
    assert validate(statistics, beamgauge.update_schema(schema, statistics)).passed()
