import pytest

from support.findings import result_for


@pytest.mark.parametrize("tenths", range(1, 10))
def test_a_share_meets_its_own_limit_however_float32_rounds_that(tenths):
    limits = " ".join(f"{end}_fraction_of_sequences: 0.{tenths}" for end in ("min", "max"))
    domain = f'natural_language_domain {{ token_constraints {{ string_value: "a" {limits} }} }}'

    def passes(having):
        return result_for(f"type: BYTES {domain}", ["a"] * having + ["b"] * (10 - having)).passed()

    assert list(filter(passes, range(11))) == [tenths]


def test_a_limit_that_is_written_twice_is_still_checked():
    tokens = 'token_constraints { string_value: "a" max_per_sequence: 1 } ' * 2
    result = result_for(f"type: BYTES natural_language_domain {{ {tokens} }}", [["a", "a"], ["a"]])
    assert ({finding.records for finding in result.findings}, result.not_run) == ({1}, [])
