import json
from pathlib import Path

import jsonschema
import pytest
import yaml

from beamgauge.pipelines.cli import option_groups
from beamgauge.pipelines.options.config import json_schema

CONFIGS = Path(__file__).resolve().parents[3] / "configs"
SCHEMA = json.loads(json_schema(option_groups()))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("schema.pbtxt").write_text("feature {name: 'fare' type: FLOAT}")


def test_every_flaw_of_the_checks_is_listed_with_its_line(cli):
    Path("a.yaml").write_text(
        "schema: schema.pbtxt\n"
        "checks:\n"
        "  - row: fare > 0\n"
        "  - row: fair > 0\n"
        "  - {row: fare in (1, 2)}\n"
        "  - {metric: meen, feature: fare, max: 1}\n"
    )
    status, out, _ = cli("schema", "check", "a.yaml")
    assert status == 1
    assert [line[: len("flaw: a.yaml, line 4")] for line in out.splitlines()] == [
        *(f"flaw: a.yaml, line {line}" for line in (4, 5, 6)),
        "a.yaml: 3 flaws",
    ]


@pytest.mark.parametrize(
    ("text", "flaw"),
    [
        ("strict: true\nchekcs: []", "line 2: there is no option 'chekcs'; did you mean 'checks'"),
        ("checks: []\nchecks: []", "line 2: 'checks' is given twice"),
        ("checks:\n- {row: a, row: b}", "line 2: 'row' is given twice"),
        ("checks:\n- fare > 0", "line 2: a check is a mapping"),
        ("checks: {row: a}", "checks cannot be"),
        ("max_slices: many", "max_slices cannot be 'many'"),
        ("checks: [{name: tips, row: a}]\nrules: [{check: tip}]", "did you mean 'tips'"),
        ("at: 2024-02-30", "day is out of range"),
    ],
)
def test_a_flaw_of_a_config_is_named(cli, text, flaw):
    Path("a.yaml").write_text(text)
    status, out, _ = cli("schema", "check", "a.yaml")
    assert (status, flaw in out) == (1, True), out


def test_a_config_is_checked_against_the_schema_beside_it(cli):
    Path("a.yaml").write_text("at: 2024-02-01\nchecks: [unique: fair]")
    assert cli("schema", "check", "a.yaml").status == 0
    assert cli("schema", "check", "schema.pbtxt", "--config", "a.yaml").status == 1


@pytest.mark.parametrize("config", sorted(CONFIGS.glob("*.yaml")), ids=lambda path: path.name)
def test_the_example_configs_have_no_flaws_and_fit_the_json_schema(cli, config, monkeypatch):
    monkeypatch.chdir(CONFIGS.parent)
    assert cli("schema", "check", config).status == 0
    jsonschema.validate(yaml.safe_load(config.read_text()), SCHEMA)


@pytest.mark.parametrize(
    "text", ["chekcs: []", "checks: [{row: a, max: 1}]", "checks: [{fresh: a}]", "strict: 3"]
)
def test_the_json_schema_refuses_mistakes(text):
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(yaml.safe_load(text), SCHEMA)


def test_the_json_schema_is_written_over_no_other_file(cli):
    assert [cli("schema", "for-config", "a.json").status for _ in "12"] == [0, 0]
    assert json.loads(Path("a.json").read_text()) == SCHEMA
    assert cli("schema", "for-config", "schema.pbtxt").status == 2
