import pytest

from beamgauge import validate
from support.findings import faults, offenders, result_for
from support.records import example
from support.schemas import profile_of, result_of, schema_of

MOSTLY_A = (
    'type: BYTES string_domain { value: "a" } distribution_constraints { min_domain_mass: 0.9 }'
)


@pytest.mark.parametrize("check_records", [True, False])
def test_a_rare_typo_in_a_large_domain_is_named(check_records):
    words = [f"w{number}" for number in range(1000)]
    declaration = f"type: BYTES string_domain {{ value: {words} }}"
    [finding] = result_for(
        declaration, [*words, *words, "typo"], check_records=check_records
    ).findings
    assert finding.values == ["'typo'"]


def test_exactly_the_least_mass_passes():
    assert faults(result_for(MOSTLY_A, [*"a" * 9, "b"])) == {}
    assert faults(result_for(MOSTLY_A, [*"a" * 8, "b"])) == {
        "ENUM_TYPE_UNEXPECTED_STRING_VALUES": 1
    }
    assert faults(result_for(MOSTLY_A, [*"a" * 99, b"\xff"])) == {"ENUM_TYPE_INVALID_UTF8": 1}


def test_mass_goes_by_weight():
    schema = schema_of(f'feature {{ name: "x" {MOSTLY_A} }} feature {{ name: "w" type: INT }}')
    records = [example(x="a", w=9), example(x="b", w=1)]
    assert validate(profile_of(records, schema=schema, weight_feature="w"), schema).passed()
    assert not result_of(records, schema).passed()


def test_an_empty_domain_allows_nothing_whether_categorical_or_not():
    assert offenders("type: BYTES string_domain { is_categorical: CATEGORICAL_NO }", [""]) == [""]
