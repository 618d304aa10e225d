from pathlib import Path

import pytest
import yaml

from beamgauge.core.errors import OptionError
from beamgauge.pipelines.runners import RunOptions, usable_cores

CONFIGS = Path(__file__).resolve().parents[3] / "configs"


def settings(*flags, **run):
    options = RunOptions(**run).pipeline_options(list(flags))
    return options.get_all_options(drop_default=True, retain_unknown_options=True)


@pytest.mark.parametrize("runner", ["DirectRunner", "direct", "FnApiRunner"])
def test_a_local_run_never_goes_to_prism(runner):
    assert settings(runner=runner, workers=3) == {"runner": "FnApiRunner", "direct_num_workers": 3}


def test_a_local_run_uses_every_core():
    assert settings().get("direct_num_workers", 1) == usable_cores()


def test_one_worker_may_be_asked_for_in_beams_words():
    assert "direct_num_workers" not in settings("--direct_num_workers=1", workers=3)
    assert "direct_num_workers" not in settings(beam={"direct_num_workers": 1}, workers=3)


def test_flags_win_over_the_config_which_wins_over_our_defaults():
    config = {"parallelism": 2, "job_name": "nightly", "save_main_session": True}
    assert settings("--parallelism", "8", runner="flink", beam=config) == config | {
        "runner": "flink",
        "parallelism": 8,
    }


def test_a_config_spells_options_as_flags_do():
    given = settings(beam={"extra_package": "a.whl", "no_use_public_ips": True})
    assert (given["extra_packages"], given["use_public_ips"]) == (["a.whl"], False)


@pytest.mark.parametrize(
    ("flags", "run", "message"),
    [
        (["--paralelism=2"], {"runner": "flink"}, "--paralelism; did you mean 'parallelism'"),
        (["--no_parallelism"], {}, "no option --no_parallelism"),
        ([], {"beam": {"projekt": "p"}}, "--projekt; did you mean 'project'"),
        (["data/more"], {}, "'data/more' belongs to no option"),
        ([], {"beam": {"runner": "flink"}}, "top of a config file"),
        ([], {"runner": "dataflow", "workers": 2}, "takes --num_workers"),
        (["--label", "churned"], {}, "no option --label here"),
        (["--paral=2"], {"runner": "flink"}, "no option --paral;"),
        ([], {"runner": "flink", "no_wait": True}, "would end the job"),
        (["--job_endpoint=localhost:1"], {"runner": "prism", "no_wait": True}, "would end the job"),
    ],
)
def test_what_beam_would_pass_over_is_refused(flags, run, message):
    with pytest.raises(OptionError, match=message):
        settings(*flags, **run)


@pytest.mark.parametrize(
    ("runner", "path", "message"),
    [("dataflow", "/out", "give a URL"), ("flink", "out", "give an absolute path")],
)
def test_paths_that_workers_cannot_reach_are_refused(runner, path, message):
    RunOptions().pipeline_options([], [path])
    with pytest.raises(OptionError, match=f"^{path}: .*{message}"):
        RunOptions(runner=runner).pipeline_options([], ["gs://bucket/data", path])


def test_a_job_on_a_server_of_its_own_need_not_be_waited_for():
    assert settings("--job_endpoint=localhost:1", runner="portable", no_wait=True)["job_endpoint"]


def test_options_of_a_java_job_server_pass_through_a_config():
    given = settings(runner="FlinkRunner", beam={"checkpointing_interval": 1000})
    assert given["checkpointing_interval"] == "1000"


def test_what_is_false_passes_too():
    config = {"object_reuse": False, "no_use_public_ips": False}
    assert settings(runner="flink", beam=config) == settings(runner="flink") | {
        "object_reuse": "false"
    }


def test_a_flag_wins_even_if_it_gives_beams_default():
    config = {"flink_master": "prod:8081"}
    assert "flink_master" not in settings("--flink_master=[auto]", runner="flink", beam=config)


def test_a_batch_job_with_checkpoints_lets_its_sources_end():
    def idle_time(**config):
        given = settings(runner="flink", beam={"checkpointing_interval": 1000, **config})
        return given.get("shutdown_sources_after_idle_ms")

    assert idle_time() == "0"
    assert idle_time(shutdown_sources_after_idle_ms=5) == "5"
    assert idle_time(streaming=True) is None


def test_dataflow_is_asked_whether_it_can_reach_the_baselines(cli, tmp_path):
    (tmp_path / "schema").write_text('feature { name: "a" type: INT }')
    (tmp_path / "a.csv").write_text("a\n1\n")
    cli("profile", tmp_path / "a.csv", "-o", tmp_path / "old")
    job = "validate", "/data", "-o", tmp_path / "new", "--schema", tmp_path / "schema"
    paths = []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(RunOptions, "_check_reach", lambda _, path, settings: paths.append(path))
        patch.setattr("beamgauge.pipelines.runners.launch._run", lambda *_: False)
        assert cli(*job, "--previous", tmp_path / "old", "--runner=dataflow").status == 0
    assert str(tmp_path / "old") in paths


@pytest.mark.parametrize("name", ["flink", "dataflow"])
def test_beam_knows_every_option_of_the_shipped_configs(name):
    config = yaml.safe_load((CONFIGS / f"{name}.yaml").read_text())
    assert RunOptions(**config).engine == name
    assert settings(beam=config["beam"]) != settings()  # A local run refuses unknown options.
