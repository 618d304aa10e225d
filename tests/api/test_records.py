import pytest

from beamgauge import RecordValidator, Rule
from support.records import example
from support.schemas import schema_of

SCHEMA = schema_of('feature { name: "age" type: INT int_domain { min: 0 } }')


@pytest.mark.parametrize("severity", [None, "error", "warning", "note"])
def test_only_an_error_fails_a_record(severity):
    validator = RecordValidator(SCHEMA, rules=[Rule(feature="age", severity=severity)])
    assert bool(validator.validate(example(age=-1))) == (severity in (None, "error"))
