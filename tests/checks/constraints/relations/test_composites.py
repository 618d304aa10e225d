import pytest

from support.findings import faults
from support.records import example
from support.schemas import result_of

PARTS = " ".join(f'feature {{ name: "{name}" type: INT }}' for name in "ijv")
SPARSE = """sparse_feature { name: "s" index_feature { name: "i" } index_feature { name: "j" }
    value_feature { name: "v" } is_sorted: true
    dense_shape { dim { size: 9 } dim { size: 3 } } %s }"""
TENSOR = """tensor_representation_group { key: "" value { tensor_representation { key: "s" value {
    sparse_tensor { index_column_names: ["i", "j"] value_column_name: "v" already_sorted: true
        dense_shape { dim { size: 9 } dim { size: 3 } } } } } } }"""
RECORDS = [
    example(i=[0, 0, 8], j=[1, 2, 0], v=[1, 1, 1]),
    example(),
    example(i=[0, 0], j=[2, 1], v=[1, 1]),
    example(i=[1, 0], j=0, v=[1, 1]),
    example(i=0, j=3, v=1),
    example(i=0, j=0),
]


@pytest.mark.parametrize("declaration", [SPARSE % "", TENSOR])
def test_each_fault_of_a_sparse_feature_is_counted(declaration):
    assert faults(result_of(RECORDS, PARTS + declaration)) == {
        "UNKNOWN_TYPE": 1,
        "INT_TYPE_BIG_INT": 1,
        "SPARSE_FEATURE_LENGTH_MISMATCH": 2,
        "SPARSE_FEATURE_MISSING_VALUE": 1,
    }


def test_a_deprecated_one_is_not_checked():
    assert result_of(RECORDS, PARTS + SPARSE % "lifecycle_stage: DEPRECATED").passed(strict=True)


def test_its_presence_is_that_of_its_values():
    result = result_of(RECORDS[:2], PARTS + SPARSE % "presence { min_fraction: 1 }")
    assert faults(result) == {"FEATURE_TYPE_LOW_FRACTION_PRESENT": 1}


def test_the_parts_of_a_sequence_line_up_step_by_step():
    schema = (
        f'feature {{ name: "##SEQUENCE##" type: STRUCT struct_domain {{ {PARTS} {SPARSE % ""} }} }}'
    )
    steps = [[1, 2], [0]]
    records = [example({}, {"i": steps, "j": steps, "v": v}) for v in (steps, steps[::-1])]
    assert faults(result_of(records, schema)) == {"SPARSE_FEATURE_LENGTH_MISMATCH": 1}


def test_a_weight_whose_type_is_left_to_the_data_must_be_a_float():
    schema = (
        PARTS
        + """feature { name: "w" type: TYPE_UNKNOWN }
        weighted_feature { name: "s" feature { step: "v" } weight_feature { step: "w" } }"""
    )
    assert faults(result_of([example(v=1, w=0.5)], schema)) == {}
    assert faults(result_of([example(v=1, w=2)], schema)) == {"UNEXPECTED_DATA_TYPE": 1}
