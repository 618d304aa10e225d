import pytest

from support.findings import offenders


def packed(hour, minute=0, second=0, nanos=0):
    return hour << 42 | minute << 36 | second << 30 | nanos


@pytest.mark.parametrize(
    ("declaration", "good", "bad"),
    [
        (
            "type: BYTES url_domain {}",
            ["https://a.example", "ftp://me@[::1]:21/a?b#c", "gs://bucket/é"],
            ["a.example/b", "http://", "http:///a", "http://a.example/b c", "http://a.example\n"],
        ),
        ("type: BYTES mid_domain {}", ["/m/0dl567", "/g/11b_c"], ["/m/", "/m/A", "m/0", "/m/0/1"]),
        (
            'type: BYTES time_domain { string_format: "%F" }',
            ["2000-02-29"],
            ["1900-02-29", b"\xff", ""],
        ),
        (
            "type: INT time_domain { integer_format: UNIX_SECONDS }",
            [-62_135_596_800, 253_402_300_799],
            [-62_135_596_801, 253_402_300_800],
        ),
        (
            "type: INT time_of_day_domain { integer_format: PACKED_64_NANOS }",
            [0, packed(23, 59, 59, 10**9 - 1)],
            [-1, packed(24), packed(0, 60), packed(0, 0, 60), 10**9, 1 << 47],
        ),
    ],
)
def test_only_values_in_the_format_pass(declaration, good, bad):
    assert offenders(declaration, good + bad) == bad
