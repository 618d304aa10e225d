import gzip

import pandas as pd
import pytest
from apache_beam.options.pipeline_options import PipelineOptions

import beamgauge as tfdv
from beamgauge.pipelines.statistics import _with_runner
from support.records import example, frames


def summary(statistics):
    [dataset] = statistics.datasets
    numbers, strings = (tfdv.get_feature_stats(dataset, name) for name in "ns")
    return dataset.num_examples, numbers.num_stats.mean, strings.string_stats.unique


def test_options_reach_the_job_and_stay_as_they_were(tmp_path):
    for number in range(2):
        (tmp_path / f"part-{number}").write_bytes(frames([example(n=number, s="a", other=1)]))
    pipeline_options = PipelineOptions(["--direct_num_workers=1"])
    statistics = tfdv.generate_statistics_from_tfrecord(
        tmp_path / "part-*",
        tmp_path / "out/statistics",
        tfdv.StatsOptions(feature_allowlist=["n", "s"]),
        pipeline_options,
    )
    assert summary(statistics) == (2, 0.5, 1) and len(statistics.datasets[0].features) == 2
    assert (tmp_path / "out/statistics").read_bytes() == frames([statistics.SerializeToString()])
    assert pipeline_options.get_all_options()["runner"] is None


@pytest.mark.parametrize(("flags", "workers"), [([], 3), (["--direct_num_workers=1"], 1)])
def test_every_core_is_used_unless_the_options_say_otherwise(flags, workers, monkeypatch):
    monkeypatch.setattr("beamgauge.pipelines.statistics.usable_cores", lambda: 3)
    _, options = _with_runner(PipelineOptions(flags), has_output=False)
    assert options.get_all_options()["direct_num_workers"] == workers


def test_a_remote_runner_needs_a_place_for_the_output():
    with pytest.raises(tfdv.OptionError, match="FlinkRunner needs an output_path"):
        tfdv.generate_statistics_from_tfrecord(
            "data", pipeline_options=PipelineOptions(["--runner=FlinkRunner"])
        )


def test_csv_with_a_header_and_without(tmp_path):
    (tmp_path / "a.csv").write_text("n,s\n1,x\n2,y\n")
    (tmp_path / "b").write_bytes(gzip.compress(b"1|x\n2|y\n"))
    assert summary(tfdv.generate_statistics_from_csv(tmp_path / "a.csv")) == (2, 1.5, 2)
    bare = tfdv.generate_statistics_from_csv(
        tmp_path / "b", ["n", "s"], "|", compression_type="gzip"
    )
    assert summary(bare) == (2, 1.5, 2)


@pytest.mark.parametrize("n_jobs", [1, 3, -1])
def test_a_frame_on_any_number_of_threads(n_jobs):
    frame = pd.DataFrame({"n": range(150_001), "s": "x"})
    statistics = tfdv.generate_statistics_from_dataframe(frame, n_jobs=n_jobs)
    assert summary(statistics) == (150_001, pytest.approx(75_000), 1)
