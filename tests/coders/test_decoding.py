import gc
import pickle

from beamgauge.accumulators.features.numbers import Moments
from beamgauge.coders.decoding import decode_block
from beamgauge.coders.records import Records
from beamgauge.kernels.feeding import feed
from support.records import example


def decoded(name):
    records = [example(n=[1, 2], s=[b"a"]), example(), example(n=[6], s=[b"bc", b""])]
    return decode_block(Records.of(records)).column((name,), 1, 3)


def test_arrays_outlive_their_column():
    (rows, offsets), values = decoded("s").levels[0], decoded("s").values
    gc.collect()
    assert (rows.tolist(), offsets.tolist()) == ([0, 2], [0, 1, 3])
    assert values.tolist() == [b"a", b"bc", b""]


def test_kernels_take_a_column_before_and_after_its_arrays_are_made():
    column, moments = decoded("n"), Moments(True)
    feed([(column, None, [([moments], 0, 3)])])
    assert column.values.tolist() == [1, 2, 6]
    feed([(column, None, [([moments], 0, 3)])])
    assert (moments.weight, moments.mean) == (6, 3)


def test_a_changed_column_is_not_mistaken_for_the_decoded_one():
    column, moments = decoded("n"), Moments(True)
    feed([(column.replace(values=column.values * 2), None, [([moments], 0, 3)])])
    assert moments.mean == 6


def test_a_column_pickles():
    column = pickle.loads(pickle.dumps(decoded("n")))
    assert (column.rows.tolist(), column.values.tolist()) == ([0, 2], [1, 2, 6])
