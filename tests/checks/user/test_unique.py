import pyarrow as pa
import pytest

from beamgauge import Profile, StatsOptions, compute_profile
from beamgauge.joins import routing
from support.checks import CHECKS, by_pandas, checked, counts_of, rows_at_fault, tally, trips

KEYS = {"a": [1, 1, 1, None, None, 1, 1], "b": ["x", "y", "x", None, None, None, None]}


def test_the_later_records_are_at_fault_and_one_with_no_key_is_not():
    result = checked(KEYS, {"unique": ["a", "b"]}, options=StatsOptions(id_feature="b"))
    assert tally(result) == {"passed": 3, "failed": 2, "null": 2}
    assert (rows_at_fault(result), result.findings[0].ids) == ([2, 6], ["x"])
    assert result.failing_rows().column("b").to_pylist() == ["x", None]


def test_values_cannot_move_between_the_parts_of_a_key():
    assert checked({"a": [1, 2], "b": [2, 1]}, {"unique": ["a", "b"]}).passed(strict=True)


def test_merged_profiles_and_samples_cannot_show_that_a_key_is_unique():
    check = {"unique": "a"}
    parts = [compute_profile(pa.table({"a": [1]}), StatsOptions(checks=[check])) for _ in "12"]
    assert checked(parts[0], check).passed(strict=True)
    assert "merged" in checked(Profile.merged(parts), check).not_run[0].reason
    sampled = checked({"a": range(100)}, check, options=StatsOptions(sample_rate=0.5))
    assert "sample" in sampled.not_run[0].reason


@pytest.mark.parametrize(("rows", "memory"), [(600, 1 << 20), (150, 4000), (37, 1 << 20)])
def test_counts_equal_those_of_pandas_for_any_block_size(monkeypatch, rows, memory):
    monkeypatch.setattr(routing, "BUFFER_BYTES", memory)
    monkeypatch.setattr(routing, "PORTION_BYTES", memory)
    frame = trips()
    result = checked(pa.Table.from_pandas(frame).to_batches(rows), *CHECKS)
    assert counts_of(result) == by_pandas(frame)
    [repeats] = [finding for finding in result.findings if finding.check == "unique"]
    expected = frame.index[frame.duplicated(["driver", "day"])][:10]
    assert [location.position for location in repeats.locations] == list(expected)
