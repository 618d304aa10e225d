import pytest

from beamgauge import StatsOptions
from beamgauge.core.options import Privacy
from beamgauge.results.results import Results
from beamgauge.results.run import Run
from support.records import example
from support.schemas import schema_of, state_from

SCHEMA = """\
# Owned by the pricing team.
feature {
  name: "age"  # in years
  type: INT
  int_domain { min: 0 max: 99 }  # checked by hand
}
feature { name: "country" type: BYTES string_domain { value: ["DE", "FR"] } }
"""


@pytest.fixture
def schema(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = tmp_path / "schema.pbtxt"
    path.write_text(SCHEMA)
    return path


def store(records, schema=SCHEMA, **options):
    options["schema"] = schema_of(schema)
    run = Run("profile", [], "today", StatsOptions(**options), Privacy())
    Results.of(run, state_from(records, **options)).publish()


def test_check_passes_a_sound_schema(cli, schema):
    assert cli("schema", "check", schema.name)[:2] == (0, "schema.pbtxt: 2 features, no flaws\n")


def test_check_names_flaws_by_path(cli, schema):
    schema.write_text("""feature { name: "s" type: STRUCT struct_domain {
        feature { name: "x" type: INT int_domain { min: 2 max: 1 } } feature { name: "y" } } }""")
    status, out, _ = cli("schema", "check", schema)
    assert status == 1
    assert "flaw: s.x: the int_domain needs min <= max" in out
    assert "warning: s.y: it has no type" in out


def test_update_shows_a_diff_and_writes_only_when_told(cli, schema):
    store([example(age=104, country="IT")])
    status, out, _ = cli("schema", "update", schema, "--from", "today")
    assert (status, schema.read_text()) == (0, SCHEMA)
    assert "\n+  int_domain { min: 0 max: 104 }  # checked by hand\n" in out

    assert cli("validate", "--from", "today", "--schema", schema).status == 1
    assert cli("schema", "update", schema, "--from", "today", "--write").status == 0
    assert schema.read_text() == SCHEMA.replace("99", "104").replace('"FR"', '"FR", "IT"')
    assert cli("validate", "--from", "today", "--schema", schema).status == 0
    assert "Nothing to change" in cli("schema", "update", schema, "--from", "today").out


def test_only_leaves_the_other_features_alone(cli, schema):
    store([example(age=104, country="IT", new=1)])
    assert cli("schema", "update", schema, "--from", "today", "--only", "age", "--write")[0] == 0
    assert schema.read_text() == SCHEMA.replace("99", "104")


def test_a_feature_is_switched_off_only_when_named(cli, schema):
    store([example(age=4), example(age="four")])
    status, out, _ = cli("schema", "update", schema, "--from", "today", "--write")
    assert (status, schema.read_text()) == (1, SCHEMA)
    assert "--only age switches it off" in out
    assert cli("schema", "update", schema, "--from", "today", "--only", "age", "--write")[0] == 0
    assert "lifecycle_stage: DISABLED" in schema.read_text()


def test_every_slice_passes_afterwards(cli, schema):
    schema.write_text(SCHEMA.replace("type: INT", "type: INT presence { min_fraction: 0.7 }"))
    records = [example(age=1, country="DE")] * 8 + [example(age=1, country="FR")]
    store([*records, example(country="FR")], slices=["country"])
    assert "slice" in cli("schema", "update", schema, "--from", "today", "--write").out
    assert "min_fraction: 0.5 " in schema.read_text()


def test_an_environment_spares_what_it_excludes(cli, schema):
    label = 'feature { name: "y" type: INT presence { min_count: 1 } not_in_environment: "LIVE" }'
    schema.write_text(SCHEMA + label)
    store([example(age=1)])
    arguments = "schema", "update", schema, "--from", "today"
    assert "remove presence" in cli(*arguments).out
    assert "Nothing to change" in cli(*arguments, "--environment", "LIVE").out


def test_checks_that_could_not_run_are_counted(cli, schema):
    drift = "drift_comparator { infinity_norm { threshold: 0.1 } }"
    schema.write_text(SCHEMA.replace("type: BYTES", f"type: BYTES {drift}"))
    store([example(country="DE")])
    assert "1 check that could not run" in cli("schema", "update", schema, "--from", "today").out


def test_names_from_the_data_cannot_steer_the_terminal(cli, schema):
    store([example({"\x1b[2J": 1})])
    out = cli("schema", "update", schema, "--from", "today").out
    assert "[2J" in out and "\x1b" not in out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("update schema.pbtxt", "use --from DIR"),
        ("update schema.pbtxt --from today --only agee", "did you mean 'age'"),
        ("check schema.pbtxt --write", "go with update"),
        ("lint schema.pbtxt", "invalid choice: 'lint'"),
        ("check nothing.pbtxt", "nothing.pbtxt: cannot be read"),
    ],
)
def test_mistakes_are_refused(cli, schema, arguments, message):
    store([example(age=1)])
    status, _, err = cli("schema", *arguments.split())
    assert status == 2 and message in err
