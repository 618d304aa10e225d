import json

import pyarrow.parquet as pq
import pytest

from beamgauge import ValidationResult, read_records, write_records
from support.records import example, frames
from support.schemas import kinds

SCHEMA = """
feature { name: "id" type: BYTES presence { min_fraction: 1 } }
feature { name: "age" type: INT int_domain { min: 0 } }
"""


def result_in(folder):
    return ValidationResult.from_json((folder / "anomalies.json").read_bytes())


@pytest.mark.parametrize("data", ["train", "sequence_examples"])
def test_real_data_passes_its_own_schemas(data, shared, cli, tmp_path):
    assert cli("profile", shared / "data/taxi" / data, "-o", tmp_path / "train").status == 0
    for schema in "schema.pbtxt", "schema.suggested.pbtxt":
        flags = "-o", tmp_path / "again", "--schema", tmp_path / "train" / schema
        assert cli("validate", shared / "data/taxi" / data, *flags).status == 0


def test_the_taxi_eval_split_fails_for_three_reasons(shared, cli, tmp_path):
    schema = shared / "reference/statistics/taxi_train.schema.pbtxt"
    assert (
        cli("validate", shared / "data/taxi/eval", "-o", tmp_path, "--schema", schema).status == 1
    )
    result = result_in(tmp_path)
    assert [(str(f.path), f.records) for f in result.findings] == [
        ("company", 8),
        ("payment_type", 1),
        ("pickup_census_tract", None),
    ]
    [location] = result.findings[1].locations
    assert "Prcard" in cli("head", location.file, "--offset", location.position).out


@pytest.fixture
def validate(cli, tmp_path):
    """Of 100 records in two of three shards, one fails twice and one is unreadable."""
    records = [example(id=f"r{number}", age=number) for number in range(98)]
    write_records(tmp_path / "data/x-00000-of-00003", records[:50])
    write_records(tmp_path / "data/x-00002-of-00003", [*records[50:], example(age=-1), b"\xff"])
    (tmp_path / "schema").write_text(SCHEMA)

    def run(*flags, rules=None):
        (tmp_path / "config").write_text(json.dumps({"rules": rules, "on_bad_record": "skip"}))
        common = "--schema", tmp_path / "schema", "--config", tmp_path / "config"
        return cli("validate", tmp_path / "data", "-o", tmp_path / "out", *common, *flags).status

    run.records = records
    return run


def test_quarantine_accounts_for_every_record(validate, tmp_path):
    out = tmp_path / "out"
    for workers in 2, 1:  # The second run must leave none of the first one's shards.
        assert validate("--quarantine", "--workers", workers) == 1
        assert list(read_records(out / "passed")) == validate.records
        assert list(read_records(out / "failed")) == [example(age=-1)]
    [row] = pq.read_table(out / "reasons").to_pylist()
    assert (row["file"][-16:], row["offset"]) == (
        "x-00002-of-00003",
        len(frames(validate.records[50:])),
    )
    assert sorted(reason["feature"] for reason in row["reasons"]) == ["age", "id"]
    result = result_in(out)
    assert (result.records, result.set_aside.records) == (99, 1)
    assert [finding.kind for finding in result.warnings] == ["MISSING_SHARD", "UNREADABLE_RECORDS"]
    assert "without 00001" in result.warnings[0].seen
    assert validate() == 1 and not list(out.glob("passed/*"))


def test_a_run_within_tolerance_passes_and_still_quarantines(validate, tmp_path):
    assert validate("--quarantine", rules=[{"tolerance": 0.02}]) == 0
    assert len(list(read_records(tmp_path / "out/failed"))) == 1
    assert validate(rules=[{"tolerance": 0.02}, {"feature": "age", "tolerance": 0.01}]) == 1
    assert [str(finding.path) for finding in result_in(tmp_path / "out").failures] == ["age"]


def test_a_warning_fails_no_record_and_only_a_strict_run(validate, tmp_path):
    assert validate("--quarantine", rules=[{"severity": "warning"}]) == 0
    assert not list(read_records(tmp_path / "out/failed"))
    assert validate("--strict", rules=[{"severity": "warning"}]) == 1


@pytest.mark.parametrize(
    "rule", [{"feature": "agee"}, {"finding": "INT_TYPE_SMAL_INT"}, {"tolerance": 2}]
)
def test_a_rule_that_cannot_apply_is_refused(rule, validate):
    assert validate(rules=[rule]) == 2


def test_a_missing_baseline_is_an_error(validate, tmp_path):
    assert validate("--previous", tmp_path / "yesterday") == 2


def test_stored_results_are_checked_against_an_edited_schema(validate, cli, tmp_path):
    validate()
    stored = "validate", "--from", tmp_path / "out", "--schema", tmp_path / "schema"
    assert cli(*stored).status == 1
    (tmp_path / "schema").write_text(SCHEMA.replace("min: 0", "min: -1").replace("n: 1", "n: 0.9"))
    assert cli(*stored).status == 0
    assert "made with slices set otherwise" in cli(*stored, "--slice", "age").err


def test_mixed_kinds_are_a_finding_with_a_schema(cli, tmp_path):
    write_records(tmp_path / "data", [example(id="a", age=1), example(id="b", age=0.5)])
    (tmp_path / "schema").write_text(SCHEMA)
    assert (
        cli(
            "validate", tmp_path / "data", "-o", tmp_path / "out", "--schema", tmp_path / "schema"
        ).status
        == 1
    )
    assert kinds(result_in(tmp_path / "out")) == [("age", "UNEXPECTED_DATA_TYPE")]
