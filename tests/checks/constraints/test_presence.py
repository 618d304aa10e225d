import pyarrow as pa
import pytest

from beamgauge import StatsOptions, generate_statistics, validate
from support.findings import faults, result_for
from support.records import Empty, example
from support.schemas import kinds, profile_of, result_of, schema_of

SHAPED = "type: INT shape { dim { size: 1 } } presence { min_fraction: %s }"


def test_a_required_feature_that_is_missing_once_is_one_finding():
    [finding] = result_for(SHAPED % 1, [1] * 999 + [...]).findings
    assert "the feature is missing in 1 of 1,000 records" in finding.description


def test_a_shape_on_an_optional_feature_says_what_to_do():
    [finding] = result_for(SHAPED % 0.9, [1] * 999 + [...]).findings
    assert "replace its shape by a value_count" in finding.advice


def test_an_empty_list_is_present_and_a_feature_with_no_kind_is_not():
    required = "type: INT presence { min_fraction: 1 }"
    assert faults(result_for(required, [Empty(int)])) == {}
    assert faults(result_for(required, [None])) == {"FEATURE_TYPE_NOT_PRESENT": 1}
    assert faults(result_for(required, [...])) == {"SCHEMA_MISSING_COLUMN": 1}


def test_a_share_is_inclusive():
    mostly = "type: INT presence { min_fraction: 0.9 }"
    assert faults(result_for(mostly, [1] * 9 + [...])) == {}
    assert faults(result_for(mostly, [1] * 8 + [...])) == {"FEATURE_TYPE_LOW_FRACTION_PRESENT": 1}


def test_a_share_locates_the_records_that_lack_the_feature_but_sets_none_apart():
    schema = schema_of('feature { name: "x" type: INT presence { min_fraction: 0.9 } }')
    result = validate(pa.table({"x": [1, None, 3]}), schema)
    assert [at.position for at in result.findings[0].locations] == [1]
    assert len(result.failing_rows()) == 0


def test_a_slice_fails_where_the_whole_passes():
    schema = schema_of("""feature { name: "country" type: BYTES }
        feature { name: "tip" type: INT presence { min_fraction: 0.95 } }""")
    records = [example(country="A", tip=1)] * 990 + [example(country="B")] * 10
    [finding] = validate(profile_of(records, schema=schema, slices=["country"]), schema).findings
    assert (finding.slice, finding.kind) == ("country_B", "FEATURE_TYPE_LOW_FRACTION_PRESENT")


@pytest.mark.parametrize(
    ("presence", "fails"),
    [
        ("presence { min_fraction: 0.75 }", False),
        ("presence { min_fraction: 0.8 }", True),
        ("group_presence { required: true }", True),
    ],
)
def test_a_child_is_counted_among_its_parents(presence, fails):
    schema = schema_of(f"""feature {{ name: "s" type: STRUCT
        struct_domain {{ feature {{ name: "x" type: INT {presence} }} }} }}""")
    table = pa.table({"s": [[{"x": 1}, {"x": 2}, {"x": None}], [{"x": 3}]]})
    result = validate(generate_statistics(table, StatsOptions(schema=schema)), schema)
    assert kinds(result) == [("s.x", "FEATURE_TYPE_LOW_FRACTION_PRESENT")] * fails


def test_group_presence_demands_every_step():
    schema = """feature { name: "##SEQUENCE##" type: STRUCT
        struct_domain { feature { name: "x" type: INT group_presence { required: true } } } }"""
    records = [example({}, {"x": steps}) for steps in ([1, 2], [1, None], [])]
    assert faults(result_of(records, schema)) == {"FEATURE_TYPE_LOW_FRACTION_PRESENT": 1}
