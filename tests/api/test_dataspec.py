import numpy as np
import pyarrow as pa
import pytest

from beamgauge import (
    DataError,
    DataSpecification,
    ExampleDecoder,
    OptionError,
    ReadOptions,
    dataspec_from_columns,
    infer_dataspec,
    write_dataspec,
)
from support.dataspecs import dataspec, fields, guide, guide_for_x, items
from support.records import example, frames

KEEP_ALL = guide("default_column_guide { categorial { min_vocab_frequency: 1 } }")


def test_a_large_offset_does_not_spoil_the_deviation():
    spec = infer_dataspec(pa.table({"constant": [1e8] * 9, "near": [1e7 - 1, 1e7, 1e7 + 1] * 3}))
    deviations = [column.numerical.standard_deviation for column in spec.columns]
    assert deviations == [0, pytest.approx((2 / 3) ** 0.5, rel=1e-12)]


def test_the_label_is_categorical_and_never_pruned():
    table = pa.table({"x": [0, 1, 1], "y": ["a", "b", "b"]})
    strict = guide_for_x("ignore_column: true categorial { max_vocab_count: 1 }")
    x, y = infer_dataspec(table, strict, label="x").columns
    assert items(x) == [(b"<OOD>", 0), (b"1", 2), (b"0", 1)]
    assert items(y) == [(b"<OOD>", 3)]
    with pytest.raises(DataError, match=r"'x' has 0, which the guide's complete vocabulary"):
        infer_dataspec(table, guide_for_x('categorial { vocabulary: "1" }'), label="x")


def test_a_cell_is_a_set_of_tokens_only_if_the_guide_says_so():
    table = pa.table({"x": ["New York"] * 5})
    [whole] = infer_dataspec(table).columns
    [split] = infer_dataspec(table, guide_for_x("type: CATEGORICAL_SET")).columns
    assert (items(whole)[1:], items(split)[1:]) == ([(b"New York", 5)], [(b"york", 5), (b"new", 5)])


def test_a_batch_in_which_a_feature_has_no_kind_changes_nothing():
    records = [example(x=None), example(x=3)]
    apart = [ExampleDecoder().decode([record]) for record in records]
    assert infer_dataspec(apart) == infer_dataspec(ExampleDecoder().decode(records))


def test_the_most_frequent_item_can_be_overridden():
    override = guide_for_x(
        'categorial { min_vocab_frequency: 1 override_most_frequent_item { str_value: "a" } }'
    )
    [column] = infer_dataspec(pa.table({"x": ["a", "b", "b"]}), override).columns
    assert column.categorical.most_frequent_value == 2
    with pytest.raises(OptionError, match="has no 'a' in its vocabulary"):
        infer_dataspec(pa.table({"x": ["b"]}), override)


@pytest.mark.parametrize(
    ("columns", "settings", "message"),
    [
        ({"x": [1, 1e39]}, "", r"row 1: .*'x' has 1e\+39, which is not finite"),
        (
            {"x": ["1", "1,5"]},
            "type: NUMERICAL",
            "row 1: .*'1,5', but the guide asks for numbers",
        ),
        ({"x": [[1], [2, 3]]}, "type: HASH", "row 1: .*2 values, but a HASH column has one"),
        ({"x": [["a", "b"]]}, "tokenizer {}", "2 values, but a column with a tokenizer has one"),
        ({"x": [[1], [2, 2**31]]}, "", "row 1: .*2147483648, which is not an index"),
        ({"x": [{"y": 1}]}, "", "'x' is nested"),
        ({"x": [[1, 2]], "x__00001": [3]}, "", "'x__00001' names both"),
    ],
)
def test_what_a_dataspec_cannot_hold_is_located(columns, settings, message):
    with pytest.raises(DataError, match=message):
        infer_dataspec(pa.table(columns), guide_for_x(settings))


def test_records_that_are_set_aside_are_told(tmp_path):
    (tmp_path / "data").write_bytes(frames([example(x=2), b"\xff", example(x=4)]))
    with pytest.warns(UserWarning, match=r"1 damaged place, first .*data, offset 30"):
        spec = infer_dataspec(tmp_path / "data", read_options=ReadOptions(on_bad_record="skip"))
    assert spec.created_num_rows == 2


def test_files_are_text_or_binary_by_their_suffix(tmp_path):
    spec = infer_dataspec(pa.table({"é": [b"\xff", b'"\n']}), KEEP_ALL)
    for name in "spec.pb", "spec.pbtxt":
        write_dataspec(spec, tmp_path / name)
    assert DataSpecification.FromString((tmp_path / "spec.pb").read_bytes()) == spec
    assert dataspec((tmp_path / "spec.pbtxt").read_text("utf-8")) == spec


def test_typed_columns_follow_the_rules_of_tensorflow_decision_forests():
    typed = {
        "bit": ("NUMERICAL", np.array([0, 1, np.nan])),
        "city": ("CATEGORICAL", np.array(["a", "", "b"])),
        "class": ("CATEGORICAL", [b"yes", b"no", b"yes"]),
        "group": ("HASH", ["g", None, "g"]),
        "ids": ("CATEGORICAL_SET", [[4, -1], [], None]),
        "index": ("CATEGORICAL", np.array([2, -1, 0], np.int32)),
        "tags": ("CATEGORICAL_SET", [["a b", ""], [""], ["a b"]]),
        "vector": ("NUMERICAL_SET", np.arange(6).reshape(3, 2)),
    }
    spec = dataspec_from_columns(
        {name: values for name, (_, values) in typed.items()},
        {name: type_ for name, (type_, _) in typed.items()},
        guide("default_column_guide { type: STRING categorial { min_vocab_frequency: 2 } }"),
        label="class",
    )
    missing = {column.name: column.count_nas for column in spec.columns if column.count_nas}
    assert missing == {"bit": 1, "city": 1, "ids": 1, "index": 1}
    assert {column.name: items(column) for column in spec.columns if items(column)} == {
        "city": [(b"<OOD>", 2)],
        "class": [(b"<OOD>", 0), (b"yes", 2), (b"no", 1)],
        "tags": [(b"<OOD>", 0), (b"a b", 2)],
    }
    assert fields(spec).items() >= {
        ("bit.numerical.mean", 0.5),
        ("class.categorical.max_number_of_unique_values", -1),
        ("ids.categorical.number_of_unique_values", "5"),
        ("index.categorical.is_already_integerized", True),
        ("index.categorical.number_of_unique_values", "3"),
        ("vector__00001.numerical.mean", 3),
    }


@pytest.mark.parametrize(
    ("columns", "types", "message"),
    [
        ({"a": [1], "b": [1, 2]}, {"a": "HASH", "b": "HASH"}, "'a' has 1 row, 'b' has 2 rows"),
        ({"a": []}, {"a": "NUMERICAL"}, "no rows"),
        ({}, {}, "no rows"),
        ({"a": [1]}, {}, "only one of columns and types has 'a'"),
        ({"a": [1]}, {"a": "numeric"}, "did you mean 'NUMERICAL'"),
        ({"a": [1, "b"]}, {"a": "CATEGORICAL"}, "column 'a' cannot be read"),
    ],
)
def test_typed_columns_are_checked(columns, types, message):
    with pytest.raises((DataError, OptionError), match=message):
        dataspec_from_columns(columns, types)
