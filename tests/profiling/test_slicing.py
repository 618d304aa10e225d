from itertools import product

import pyarrow as pa
import pytest

from beamgauge import OptionError, StatsOptions, generate_statistics
from beamgauge.profiling.membership import Membership


def sizes(rows, *slices):
    statistics = generate_statistics(pa.Table.from_pylist(rows), StatsOptions(slices=list(slices)))
    return {dataset.name: dataset.num_examples for dataset in statistics.datasets[1:]}


def test_only_a_value_that_spells_another_sliced_feature_is_quoted():
    rows = [{"user": "id_7", "user_id": "8"}, {"user": "ann_lee", "user_id": "7"}]
    assert set(sizes(rows, "user")) == {"user_id_7", "user_ann_lee"}
    both = {"user_'id_7'", "user_ann_lee", "user_id_7", "user_id_8"}
    assert set(sizes(rows, "user", "user_id")) == both


def test_no_two_slices_share_a_name():
    values = ["x", "b", "x_b", "b_x", "x_b_x", "'b_x'", ""]
    rows = [dict(zip(["a", "b", "a_b"], row, strict=True)) for row in product(values, repeat=3)]
    assert len(sizes(rows, "a", "b", "a_b", "a+b")) == 3 * len(values) + len(values) ** 2


def test_lists_that_would_give_too_many_slices_are_refused_before_they_are_crossed(monkeypatch):
    assert len(sizes([{"a": [*range(10)] * 9, "b": [*range(12)]}], "a+b")) == 120
    monkeypatch.delattr(Membership, "crossed")
    with pytest.raises(OptionError, match=r"slicing by a\+b gives more than 1,000 slices"):
        sizes([{"a": [*range(40)], "b": [*range(26)]}], "a+b")
