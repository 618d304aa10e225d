"""Users' checks, through the transforms."""

from pathlib import Path

import apache_beam as beam
import pyarrow as pa
import pytest

import beamgauge
from beamgauge import (
    ComputeProfile,
    OptionError,
    ProfileCombineFn,
    RecordValidator,
    StatsOptions,
    ValidateRecords,
    ValidateStatistics,
    load_anomalies_text,
    read_records,
)
from support.checks import CHECKS, by_pandas, counts_of, examples_file, trips
from support.pipelines import batch, seen
from support.records import example


@pytest.mark.parametrize(
    "profile",
    [
        lambda: ComputeProfile(checks=CHECKS),
        lambda: beam.WindowInto(beam.window.FixedWindows(10)) | ComputeProfile(checks=CHECKS),
        lambda: beam.CombineGlobally(ProfileCombineFn(StatsOptions(checks=CHECKS))),
    ],
    ids=["global", "windowed", "combiner"],
)
def test_counts_equal_those_of_pandas(profile):
    with batch() as p:
        batches = p | beam.Create(pa.Table.from_pandas(trips()).to_batches(200))
        stamped = batches | beam.Map(lambda rows: beam.window.TimestampedValue(rows, 1))
        results = seen(
            (stamped | profile() | ValidateStatistics(checks=CHECKS).with_results()).results
        )
    assert [counts_of(result) for result in results] == [by_pandas(trips())]


def test_records_are_sorted_by_checks_alone():
    records = [example(n=1, c="a"), example(n=-1, c="a"), example(n=1, c="b")]
    checks = [{"row": "n > 0"}, {"feature": "c", "in": ["a"]}, lambda rows: [True] * len(rows)]
    with batch() as p:
        passed, failed = map(seen, p | beam.Create(records) | ValidateRecords(checks=checks))
    assert passed == records[:1]
    assert sorted(str(reason) for _, [reason] in failed) == [
        "c: expected values among 'a'",
        "n: expected n > 0",
    ]


@pytest.mark.parametrize(
    "check",
    [
        {"share": "n > 0", "max": 1},
        {"metric": "count", "min": 1},
        {"unique": "n"},
        {"fresh": "n", "within": "1d"},
    ],
)
def test_a_record_validator_refuses_what_needs_all_the_records(check):
    with pytest.raises(OptionError, match="only checks with `row` or `in`"):
        RecordValidator(checks=[check])


def test_a_yaml_pipeline_takes_checks(tmp_path, monkeypatch):
    pytest.importorskip("docstring_parser", reason="Beam YAML needs Beam's yaml extra")
    from apache_beam.yaml.yaml_transform import expand_pipeline

    monkeypatch.chdir(tmp_path)
    examples_file(tmp_path, [example(n=1), example(n=1), example(n=-1)])
    text = f"""
    providers: [include: {Path(beamgauge.__file__).parent / "transforms/providers.yaml"}]
    pipeline:
      transforms:
        - {{type: ReadRecords, config: {{file_pattern: records.tfrecord}}}}
        - {{type: ComputeProfile, input: ReadRecords, config: {{checks: &checks [unique: n]}}}}
        - {{type: ValidateStatistics, input: ComputeProfile, config: {{checks: *checks}}}}
        - {{type: WriteAnomalies, input: ValidateStatistics, config: {{output_path: anomalies}}}}
        - {{type: ValidateRecords, input: ReadRecords, config: {{checks: [row: n > 0]}}}}
        - {{type: WriteRecords, input: ValidateRecords.passed, config: {{file_path_prefix: ok/a}}}}
    """
    with batch() as p:
        expand_pipeline(p, text)
    assert "1 of 3 records" in load_anomalies_text("anomalies").anomaly_info["n"].description
    assert len(list(read_records("ok"))) == 2
