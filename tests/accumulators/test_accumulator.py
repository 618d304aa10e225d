"""The laws of all accumulators: any split and any order of merging give the one-pass answer."""

import pickle
import random
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pytest

from beamgauge import Profile, StatsOptions
from beamgauge.accumulators.features import STATISTICS
from beamgauge.accumulators.state import State
from beamgauge.accumulators.storage import SECTIONS, encode
from beamgauge.coders.arrow.sparse import block_from_batch
from beamgauge.coders.records import Origins
from beamgauge.profiling.profiler import Profiler
from support.schemas import schema_of
from support.statistics import assert_alike

ROWS = 600
OPTIONS = StatsOptions(
    schema=schema_of("""
        feature { name: "category" type: INT int_domain { is_categorical: true max: 3 } }
        feature { name: "word" type: BYTES string_domain { value: "a" } }
        feature { name: "real" type: FLOAT }
        weighted_feature { name: "pair" feature { step: "word" } weight_feature { step: "real" } }
    """),
    weight_feature="weight",
    slices=["category", "real:0"],
    id_feature="big",
    exact_uniques=True,
    enable_semantic_domain_stats=True,
)


def make_batch(rng):
    def sometimes(make):
        return [make() if rng.random() < 0.8 else None for _ in range(ROWS)]

    def some(make):
        return lambda: [make() for _ in range(rng.randrange(4))]

    return pa.record_batch(
        {
            "weight": [rng.choice([0, 0.5, 1, 4]) for _ in range(ROWS)],
            "category": sometimes(lambda: rng.randrange(5)),
            "big": sometimes(lambda: 2**62 + rng.randrange(1000)),
            "real": sometimes(lambda: rng.choice([rng.gauss(0, 9), 0.0, np.nan, np.inf])),
            "word": sometimes(some(lambda: rng.choice([b"a", b"", b"\xff", b"x" * 300]))),
            "nested": sometimes(some(lambda: rng.choice([None, [], [1.5], [2.0, 3.0]]))),
            "structs": sometimes(some(lambda: {"child": rng.choice([None, [7], [8, 9]])})),
        }
    )


def state_from(batch, first, end):
    origins = Origins.within("file", np.arange(first, end), "row")
    profiler = Profiler(OPTIONS)
    state = profiler.new_state()
    profiler.add(state, block_from_batch(batch[first:end], origins))
    return state


TRIPS = {
    "none": lambda state: state,
    "pickle": lambda state: pickle.loads(pickle.dumps(state)),
    "file": lambda state: State.from_bytes(encode(state.settings, state.groups), "file"),
}


@pytest.mark.parametrize(("seed", "trip"), list(enumerate(TRIPS)))
def test_any_split_and_order_gives_the_one_pass_answer(seed, trip):
    rng = random.Random(seed)
    batch = make_batch(rng)
    cuts = sorted([0, 0, 1, ROWS, *rng.sample(range(ROWS), 4)])
    parts = [state_from(batch, *ends) for ends in pairwise(cuts)]
    while len(parts) > 1:
        rng.shuffle(parts)
        first, second = map(TRIPS[trip], (parts.pop(), parts.pop()))
        before = Profile(second).statistics(OPTIONS).SerializeToString()
        parts.append(first.absorb(second, copy=True))
        assert Profile(second).statistics(OPTIONS).SerializeToString() == before
    assert_alike(
        Profile(parts[0]).statistics(OPTIONS),
        Profile(state_from(batch, 0, ROWS)).statistics(OPTIONS),
    )


def test_the_laws_cover_every_accumulator():
    state = state_from(make_batch(random.Random(0)), 0, ROWS)
    sections = {section for group in state.groups.values() for section in group}
    assert sections == {*SECTIONS, *(statistic.section for statistic in STATISTICS)}
