import pytest

from beamgauge import (
    RecordValidator,
)
from support.findings import faults, offenders, result_for
from support.records import example
from support.schemas import result_of, schema_of


@pytest.mark.parametrize("name", ["\ufeffage", "Age", "age "])
def test_a_new_name_that_looks_like_a_missing_one_is_pointed_out(name):
    [finding] = result_of([example({name: 1})], 'feature { name: "age" type: INT }').findings
    assert finding.kind == "SCHEMA_NEW_COLUMN" and ascii(name) in finding.advice


@pytest.mark.parametrize(
    "off", ["deprecated: true", "lifecycle_stage: ALPHA", "lifecycle_stage: DEBUG_ONLY"]
)
def test_a_stage_switches_off_a_feature_and_its_children(off):
    schema = """feature { name: "##SEQUENCE##" type: STRUCT %s
        struct_domain { feature { name: "x" type: BYTES } } }"""
    records = [example({}, {"x": [1], "new": [1]})]
    assert len(result_of(records, schema % "lifecycle_stage: BETA").findings) == 2
    assert result_of(records, schema % off).findings == []


def test_an_environment_excludes_a_feature():
    label = 'type: INT presence { min_fraction: 1 } not_in_environment: "SERVING"'
    assert faults(result_for(label, [...], environment="SERVING")) == {}
    assert faults(result_for(label, [..., 1], environment="SERVING")) == {"SCHEMA_NEW_COLUMN": 1}
    assert faults(result_for(label, [...])) == {"SCHEMA_MISSING_COLUMN": 1}


def test_an_unknown_type_is_taken_from_the_data():
    values = [1, "1", 9, "9", 1.0]
    assert offenders("type: TYPE_UNKNOWN int_domain { max: 5 }", values) == values[2:]


def test_a_record_is_at_fault_for_all_its_reasons():
    schema = schema_of("""feature { name: "age" type: INT int_domain { min: 0 } }
        feature { name: "id" type: INT presence { min_fraction: 1 } }""")
    reasons = RecordValidator(schema).validate_batch([example(age=1, id=1), example(age=-1)])
    assert {row: [str(r.path) for r in of] for row, of in reasons.items()} == {1: ["age", "id"]}
