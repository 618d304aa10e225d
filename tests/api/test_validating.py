import pickle

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import beamgauge as bg
from beamgauge.pipelines.cli import run
from support.schemas import kinds, schema_of

SCHEMA = schema_of("""
feature { name: "age" type: INT int_domain { min: 0 max: 120 } }
feature { name: "city" type: BYTES drift_comparator { infinity_norm { threshold: 0.1 } } }
""")
BAD = {"age": [30, 500, 40, -1] * 25, "city": ["Oslo"] * 100}
GOOD = {"age": [30] * 100, "city": ["Rome"] * 100}
FOUND = [
    ("age", "INT_TYPE_BIG_INT"),
    ("age", "INT_TYPE_SMALL_INT"),
    ("city", "COMPARATOR_L_INFTY_HIGH"),
]


def as_file(columns, folder):
    pd.DataFrame(columns).to_csv(path := folder.with_suffix(".csv"), index=False)
    return path


def as_results(columns, folder):
    assert run(["profile", str(as_file(columns, folder)), "-o", str(folder), "--quiet"]) == 0
    return folder


FORMS = {
    "pandas": lambda columns, _: pd.DataFrame(columns),
    "arrow": lambda columns, _: pa.table(columns),
    "polars": lambda columns, _: pl.DataFrame(columns),
    "lazy polars": lambda columns, _: pl.LazyFrame(columns),
    "columns": lambda columns, _: columns,
    "rows": lambda columns, _: pa.table(columns).to_pylist(),
    "file": as_file,
    "profile": lambda columns, _: bg.compute_profile(columns),
    "statistics": lambda columns, _: bg.generate_statistics(columns),
    "results": as_results,
    "statistics file": lambda columns, folder: as_results(columns, folder) / "statistics.pb",
}


@pytest.mark.parametrize("form", FORMS)
def test_data_and_baselines_come_in_any_form(form, tmp_path):
    data, before = FORMS[form](BAD, tmp_path / "now"), FORMS[form](GOOD, tmp_path / "before")
    assert kinds(bg.validate(data, SCHEMA, previous=before)) == FOUND
    assert bg.suggest_schema(before) == bg.suggest_schema(bg.generate_statistics(GOOD))
    assert bg.infer_schema(before) == bg.infer_schema(bg.generate_statistics(GOOD))


@pytest.mark.parametrize("form", ["pandas", "arrow", "polars", "lazy polars"])
def test_the_failing_rows_are_a_frame_of_the_same_sort(form):
    frame = FORMS[form](BAD, None)
    rows = bg.validate(frame, SCHEMA).failing_rows(reasons="why")
    assert type(rows).__module__.split(".")[0] == type(frame).__module__.split(".")[0]
    assert pa.table(rows).select(["age", "why"]).to_pylist()[:2] == [
        {"age": 500, "why": "age: expected values of at most 120"},
        {"age": -1, "why": "age: expected values of at least 0"},
    ]
    assert len(bg.validate(FORMS[form](GOOD, None), SCHEMA).failing_rows()) == 0


def test_failing_rows_keep_their_index_and_need_a_frame():
    frame = pd.DataFrame({"age": [1, 500], "city": "Oslo"}, index=[7, 9])
    assert bg.validate(frame, SCHEMA).failing_rows().index.tolist() == [9]
    with pytest.raises(bg.OptionError, match="--quarantine"):
        bg.validate(bg.compute_profile(frame), SCHEMA).failing_rows()


def test_a_result_shows_itself_briefly():
    result = bg.validate(pd.DataFrame(BAD), SCHEMA)
    assert repr(result) == "<ValidationResult: FAILED 100 records, 2 errors, 1 check not run>"
    assert str(result).startswith("FAILED  100 records") and len(str(result)) < 1000
    assert "Values above the maximum" in result._repr_html_()
    assert result.to_pandas()[["feature", "records"]].to_numpy().tolist() == [["age", 25]] * 2
    assert pickle.loads(pickle.dumps(result)) == result


def test_failing_data_raises_on_request_and_warns_of_a_bare_assert():
    failed, passed = (bg.validate(columns, SCHEMA) for columns in (BAD, GOOD))
    with pytest.raises(bg.BeamgaugeError, match="at most 120") as raised:
        failed.raise_if_failed()
    assert raised.value.result is failed
    with pytest.warns(UserWarning, match=r"passed\(\) or result.raise_if_failed\(\)"):
        assert failed
    passed.raise_if_failed()
    with pytest.raises(bg.ValidationError, match="not run"):
        passed.raise_if_failed(strict=True)


def test_a_dict_is_a_record():
    validator = bg.RecordValidator(SCHEMA)
    assert validator.validate({"age": 30, "city": "Oslo"}) == validator.validate({}) == []
    assert [reason.kind for reason in validator.validate({"age": 500})] == ["INT_TYPE_BIG_INT"]
    assert list(validator.validate_batch([{"age": 1}, {"age": "old"}, {"new": 1}])) == [1, 2]


@pytest.mark.parametrize("code", [{"slice_functions": len}, {"generators": [{}]}])
def test_code_in_the_wrong_form_is_refused_with_the_options(code):
    with pytest.raises(bg.OptionError, match=next(iter(code))):
        bg.StatsOptions(**code)


@pytest.mark.parametrize("in_memory", [True, False])
def test_a_baseline_in_a_file_is_read_with_the_read_options(in_memory, tmp_path):
    frame, path = pd.DataFrame(GOOD), tmp_path / "headless.csv"
    frame.to_csv(path, index=False, header=False)
    reading = bg.ReadOptions(column_names=list(GOOD))
    result = bg.validate(frame if in_memory else path, SCHEMA, previous=path, read_options=reading)
    assert result.passed(strict=True)
    assert [(drift.score, drift.baseline_size) for drift in result.drift] == [(0, 100)]


def test_read_options_are_refused_if_no_data_is_in_a_file():
    frame, reading = pd.DataFrame(GOOD), bg.ReadOptions(decimal=",")
    with pytest.raises(bg.OptionError, match="read_options are for files"):
        bg.validate(frame, SCHEMA, previous=frame, read_options=reading)
