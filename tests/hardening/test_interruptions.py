"""Real jobs that are killed, or run out of disk, while they replace earlier results."""

import os
import random
import shutil
import subprocess
from pathlib import Path
from signal import SIGINT, SIGKILL, SIGTERM
from typing import NamedTuple

import pyarrow.parquet as pq
import pytest
from hardening.processes import Ended, Stop, run

from beamgauge.coders.formats.tfrecord import read_records
from beamgauge.results.folder import ResultsFolder
from support.records import example, frames

THROUGH_BEAM = "--runner=DirectRunner"
SCHEMA = 'feature { name: "n" type: INT int_domain { min: 100 } }'
ROUNDS = int(os.environ.get("KILLS", 6))  # For each job and signal.


def results_in(folder):
    """All that the manifest vouches for, or None where only our readers can find the results."""
    results = ResultsFolder(folder)
    contents = {name: results.read(name) for name in results.manifest.files}
    if not (folder / "manifest.json").exists():
        return None
    found = {"records": (results.manifest.records, results.state().records)}
    found |= {name: contents.get(name) for name in ("statistics.pb", "anomalies.pbtxt")}
    found |= {name: (folder / name).read_bytes() for name in results.manifest.schemas}
    shards = {str(path.relative_to(folder)): path for path in folder.glob("[!.]*/*")}
    assert shards.keys() == results.manifest.shards.keys()
    for name, path in sorted(shards.items()):
        rows = pq.read_table(path).to_pylist() if "parquet" in name else read_records(path)
        found.setdefault(path.parent.name, set()).update(map(repr, rows))
    return found


def litter_in(folder):
    manifest = ResultsFolder(folder).manifest
    known = {"manifest.json", ".schemas", *manifest.files, *manifest.schemas, *manifest.shards}
    known |= {name.partition("/")[0] for name in manifest.shards}
    return {str(path.relative_to(folder)) for path in folder.rglob("*")} - known


class Job(NamedTuple):
    arguments: list
    earlier: Path  # The results of other data.
    old: dict
    new: dict
    whole: Ended

    def prepare(self, folder):
        return shutil.copytree(self.earlier, folder)

    def run(self, folder, stop=None):
        return run([*self.arguments, "-o", folder], stop)

    def assert_reruns(self, folder):
        ended = self.run(folder)
        assert (ended.status, ended.err) == (self.whole.status, "")
        assert results_in(folder) == self.new and not litter_in(folder)


@pytest.fixture(scope="module", params=["profile", "validate", "merge"])
def job(request, tmp_path_factory):
    root, command = tmp_path_factory.mktemp("job"), request.param
    (root / "schema").write_text(SCHEMA)
    flags = {
        "profile": ["--workers", 2],
        "validate": ["--workers", 2, "--quarantine", "--schema", root / "schema", THROUGH_BEAM],
        "merge": [],
    }[command]
    arguments = {}
    for day, size in ("old", 150), ("new", 250):
        (source := root / f"{day}-data").mkdir()
        for part in range(2):
            records = [example({"n": n, day: f"{part}-{n % 20:0200}"}) for n in range(size)]
            (source / str(part)).write_bytes(frames(records))
        if command == "merge":
            run(["profile", source, "-o", source := root / f"{day}-profile"])
        arguments[day] = [command, source, *flags]
    run([*arguments["old"], "-o", root / "old"])
    whole = run([*arguments["new"], "-o", shutil.copytree(root / "old", root / "new")])
    old, new = results_in(root / "old"), results_in(root / "new")
    assert (old["records"], new["records"]) == ((300, 300), (500, 500))
    return Job(arguments["new"], root / "old", old, new, whole)


def stops(signal, whole):
    """One from each stretch of the job's steps, and every third of them a moment later."""
    dice = random.Random(signal)
    for stretch in range(ROUNDS):
        step = int((stretch + dice.random()) * whole.steps / ROUNDS)
        yield Stop(signal, step, dice.uniform(0, 0.02) if stretch % 3 == 1 else 0)


@pytest.mark.parametrize("signal", [SIGKILL, SIGTERM, SIGINT], ids=lambda signal: signal.name)
def test_a_stopped_job_leaves_old_results_or_new_ones(job, signal, tmp_path):
    statuses = set()
    for number, stop in enumerate(stops(signal, job.whole)):
        folder = job.prepare(tmp_path / str(number))
        ended = job.run(folder, stop)
        statuses.add(ended.status)
        assert ended.err in ("", "beamgauge: stopped\n"), stop
        found = results_in(folder)
        assert found in (job.old, job.new) or (found, signal) == (None, SIGKILL), stop
        job.assert_reruns(folder)
    assert statuses <= {job.whole.status, 2, -signal} and statuses != {job.whole.status}


@pytest.fixture
def disk(tmp_path):
    """A tmpfs of 2 MB. It is mounted only for one process, and reached through that one."""
    script = 'mount -t tmpfs -o size=2m tmpfs "$0" && echo mounted && cat'
    command = "unshare", "--map-root-user", "--mount", "sh", "-c", script, tmp_path
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        assert holder.stdout.readline() == b"mounted\n"
        yield Path(f"/proc/{holder.pid}/root{tmp_path}")


def leave_free(disk, size):
    (disk / "ballast").write_bytes(b"")
    (disk / "ballast").write_bytes(bytes(shutil.disk_usage(disk).free - size))


def test_a_full_disk_leaves_the_old_results_and_says_so(job, disk):
    folder, page = job.prepare(disk / "out"), os.statvfs(disk).f_bsize
    # By halves, which ends at the job's very last write.
    too_few, enough = -1, shutil.disk_usage(disk).free // page
    while enough - too_few > 1:
        pages = (too_few + enough) // 2 if too_few >= 0 else 0
        leave_free(disk, pages * page)
        ended = job.run(folder)
        if ended.status == job.whole.status:
            assert results_in(folder) == job.new
            enough = pages
            (disk / "ballast").unlink()
            shutil.rmtree(folder)
            job.prepare(folder)
        else:
            assert ended.status == 2 and ended.err.count("\n") == 1, ended.err
            assert str(folder) in ended.err and "No space left on device" in ended.err
            assert results_in(folder) == job.old and not litter_in(folder)
            too_few = pages
    (disk / "ballast").unlink(missing_ok=True)
    job.assert_reruns(folder)


def test_the_drafts_of_a_killed_job_take_no_room_from_the_next(job, disk):
    folder = job.prepare(disk / "out")
    leave_free(disk, 0)
    (folder / ".staging").mkdir()
    (disk / "ballast").rename(folder / ".staging" / ("0" * 32))
    job.assert_reruns(folder)
