import json
import os
import pty
import signal
import subprocess
import sys
import time
from xml.etree import ElementTree

import pytest

from beamgauge import write_records
from beamgauge.pipelines import cli as command_line
from support.records import example

BEAMGAUGE = sys.executable, "-m", "beamgauge"
NASTY = ["</script>{{7*7}}[bold]", "\x1b]0;title\x07\x1b[2J", "\u202eright to left", b"\xff\x00"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("validat", "did you mean 'validate'"),
        ("validate x -o y --shema s", "did you mean '--schema'"),
        ("profile x -o y --sample_rate 1", "did you mean '--sample-rate'"),
        ("profile x -o y --projct p", "did you mean 'project'"),
        ("head x --ofset 1", "did you mean '--offset'"),
        ("profile x -o y --sample-rate 2", "sample_rate cannot be '2'"),
        ("profile x -o y --on-bad-record ignore", "not one of fail, skip"),
        ("profile x", "use -o DIR"),
        ("profile x -o", "expected one argument"),
        ("profile x -o y --config misspelt.yaml", "did you mean 'workers'"),
        ("profile x -o y --config broken.yaml", "line 2"),
    ],
)
def test_a_mistake_gets_one_line_that_helps(arguments, message, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "misspelt.yaml").write_text("wokers: 1")
    (tmp_path / "broken.yaml").write_text("workers: 1\n  slices: [")
    status, out, err = cli(*arguments.split())
    assert (status, out, err.count("\n"), message in err) == (2, "", 1, True), err


def test_help_has_examples_and_imports_nothing_slow(cli):
    for command in command_line.COMMANDS:
        status, out, _ = cli(command, "--help")
        assert (status, f"  beamgauge {command}" in out) == (0, True)
    imports = subprocess.run(
        [sys.executable, "-X", "importtime", *BEAMGAUGE[1:], "--help"],
        capture_output=True,
        text=True,
    )
    assert "validate" in imports.stdout
    assert not [
        name for name in ("numpy", "pyarrow", "apache_beam", "rich") if name in imports.stderr
    ]


def test_the_demo_shows_the_planted_faults(cli, tmp_path):
    status, out, err = cli("demo", "-o", tmp_path)
    assert (status, err) == (0, "")
    for feature in "bike_type", "price", "distance_km", "promo_code":
        assert f"error  {feature}  " in out
    assert "none would have failed" in out and "--accept 2024-05-17" in out


@pytest.fixture(scope="module")
def nasty(tmp_path_factory):
    """The arguments that check stored results, whose names and values are all awkward."""
    folder = tmp_path_factory.mktemp("nasty")
    write_records(folder / "data", [example({"s": value, NASTY[1]: 1}) for value in NASTY])
    (folder / "schema").write_text('feature { name: "s" type: BYTES string_domain {} }')
    command_line.run(["profile", f"{folder}/data", "-o", f"{folder}/out", "--quiet"])
    return "validate", "--from", f"{folder}/out", "--schema", f"{folder}/schema"


def test_users_text_stays_text(nasty, cli, tmp_path):
    status, out, _ = cli(*nasty, "--junit", tmp_path / "junit.xml")
    assert status == 1 and NASTY[0] in out and out.replace("\n", "").isprintable()
    suite = ElementTree.parse(tmp_path / "junit.xml").find("testsuite")
    assert (suite.get("tests"), suite.get("failures")) == ("3", "3")
    assert NASTY[0] in "".join(suite.itertext())
    out = cli(*nasty, "--json").out
    [entry] = json.loads(out)["results"]
    assert out.isascii() and [NASTY[1]] in [f["path"] for f in entry["result"]["findings"]]


def test_hidden_values_are_in_no_output(nasty, cli, tmp_path):
    outputs = [
        cli(*nasty, *flags, "--hide-values", "s").out
        for flags in ([], ["--json", "--junit", tmp_path / "x"])
    ]
    for output in *outputs, (tmp_path / "x").read_text():
        assert "ENUM_TYPE" in output and "7*7" not in output
    assert "did you mean 's'" in cli(*nasty, "--hide-values", "ss").err


def test_quiet_prints_nothing(nasty, cli):
    assert cli(*nasty, "--quiet") == (1, "", "")


@pytest.mark.parametrize("no_color", ["", "1"])
def test_a_terminal_gets_styles_unless_it_asks_for_none(nasty, no_color):
    ours, theirs = pty.openpty()
    environment = {**os.environ, "NO_COLOR": no_color, "TERM": "xterm", "COLUMNS": "200"}
    subprocess.run([*BEAMGAUGE, *nasty], stdout=theirs, env=environment)
    shown = os.read(ours, 1 << 16).decode()
    assert ("\x1b[1;31mFAILED" in shown) == (not no_color)
    assert NASTY[0] in shown and "\x1b[2J" not in shown


@pytest.mark.parametrize("runner", [[], ["--runner=DirectRunner"]])
def test_ctrl_c_stops_a_job_and_leaves_nothing(runner, tmp_path):
    write_records(tmp_path / "one", [example(n=[1] * 100)] * 5000, compression="gzip")
    (tmp_path / "data").write_bytes((tmp_path / "one").read_bytes() * 5000)
    (tmp_path / "schema").write_text("")
    arguments = "validate", "data", "-o", "out", "--schema", "schema", "--quarantine", *runner
    with subprocess.Popen([*BEAMGAUGE, *arguments], cwd=tmp_path, stderr=subprocess.PIPE) as job:
        while not list(tmp_path.glob("out/.staging/*/*")) and job.poll() is None:
            time.sleep(0.02)
        job.send_signal(signal.SIGINT)
        assert (job.wait(60), job.stderr.read()) == (2, b"beamgauge: stopped\n")
    assert [path for path in tmp_path.glob("out/*") if path.name != ".staging"] == []
