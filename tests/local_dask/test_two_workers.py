"""DaskRunner with no cluster named: the command starts worker processes on loopback."""

import os
import signal
import subprocess
import sys

from runners.jobs import exact_facts, quarantine, repeated
from runners.processes import Process, wait_for


def test_a_job_on_two_workers_equals_a_local_one(cli, tmp_path):
    demo = tmp_path / "demo"
    assert cli("demo", "-o", demo).status == 0
    job = quarantine(demo, repeated(demo, 10, tmp_path))
    local = cli(*job, "-o", tmp_path / "local")
    command = sys.executable, "-m", "beamgauge", *job, "-o", "dask", "--runner=dask", "--workers=2"
    dask = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=600)
    assert (dask.returncode, dask.stderr) == (local.status, "")
    assert exact_facts(tmp_path / "dask") == exact_facts(tmp_path / "local")
    assert len(list(tmp_path.glob("dask/passed/*"))) == 2


def test_ctrl_c_in_a_terminal_stops_the_workers_quietly(cli, tmp_path):
    demo = tmp_path / "demo"
    assert cli("demo", "-o", demo).status == 0
    job = quarantine(demo, repeated(demo, 100, tmp_path))
    command = sys.executable, "-m", "beamgauge", *job, "-o", "dask", "--runner=dask", "--workers=2"
    with Process(command, tmp_path) as process:
        wait_for(lambda: any(tmp_path.glob("dask/.staging/*/*")) or process.poll() is not None)
        os.killpg(process.pid, signal.SIGINT)
        assert process.exits(2) == "beamgauge: stopped, and the job is cancelled\n"
