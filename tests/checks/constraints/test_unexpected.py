import pytest

from support.findings import faults, result_for
from support.records import example
from support.schemas import result_of


@pytest.mark.parametrize("name", ["\ufeffage", "Age", "age "])
def test_a_new_name_that_looks_like_a_missing_one_is_pointed_out(name):
    [finding] = result_of([example({name: 1})], 'feature { name: "age" type: INT }').findings
    assert finding.kind == "SCHEMA_NEW_COLUMN" and ascii(name) in finding.advice


def test_an_environment_excludes_a_feature():
    label = 'type: INT presence { min_fraction: 1 } not_in_environment: "SERVING"'
    assert faults(result_for(label, [...], environment="SERVING")) == {}
    assert faults(result_for(label, [..., 1], environment="SERVING")) == {"SCHEMA_NEW_COLUMN": 1}
    assert faults(result_for(label, [...])) == {"SCHEMA_MISSING_COLUMN": 1}
