import re

import numpy as np
import pyarrow as pa
import pytest

from beamgauge import BeamgaugeError, DataError, OptionError
from beamgauge.coders import tensors
from beamgauge.coders.tensors import (
    FixedLenFeature,
    FixedLenSequenceFeature,
    RaggedFeature,
    SparseFeature,
    VarLenFeature,
    parse_examples,
    parse_sequence_examples,
)
from support.records import Empty, example
from support.tensors import cases, parse_case

R = RaggedFeature


def test_the_reference_cases_pass_and_the_malformed_ones_are_rejected(shared):
    got, expected = {}, {}
    for case in cases(shared / "reference/tensor_cases.jsonl"):
        is_bad = case.get("error") or case.get("malformed_but_accepted")
        expected[case["name"]] = "error" if is_bad else case["expected"]
        try:
            got[case["name"]] = parse_case(case, tensors, (parse_examples, parse_sequence_examples))
        except BeamgaugeError:
            got[case["name"]] = "error"
    assert got == expected


@pytest.mark.parametrize(
    ("partition", "first", "last"),
    [
        (R.RowLengths, [0, 2, 0, 1], [1]),
        (R.RowSplits, [0, 0, 2, 2, 3], [0, 1]),
        (R.RowStarts, [0, 0, 2, 2], [0]),
        (R.RowLimits, [0, 2, 2, 3], [1]),
        (R.ValueRowIds, [1, 1, 3], [0]),
    ],
)
def test_every_partition_cuts_records_and_steps_alike(partition, first, last):
    spec = {"v": R(np.int64, partitions=[partition("p")])}
    rows = [[[], [1, 2], [], [3]], [], [[4]]]
    records = [example(v=[1, 2, 3], p=first), example(), example(v=[4], p=last)]
    assert parse_examples(records, spec)["v"].tolist() == rows
    steps = example({}, {"v": [[1, 2, 3], None, [4]], "p": [first, None, last]})
    assert parse_sequence_examples([steps, b""], None, spec)[1]["v"].tolist() == [rows, []]


@pytest.mark.parametrize(
    ("partition", "numbers"),
    [
        (R.RowLengths, [1]),
        (R.RowLengths, [3, -1]),
        (R.RowLengths, [2**63 - 1, 2**63 - 1, 4]),
        (R.RowLengths, None),
        (R.RowSplits, [1, 3]),
        (R.RowSplits, [0, 3]),
        (R.RowSplits, [0, 2, 1, 2]),
        (R.RowStarts, [1]),
        (R.RowStarts, [0, 3]),
        (R.RowLimits, [2, 1, 2]),
        (R.ValueRowIds, [0]),
        (R.ValueRowIds, [1, 0]),
        (R.ValueRowIds, [-1, 0]),
        (R.ValueRowIds, [0, 2**40]),
    ],
)
def test_a_partition_that_does_not_fit_its_own_record_is_refused(partition, numbers):
    records = [example(), example(v=[1, 2], p=numbers), example()]
    with pytest.raises(DataError, match=f"^record 1 .*'p' has the {partition.__name__}"):
        parse_examples(records, {"v": R(np.int64, partitions=[partition("p")])})


@pytest.mark.parametrize(
    ("feature", "bad", "message"),
    [
        (FixedLenFeature([2], int), {}, "'x' is missing, and it has no default"),
        (FixedLenFeature([2], int, [0, 0]), {"x": Empty(int)}, "'x' has 0 values, but its shape"),
        (FixedLenFeature([2], int), {"x": [1.0, 2.0]}, "'x' is FLOAT, but INT is expected"),
        (FixedLenSequenceFeature([2], int, True), {"x": 1}, "'x' has 1 item, not a multiple of 2"),
        (SparseFeature("i", "x", int, 3), {"x": 1}, "'i' has 0 values, but 'x' has 1"),
        (SparseFeature("i", "x", int, 3), {"x": 1, "i": 3}, "'i' has the index 3, not one from 0"),
    ],
)
def test_an_error_names_the_record_and_the_feature(feature, bad, message):
    good = example(x=[1, 2], i=[0, 1])
    with pytest.raises(DataError, match=f"^record 2 of the batch: feature {re.escape(message)}"):
        parse_examples([good, good, example(bad), good], {"x": feature})


def test_an_error_in_a_feature_list_names_the_step():
    records = [example({}, {"x": [1, 2]}), example({}, {"x": [1, 2, [3, 4]]})]
    with pytest.raises(DataError, match=r"^record 1 of the batch, step 2: .*x' has 2 values"):
        parse_sequence_examples(records, None, {"x": FixedLenSequenceFeature([], int)})


def test_a_context_feature_with_no_kind_is_found_among_absent_ones():
    records = [example(), example(x=1), example(), example(x=None), example(x=None)]
    with pytest.raises(DataError, match=r"^record 3 of the batch: feature 'x' has no kind"):
        parse_sequence_examples(records, {"x": FixedLenFeature([], int, 0)})


@pytest.mark.parametrize(
    "make",
    [
        lambda: VarLenFeature(np.float64),
        lambda: VarLenFeature("no such type"),
        lambda: FixedLenFeature([None], int),
        lambda: FixedLenFeature([-1], int),
        lambda: FixedLenFeature([2], int, 0),
        lambda: FixedLenFeature([], int, 0.5),
        lambda: FixedLenFeature([], int, 2**63),
        lambda: FixedLenFeature([], int, "0"),
        lambda: FixedLenFeature([], np.float32, 1e39),
        lambda: FixedLenFeature([], bytes, 0),
        lambda: FixedLenFeature([2], bytes, ["a", 0]),
        lambda: FixedLenFeature([3], int, [[1], [2, 3]]),
        lambda: SparseFeature(["i", "j"], "v", int, 3),
        lambda: SparseFeature([], "v", int, []),
        lambda: SparseFeature("i", "v", int, -2),
        lambda: R(int, partitions=["p"]),
        lambda: R(int, row_splits_dtype=np.int16),
        lambda: R.UniformRowLength(0),
        lambda: R.RowLengths(2),
    ],
)
def test_a_spec_is_checked_when_it_is_made(make):
    with pytest.raises(OptionError):
        make()


@pytest.mark.parametrize(
    "features",
    [
        {},
        {"x": np.int64},
        {"x": FixedLenSequenceFeature([], int)},
        {"x": VarLenFeature(bytes), "y": SparseFeature("x", "v", int, 3)},
    ],
)
def test_specs_are_checked_together_before_any_record(features):
    with pytest.raises(OptionError):
        parse_examples([b"\xff"], features)


def test_string_defaults_keep_every_byte():
    spec = {"s": FixedLenFeature([2], bytes, ["é", b"a\0"])}
    got = parse_examples([example(), example(s=["", b"\0"])], spec)["s"]
    assert got.tolist() == [["é".encode(), b"a\0"], [b"", b"\0"]]


def test_records_may_come_in_a_slice_of_an_arrow_array():
    records = pa.array([example(x=n) for n in range(5)])[2:4]
    assert parse_examples(records, {"x": FixedLenFeature([], int)})["x"].tolist() == [2, 3]


def test_features_are_a_mapping():
    with pytest.raises(TypeError, match="expected Mapping, not list"):
        parse_examples([], ["x"])
