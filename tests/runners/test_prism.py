"""Prism, which is what Beam's DirectRunner starts for a user's own pipeline."""

import logging

import apache_beam as beam
import pytest
from apache_beam.options.pipeline_options import PipelineOptions
from apache_beam.runners.portability import portable_runner
from runners.jobs import SameAsLocal, exact_facts, profile
from runners.processes import INSTALLED, is_listening, wait_for

import beamgauge as bg
from beamgauge.results.folder import ResultsFolder
from support.schemas import kinds

AT_PRISM = f"--prism_location={INSTALLED / 'prism'}"


class TestCommands(SameAsLocal):
    @pytest.fixture
    def flags(self, external_workers):
        return ["--runner=PrismRunner", AT_PRISM, "--parallelism=2", *external_workers]


def test_a_job_outlives_its_command_on_a_job_server_of_ones_own(
    start, external_workers, beamgauge, demo, tmp_path
):
    start(INSTALLED / "prism", "--job_port=8073", "--serve_http=false", port=8073)
    flags = "--runner=PortableRunner", "--job_endpoint=localhost:8073", *external_workers
    beamgauge(*profile(demo), "-o", tmp_path, *flags, "--no-wait").exits(0)
    wait_for((tmp_path / "manifest.json").exists)
    assert exact_facts(tmp_path) == exact_facts(demo / "train")


def test_the_command_leaves_no_job_server_behind(beamgauge, demo, tmp_path):
    flags = "--runner=PrismRunner", AT_PRISM, "--job_port=8099"
    command = beamgauge(*profile(demo), "-o", tmp_path, *flags)
    wait_for(lambda: is_listening(8099))
    command.exits(0)
    assert not is_listening(8099)


def test_a_users_pipeline_on_the_direct_runner(demo, tmp_path, caplog):
    def statistics(name):
        batches = pipeline | f"Read {name}" >> bg.ReadRecordBatches(demo / "data" / name)
        return batches | f"Measure {name}" >> bg.GenerateStatistics()

    caplog.set_level(logging.INFO)
    pipeline = beam.Pipeline(options=PipelineOptions(["--runner=DirectRunner", AT_PRISM]))
    schema = statistics("train") | bg.InferSchema()
    _ = schema | bg.WriteSchema(tmp_path / "schema.pbtxt")
    validate = bg.ValidateStatistics(beam.pvalue.AsSingleton(schema)).with_results()
    _, results = statistics("today") | validate
    _ = results | bg.WriteValidationResult(tmp_path / "result.json")
    job = pipeline.run()
    job.wait_until_finish()

    # The DirectRunner falls back on other runners without a word.
    assert isinstance(job, portable_runner.PipelineResult)
    assert any(log.name == "PrismRunner" and "done" in log.message for log in caplog.records)
    assert bg.load_schema_text(tmp_path / "schema.pbtxt") == bg.load_schema_text(
        demo / "train/schema.pbtxt"
    )
    result = bg.ValidationResult.from_json((tmp_path / "result.json").read_text())
    assert result.records == 5_000
    assert set() < set(kinds(result)) <= set(kinds(ResultsFolder(demo / "today").result()))
