"""Flink: embedded in the job server, and as a JobManager with two TaskManagers.

Only the cluster and its counters have been tried. See docs/tested.md.
"""

from collections import Counter
from pathlib import Path

import pytest
import requests
import yaml
from runners.jobs import SameAsLocal, exact_facts, profile, quarantine, repeated
from runners.processes import INSTALLED, wait_for

CONFIG = yaml.safe_load((Path(__file__).resolve().parents[2] / "configs/flink.yaml").read_text())
ON_FLINK = [
    "--runner=FlinkRunner",
    "--parallelism=2",
    f"--flink_job_server_jar={INSTALLED / 'job-server.jar'}",
    *(f"--job_server_jvm_properties={p}" for p in CONFIG["beam"]["job_server_jvm_properties"]),
]
SETTINGS = [
    "rest.bind-address=localhost",
    "restart-strategy.type=fixed-delay",
    "restart-strategy.fixed-delay.attempts=5",
    "restart-strategy.fixed-delay.delay=10s",
]


class Cluster:
    address = "localhost:8081"

    def __init__(self, start):
        self._start, self.task_managers = start, []
        self._daemon("jobmanager", port=8081)
        self.add_task_managers(2)

    def _daemon(self, name, **how):
        settings = [word for setting in SETTINGS for word in ("-D", setting)]
        script = INSTALLED / f"flink/pyflink/bin/{name}.sh"
        return self._start("bash", script, "start-foreground", *settings, **how)

    def add_task_managers(self, count):
        self.task_managers += [self._daemon("taskmanager") for _ in range(count)]
        wait_for(lambda: self.get("overview").get("taskmanagers") == 2)

    def replace_a_task_manager(self):
        self.task_managers.pop().kill()
        wait_for(lambda: self.get("overview")["taskmanagers"] == 1)
        self.add_task_managers(1)

    def get(self, path):
        return requests.get(f"http://{self.address}/{path}", timeout=60).json()

    def last_job(self):
        jobs = self.get("jobs/overview")["jobs"]
        return max(jobs, key=lambda job: job["start-time"])["jid"]

    def readers(self):
        """The subtasks of the last job's stage that reads the records."""
        stages = self.get(f"jobs/{self.last_job()}")["vertices"]
        stage = next(s for s in stages if "Read" in s["name"])
        return self.get(f"jobs/{self.last_job()}/vertices/{stage['id']}")["subtasks"]


@pytest.fixture(scope="module")
def cluster(start):
    return Cluster(start)


@pytest.fixture(scope="module")
def large_file(demo, tmp_path_factory):
    return repeated(demo, 400, tmp_path_factory.mktemp("large"))


def test_embedded(beamgauge, demo, tmp_path):
    beamgauge(*profile(demo), "-o", tmp_path, *ON_FLINK, "--flink_master=[local]").exits(0)
    assert exact_facts(tmp_path) == exact_facts(demo / "train")


class TestCluster(SameAsLocal):
    @pytest.fixture
    def flags(self, cluster, external_workers):
        return [*ON_FLINK, f"--flink_master={cluster.address}", *external_workers]

    def test_both_task_managers_read_one_file(
        self, flags, cluster, beamgauge, large_file, tmp_path
    ):
        beamgauge("profile", large_file, "-o", tmp_path, *flags).exits(0)
        pieces = Counter()
        for subtask in cluster.readers():
            pieces[subtask["taskmanager-id"]] += subtask["metrics"]["read-records"]
        assert len(+pieces) == 2

    def test_a_lost_task_manager(self, flags, cluster, beamgauge, cli, demo, large_file, tmp_path):
        job = quarantine(demo, large_file)
        command = beamgauge(*job, "-o", tmp_path / "remote", *flags)
        wait_for(lambda: any(tmp_path.glob("remote/.staging/*/*")))
        cluster.replace_a_task_manager()
        command.exits(1)
        assert cluster.get(f"jobs/{cluster.last_job()}/exceptions")["exceptionHistory"]["entries"]
        cli(*job, "-o", tmp_path / "local")
        assert exact_facts(tmp_path / "remote") == exact_facts(tmp_path / "local")
