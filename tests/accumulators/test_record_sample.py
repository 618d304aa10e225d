import pickle

import numpy as np
import pyarrow as pa
import pytest

from beamgauge import StatsOptions, compute_profile
from beamgauge.accumulators.accumulator import Subject
from beamgauge.accumulators.record_sample import RecordSample
from beamgauge.accumulators.state import State
from beamgauge.coders.arrow.sparse import block_from_batch
from beamgauge.profiling.profile import state_of


def sample_of(*parts, name="n"):
    sample = RecordSample()
    for numbers in parts:
        sample.add(block_from_batch(pa.record_batch({name: numbers})))
    return sample


def assert_within_noise(estimates, truth):
    errors = np.array([(share - truth) / noise for share, noise in estimates])
    assert abs(errors).max() < 4
    assert 0.5 < np.sqrt(np.square(errors).mean()) < 1.5


def test_small_data_is_counted_exactly():
    sample = sample_of([1, 2, 2, None], [None, 2, 3, 4])
    assert sample.duplicates() == (3 / 8, 0)
    assert RecordSample().duplicates() == (0, 0)


def test_any_split_and_order_gives_one_sample():
    numbers = np.random.default_rng(0).integers(20_000, size=30_000)
    merged = RecordSample()
    for part in reversed(np.split(numbers, [0, 5, 3000, 20_000])):
        merged.merge(pickle.loads(pickle.dumps(sample_of(part))))
    assert merged.__getstate__() == sample_of(numbers).__getstate__()


def test_clean_and_doubled_loads_are_told_sharply():
    numbers = np.arange(100_000)
    assert sample_of(numbers).duplicates() == (0, pytest.approx(0, abs=0.001))
    assert sample_of(numbers, numbers).duplicates() == (0.5, pytest.approx(0, abs=0.001))


@pytest.mark.parametrize("repeats", [np.arange(4000), np.zeros(12_000, int)], ids=["many", "one"])
def test_duplicates_are_within_their_noise(repeats):
    samples = [sample_of(np.arange(30_000), repeats, name=f"n{i}") for i in range(40)]
    truth = len(repeats) / (30_000 + len(repeats))
    assert_within_noise([sample.duplicates() for sample in samples], truth)


def test_a_profile_stores_one_sample_for_all_its_slices():
    profile = compute_profile(pa.table({"n": [1, 1, 1, 2]}), StatsOptions(slices=["n"]))
    state = State.from_bytes(state_of(profile).to_bytes(), "file")
    assert [s for s, group in state.groups.items() if RecordSample.section in group] == [Subject()]
    assert state.get(Subject(), RecordSample).duplicates() == (0.5, 0)


def test_a_stale_load_in_a_new_partition_overlaps_the_old(tmp_path):
    samples = []
    for day in "day=2024-01-01", "day=2024-01-02":
        (tmp_path / day).mkdir()
        (tmp_path / day / "data.csv").write_text("n,s\n1,a\n2,b\n")
        samples.append(state_of(compute_profile(tmp_path / day)).get(Subject(), RecordSample))
    assert len(samples[0].hashes) == 2 and samples[1].hashes.tolist() == samples[0].hashes.tolist()
