import pickle
from collections import defaultdict
from functools import reduce

import numpy as np
import pytest

from beamgauge import DataError
from beamgauge.coders.decoding import decode_block
from beamgauge.coders.records import Records
from beamgauge.dataspec.describing import describe
from beamgauge.dataspec.guides import Guidance
from beamgauge.dataspec.state import DataSpecState
from support.dataspecs import GUIDES, differences, guide, guide_for_x, random_records
from support.records import example


def summary_of(records, guidance, block_size=1000):
    summary = DataSpecState()
    for start in range(0, len(records) or 1, block_size):
        summary.add(decode_block(Records.of(records[start : start + block_size])), guidance)
    return summary


@pytest.mark.parametrize("text", GUIDES)
def test_any_order_and_split_gives_the_same_dataspec(text):
    random, guidance = np.random.default_rng(0), Guidance(guide(text))
    records = random_records(random, 300)
    expected = describe(summary_of(records, guidance), guidance)
    for parts in 1, 3, 16:
        random.shuffle(records)
        shuffled = defaultdict(DataSpecState)
        for rows in np.split(np.arange(300), [0, 1, *np.sort(random.integers(1, 300, 4))]):
            summary = summary_of([records[i] for i in rows], guidance, block_size=16)
            for number, part in summary.split(parts):
                shuffled[number].absorb(pickle.loads(pickle.dumps(part)))
        total = reduce(DataSpecState.absorb, [part.settle(guidance) for part in shuffled.values()])
        assert differences(describe(total, guidance), expected) == set()


@pytest.mark.parametrize(
    ("values", "type_"),
    [
        ([0, 1, 2], "NUMERICAL"),
        (["a", "b", ["a", "b"]], "CATEGORICAL_SET"),
        ([1, [2, 3]], "CATEGORICAL_SET"),
    ],
)
def test_one_row_in_another_block_decides_the_type(values, type_):
    guidance = Guidance(None)
    for ordered in values, values[::-1]:
        total = reduce(
            DataSpecState.absorb, [summary_of([example(x=x)], guidance) for x in ordered]
        )
        assert f"type: {type_}\n" in str(describe(total, guidance))
        in_turn = summary_of([example(x=x) for x in ordered], guidance, block_size=1)
        assert describe(in_turn, guidance) == describe(total, guidance)


def test_only_what_the_dataspec_needs_is_counted():
    summary = summary_of([example(n=2.5, x="id", s="a")], Guidance(guide_for_x("type: HASH")))
    assert (list(summary.categories), list(summary.numbers)) == (["s"], [])


def test_a_settled_part_holds_no_more_than_the_vocabulary():
    guidance = Guidance(guide_for_x("categorial { min_vocab_frequency: 1 max_vocab_count: 2 }"))
    summary = summary_of([example(x=x) for x in [*"abbcd", *["<OOD>"] * 3]], guidance)
    values, _ = summary.settle(guidance).categories["x"].totals()
    assert sorted(values.tolist()) == [b"b", b"d"]


def test_feature_lists_are_refused_unless_they_are_ignored():
    records = [example({"y": 2}, {"x": [1, 2]})]
    with pytest.raises(DataError, match="'x' is nested"):
        summary_of(records, Guidance(None))
    assert list(summary_of(records, Guidance(guide_for_x("ignore_column: true"))).features) == ["y"]
