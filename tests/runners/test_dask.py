"""A Dask scheduler and three workers, each on a host of its own."""

import itertools
import json
import signal
from pathlib import Path

import apache_beam as beam
import distributed
import pandas as pd
import pytest
from apache_beam.options.pipeline_options import PipelineOptions
from apache_beam.runners.dask.dask_runner import DaskRunner
from apache_beam.transforms.error_handling import CollectingErrorHandler
from runners.jobs import SameAsLocal, exact_facts, profile, quarantine, repeated
from runners.network import hosts
from runners.processes import BIN, wait_for

import beamgauge as bg
from beamgauge.core.progress import PROGRESS
from beamgauge.results.folder import ResultsFolder
from support.checks import CHECKS, by_pandas, counts_of, trips
from support.histories import orders, write_day

FAULTS = Path(__file__).with_name("dask_faults.py")


class Cluster:
    def __init__(self, start, orders):
        head, *self.hosts = hosts(start, 4)
        self.address, self.orders, self.workers = f"tcp://{head.address}:8786", orders, {}
        self._seeds = itertools.count(1)
        head.start(BIN / "dask", "scheduler", f"--host={head.address}", "--no-dashboard")
        self.client = distributed.Client(self.address, timeout=600, set_as_default=False)

    def start_worker(self, host, *environment):
        """Without a nanny a dead worker stays dead, and each hashes text in its own way."""
        return host.start(
            *("env", f"ORDERS={self.orders}", f"PYTHONHASHSEED={next(self._seeds)}", *environment),
            *(BIN / "dask", "worker", self.address, f"--host={host.address}", "--nthreads=2"),
            *("--no-nanny", "--no-dashboard", f"--preload={FAULTS}"),
        )

    def living(self):
        return [worker for worker in self.workers.values() if worker.poll() is None]

    def wait_for_workers(self, count):
        wait_for(lambda: self.client.scheduler_info()["n_workers"] == count)

    def mend(self):
        for order in self.orders.iterdir():
            order.unlink()
        self.wait_for_workers(len(self.living()))
        for host in self.hosts:
            if self.workers.get(host) not in self.living():
                self.workers[host] = self.start_worker(host)
        self.wait_for_workers(3)


@pytest.fixture(scope="module")
def started(start, tmp_path_factory):
    cluster = Cluster(start, tmp_path_factory.mktemp("orders"))
    with cluster.client:
        yield cluster


@pytest.fixture
def cluster(started):
    started.mend()
    return started


@pytest.fixture
def flags(cluster):
    return ["--runner=DaskRunner", f"--dask_client_address={cluster.address}"]


@pytest.fixture(scope="module")
def large_file(demo, tmp_path_factory):
    return repeated(demo, 40, tmp_path_factory.mktemp("large"))


class TestCommands(SameAsLocal):
    def test_the_streaming_monitor(self, flags, start, demo, tmp_path):
        inputs = f"{demo}/data/today/*", f"--schema={demo}/train/schema.pbtxt", f"-o{tmp_path}"
        monitor = start(BIN / "python", "-m", "beamgauge.pipelines.monitor", *inputs, *flags)
        assert "needs more of Beam than DaskRunner has" in monitor.exits(2)

    def test_text_whose_types_the_workers_settle_together(self, flags, cli, tmp_path):
        (data := tmp_path / "data").mkdir()
        for part in range(300):
            (data / f"{part}.csv").write_text(
                f"n,word\n{0.5 if part == 299 else part},w{part % 7}\n"
            )
        assert cli("profile", data, "-o", tmp_path / "remote", *flags).status == 0
        cli("profile", data, "-o", tmp_path / "local")
        assert exact_facts(tmp_path / "remote") == exact_facts(tmp_path / "local")


@pytest.fixture
def losing_a_worker(cluster, flags, cli):
    """Runs a command on the cluster, where one worker dies at a step."""

    def run(step, *arguments):
        cluster.mend()
        (cluster.orders / f"die-in-{step}").touch()
        outcome = cli(*arguments, *flags)
        assert len(cluster.living()) == 2, outcome.err
        return outcome

    return run


def write_parts(frame, folder):
    folder.mkdir()
    for part in range(6):
        frame[part::6].to_parquet(folder / f"{part}.parquet", index=False)
    return folder


@pytest.mark.parametrize("step", ["read", "quarantine", "merge", "publish", "the-end"])
def test_a_killed_worker_changes_nothing(step, losing_a_worker, cli, demo, large_file, tmp_path):
    job = quarantine(demo, large_file)
    assert losing_a_worker(step, *job, "-o", tmp_path / "remote").status == 1
    cli(*job, "-o", tmp_path / "local")
    assert exact_facts(tmp_path / "remote") == exact_facts(tmp_path / "local")
    assert not (tmp_path / "remote/.staging").exists()


@pytest.mark.parametrize("step", ["read", "merge"])
def test_checks_count_as_pandas_does(step, losing_a_worker, tmp_path):
    frame = trips(6000)
    (tmp_path / "config").write_text(json.dumps({"checks": CHECKS}))
    job = "validate", write_parts(frame, tmp_path / "data"), "--config", tmp_path / "config"
    assert losing_a_worker(step, *job, "-o", tmp_path / "out").status == 1
    assert counts_of(ResultsFolder(tmp_path / "out").result()) == by_pandas(frame)


@pytest.mark.parametrize(("learning", "judging"), [("read", "merge"), ("verify", "read")])
def test_a_history_is_learnt_and_judged_by(learning, judging, losing_a_worker, cli, tmp_path):
    days = [write_day(tmp_path / "data", number) for number in range(20)]
    halved = write_day(tmp_path / "new", 20, orders(20, count=100))
    remote, local = tmp_path / "remote", tmp_path / "local"
    assert losing_a_worker(learning, "learn", *days, "--history", remote).status == 0
    assert losing_a_worker(judging, "validate", halved, "--history", remote).status == 1
    cli("learn", *days, "--history", local)
    cli("validate", halved, "--history", local)
    assert bg.History(remote).metrics().equals(bg.History(local).metrics())


@pytest.mark.parametrize("step", ["read", "merge"])
def test_a_dataspec(step, losing_a_worker, cli, demo, tmp_path):
    def columns(name):
        dataspec = bg.DataSpecification.FromString((tmp_path / name).read_bytes())
        return [(c.name, c.type, c.count_nas, c.categorical) for c in dataspec.columns]

    job = "dataspec", demo / "data/train", "--label=country"
    assert losing_a_worker(step, *job, "-o", tmp_path / "remote.pb").status == 0
    cli(*job, "-o", tmp_path / "local.pb")
    assert columns("remote.pb") == columns("local.pb")


@pytest.mark.parametrize("step", ["read", "merge", "join"])
def test_an_audit_counts_exactly(step, losing_a_worker, tmp_path):
    frame = trips(6000).assign(id=range(6000))
    train = write_parts(pd.concat([frame[:5000], frame[:70]]), tmp_path / "train")
    test = write_parts(frame[4970:], tmp_path / "test")
    logs = write_parts(frame[100:400].assign(day=9), tmp_path / "logs")
    job = "audit", train, "--label=city", "--id=id", "--test", test, "--serving", logs
    assert losing_a_worker(step, *job, "-o", tmp_path / "out").status == 1
    audit = json.loads((tmp_path / "out/anomalies.json").read_text())["audit"]
    assert (audit["duplicates"], audit["shared_ids"], audit["matched"]) == (70, 30, 300)
    assert [(skew["feature"], skew["pairs"]) for skew in audit["skew"]] == [("day", 300)]


def test_every_host_reads_and_reports_it(cluster, flags, cli, demo, large_file, tmp_path):
    assert cli(*quarantine(demo, large_file), "-o", tmp_path, *flags).status == 1
    assert len(list(cluster.orders.glob("read-by-*"))) == 3
    size = large_file.stat().st_size
    assert (PROGRESS.total_bytes, PROGRESS.bytes, PROGRESS.records) == (size, size, 200_000)


def test_it_prints_only_what_a_local_run_does(flags, beamgauge, demo, tmp_path):
    job = *profile(demo), "-o", tmp_path
    local = beamgauge(*job).exits(0)
    assert beamgauge(*job, *flags).exits(0).count("\n") == local.count("\n")


def test_sigint_cancels_the_job(cluster, flags, beamgauge, demo, tmp_path):
    (hold := cluster.orders / "wait-in-read").touch()
    command = beamgauge(*quarantine(demo), "-o", tmp_path, *flags)
    wait_for(lambda: any(cluster.orders.glob("read-by-*")))
    command.send_signal(signal.SIGINT)
    assert command.exits(2) == "beamgauge: stopped, and the job is cancelled\n"
    hold.unlink()
    wait_for(
        lambda: (
            not any(cluster.client.run(lambda dask_worker: len(dask_worker.state.tasks)).values())
        )
    )
    assert not any(cluster.orders.glob("merge-by-*"))
    assert not (tmp_path / "manifest.json").exists()


def test_a_worker_of_another_version_is_named(cluster, flags, cli, demo, tmp_path):
    host = cluster.hosts[0]
    with cluster.start_worker(host, "VERSION=0.0.1"):
        cluster.wait_for_workers(4)
        outcome = cli(*profile(demo), "-o", tmp_path, *flags)
    assert outcome.status == 2
    assert outcome.err.startswith(f"beamgauge: Dask's worker tcp://{host.address}:")
    assert f"has beamgauge 0.0.1; install {bg.__version__} there" in outcome.err


def test_a_scheduler_that_does_not_answer_is_named(cli, demo, tmp_path):
    flags = (
        "--runner=dask",
        "--dask_client_address=tcp://127.0.0.1:1",
        "--dask_connection_timeout=1",
    )
    outcome = cli(*profile(demo), "-o", tmp_path, *flags)
    assert outcome.status == 2
    assert outcome.err.startswith("beamgauge: tcp://127.0.0.1:1: no Dask scheduler answers there")


def test_tfdvs_function(flags, demo, tmp_path):
    statistics = bg.generate_statistics_from_tfrecord(
        demo / "data/train", tmp_path / "statistics", pipeline_options=PipelineOptions(flags)
    )
    assert statistics.datasets[0].num_examples == 20_000


def test_the_transforms_that_suit_it(flags, demo, tmp_path):
    records = list(bg.read_records(demo / "data/train"))[:1000]
    batch = bg.ExampleDecoder().decode(records)
    schema = bg.infer_schema(bg.generate_statistics(batch))

    def outputs(transform):
        path = tmp_path / "outputs"

        def write(group):
            path.write_text("\n".join(map(str, group[1])))

        pipeline = beam.Pipeline(DaskRunner(), PipelineOptions(flags[1:]))
        decoded = pipeline | beam.Create(records) | bg.DecodeExamples()
        gathered = decoded | transform | beam.WithKeys(0) | beam.GroupByKey()
        _ = gathered | "Write" >> beam.Map(write)
        job = pipeline.run()
        with job.client:
            job.wait_until_finish()
        return path.read_text()

    assert outputs(bg.EncodeExamples() | bg.GenerateStatistics() | bg.InferSchema()) == str(schema)
    assert outputs(bg.ComputeProfile() | beam.Map(lambda profile: profile.num_records)) == "1000"
    assert outputs(bg.InferDataSpec() | beam.Map(lambda spec: spec.created_num_rows)) == "1000"
    rows = outputs(bg.ToTensors(schema, ["minutes"]) | beam.Map(lambda t: len(t["minutes"])))
    assert sum(map(int, rows.split())) == 1000


def test_the_others_refuse_it(demo):
    pipeline = beam.Pipeline(DaskRunner())
    records = pipeline | beam.Create([b""])
    schema = bg.load_schema(demo / "train/schema.pbtxt")
    for start, transform in (
        (pipeline, bg.ReadRecords("data")),
        (records, bg.ValidateRecords(schema)),
        (records, bg.WriteRecords("out")),
        (records, bg.DecodeExamples().with_error_handler(CollectingErrorHandler())),
        (records | beam.WindowInto(beam.window.FixedWindows(10)), bg.ComputeProfile()),
    ):
        with pytest.raises(bg.OptionError, match="DaskRunner"):
            _ = start | transform
