import os
import signal
import time

import apache_beam as beam
import pytest
from apache_beam.io.filesystems import FileSystems
from apache_beam.options.pipeline_options import S3Options

from beamgauge.core.errors import BeamgaugeError, DataError, OptionError
from beamgauge.pipelines.runners import RunOptions
from beamgauge.pipelines.runners.launch import configure_filesystems, launch
from beamgauge.results.folder import ResultsFolder
from support.records import example, frames


def run(step, **options):
    return launch(lambda p: p | beam.Impulse() | beam.Map(step), RunOptions(**options), [])


def raising(error):
    def step(_):
        raise error

    return step


def test_our_errors_come_back_as_they_were_raised():
    with pytest.raises(DataError, match=r"^a\.tfrecord: cut short$"):
        run(raising(DataError("a.tfrecord: cut short")))


def test_a_crash_keeps_its_type():
    with pytest.raises(ZeroDivisionError):
        run(raising(ZeroDivisionError("oops")))


def test_an_unknown_runner_is_named():
    with pytest.raises(OptionError, match=r"Flnk.*FlinkRunner"):
        run(print, runner="Flnk")


def test_filesystems_get_their_options_before_there_is_a_job(monkeypatch):
    monkeypatch.setattr(FileSystems, "_pipeline_options", None)
    configure_filesystems(RunOptions(beam={"s3_endpoint_url": "http://localhost:1"}), [])
    assert FileSystems._pipeline_options.view_as(S3Options).s3_endpoint_url == "http://localhost:1"


def test_sigterm_stops_a_local_run_and_the_handler_is_put_back():
    def terminate(_):
        os.kill(os.getpid(), signal.SIGTERM)
        time.sleep(0.2)

    earlier = signal.getsignal(signal.SIGTERM)
    with pytest.raises(BeamgaugeError, match=r"^stopped$"):
        run(terminate)
    assert signal.getsignal(signal.SIGTERM) == earlier


def test_a_retried_bundle_counts_once_and_writes_no_record_twice(cli, tmp_path):
    records = [example(n=n) for n in range(-10, 90)]
    (tmp_path / "data").write_bytes(frames(records))
    (tmp_path / "schema").write_text('feature { name: "n" type: INT int_domain { min: 0 } }')
    job = "validate", tmp_path / "data", "--schema", tmp_path / "schema", "--quarantine"
    assert cli(*job, "-o", tmp_path / "out", "--direct_runner_bundle_repeat=1").status == 1
    assert ResultsFolder(tmp_path / "out").manifest.records == 100
    for folder, expected in ("failed", records[:10]), ("passed", records[10:]):
        shards = sorted(tmp_path.glob(f"out/{folder}/*"))
        assert b"".join(shard.read_bytes() for shard in shards) == frames(expected)
