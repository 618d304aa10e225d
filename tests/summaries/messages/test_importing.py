import pytest

from beamgauge import StatsOptions, load_statistics
from beamgauge.checks.suggestion import suggest_schema
from beamgauge.schemas.inference import Inference
from beamgauge.summaries.messages.exporting import to_statistics
from beamgauge.summaries.messages.importing import from_statistics
from support.drift import summary

TABLE = {
    "id": [2**62 + number for number in range(1500)],
    "price": [number / 7 if number % 9 else float("nan") for number in range(1500)],
    "word": [f"w{number % 1100}" for number in range(1500)],
    "blob": [b"\xff%d" % (number % 3) for number in range(1500)],
    "steps": [[[1] * (number % 3)] * (number % 4) for number in range(1500)],
    "kind": ["a", "b", None] * 500,
    "weight": [0.25, 2.0] * 750,
}


@pytest.mark.parametrize("options", [{}, {"weight_feature": "weight"}, {"slices": ["kind"]}])
def test_a_summary_tells_the_same_after_it_was_a_message(options):
    native = summary(TABLE, **options)
    imported = from_statistics(to_statistics(native, StatsOptions()))
    assert list(imported.slices) == list(native.slices)
    assert Inference(imported).schema() == Inference(native).schema()
    assert suggest_schema(imported) == suggest_schema(native)
    for path, feature in native.features.items():
        other = imported.features[path]
        assert other.numbers.extremes == feature.numbers.extremes
        assert other.by_weight.text.counts == feature.by_weight.text.counts
        assert [level[:5] for level in other.levels] == [level[:5] for level in feature.levels]


def test_what_was_imported_is_exported_as_it_was(shared):
    theirs = load_statistics(shared / "reference/statistics/taxi_train.pb")
    assert to_statistics(from_statistics(theirs), StatsOptions()) == theirs
