import pytest

from beamgauge import read_records
from beamgauge.pipelines.tfx_like import main
from beamgauge.results.artifacts import TfxArtifact
from beamgauge.results.folder import ResultsFolder
from support.records import parsed


def test_only_the_split_that_passes_gets_through_the_gate(tmp_path, capsys):
    lines = [f"{n},{-5 if n == 17 else n}" for n in range(60)]
    (tmp_path / "trips.csv").write_text("\n".join(["trip,fare", *lines]))
    (tmp_path / "schema").write_text("""
        feature { name: "trip" type: INT }
        feature { name: "fare" type: INT int_domain { min: 0 } }
    """)
    root = tmp_path / "root"
    with pytest.raises(SystemExit, match="1"):
        main([str(tmp_path / "trips.csv"), "-o", str(root), "--schema", str(tmp_path / "schema")])

    def trips(component, split):
        records = read_records(TfxArtifact(root / component).split_path(split))
        return sorted(parsed(record)[0]["trip"][0] for record in records)

    sound, faulty = sorted(["train", "eval"], key=lambda split: 17 in trips("ExampleGen", split))
    assert sorted(trips("ExampleGen", sound) + trips("ExampleGen", faulty)) == list(range(60))
    assert trips("Blessed", sound) == trips("ExampleGen", sound) != []
    assert trips("Blessed", faulty) == []
    assert f"{faulty}: held back" in capsys.readouterr().out

    [statistics] = TfxArtifact(root / "StatisticsGen").load_statistics(sound).datasets
    assert statistics.num_examples == len(trips("ExampleGen", sound))
    anomalies = TfxArtifact(root / "ExampleValidator").load_anomalies(faulty)
    assert list(anomalies.anomaly_info) == ["fare"]
    [finding] = ResultsFolder(root / f"Results/Split-{faulty}").result().failures
    assert (finding.path, finding.records) == (("fare",), 1)
    assert anomalies.baseline == TfxArtifact(root / "SchemaGen").load_schema()
    assert [path.name for path in (root / "SchemaGen").iterdir()] == ["schema.pbtxt"]
