"""What holds of every constraint, tried on random schemas and data; and flaws of a schema."""

import random

import pytest

from beamgauge import Profile, StatsOptions, validate
from beamgauge.checks.checklist import Checklist
from beamgauge.checks.constraints.constraint import Breach
from beamgauge.checks.judge import verdicts
from beamgauge.checks.updating import Updater
from beamgauge.coders.decoding import decode_block
from beamgauge.coders.records import Records
from beamgauge.core.errors import OptionError, SchemaError
from beamgauge.profiling.profiler import Profiler
from beamgauge.schemas.edits import apply_edits
from beamgauge.summaries.messages.importing import from_statistics
from support.random_schemas import random_records, random_schema
from support.records import example
from support.schemas import kinds, profile_of, result_of, schema_of, statistics_of

SEEDS = range(60)


def case(seed):
    rng = random.Random(seed)
    records = random_records(rng, mixing=0.08)
    data = from_statistics(statistics_of(records, schema=schema_of("")))
    types = {path[-1]: seen.kind for path, seen in data.features.items() if seen.kind}
    return records, schema_of(random_schema(rng, types)), rng.choice([None, "SERVING"])


@pytest.mark.parametrize("seed", SEEDS)
def test_nothing_depends_on_where_a_block_ends(seed):
    records, schema, environment = case(seed)
    profiler = Profiler(StatsOptions(schema=schema, environment=environment))
    whole, single = (
        validate(
            Profile(profiler.run(decode_block(Records.of(part)) for part in parts)),
            schema,
            environment=environment,
        )
        for parts in ([records], [[record] for record in records])
    )
    assert whole == single


@pytest.mark.parametrize("seed", SEEDS)
def test_record_checks_agree_with_statistics(seed):
    records, schema, environment = case(seed)
    data = from_statistics(statistics_of(records, schema=schema, environment=environment))
    checklist = Checklist(schema, environment)
    breached = {id(c) for c, _, v in verdicts(data, checklist) if isinstance(v, Breach)}
    for constraint, offence in checklist.check(decode_block(Records.of(records))):
        if constraint.blames_records:
            assert (offence is not None) == (id(constraint) in breached), constraint

    data.violations = {}
    alone = list(verdicts(data, checklist))
    assert {id(c) for c, _, v in alone if isinstance(v, Breach)} <= breached
    assert breached <= {id(constraint) for constraint, *_ in alone}  # Found, or listed as not run.


@pytest.mark.parametrize("seed", SEEDS)
def test_repairs_make_the_data_pass(seed):
    records, schema, environment = case(seed)
    data = from_statistics(statistics_of(records, schema=schema, environment=environment))
    update = Updater(environment=environment).update(schema, data)
    assert update.left == []
    # A repair can switch on checks that the records have not had. Those are listed as not run.
    after = Checklist(update.schema, environment)
    not_run = {verdict.check for *_, verdict in verdicts(data, after)}
    again = result_of(records, update.schema, environment=environment)
    assert {finding.expected for finding in again.findings} <= not_run


def flaws(text):
    return [(flaw.kind, str(flaw)) for flaw in Checklist(schema_of(text)).flaws]


SPEC, DOM = "INVALID_SCHEMA_SPECIFICATION", "INVALID_DOMAIN_SPECIFICATION"
OF_A_FEATURE = [
    ("", "FEATURE_MISSING_TYPE", "no type"),
    ("type: INT presence { min_fraction: 1.5 }", SPEC, "from 0 to 1"),
    ("type: INT shape { dim { size: 0 } }", SPEC, "positive"),
    ("type: INT value_count { min: 2 max: 1 }", SPEC, "min <= max"),
    ("type: INT value_counts {}", SPEC, "no level"),
    ("type: BYTES unique_constraints { min: 2 max: 1 }", SPEC, "needs 0 <= min <= max"),
    ('type: INT in_environment: "A" not_in_environment: "A"', SPEC, "both in and not in"),
    (
        "type: BYTES distribution_constraints { min_domain_mass: 0.9 }",
        SPEC,
        "needs a string domain",
    ),
    ("type: INT sequence_metadata { sequence_truncation_limit: -1 }", SPEC, "negative"),
    ('type: BYTES domain: "colour"', DOM, "did you mean 'colours'"),
    ("type: INT int_domain { min: 1 max: 0 }", DOM, "min <= max"),
    ("type: FLOAT float_domain { min: nan }", DOM, "min <= max"),
    ("type: FLOAT float_domain { embedding_dim: 4 }", DOM, "needs is_embedding"),
    ('type: BYTES time_domain { string_format: "%Q" }', DOM, "'%Q' is not a directive"),
    ("type: BYTES image_domain { minimum_supported_image_fraction: 2 }", DOM, "<= 1"),
    ("type: BYTES natural_language_domain { coverage { min_coverage: 90 } }", DOM, "<= 1"),
    (
        "type: INT natural_language_domain { token_constraints { min_per_sequence: 1 } }",
        DOM,
        "int_value",
    ),
    (
        'type: BYTES bool_domain { true_value: "" false_value: "" }',
        "BOOL_TYPE_INVALID_CONFIG",
        "both",
    ),
    ('type: INT domain: "colours"', "DOMAIN_INVALID_FOR_TYPE", "string_domain"),
    ("type: INT content_chunk_domain {}", "DOMAIN_INVALID_FOR_TYPE", "content_chunk_domain"),
    ('type: INT time_domain { string_format: "%Y" }', "DOMAIN_INVALID_FOR_TYPE", "string_format"),
    (
        "type: BYTES time_of_day_domain { integer_format: PACKED_64_NANOS }",
        "DOMAIN_INVALID_FOR_TYPE",
        "integer_format",
    ),
]


@pytest.mark.parametrize(("fields", "kind", "words"), OF_A_FEATURE)
def test_a_features_flaw_is_found_without_data_even_if_it_is_off(fields, kind, words):
    for stage in "PRODUCTION", "DEPRECATED":
        text = f"""string_domain {{ name: "colours" }}
            feature {{ name: "s" type: STRUCT struct_domain {{
                feature {{ name: "x" lifecycle_stage: {stage} {fields} }} }} }}"""
        [(found, message)] = flaws(text)
        assert found == kind and message.startswith("s.x: ") and words in message
        assert_mended(text)


def assert_mended(text):
    schema = schema_of(text)
    apply_edits(schema, Checklist(schema).flaws[0].edits)
    assert Checklist(schema).flaws == []


def tensor(body):
    return f"""tensor_representation_group {{ key: "g"
        value {{ tensor_representation {{ key: "t" value {{ {body} }} }} }} }}"""


def sparse(index="index", more="", name="s"):
    return f"""sparse_feature {{ name: "{name}" {more}
        index_feature {{ name: "{index}" }} value_feature {{ name: "value" }} }}"""


def weighted(weight, name="w"):
    return f"""weighted_feature {{ name: "{name}"
        feature {{ step: "index" }} weight_feature {{ step: "{weight}" }} }}"""


def derived(source, stage):
    return f"""feature {{ name: "d" type: INT lifecycle_stage: {stage}
        validation_derived_source {{ source_path {{ step: "{source}" }} }} }}"""


PARTS = """feature { name: "index" type: INT value_count { max: 2 } }
    feature { name: "value" type: FLOAT }"""
OF_A_SCHEMA = [
    ('feature { name: "index" type: BYTES }', SPEC, "index: two features"),
    ("feature { type: INT }", "FEATURE_MISSING_NAME", "no name"),
    ('string_domain { name: "d" } int_domain { name: "d" }', DOM, "two domains are named 'd'"),
    ('int_domain { name: "d" min: 1 max: 0 }', DOM, "the int_domain 'd' needs min <= max"),
    ("dataset_constraints { min_examples_count: 2 max_examples_count: 1 }", SPEC, "<="),
    (sparse("indx"), SPEC, "s: no feature is named 'indx'; did you mean 'index'?"),
    (sparse("value"), SPEC, "'value' must be of type INT"),
    (sparse(more="presence { min_fraction: 2 }"), SPEC, "s: presence needs"),
    (sparse(more="dense_shape {}"), SPEC, "a size for each index"),
    ('sparse_feature { name: "s" value_feature { name: "value" } }', SPEC, "needs an index"),
    (sparse(name="value"), "SPARSE_FEATURE_NAME_COLLISION", "name of another"),
    (sparse() + sparse(), "SPARSE_FEATURE_NAME_COLLISION", "name of another"),
    (weighted("index"), SPEC, "w: 'index' must be of type FLOAT"),
    (weighted("nothing"), SPEC, "no feature is named 'nothing'"),
    (sparse() + weighted("value", "s"), "WEIGHTED_FEATURE_NAME_COLLISION", "name of another"),
    (derived("index", "BETA"), "DERIVED_FEATURE_BAD_LIFECYCLE", "VALIDATION_DERIVED"),
    (derived("indx", "VALIDATION_DERIVED"), "DERIVED_FEATURE_INVALID_SOURCE", "'indx'"),
    (tensor('varlen_sparse_tensor { column_name: "valu" }'), SPEC, "t: no feature is named"),
    (tensor('dense_tensor { column_name: "index" shape { dim { size: 3 } } }'), SPEC, "never has"),
    (
        tensor('dense_tensor { column_name: "value" default_value { int_value: 1 } }'),
        SPEC,
        "default",
    ),
    (tensor(""), SPEC, "names no column"),
]


@pytest.mark.parametrize(("text", "kind", "words"), OF_A_SCHEMA)
def test_a_schemas_flaw_is_found_without_data(text, kind, words):
    [(found, message)] = flaws(PARTS + text)
    assert found == kind and words in message
    assert_mended(PARTS + text)


def test_a_flaw_stops_a_run_only_if_its_feature_is_checked():
    schema = schema_of("""feature { name: "x" type: INT not_in_environment: "SERVING"
        int_domain { min: 1 max: 0 } }""")
    assert Checklist(schema, "SERVING").require_sound().flaws
    with pytest.raises(SchemaError, match="mine: x: the int_domain needs min <= max"):
        Checklist(schema).require_sound("mine")


def test_an_environment_is_any_that_the_schema_names():
    schema = 'feature { name: "x" type: INT in_environment: "BATCH" }'
    assert kinds(result_of([example(x=1)], schema, environment="BATCH")) == []
    with pytest.raises(OptionError, match="did you mean 'BATCH'"):
        Checklist(schema_of(schema), "BACTH")


def test_what_an_allowlist_leaves_out_is_listed_as_not_run():
    schema = schema_of(PARTS + sparse())
    profile = profile_of([example(index=1, value=1.0)], schema=schema, feature_allowlist=["index"])
    result = validate(profile, schema)
    assert result.findings == []
    assert sorted(str(check.path) for check in result.not_run) == ["s", "value"]
