import pytest

from beamgauge import (
    RecordValidator,
)
from support.findings import offenders
from support.records import example
from support.schemas import result_of, schema_of


@pytest.mark.parametrize(
    "off", ["deprecated: true", "lifecycle_stage: ALPHA", "lifecycle_stage: DEBUG_ONLY"]
)
def test_a_stage_switches_off_a_feature_and_its_children(off):
    schema = """feature { name: "##SEQUENCE##" type: STRUCT %s
        struct_domain { feature { name: "x" type: BYTES } } }"""
    records = [example({}, {"x": [1], "new": [1]})]
    assert len(result_of(records, schema % "lifecycle_stage: BETA").findings) == 2
    assert result_of(records, schema % off).findings == []


def test_an_unknown_type_is_taken_from_the_data():
    values = [1, "1", 9, "9", 1.0]
    assert offenders("type: TYPE_UNKNOWN int_domain { max: 5 }", values) == values[2:]


def test_a_record_is_at_fault_for_all_its_reasons():
    schema = schema_of("""feature { name: "age" type: INT int_domain { min: 0 } }
        feature { name: "id" type: INT presence { min_fraction: 1 } }""")
    reasons = RecordValidator(schema).validate_batch([example(age=1, id=1), example(age=-1)])
    assert {row: [str(r.path) for r in of] for row, of in reasons.items()} == {1: ["age", "id"]}
