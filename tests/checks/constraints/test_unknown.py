from support.records import example
from support.schemas import result_of, schema_of


def test_unknown_fields_are_listed_wherever_they_are():
    schema = schema_of("""feature { name: "s" type: STRUCT struct_domain {
            feature { name: "x" type: BYTES natural_language_domain {} } } }
        feature { name: "old" type: INT deprecated: true }
        tensor_representation_group { key: "" value {} }""")
    schema.feature[0].struct_domain.feature[0].natural_language_domain.MergeFromString(b"\x22\x01a")
    for message in schema, schema.feature[1], schema.tensor_representation_group[""]:
        message.MergeFromString(b"\x98\x06\x01")
    assert [(str(check.path), check.check) for check in result_of([example()], schema).not_run] == [
        ("", "field 99 of Schema"),
        ("s.x", "location_constraint_regex"),
        ("", "field 99 of TensorRepresentationGroup"),
    ]
