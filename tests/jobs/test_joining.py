from functools import partial

import pytest

from beamgauge import StatsOptions
from beamgauge.jobs.job import Job
from beamgauge.jobs.joining import Join
from beamgauge.jobs.planning import Source
from beamgauge.joins import routing
from beamgauge.joins.index import Index
from beamgauge.joins.records import HashedRecords
from beamgauge.profiling.profiler import Profiler


class Repeats(Join):
    def hashed(self, key, checked):
        yield "all", HashedRecords.by_key(checked.block, checked.block.columns)

    def compare(self, portion):
        index = Index()
        return sum(len(index.add(batch)) for batch in portion.batches("all"))


@pytest.mark.parametrize("buffer_bytes", [1, 1 << 20])
def test_each_data_set_is_joined_within_itself(tmp_path, monkeypatch, buffer_bytes):
    monkeypatch.setattr(routing, "BUFFER_BYTES", buffer_bytes)
    for name, numbers in {"a1": range(100), "a2": range(70, 150), "b1": [1, 1, 2]}.items():
        (tmp_path / name).write_text("\n".join(["n,m", *(f"{n},0" for n in numbers)]))
    found, staging = {}, str(tmp_path / "staging")

    def finish(data):
        found[data.key.side] = sum(map(sum, data.collected["repeats"]))

    sources = [Source([str(tmp_path / f"{side}*")], side=side) for side in "ab"]
    collectors = {"repeats": partial(Repeats, staging)}
    Job(sources, Profiler(StatsOptions()), finish, None, collectors, staging).run_locally(2)
    assert found == {"a": 30, "b": 1}
