import pytest

from beamgauge.accumulators.facts import ReadLog
from beamgauge.checks.read_warnings import read_warnings


@pytest.mark.parametrize(
    ("names", "seen"),
    [
        (["a-0-of-2.gz", "a-1-of-2.gz", "b-1-of-2", "b-2-of-2"], []),
        (["a-00000-of-00002-a1b2.csv", "a-00001-of-00002-c3d4.csv"], []),
        (["a-00-of-03", "a-02-of-03", "other"], ["2 of the 3 shards of a-*-of-03, without 01"]),
        (
            ["a-0-of-999999999"],
            [
                "1 of the 999,999,999 shards of a-*-of-999999999, "
                "without 000000001, 000000002, 000000003, 000000004, 000000005…"
            ],
        ),
    ],
)
def test_missing_shards(names, seen):
    intake = ReadLog(files={(name, 1) for name in names})
    assert [
        finding.seen.removeprefix("the data has ") for finding in read_warnings(intake, 1)
    ] == seen
