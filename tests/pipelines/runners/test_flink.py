"""Stopping a job on Flink, against a mock of Flink's REST API."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

import apache_beam as beam
import pytest

from beamgauge import BeamgaugeError
from beamgauge.pipelines.runners import RunOptions
from beamgauge.pipelines.runners.launch import launch


@pytest.fixture
def flink():
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200 if self.path == "/v1/jobs/overview" else 404)
            self.end_headers()
            self.wfile.write(json.dumps({"jobs": server.jobs}).encode())

        def do_PATCH(self):
            server.patched.append(self.path)
            self.send_response(202)
            self.end_headers()

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.jobs, server.patched = [], []
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def job(jid, name, age=0, state="RUNNING"):
    return {"jid": jid, "name": name, "state": state, "start-time": 1000 * (time.time() - age)}


def stopped(flink, monkeypatch, jobs_for, *flags):
    """What the user is told after Ctrl-C."""

    class Interrupted:
        def wait_until_finish(self):
            raise KeyboardInterrupt

    def submit(pipeline):
        flink.jobs = jobs_for(pipeline.options.get_all_options()["job_name"])
        return Interrupted()

    monkeypatch.setattr(beam.Pipeline, "run", submit)
    master = f"--flink_master=127.0.0.1:{flink.server_port}"
    with pytest.raises(BeamgaugeError) as error:
        launch(print, RunOptions(runner="flink"), [master, "--environment_type=LOOPBACK", *flags])
    return str(error.value)


def test_our_job_is_cancelled_and_no_other(flink, monkeypatch):
    def jobs(name):
        return [job("a", "other"), job("b", name), job("c", name, 60), job("d", name, 0, "FAILED")]

    assert stopped(flink, monkeypatch, jobs) == "stopped, and the job is cancelled"
    assert flink.patched == ["/v1/jobs/b?mode=cancel"]


@pytest.mark.parametrize("namesakes", [0, 2])
def test_a_job_that_cannot_be_told_is_said_to_run_on(flink, monkeypatch, namesakes):
    def jobs(name):
        return [job(str(number), name) for number in range(namesakes)]

    message = stopped(flink, monkeypatch, jobs, "--job_name=nightly")
    assert message.startswith("stopped, but the job nightly may still run: cancel it on Flink at")
    assert flink.patched == []
