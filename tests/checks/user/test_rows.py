import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, datetime
from decimal import Decimal

import pyarrow as pa
import pyarrow.compute as pc
import pytest

from beamgauge import OptionError, RecordValidator, Rule, StatsOptions, compute_profile, validate
from beamgauge.coders.decoding import decode_block
from beamgauge.coders.records import Records
from beamgauge.profiling.profile import Profile
from beamgauge.profiling.profiler import Profiler
from support.checks import checked, examples_file, rows_at_fault, tally
from support.records import example
from support.schemas import schema_of

NAN = float("nan")
PAYMENTS = {
    "tip": [1, 9, 9, None, 9, 1.0],
    "fare": [5, 5, 5, 5, 5, NAN],
    "kind": ["card", "card", "cash", "card", None, "card"],
}


def test_every_record_is_counted_and_null_blames_none():
    result = checked(PAYMENTS, {"row": "tip <= fare", "when": "kind = 'card'"})
    assert tally(result) == {"passed": 1, "failed": 1, "null": 3, "outside": 1}
    [finding] = result.findings
    assert (finding.path, finding.severity, rows_at_fault(result)) == ((), "error", [1])
    assert finding.description == (
        "The check expects tip <= fare, when kind = 'card', "
        "but the condition is false in 1 of 4 records (25%)."
    )


def test_a_check_of_one_feature_has_its_path():
    [finding] = checked(PAYMENTS, {"row": "tip < 5 and tip > 0", "when": "fare > 0"}).findings
    assert finding.path == ("tip",)


@pytest.mark.parametrize(
    ("sql", "column"),
    [
        ("x", [True, False]),
        ("x = 'é'", ["é".encode(), b"\xff"]),
        ("x = 0.1", pa.array([0.1, 0.2], pa.float32())),
        ("x = 0.30", [Decimal("0.30"), Decimal("0.31")]),
        ("x = 9007199254740993", [2**53 + 1, 2**53]),
        ("x < date '2024-02-01'", [date(2024, 1, 31), date(2024, 2, 1)]),
        ("hour(x) = 23", pa.array([-1, 0], pa.timestamp("s", "Asia/Tokyo"))),
        ("x >= '2024-01-01'", [datetime(2024, 1, 1, tzinfo=UTC), datetime(2023, 1, 1, tzinfo=UTC)]),
        ("len(x) = 2", [["a", "b"], ["ab"]]),
        ("len(x) = 2", ["ab", "a"]),
        ("len(x[2]) = 1", [[[1, 2], [3]], [[1], [2, 3]]]),
        ("x.y > 0", [{"y": 1}, {"y": 0}]),
        ("list_sum(x.y) = 3", [[{"y": 1}, {"y": 2}], [{"y": 1}]]),
        ("list_filter(x, lambda v: v < 0) = []", [[1, 2], [1, -1]]),
        ("len([v for v in x if v < 0]) = 0", [[1, 2], [1, -1]]),
        ("(x->>'a') = 'b' -- A comment.", ['{"a": "b"}', '{"a": "c"}']),
        ("x::int > 0", ["1", "one"]),
        ("10 // x > 0", [1, 0]),
    ],
)
def test_sql_sees_logical_values_and_an_error_blames_its_record(sql, column):
    result = checked({"x": column}, {"row": sql})
    assert (tally(result), rows_at_fault(result)) == ({"passed": 1, "failed": 1}, [1])


def test_names_keep_their_case_and_may_be_quoted():
    data = {"a": [1, 1], "A": [2, 0], "b c": [3, 3], "d.e": [4, 4]}
    assert rows_at_fault(checked(data, {"row": 'a < A and "b c" < "d.e" and d.e = 4'})) == [1]


def test_dates_in_text_files_are_dates(tmp_path):
    (tmp_path / "a.csv").write_text("start,end\n2024-01-01,2024-01-03\n2024-01-01,2024-03-01\n")
    assert rows_at_fault(checked(tmp_path / "a.csv", {"row": '"end" - start < 7'})) == [1]


def test_an_error_outside_when_blames_nothing_and_one_in_when_does():
    data = {"x": ["1", "one", "2"], "y": ["1", "0", "?"]}
    result = checked(data, {"row": "x::int > 0", "when": "y::int = 1"})
    assert (rows_at_fault(result), result.findings[0].seen) == ([2], "the SQL raises an error")


@pytest.mark.parametrize(
    ("check", "schema", "failed"),
    [
        ({"row": "n > 0"}, None, 1),
        ({"row": "tags <> ''"}, None, 1),
        ({"row": "len(n) < 3"}, None, 0),
        ({"row": "list_contains(tags, 'a')"}, None, 0),
        ({"row": "tags[1] = 'a'", "lists": ["tags"]}, None, 0),
        ({"row": "tags[1] = 'a'"}, "value_count {min: 1}", 0),
        ({"row": "tags[1] = 'a'"}, "", 1),
    ],
)
def test_on_examples_a_feature_is_one_value_unless_it_is_said_to_be_a_list(
    tmp_path, check, schema, failed
):
    records = [example(n=1, tags="a"), example(n=[1, 2], tags=["a", "b"]), example()]
    if schema is not None:
        schema = schema_of(
            f"feature {{name: 'tags' type: BYTES {schema}}} feature {{name: 'n' type: INT}}"
        )
    result = checked(examples_file(tmp_path, records), check, schema=schema)
    assert (result.checks[0].failed, result.checks[0].null) == (failed, 1)
    assert all("several values" in finding.seen for finding in result.findings)


@pytest.mark.parametrize("size", [1, 2, 5])
def test_an_answer_does_not_depend_on_the_rest_of_its_block(size):
    records = [example(n=1), example(n="one"), example(n=0.5), example(), example(n=-1)]
    checks = [{"row": "n is not null and year(to_timestamp(n)) = 1970"}]
    options = StatsOptions(schema=schema_of("feature {name: 'n' type: INT}"), checks=checks)
    blocks = [decode_block(Records.of(records[at : at + size])) for at in range(0, 5, size)]
    result = validate(Profile(Profiler(options).run(blocks)), options=options)
    assert tally(result) == {"passed": 2, "failed": 3}


@pytest.mark.parametrize(
    ("check", "reason"),
    [
        ({"row": "tip > 0", "when": "fare > 100"}, "no record meets its condition"),
        ({"row": "tip > 0", "when": "tip is null"}, "every record gives NULL"),
    ],
)
def test_a_check_that_judged_no_record_did_not_run(check, reason):
    result = checked(PAYMENTS, check)
    assert [skipped.reason for skipped in result.not_run] == [reason]
    assert result.passed() and not result.passed(strict=True)


@pytest.mark.parametrize(
    ("bounds", "seen", "rows"),
    [
        ({"max": 0.5}, None, []),
        ({"min": 0.5}, None, []),
        ({"min": 0.1, "max": 0.4}, "true in 3 of 6 records (50%)", [1, 2, 4]),
        ({"min": 0.6, "max": 0.9}, "not true in 3 of 6 records (50%)", [0, 3, 5]),
        ({"max": 0.2, "when": "kind = 'card'"}, "true in 1 of 4 records (25%)", [1]),
    ],
)
def test_a_share_is_of_all_the_records_and_locates_those_against_it(bounds, seen, rows):
    result = checked(PAYMENTS, {"share": "tip > 5", **bounds})
    told = [finding.statement.partition("but the condition is ")[2] for finding in result.findings]
    assert told == ([seen] if seen else [])
    assert rows_at_fault(result) == rows
    assert len(result.checks) == 1 and not len(result.failing_rows())


@pytest.mark.parametrize("bound", ["min", "max"])
def test_a_share_counts_the_records_that_give_null(bound):
    result = checked({"n": [1, 0, None, None]}, {"share": "n > 0", bound: 0.5})
    assert (tally(result), result.checks[0].value) == ({"passed": 1, "failed": 1, "null": 2}, 0.25)


def test_an_error_in_a_share_blames_its_record():
    result = checked({"x": ["1", "one"]}, {"share": "x::int > 5", "max": 0.5})
    assert (rows_at_fault(result), len(result.failing_rows())) == ([1], 1)


@pytest.mark.parametrize(
    ("own", "rule", "severity"),
    [
        ({}, Rule(severity="warning"), "warning"),
        ({"severity": "error"}, Rule(severity="warning"), "error"),
        ({"severity": "error"}, Rule(check="t*", severity="warning"), "warning"),
        ({"tolerance": 0.5}, Rule(tolerance=0), "note"),
        ({"tolerance": 0.5}, Rule(check="tips", tolerance=0.4), "error"),
        ({"tolerance": 0.2, "when": "kind = 'card'"}, Rule(), "error"),
    ],
)
def test_a_checks_own_settings_win_unless_a_rule_names_it(own, rule, severity):
    result = checked(PAYMENTS, {"name": "tips", "row": "tip < 5", **own}, rules=[rule])
    assert [finding.severity for finding in result.findings] == [severity]


def test_checks_with_one_condition_keep_their_own_settings():
    checks = {"row": "tip * 1 < 5", "severity": "warning"}, {"row": "tip * 1 < 5"}
    result = checked(PAYMENTS, *checks)
    assert [(f.check, f.severity, f.records) for f in result.findings] == [
        ("tip * 1 < 5 (2)", "error", 3),
        ("tip * 1 < 5", "warning", 3),
    ]
    assert len(result.failing_rows()) == 3


def test_a_function_is_a_check():
    def modest(batch):
        return pc.less_equal(batch["tip"], batch["fare"])

    result = checked(
        PAYMENTS,
        modest,
        {"row": lambda batch: batch.to_pandas().kind == "card", "when": "tip > 5"},
        lambda batch: [True] * len(batch),
    )
    assert [(f.check, f.records) for f in result.findings] == [("modest", 3), ("<lambda>", 2)]
    with pytest.raises(OptionError, match=r"checks\[0\]: the function must give true, false"):
        checked(PAYMENTS, lambda batch: True)


def test_a_profile_answers_only_for_the_checks_that_it_was_made_with():
    share = {"share": "tip > 5", "max": 1}
    profile = compute_profile(pa.table(PAYMENTS), StatsOptions(checks=[share]))
    for data in profile, profile.statistics():
        result = checked(data, {**share, "max": 0.1}, {"row": "tip > 5"})
        assert [finding.records for finding in result.findings] == [3]
        assert [skipped.check for skipped in result.not_run] == ["tip > 5"]


def test_a_check_reads_features_outside_the_allow_list():
    options = StatsOptions(feature_allowlist=["kind"])
    assert rows_at_fault(checked(PAYMENTS, {"row": "tip <= fare"}, options=options)) == [1, 2, 4]


def test_duckdb_is_imported_only_for_sql():
    program = (
        "import sys, pyarrow, beamgauge\n"
        "beamgauge.validate(pyarrow.table({'a': [1]}), checks=[{'unique': 'a'}])\n"
        "assert 'duckdb' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


def test_threads_that_share_a_validator_get_their_own_answers():
    validator = RecordValidator(checks=[{"row": "n % 3 > 0"}])
    with ThreadPoolExecutor(4) as pool:
        reasons = pool.map(validator.validate, [{"n": n} for n in range(60)])
    assert [n for n, why in enumerate(reasons) if why] == list(range(0, 60, 3))
