import pyarrow as pa
import pytest

from beamgauge import StatsOptions, generate_statistics, validate
from support.findings import offenders, result_for
from support.schemas import schema_of


@pytest.mark.parametrize("check_records", [True, False])
@pytest.mark.parametrize(("most", "value"), [(5, 2**63 - 1), (2**53, 2**53 + 1)])
def test_integers_compare_exactly(most, value, check_records):
    declaration = f"type: INT int_domain {{ max: {most} }}"
    [finding] = result_for(declaration, [most, value], check_records=check_records).findings
    assert finding.values == [str(value)]


def test_a_float_is_shown_with_digits_enough():
    [finding] = result_for("type: FLOAT float_domain { max: 1 }", [1.0000001]).findings
    assert (finding.expected, finding.values) == ("values of at most 1", ["1.0000001"])


@pytest.mark.parametrize("more", ["", "is_categorical: true"])
def test_floats_compare_as_float32(more):
    assert offenders(f"type: FLOAT float_domain {{ max: 0.1 {more} }}", [0.1, 0.11]) == [0.11]


def test_a_large_double_is_no_infinity():
    schema = schema_of('feature { name: "x" type: FLOAT float_domain { disallow_inf: true } }')
    statistics = generate_statistics(pa.table({"x": [1e300]}), StatsOptions(schema=schema))
    assert validate(statistics, schema).passed(strict=True)


def test_strings_are_checked_as_the_numbers_that_they_spell():
    values = ["5", "+0", "6", "-1", "1.0", "", "9" * 19]
    assert offenders("type: BYTES int_domain { min: 0 max: 5 }", values) == values[2:]


def test_a_seven_in_a_bool_domain_is_named():
    [finding] = result_for("type: INT bool_domain {}", [0, 1, 7]).findings
    assert (finding.kind, finding.records, finding.values) == ("BOOL_TYPE_BIG_INT", 1, ["7"])


def test_the_values_shown_do_not_depend_on_a_sketch():
    values = [float(n) for n in range(20_000)]
    for ordered in values, values[::-1]:
        [finding] = result_for("type: FLOAT float_domain { max: 99 }", ordered).findings
        assert finding.values == ["19999", *map(str, range(100, 109))]
