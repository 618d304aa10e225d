from datetime import date

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from beamgauge import OptionError, StatsOptions, compute_profile
from beamgauge.checks.user import references
from support.checks import checked, examples_file, rows_at_fault, tally
from support.records import example


@pytest.mark.parametrize("format_", ["csv", "jsonl", "parquet", "tfrecord"])
def test_a_reference_is_of_any_format_and_a_missing_value_passes(tmp_path, format_):
    file = tmp_path / f"codes.{format_}"
    if format_ == "parquet":
        pq.write_table(pa.table({"faa": ["JFK", None, "LGA"], "n": [1, 2, 3]}), file)
    elif format_ == "tfrecord":
        file = examples_file(tmp_path, [example(faa=["JFK", "LGA"], n=1)])
    else:
        file.write_text(
            "faa,n\nJFK,1\nLGA,2\n" if format_ == "csv" else '{"faa":"JFK"}\n{"faa":"LGA"}'
        )
    result = checked(
        {"dest": ["JFK", "SJU", None]}, {"feature": "dest", "in": file, "column": "faa"}
    )
    assert tally(result) == {"passed": 1, "failed": 1, "null": 1}
    assert (result.findings[0].path, result.findings[0].values) == (("dest",), ["'SJU'"])


@pytest.mark.parametrize(
    ("reference", "column"),
    [
        ("1\n2", [1.0, 1.5, float("nan")]),
        ("1\n2", ["1", "01"]),
        ("1\nA7", [1, 7]),
        ("007\n010", ["007", "7"]),
        ("0.1\n0.3", pa.array([0.1, 0.2], pa.float32())),
        ("9007199254740993", [2**53 + 1, 2**53]),
        ("2024-01-01", [date(2024, 1, 1), date(2024, 1, 2)]),
        ("2024-01-01", ["2024-01-01", "2024-01-02"]),
        ("a\nb", [["a", "b"], ["a", "c", "d"], []]),
    ],
)
def test_values_match_however_they_are_held(tmp_path, reference, column):
    (tmp_path / "x.csv").write_text(f"x\n{reference}\n")
    result = checked({"x": column}, {"feature": "x", "in": tmp_path / "x.csv"})
    assert (rows_at_fault(result), result.findings[0].records) == ([1], 1)


def test_a_list_will_do_and_when_applies():
    data = {"x": [date(2024, 1, day) for day in (1, 2, 3)], "n": [1, 1, 0]}
    result = checked(data, {"feature": "x", "in": [date(2024, 1, 1)], "when": "n = 1"})
    assert (rows_at_fault(result), result.findings[0].values) == ([1], ["2024-01-02"])


def test_a_reference_that_cannot_serve_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(references, "MOST_VALUES", 2)
    (tmp_path / "a.csv").write_text("faa,empty\nA,\nB,\nC,\n")
    problems = {"fa": "did you mean 'faa'", "empty": "has no values", "faa": "more than 2 distinct"}
    for column, message in problems.items():
        with pytest.raises(OptionError, match=message):
            checked({"x": ["A"]}, {"feature": "x", "in": tmp_path / "a.csv", "column": column})


def test_a_profile_does_not_answer_for_a_reference_that_has_changed(tmp_path):
    check = {"feature": "x", "in": tmp_path / "x.csv"}
    check["in"].write_text("x\na\n")
    profile = compute_profile(pa.table({"x": ["a"]}), StatsOptions(checks=[check]))
    assert checked(profile, check).passed(strict=True)
    check["in"].write_text("x\nb\n")
    assert checked(profile, check).not_run
