"""A command destroys nothing, loses no verdict, and gives advice that works."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from beamgauge.core import files
from beamgauge.results.folder import ResultsFolder
from support.records import example
from support.reports import publish

VALIDATE = "validate", "data", "-o", "out", "--schema", "schema", "--workers", 1


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files.write("data/a.csv", b"v\n1\n9\n")
    files.write("schema", b'feature { name: "v" type: INT int_domain { max: 5 } }')


def hint(out, command):
    [line] = [line for line in out.splitlines() if f"$ beamgauge {command} " in line]
    return shlex.split(line)[2:]


def test_a_run_never_removes_its_input_by_whatever_name(cli):
    assert cli(*VALIDATE, "--quarantine").status == 1
    [shard] = Path("out/passed").iterdir()
    Path("clean").symlink_to("out/passed")
    Path("links").mkdir()
    Path("links/one").symlink_to(shard.absolute())
    for name in "out/passed", "out/pass*/*.parquet", "*/passed", "clean", "links":
        status, _, err = cli("profile", name, "-o", "out", "--workers", 1)
        assert (status, "overlap" in err, shard.exists()) == (2, True, True), name


def test_a_foreign_folder_is_refused_before_any_data_is_read(cli):
    files.write("mine/manifest.json", b'{"name": "my data set"}')
    status, _, err = cli("profile", "nowhere", "-o", "mine")
    assert (status, "mine/manifest.json is not one of beamgauge's" in err) == (2, True)


def test_a_schema_that_is_given_is_not_replaced(cli):
    schema = publish(Path("out"), [example(old=1)]) / "schema.pbtxt"
    before = schema.read_text()
    assert cli("merge", publish("other", [example(new=1)]), "-o", "out", "--schema", schema)[0] == 0
    assert schema.read_text() == before and '"new"' in Path("out/schema.new.pbtxt").read_text()


@pytest.mark.parametrize("path", ["schema", "data/a.csv", "data/junit.xml"])
def test_junit_replaces_no_input_and_is_never_read_as_one(path, cli):
    before = files.sizes_below(".")
    assert cli(*VALIDATE, "--junit", path).status == 2
    assert files.sizes_below(".") == before


def test_a_run_that_fails_leaves_no_folder_and_a_json_document(cli):
    status, out, _ = cli("validate", "nowhere*", "-o", "new/out", "--schema=schema", "--json")
    error = "nowhere*: no data file is there"
    assert (status, json.loads(out)) == (2, {"passed": False, "error": error, "results": []})
    assert not Path("new").exists()
    assert "no option" in json.loads(cli(*VALIDATE, "--json", "--no-such").out)["error"]


def test_a_closed_pipe_loses_neither_the_verdict_nor_the_junit_file():
    publish("out", [example(v=9)])
    reader, writer = os.pipe()
    os.close(reader)
    command = "-m", "beamgauge", "validate", "--from=out", "--schema=schema", "--junit=junit.xml"
    status = subprocess.run([sys.executable, *command], stdout=writer).returncode
    assert (status, "INT_TYPE_BIG_INT" in Path("junit.xml").read_text()) == (1, True)


def test_suggested_commands_read_the_data_as_the_run_did(cli):
    files.write("data/a.csv", b"exported;today\n1;-\n9;-\n")
    flags = "--skip-rows", 1, "--column-names", "v", "w", "--missing-values=-"
    head = hint(cli(*VALIDATE, *flags).out, "head")
    assert "[9]" in cli(*head).out
    assert hint(cli("validate", "--from", "out", "--schema", "schema").out, "head") == head
    assert shlex.join(head) in Path("out/report.html").read_text()


def test_a_run_that_fails_for_drift_alone_gives_advice_that_works(cli):
    comparator = "drift_comparator { infinity_norm { threshold: 0.1 } }"
    Path("schema").write_text(f'feature {{ name: "c" type: BYTES {comparator} }}')
    for name in "ab":
        publish(name, [example(c=name)] * 100)
    check = "validate", "--from", "b", "--schema", "schema"
    status, out, _ = cli(*check, "--previous", "a")
    assert (status, "schema update" in out, "--previous b." in out) == (1, False, True)
    assert cli(*check, "--previous", "b").status == 0


def test_a_file_with_two_names_is_counted_once(cli):
    Path("data/latest.csv").symlink_to("a.csv")
    os.link("data/a.csv", "data/hard.csv")
    with pytest.warns(UserWarning, match="is data/a.csv again"):
        assert cli(*VALIDATE).status == 1
    assert ResultsFolder("out").manifest.records == 2


def test_a_baseline_that_workers_cannot_reach_is_refused_before_the_job(cli):
    paths = Path("data").absolute(), "-o", Path("out").absolute(), "--schema=schema"
    publish("train", [example(v=1)])
    status, _, err = cli("validate", *paths, "--previous=train", "--runner=FlinkRunner")
    assert (status, "train: workers run in another folder" in err) == (2, True)
