from support.findings import faults, offenders
from support.records import Empty, example
from support.schemas import result_of


def stepped(declaration, *steps, **arguments):
    schema = f"""feature {{ name: "##SEQUENCE##" type: STRUCT
        struct_domain {{ feature {{ name: "x" type: INT {declaration} }} }} }}"""
    return result_of([example({}, {"x": each}) for each in steps], schema, **arguments)


def test_a_shape_is_as_many_values_as_its_product():
    values = [[1] * 6, [1] * 5, Empty(int)]
    assert offenders("type: INT shape { dim { size: 2 } dim { size: 3 } }", values) == values[1:]


def test_the_steps_of_a_shape_are_all_there_and_equally_long():
    shape, even, flat = (
        "shape { dim { size: 2 } dim { size: 2 } }",
        [[1, 2], [3, 4]],
        [[1, 2, 3, 4]],
    )
    result = stepped(shape, even, flat, [[1], [2, 3, 4]], [*even, None])
    assert faults(result) == {"INVALID_FEATURE_SHAPE": 2}
    undecided = stepped(shape, even, flat, check_records=False)
    assert undecided.not_run and not undecided.findings


def test_value_counts_hold_at_each_level():
    counts = "value_counts { value_count { min: 2 } value_count { max: 1 } }"
    assert faults(stepped(counts, [1, 2], [1], [], [1, [2, 3]])) == {
        "FEATURE_TYPE_LOW_NUMBER_VALUES": 2,
        "FEATURE_TYPE_HIGH_NUMBER_VALUES": 1,
    }


def test_a_max_of_zero_is_a_limit():
    assert offenders("type: INT value_count { max: 0 }", [Empty(int), 1]) == [1]
