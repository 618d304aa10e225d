import pytest

from beamgauge import DataError, write_records
from beamgauge.core import files
from beamgauge.results.artifacts import TfxArtifact
from support.records import example
from support.schemas import statistics_of


def test_statistics_are_found_in_the_present_layout_and_the_old_one(tmp_path):
    statistics = statistics_of([example(n=1)])
    files.write(tmp_path / "Split-train/FeatureStats.pb", statistics.SerializeToString())
    write_records(tmp_path / "eval/stats_tfrecord", [statistics.SerializeToString()])
    artifact = TfxArtifact(tmp_path)
    assert artifact.split_names() == ["eval", "train"]
    assert artifact.load_statistics("train") == artifact.load_statistics("eval") == statistics
    with pytest.raises(DataError, match="Split-test/FeatureStats"):
        artifact.load_statistics("test")


def test_damaged_anomalies_are_refused(tmp_path):
    files.write(tmp_path / "Split-eval/SchemaDiff.pb", b"\xff")
    with pytest.raises(DataError, match="does not hold Anomalies"):
        TfxArtifact(tmp_path).load_anomalies("eval")
