import json
from codecs import BOM_UTF8

import pytest
from google.protobuf import json_format, struct_pb2
from google.protobuf.unknown_fields import UnknownFieldSet
from tensorflow_metadata.proto.v0 import schema_pb2

from beamgauge import SchemaError, load_schema
from beamgauge.schemas.files import schema_text
from support.records import example
from support.schemas import kinds, result_of, schema_of, statistics_of

SCHEMA = schema_of("""
    feature { name: "größe" type: INT presence { min_count: 1 } int_domain { min: 0 } }
    feature { name: "c" type: BYTES presence { min_fraction: 0.9 } domain: "c" }
    string_domain { name: "c" value: ["None", "a\\r\\nb"] }
    tensor_representation_group { key: "" value { tensor_representation {
        key: "dense_x" value { dense_tensor { column_name: "None" } } } } }
""")
TEXTS = {
    "text": "# A comment.\n" + schema_text(SCHEMA),
    "json": json_format.MessageToJson(SCHEMA),
    "snake case": json_format.MessageToJson(SCHEMA, preserving_proto_field_name=True),
}


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def load(content):
        (tmp_path / "file").write_bytes(content.encode() if isinstance(content, str) else content)
        return load_schema("file")

    return load


@pytest.mark.parametrize("form", TEXTS)
@pytest.mark.parametrize("mark", [b"", BOM_UTF8])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_text_and_json_load_as_editors_save_them(load, form, mark, newline):
    assert load(mark + ("\n" + TEXTS[form]).replace("\n", newline).encode()) == SCHEMA


def test_binary_loads_even_where_it_looks_like_text_or_json(load):
    assert load(SCHEMA.SerializeToString()) == SCHEMA
    for length in range(140):  # The length is a byte of the file, and 123 is an opening brace.
        schema = schema_pb2.Schema(feature=[{"name": "n" * length}])
        assert load(schema.SerializeToString()) == schema


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('feature {\n  name: "a"\n  presense {}\n}', r"file:3:3: .*'presense'; .* 'presence'"),
        ("feature {\n\n  type: FLAOT }", r"file:3:\d+: FeatureType .*did you mean 'FLOAT'"),
        ("feature { type: STRING }", "it has TYPE_UNKNOWN, BYTES, INT, FLOAT, STRUCT"),
        ('feature {\n  name: "a\n}', r"file:2:9: "),
        ('feature {\n  name: "a"\n', r"file:2:\d+: Expected"),
        ("feature {\n int_domain { min: 1.5 } }", r"file:2:\d+: .*1\.5"),
        ('{"feature": [\n{"name": "a",}]}', r"file:2:\d+: "),
        ('{"feature": [\n{"valueCont": {}}]}', r"file:2: .*'valueCont'; .* 'value_count'"),
        ('{"feature": [{"type": "INT"},\n{"type": "int"}]}', r"file:2: .*did you mean 'INT'"),
        ('{"feature": [{"intDomain": {"min": "x"}}]}', r"file:1: .*feature\[0\].intDomain.min"),
        ('{"feature": [], "feature": []}', "the key 'feature' 2 times"),
        ('{"feature": 3}', "file: .*feature"),
        ('[{"name": "a"}]', "file: .*must be an object"),
        ('\nfeature { name: "é" }'.encode("latin-1"), "file:2: the text is not UTF-8"),
        ('feature { name: "a" }'.encode("utf-16"), "file: this is not UTF-8"),
        (SCHEMA.SerializeToString()[:-3], "damaged"),
        (statistics_of([example(a=1)]).SerializeToString(), "holds statistics, not a schema"),
    ],
    ids=lambda value: "bytes" if isinstance(value, bytes) else None,
)
def test_an_error_says_where_and_why(load, content, message):
    with pytest.raises(SchemaError, match=message):
        load(content)


@pytest.mark.parametrize(
    "content",
    [
        'feature { natural_language_domain { location_constraint_regex: "a.*" } }',
        '{"feature": [{"naturalLanguageDomain": {"locationConstraintRegex": "a.*"}}]}',
    ],
)
def test_a_removed_field_is_kept(load, content):
    schema = load(content)
    [unknown] = UnknownFieldSet(schema.feature[0].natural_language_domain)
    assert (unknown.field_number, unknown.data) == (4, b"a.*")
    assert load(schema_text(schema)) == schema


def nested_binary(depth):
    def header(number, size):
        digits = [size >> shift & 127 | 128 for shift in range(0, size.bit_length() or 1, 7)]
        return {1: b"\n", 29: b"\xea\x01"}[number] + bytes([*digits[:-1], digits[-1] & 127])

    headers, size = [], 0
    for number in [29, 1] * depth:
        headers.append(header(number, size))
        size += len(headers[-1])
    return b"".join(reversed(headers))


@pytest.mark.parametrize("depth", [30, 70, 10_000])
@pytest.mark.parametrize(
    "nested",
    [
        lambda depth: "feature { struct_domain { " * depth + "} }" * depth,
        lambda depth: '{"feature": [{"structDomain": ' * depth + "{}" + "}]}" * depth,
        nested_binary,
    ],
)
def test_deep_nesting_is_refused(load, nested, depth):
    assert load(nested(20)).feature
    with pytest.raises(SchemaError, match=r"^file: .{0,120}nested .*24 deep"):
        load(nested(depth))


def test_merlins_json(load):
    schema = load("""{"feature": [
        {"name": "id", "type": "INT", "valueCount": {}, "shape": null,
         "intDomain": {"min": "None", "max": "9", "isCategorical": true},
         "annotation": {"tag": ["item_id"], "extraMetadata": [{"_dims": [[0.0, null]]}]}},
        {"name": "price", "floatDomain": {"min": -Infinity, "max": Infinity}}]}""")
    identifier, price = schema.feature
    assert identifier.int_domain == schema_pb2.IntDomain(max=9, is_categorical=True)
    notes = struct_pb2.Struct()
    assert identifier.annotation.extra_metadata[0].Unpack(notes)
    assert json_format.MessageToDict(notes) == {"_dims": [[0, None]]}
    assert price.float_domain.max == float("inf")
    assert load(schema_text(schema)) == schema
    assert kinds(result_of([example(id=10, price=1.5)], schema)) == [("id", "INT_TYPE_BIG_INT")]


def test_a_time_unit_that_merlin_may_have_written_gives_a_warning(load, recwarn):
    feature = {"name": "t", "type": "INT", "timeDomain": {"integerFormat": "UNIX_DAYS"}}
    load(json.dumps({"feature": [feature | {"presence": {}}]}))
    assert not recwarn
    with pytest.warns(UserWarning, match="file: t: if Merlin wrote this"):
        load(json.dumps({"feature": [feature]}))
