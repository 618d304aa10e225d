import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import pytest

from beamgauge import Profile, StatsOptions, generate_statistics
from beamgauge.core.parcels import Spilled, pack, unpack
from beamgauge.core.progress import Reporter
from beamgauge.jobs import aggregating
from beamgauge.jobs.job import Collector, Job
from beamgauge.jobs.keys import Key, Partitioning
from beamgauge.jobs.planning import Source, Workers
from beamgauge.jobs.stages import run_in_threads
from beamgauge.profiling.profiler import Profiler
from beamgauge.transforms.base.stages import RunJob
from support.pipelines import batch
from support.statistics import assert_alike

OPTIONS = StatsOptions(slices=["word"])
RNG = np.random.default_rng(0)
TABLE = pa.table(
    {
        "day": pa.array(
            RNG.integers(19_000, 19_012, 600, np.int32), pa.date32(), mask=RNG.random(600) < 0.05
        ),
        "word": RNG.choice(["a", "bb", "ccc"], 600),
        "list": [list(range(n)) for n in RNG.integers(0, 4, 600)],
    }
)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "data").mkdir()
    for part in range(3):
        pq.write_table(TABLE[200 * part :][:200], tmp_path / f"data/{part}", row_group_size=50)
    return str(tmp_path / "data")


def results(tmp_path, sources, finish, on_beam=False, **more):
    path = tmp_path / "results"
    job = Job(sources, Profiler(OPTIONS), finish, lambda all: path.write_bytes(pack(all)), **more)
    if on_beam:
        with batch() as pipeline:
            _ = pipeline | RunJob(job)
    else:
        job.run_locally(2)
    return unpack(path.read_bytes())


@pytest.mark.parametrize(("on_beam", "idle_bytes"), [(True, 1 << 30), (False, 0)])
def test_a_partition_is_as_if_it_was_read_alone(folder, tmp_path, monkeypatch, on_beam, idle_bytes):
    monkeypatch.setattr(aggregating, "_IDLE_BYTES", idle_bytes)
    sources = [Source([folder], side="days", by=Partitioning("day")), Source([folder], side="all")]
    staging = str(tmp_path / "staging")
    found = results(tmp_path, sources, lambda data: data.state, on_beam, staging=staging)
    assert found.pop(Key("all")).records == 600
    assert found.pop(Key("days")).records == TABLE["day"].null_count
    assert len(found) == 12
    for key, state in found.items():
        rows = TABLE.filter(pc.equal(TABLE["day"].cast(pa.string()), key.partition))
        assert_alike(Profile(state).statistics(OPTIONS), generate_statistics(rows, OPTIONS))


def test_the_states_of_partitions_leave_the_worker_and_only_names_are_shuffled(
    folder, tmp_path, monkeypatch
):
    monkeypatch.setattr(aggregating, "_IDLE_BYTES", 1)
    profiler, held = Profiler(OPTIONS), []
    add = aggregating.PartialStates.add
    monkeypatch.setattr(
        aggregating.PartialStates,
        "add",
        lambda self, *arguments: (add(self, *arguments), held.append(len(self._states)))[0],
    )
    job = Job([Source([folder], by=Partitioning("day"))], profiler, print, staging=str(tmp_path))
    read, merge, _ = job.work(Reporter())
    for stages in [read], [read, merge]:
        shuffled = run_in_threads([*job.planning(Workers(1), Reporter()), *stages], job.start(), 1)
        assert {type(part.parcel) for _, part in shuffled} == {Spilled}
    assert max(held) == 2


class RowsByParity(Collector):
    def add(self, key, checked):
        positions = checked.block.origins.positions
        return [(Key("one"), odd, int((positions % 2 == odd).sum())) for odd in (0, 1)]

    def merge(self, values):
        return sum(values)


def test_a_collector_merges_by_number_and_chooses_the_key(folder, tmp_path):
    sources = [Source([folder], side="one"), Source([f"{folder}/0"], side="two")]
    found = results(
        tmp_path, sources, lambda data: data.collected["rows"], collectors={"rows": RowsByParity}
    )
    assert found == {Key("one"): [400, 400], Key("two"): []}


def test_a_worker_with_many_tasks_hands_on_one_state(folder, monkeypatch):
    monkeypatch.setattr("beamgauge.coders.formats.planning._LARGEST_TASK", 1000)
    job = Job([Source([folder])], Profiler(OPTIONS), print)

    def records_in_each_state(workers):
        stages = [*job.planning(workers, Reporter()), job.work(Reporter())[0]]
        parts = [unpack(part.parcel) for _, part in run_in_threads(stages, job.start(), 1)]
        return [part.records for part in parts if part.records]

    assert records_in_each_state(Workers(1)) == [600]
    assert records_in_each_state(Workers(1, are_fixed=False)) == [200] * 3
