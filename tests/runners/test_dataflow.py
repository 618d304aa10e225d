"""Beam's real Dataflow client against a mock service. Nothing here reaches Google."""

import json
import signal
import sys
from pathlib import Path

import pytest
import yaml
from google.protobuf import text_format
from runners import mock_dataflow
from runners.jobs import exact_facts, profile, quarantine
from runners.processes import BIN, INSTALLED, wait_for
from tensorflow_metadata.proto.v0 import schema_pb2

import beamgauge as bg

CONFIGS = Path(__file__).resolve().parents[2] / "configs"
PACKAGE = f"beamgauge-{bg.__version__}.tar.gz"


@pytest.fixture
def service():
    with mock_dataflow.MockDataflow() as service:
        yield service
        service.shutdown()


@pytest.fixture
def on_mock(service, tmp_path):
    """Beam's flags that turn a submission away from the cloud."""
    (staging := tmp_path / "staging").mkdir()
    locations = [f"--temp_location={staging}", f"--staging_location={staging}"]
    return ["--no_auth", f"--dataflow_endpoint={service.endpoint}", *locations]


@pytest.fixture
def flags(on_mock, tmp_path):
    return ["-o", tmp_path / "out", "--config", CONFIGS / "dataflow.yaml", *on_mock]


def staged(service):
    packages = service.job["environment"]["workerPools"][0].get("packages", [])
    return {package["name"]: Path(package["location"]) for package in packages}


def when_polled(service, command):
    wait_for(lambda: service.polls or command.poll() is not None)
    assert command.poll() is None, command.output
    return command


def test_a_fresh_worker_runs_what_was_staged(service, flags, beamgauge, start, cli, demo, tmp_path):
    command = when_polled(service, beamgauge(*quarantine(demo), *flags))
    assert staged(service)["extra_packages.txt"].read_text().split() == [PACKAGE]

    # As in Beam's image, Beam and the build tools are there, and pip builds without isolation.
    python = tmp_path / "worker/bin/python"
    offline = "--no-index", f"--find-links={INSTALLED / 'wheelhouse'}"
    uv, image = INSTALLED / "uv/bin/uv", ("apache-beam", "Cython", "pip", "setuptools")
    start(uv, "venv", "--python", sys.executable, tmp_path / "worker").exits(0)
    start(uv, "pip", "install", "--python", python, *offline, *image).exits(0)
    package = staged(service)[PACKAGE]
    start(python, "-m", "pip", "install", "--no-build-isolation", *offline, package).exits(0)
    assert not (tmp_path / "out").exists()
    start(python, "-I", mock_dataflow.__file__, service.options["pipelineUrl"]).exits(0)

    assert command.poll() is None
    service.state = "JOB_STATE_DONE"
    local = cli(*quarantine(demo), "-o", tmp_path / "local")
    assert local.out.splitlines()[0] in command.exits(1)
    assert exact_facts(tmp_path / "out") == exact_facts(tmp_path / "local")


def test_the_request_follows_the_config(service, flags, cli, demo):
    outcome = cli(*profile(demo), *flags, "--no-wait", "--max_num_workers=7")
    assert (outcome.status, outcome.err) == (0, "Submitted job job-1\n")
    config = yaml.safe_load((CONFIGS / "dataflow.yaml").read_text())["beam"]
    where = f"/v1b3/projects/{config['project']}/locations/{config['region']}/jobs"
    assert service.path.partition("?")[0] == where
    [pool] = service.job["environment"]["workerPools"]
    assert pool["machineType"] == config["machine_type"]
    assert pool["autoscalingSettings"]["maxNumWorkers"] == 7
    assert service.polls == 0


def test_nothing_is_staged_for_an_image_of_ones_own(service, flags, cli, demo):
    image = "--sdk_container_image=example/worker:1"
    assert cli(*profile(demo), *flags, "--no-wait", image).status == 0
    assert PACKAGE not in staged(service)
    assert b"example/worker:1" in service.body


def test_a_package_of_ones_own_replaces_ours(service, flags, cli, demo):
    [wheel] = (INSTALLED / "client/dist").glob("*.whl")
    assert cli(*profile(demo), *flags, "--no-wait", f"--extra_package={wheel}").status == 0
    assert staged(service)["extra_packages.txt"].read_text().split() == [wheel.name]


def test_a_wide_schema_stays_under_the_limits(service, flags, cli, demo, tmp_path):
    schema = schema_pb2.Schema()
    for number in range(2000):
        feature = schema.feature.add(name=f"feature_{number}", type=schema_pb2.BYTES)
        feature.presence.min_fraction = 1
        feature.string_domain.value.extend(f"value_{number}_{n}" for n in range(20))
    (path := tmp_path / "wide.pbtxt").write_text(text_format.MessageToString(schema))
    job = "validate", demo / "data/today", "--schema", path, "--quarantine"
    assert cli(*job, *flags, "--no-wait").status == 0
    graph = Path(service.options["pipelineUrl"]).stat().st_size
    print(f"request {len(service.body):,} bytes, graph {graph:,} bytes")
    assert len(service.body) < 1_000_000  # Of a template's launch; a job's request may have 10 MB.
    assert len(service.body) + graph < 10_000_000


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT], ids=lambda stop: stop.name)
def test_stopping_the_command_cancels_the_job(stop, service, flags, beamgauge, demo):
    command = when_polled(service, beamgauge(*profile(demo), *flags))
    command.send_signal(stop)
    assert command.exits(2).endswith("beamgauge: stopped, and the job is cancelled\n")
    assert service.state == "JOB_STATE_CANCELLED"


@pytest.mark.parametrize("state", ["FAILED", "CANCELLED"])
def test_earlier_results_do_not_pass_for_an_unfinished_job(state, service, flags, cli, demo):
    assert cli(*profile(demo), *flags[:2]).status == 0
    service.state = f"JOB_STATE_{state}"
    outcome = cli(*profile(demo), *flags)
    assert (outcome.status, outcome.out) == (2, "")
    assert state in outcome.err


def test_a_workers_error_is_one_line(service, flags, beamgauge, demo):
    command = when_polled(service, beamgauge(*profile(demo), *flags))
    error = "beamgauge.core.errors.DataError: a.tfrecord: cut short [while running 'Read/Read']"
    service.errors.append(f"Traceback (most recent call last):\n  ...\n{error}\n")
    service.state = "JOB_STATE_FAILED"
    assert command.exits(2).endswith("\nbeamgauge: a.tfrecord: cut short\n")


def test_the_flex_template_writes_its_job_and_exits(service, on_mock, start, demo, tmp_path):
    metadata = json.loads((CONFIGS / "dataflow/metadata.json").read_text())
    (config := tmp_path / "config.yaml").write_text("quarantine: true")
    values = {
        "command": "validate",
        "input": demo / "data/today",
        "output": tmp_path / "out",
        "schema": demo / "train/schema.pbtxt",
        "config": config,
    }
    assert values.keys() == {parameter["name"] for parameter in metadata["parameters"]}
    values |= {"runner": "DataflowRunner", "project": "my-project", "region": "us-central1"}
    values |= {"job_name": "nightly", "template_location": tmp_path / "job.json"}
    parameters = [f"--{name}={value}" for name, value in values.items()]
    start(BIN / "python", CONFIGS / "dataflow/template.py", *parameters, *on_mock).exits(0)
    assert json.loads((tmp_path / "job.json").read_text())["name"] == "nightly"
    assert b"RunJob/Finish" in next(tmp_path.glob("staging/**/pipeline.pb")).read_bytes()
    assert service.body is None
