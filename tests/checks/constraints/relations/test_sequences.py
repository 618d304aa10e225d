from support.findings import faults, result_for
from support.records import example
from support.schemas import result_of


def test_feature_lists_of_a_joint_group_have_equal_steps():
    members = (
        f'feature {{ name: "{n}" type: INT sequence_metadata {{ joint_group: "g" }} }}'
        for n in "ab"
    )
    schema = (
        f'feature {{ name: "##SEQUENCE##" type: STRUCT struct_domain {{ {" ".join(members)} }} }}'
    )
    lists = [{"a": [1, [2, 3]], "b": [1, None]}, {"a": [1], "b": [1, 2]}, {"a": [1]}, {"a": []}]
    records = [example({}, each) for each in lists]
    assert faults(result_of(records, schema)) == {
        "FEATURE_TYPE_LOW_NUMBER_VALUES": 1,
        "FEATURE_TYPE_HIGH_NUMBER_VALUES": 1,
    }
    assert len(result_of(records, schema, check_records=False).not_run) == 1  # The totals agree.


def test_a_sequence_over_the_truncation_limit_fails_nothing():
    result = result_for("type: INT sequence_metadata { sequence_truncation_limit: 1 }", [[1, 2]])
    assert [finding.severity for finding in result.findings] == ["note"]
    assert result.passed(strict=True)
