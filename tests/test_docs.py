"""Runs the `python` and `sh` blocks of each page, in order, in a folder where the demo has run.

The examples in the docstrings of the public names are run too.
"""

import doctest
import os
import re
import shlex
import shutil
import subprocess
import sys
import types
from pathlib import Path

import pytest
import yaml

import beamgauge
from beamgauge.pipelines import cli as command_line
from support.manual import ROOT, write_files_of

BLOCK = re.compile(r"^```(python|sh)\n(.*?)^```", re.DOTALL | re.MULTILINE)
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("docs")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        assert command_line.run(["demo", "-o", "demo"]) == 0
    return folder / "demo"


def commands(script):
    """Each command, with its continuation lines or its here-document."""
    return re.findall(r"^[^#\n](?:.*<<'?EOF'?\n(?:.*\n)*?EOF|(?:.*\\\n)*.*)$", script, re.MULTILINE)


def run_command(command, cli):
    expected = re.search(r"# exits (\d)$", command)
    if command.startswith("beamgauge ") and not re.search(r"[|>$*]", command):
        status, out, err = cli(*shlex.split(command.replace("\\\n", " "), comments=True)[1:])
    else:
        script = f'beamgauge() {{ {shlex.quote(sys.executable)} -m beamgauge "$@"; }}\n{command}'
        path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
        done = subprocess.run(
            ["bash", "-c", script], capture_output=True, text=True, env={**os.environ, "PATH": path}
        )
        status, out, err = done.returncode, done.stdout, done.stderr
    assert status == (int(expected[1]) if expected else 0), f"{command}\n{out}{err}"


@pytest.mark.parametrize(
    "page", [page for page in PAGES if BLOCK.search(page.read_text())], ids=lambda page: page.name
)
def test_examples_run(page, demo, cli, tmp_path, monkeypatch):
    shutil.copytree(demo, tmp_path / "demo")
    monkeypatch.chdir(tmp_path)
    write_files_of(page)
    module = types.ModuleType("example")
    for language, code in BLOCK.findall(page.read_text()):
        if language == "python":
            exec(compile(code, page.name, "exec"), vars(module))
        else:
            for command in commands(code):
                run_command(command, cli)


def test_the_commands_of_the_workflow_recipe_run(demo, cli, tmp_path, monkeypatch):
    shutil.copytree(demo, tmp_path / "demo")
    monkeypatch.chdir(tmp_path)
    write_files_of(ROOT / "docs/recipes.md")
    workflow = yaml.safe_load(Path(".github/workflows/data.yml").read_text())
    *steps, upload = workflow["jobs"]["validate"]["steps"]
    for step in steps:
        if step.get("run", "").startswith("beamgauge"):
            run_command(step["run"], cli)
    assert all(map(os.path.exists, upload["with"]["path"].split()))


def test_the_readme_shows_what_its_first_commands_print(demo, cli, tmp_path, monkeypatch):
    (tmp_path / "demo").symlink_to(demo)
    monkeypatch.chdir(tmp_path)
    pattern = r"```sh\n(.*?)```\n\n```text\n(.*?)```"
    script, shown = re.search(pattern, (ROOT / "README.md").read_text(), re.DOTALL).groups()
    *_, last = (cli(*shlex.split(command, comments=True)[1:]) for command in commands(script))
    for excerpt in shown.split("...\n"):
        assert excerpt in last.out


@pytest.mark.parametrize(("name", "expected"), [("local.yaml", 1), ("gate.yaml", 0)])
def test_example_configs_run(name, expected, demo, cli, tmp_path):
    schema, config = demo / "train/schema.pbtxt", ROOT / "configs" / name
    arguments = demo / "data/today", "-o", tmp_path, "--schema", schema, "--config", config
    status, out, err = cli("validate", *map(str, arguments))
    assert status == expected, out + err


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_reference_has_every_public_name_once():
    pages = "".join(page.read_text() for page in ROOT.glob("docs/reference/*.md"))
    assert sorted(re.findall(r"^::: beamgauge\.(\w+)$", pages, re.MULTILINE)) == beamgauge.__all__


@pytest.mark.parametrize(
    "name",
    [name for name in beamgauge.__all__ if ">>>" in (getattr(beamgauge, name).__doc__ or "")],
)
def test_docstring_examples_give_what_they_show(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    [(_, preamble)] = BLOCK.findall((ROOT / "docs/reference/index.md").read_text())
    names = {}
    exec(preamble, names)
    docstring = getattr(beamgauge, name).__doc__
    examples = doctest.DocTestParser().get_doctest(docstring, names, name, None, 0)
    assert doctest.DocTestRunner().run(examples).failed == 0
