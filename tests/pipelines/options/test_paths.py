import pytest

from beamgauge import OptionError
from beamgauge.pipelines import cli, monitor, tfx_like
from beamgauge.pipelines.options.paths import keep_apart


@pytest.mark.parametrize(
    ("pattern", "output"),
    [
        ("data/*", "data/out"),
        ("data/*", "data"),
        ("data/2025-*", "data/2025-all/out"),
        ("data/**/*.json", "data/a/out"),
        ("data[1]", "data[1]/out"),
        ("s3://bucket/data/*", "s3://bucket/data/out"),
    ],
)
def test_a_file_that_a_pattern_would_find_is_refused(pattern, output):
    with pytest.raises(OptionError, match="overlap"):
        keep_apart([pattern], output, "manifest.json")


@pytest.mark.parametrize(
    ("pattern", "output"),
    [("*.json", "out"), ("data/*.csv", "data"), ("data/**/*.csv", "data/out"), ("out/a", "out")],
)
def test_a_file_that_no_pattern_would_find_is_not(pattern, output):
    keep_apart([pattern], output, "manifest.json")


def test_no_job_reads_its_own_results_through_a_glob(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "data").mkdir()
    (tmp_path / "data/a").write_text("x\n1\n")
    (tmp_path / "schema").write_text('feature { name: "x" type: INT }')
    arguments = ["data/*", "--output=data/out", "--schema=schema"]
    assert cli.run(["profile", *arguments]) == 2
    for main, more in (tfx_like.main, []), (monitor.main, ["--duration=1"]):
        with pytest.raises(SystemExit, match="2"):
            main([*arguments, *more])
    assert capsys.readouterr().err.count("overlap") == 3
