import itertools
from datetime import date
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pytest

from beamgauge.coders.arrow.sparse import block_from_batch
from beamgauge.coders.decoding import decode_block
from beamgauge.coders.hashing import full_hashes, short_hashes
from beamgauge.coders.logical.values import with_type
from beamgauge.coders.records import Records
from beamgauge.core.logical_types import DATE
from support.records import Empty, example


def hashes_in(block):
    return [f"{high:016x}{low:016x}" for high, low in full_hashes(block.columns, block.rows)]


def of_table(**columns):
    return hashes_in(block_from_batch(pa.record_batch(columns)))


def of_records(*records):
    return hashes_in(decode_block(Records.of(records)))


def test_the_hash_is_a_stored_format():
    assert of_table(
        number=[1.5, None, None, None],
        big=[2**62 + 1, None, None, None],
        text=[None, ["a", "more than sixteen bytes"], None, None],
        nested=[None, None, [[1, 2, 3], None, [4]], None],
        structs=[None, None, None, [{"a": 1}, {"a": 2}]],
    ) == [
        "3d4fb6312b184be360b29d2e803b3e8d",
        "e5a3889170805b747a43e56d36bfe81d",
        "adc656904c9ca801fba2a7ce1dbdeb82",
        "656d021ad3bea0c080b4249b68563928",
    ]


def test_the_format_and_the_order_of_columns_make_no_difference():
    table = of_table(n=[1, None], x=[0.5, 2.0], s=["a", None], many=[[1, 2], []])
    assert table == of_records(
        example(many=[1.0, 2.0], s="a", x=0.5, n=1), example(x=2, s=Empty(bytes), n=None)
    )


def test_a_sequence_example_hashes_as_its_table_does():
    record = example({"user": 7}, {"item": [[1], Empty(int), [2, 3]]})
    steps = {"##SEQUENCE##": [{"item": [[1], [], [2, 3]]}]}
    assert of_records(record) == of_table(user=[7], **steps)


def test_a_record_hashes_alike_in_any_block():
    records = [example(n=1), example(n="a"), example({}, {"steps": [None, [1]]})]
    assert of_records(*records) == [of_records(record)[0] for record in records]


@pytest.mark.parametrize("number", [0, -3, 2**53, 2**62, -(2**63)])
def test_an_integer_is_its_float(number):
    assert of_table(n=[number]) == of_table(n=[float(number)])
    assert of_table(n=[number]) == of_table(n=pa.array([float(number)], pa.float32()))


def test_a_date_as_text_is_that_date_and_other_text_is_itself():
    block = block_from_batch(pa.record_batch({"day": ["2020-01-31", "soon", None]}))
    block.columns = [with_type(block.columns[0], DATE)]
    assert hashes_in(block) == of_table(day=[date(2020, 1, 31)]) + of_table(day=["soon", None])


def test_long_decimals_are_exact():
    ids = [7, 2**60 + 1, 10**25 + 1]
    decimals = of_table(id=pa.array(map(Decimal, ids), pa.decimal128(38)))
    assert decimals == of_table(id=ids[:2]) + of_table(id=[str(ids[2])])


def test_zeros_are_equal_and_so_are_nans():
    assert of_table(x=[[-0.0, -np.nan]]) == of_table(x=[[0.0, np.nan]])


@pytest.mark.parametrize("nothing", [None, [], np.nan, [[]], {"child": None}])
def test_a_feature_without_a_value_is_absent(nothing):
    assert of_table(n=[1], other=[nothing]) == of_table(n=[1])
    assert of_table(other=[nothing]) == ["0" * 32]


def test_different_records_differ_in_both_halves():
    values = [
        *(0, 1, 2**53, 2**53 + 1, 2**63 - 1, 2.0**63, 0.1, float(np.float32(0.1)), np.inf),
        *("", "1", "ab", ["a", "b"], ["ab", ""], ["", "ab"], [0, 0], [0, 0, 0], [1, 2], [2, 1]),
        *([np.nan, 1], [1, np.nan], [[1]], [[1], []], [[], [1]], [[1, 2]], [[1], [2]], [[2], [1]]),
        *({"a": 1}, {"b": 1}, [{"a": 1}, {"a": 2}], [{"a": 2}, {"a": 1}], [{"a": 1}, {"a": None}]),
    ]
    found = [of_table(x=[x], y=[y])[0] for x, y in itertools.product([None, *values], repeat=2)]
    assert len({hash_[:16] for hash_ in found}) == len(found)
    assert len({hash_[16:] for hash_ in found}) == len(found)


def test_the_hashes_of_a_grid_of_small_numbers_are_even():
    a, b, c = np.indices((64, 64, 64)).reshape(3, -1)
    block = block_from_batch(pa.record_batch({"a": a, "b": b, "c": c}))
    hashes = short_hashes(block.columns, block.rows)
    assert len(np.unique(hashes)) == block.rows
    for byte in hashes.view(np.uint8).reshape(-1, 8).T:
        assert abs(np.bincount(byte) - 1024).max() < 5 * 32
