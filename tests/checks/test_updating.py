import base64
import gzip
import json
import random

import pytest

from beamgauge import DataError, infer_schema, update_schema
from support.records import Empty, example
from support.schemas import kinds, result_of, schema_of, statistics_of

VALUES = {
    "BYTES": ["a", "b", "7", "1.5", "true", "", b"\xff"],
    "INT": [0, 1, -5, 9, 2**63 - 1],
    "FLOAT": [0.0, 1.0, 0.1, -3e38, float("inf"), float("nan")],
}
CONSTRAINTS = [
    ["type: BYTES", "type: INT", "type: FLOAT", "type: TYPE_UNKNOWN", ""],
    ["presence { min_fraction: 1 }", "presence { min_fraction: 0.8 min_count: 9 }", ""],
    ["shape { dim { size: 2 } }", "value_count { min: 2 max: 2 }", "value_count { max: -1 }", ""],
    [
        "int_domain { min: 1 max: 5 }",
        "int_domain { max: 1 is_categorical: true }",
        "float_domain { min: 0 max: 0.05 disallow_nan: true disallow_inf: true }",
        'bool_domain { true_value: "true" }',
        'string_domain { value: ["a", "a"] }',
        'domain: "letters" distribution_constraints { min_domain_mass: 0.9 }',
        'domain: "letters"',
        'domain: "digits"',
        'domain: "nowhere"',
        'time_domain { string_format: "%Y" }',
        "time_domain { integer_format: UNIX_DAYS }",
        "float_domain { is_embedding: true }",
        "image_domain { minimum_supported_image_fraction: 0.5 }",
        "natural_language_domain { sequence_length_constraints { max_sequence_length: 1 } }",
        "url_domain {}",
        "",
    ],
    ["unique_constraints { min: 2 max: 3 }", "", ""],
]
SHARED = 'string_domain { name: "letters" value: "a" } int_domain { name: "digits" min: 0 max: 1 }'


def random_records(rng):
    pools = {
        name: rng.sample(rng.choice(list(VALUES.values())), 3) for name in rng.sample("abcde", 4)
    }

    def values(pool):
        return rng.choices(pool, k=rng.randrange(4)) or Empty(type(pool[0]))

    steps = pools.pop(rng.choice(list(pools)))
    return [
        example(
            {name: values(pool) for name, pool in pools.items() if rng.random() < 0.9},
            {"s": [values(steps) for _ in range(rng.randrange(3))]} if len(pools) % 2 else None,
        )
        for _ in range(rng.randrange(1, 12))
    ]


def random_schema(rng):
    def feature(name):
        return f'feature {{ name: "{name}" {" ".join(map(rng.choice, CONSTRAINTS))} }}'

    steps = f'feature {{ name: "##SEQUENCE##" type: STRUCT struct_domain {{ {feature("s")} }} }}'
    others = [steps, "dataset_constraints { min_examples_count: 5 }"]
    features = map(feature, rng.sample("abcde", 4))
    return schema_of(" ".join([*features, *rng.sample(others, 1), SHARED]))


def assert_update_passes(records, schema, label):
    before = schema.SerializeToString()
    for options in {}, {"schema": schema}:
        statistics = statistics_of(records, **options)
        updated = update_schema(schema, statistics)
        assert kinds(result_of(records, updated, check_records=bool(options))) == [], label
        assert update_schema(updated, statistics) == updated, label
    assert schema.SerializeToString() == before


def test_the_same_data_passes_afterwards():
    for seed in range(40):
        rng = random.Random(seed)
        assert_update_passes(random_records(rng), random_schema(rng), seed)


def test_the_reference_cases_pass_afterwards(shared):
    with gzip.open(shared / "reference/validation_cases.jsonl.gz") as lines:
        cases = list(map(json.loads, lines))
    for number in range(0, len(cases), 16):
        records = list(map(base64.b64decode, cases[number]["records"]))
        assert_update_passes(records, schema_of(cases[number]["schema"]), number)


def test_a_schema_that_holds_is_not_changed():
    statistics = statistics_of([example(a=1, b="x"), example(a=2)])
    assert update_schema(infer_schema(statistics), statistics) == infer_schema(statistics)


def test_a_shared_bound_moves_to_the_furthest_value():
    features = "".join(f'feature {{ name: "{n}" type: INT domain: "digits" }}' for n in "ab")
    updated = update_schema(schema_of(features + SHARED), statistics_of([example(a=9, b=4)]))
    assert updated == schema_of(features + SHARED.replace("max: 1", "max: 9"))


def test_a_missing_feature_becomes_optional_and_keeps_its_checks():
    feature = 'feature { name: "a" type: INT int_domain { max: 3 } %s }'
    schema = schema_of(feature % "presence { min_fraction: 1 }")
    assert update_schema(schema, statistics_of([example()])) == schema_of(feature % "")


@pytest.mark.parametrize(("size", "domain"), [(1, []), (2, ["x", "y"])])
def test_a_new_feature_has_a_domain_only_if_it_is_small_enough(size, domain):
    statistics = statistics_of([example(a="x"), example(a="y")])
    [feature] = update_schema(schema_of(""), statistics, max_string_domain_size=size).feature
    assert feature.string_domain.value == domain


def test_a_repair_that_does_not_help_is_tried_once_and_told(monkeypatch):
    monkeypatch.setattr("beamgauge.checks.updating.apply_edits", lambda schema, edits: None)
    schema = schema_of('feature { name: "a" type: FLOAT }')
    with pytest.warns(UserWarning, match="still fails: a: The schema expects values of type FLOAT"):
        update_schema(schema, statistics_of([example(a=1)]))


def test_no_schema_accepts_no_records():
    with pytest.raises(DataError, match="no records"):
        update_schema(schema_of(""), statistics_of([]))


def test_only_the_broken_tensor_representation_is_removed():
    schema = schema_of("""
        feature { name: "a" type: INT }
        tensor_representation_group { key: "" value {
          tensor_representation { key: "sound" value { varlen_sparse_tensor { column_name: "a" } } }
          tensor_representation { key: "lost" value { varlen_sparse_tensor { column_name: "b" } } }
        } }
    """)
    updated = update_schema(schema, statistics_of([example(a=1)]))
    assert list(updated.tensor_representation_group[""].tensor_representation) == ["sound"]


@pytest.mark.parametrize("names", ["x", "xy"])
def test_a_domain_keeps_its_order_and_its_repeated_values(names):
    features = "".join(f'feature {{ name: "{n}" type: BYTES domain: "d" }}' for n in names)
    schema = schema_of(features + 'string_domain { name: "d" value: ["z", "b", "z", "a"] }')
    updated = update_schema(schema, statistics_of([example(dict.fromkeys(names, "c"))]))
    assert updated.string_domain[0].value == ["z", "b", "z", "a", "c"]
