import pytest

from beamgauge.pipelines.monitor import Watching
from beamgauge.pipelines.programs import run_program
from beamgauge.pipelines.runners import RunOptions


def test_a_program_takes_the_config_file_of_the_commands(tmp_path):
    (tmp_path / "config").write_text("workers: 3\nslices: [country]\nwindow: 5\ninterval: 2")
    runs = []
    arguments = ["in/*", "--window=7", "--config", str(tmp_path / "config")]
    run_program(runs.append, "", [Watching, RunOptions], arguments)
    [given] = runs
    assert given.get(Watching) == Watching(pattern="in/*", window=7, interval=2)
    assert given.get(RunOptions).workers == 3


def test_a_program_that_crashes_could_not_run(capsys):
    with pytest.raises(SystemExit, match="2"):
        run_program(lambda given: 1 / 0, "", [RunOptions], [])
    assert "ZeroDivisionError" in capsys.readouterr().err
