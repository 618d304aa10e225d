import pytest

from support.findings import result_for
from support.schemas import kinds


def test_an_unset_max_is_no_limit():
    assert result_for("type: BYTES unique_constraints { min: 1 }", ["a", "b"]).passed(strict=True)


@pytest.mark.parametrize("check_records", [True, False])
def test_categories_are_counted(check_records):
    declaration = "type: INT int_domain { is_categorical: true } unique_constraints { max: 2 }"
    result = result_for(declaration, [1, 2, 2, 9], check_records=check_records)
    assert kinds(result) == [("x", "FEATURE_TYPE_HIGH_UNIQUE")]


@pytest.mark.parametrize(
    ("most", "findings", "not_run"), [(45_000, 1, 0), (49_900, 0, 1), (50_000, 0, 0)]
)
def test_an_estimate_decides_only_what_it_can(most, findings, not_run):
    values = [list(map(str, range(50_000)))]
    result = result_for(f"type: BYTES unique_constraints {{ max: {most} }}", values)
    assert (len(result.findings), len(result.not_run)) == (findings, not_run)
