import pytest
from tensorflow_metadata.proto.v0 import schema_pb2

import beamgauge as tfdv
from beamgauge.tfdv.utils import schema_util
from support.schemas import schema_of


@pytest.fixture
def schema():
    return schema_of("""
        feature { name: "a.b" domain: "letters" }
        feature { name: "a" struct_domain { feature { name: "b" int_domain { max: 1 } } } }
        feature { name: "plain" }
        string_domain { name: "letters" value: "x" }
        float_domain { name: "shares" max: 1 }
    """)


def test_what_is_found_is_the_schemas_own(schema):
    tfdv.get_domain(schema, "a.b").value.append("y")
    tfdv.get_domain(schema, tfdv.FeaturePath(["a", "b"])).max = 2
    tfdv.get_feature(schema, "plain").presence.min_count = 3
    assert schema.string_domain[0].value == ["x", "y"]
    assert schema.feature[1].struct_domain.feature[0].int_domain.max == 2
    assert schema.feature[2].presence.min_count == 3


@pytest.mark.parametrize(
    "domain", [schema_pb2.IntDomain(), schema_pb2.TimeOfDayDomain(), schema_pb2.URLDomain()]
)
def test_any_domain_replaces_the_old_one(schema, domain):
    tfdv.set_domain(schema, "a.b", domain)
    assert tfdv.get_domain(schema, "a.b") == domain


def test_a_shared_domain_is_set_by_name(schema):
    tfdv.set_domain(schema, "plain", "shares")
    assert tfdv.get_domain(schema, "plain") == schema.float_domain[0]


def test_mistakes_raise_what_tfdv_raises(schema):
    with pytest.raises(ValueError, match="did you mean 'plain'"):
        tfdv.get_feature(schema, "plane")
    with pytest.raises(ValueError, match="plain: the feature has no domain"):
        tfdv.get_domain(schema, "plain")
    with pytest.raises(ValueError, match="did you mean 'letters'"):
        tfdv.set_domain(schema, "plain", "letter")
    with pytest.raises(TypeError, match="not Feature"):
        tfdv.set_domain(schema, "plain", schema.feature[0])
    with pytest.raises(TypeError, match="expected Schema, not str"):
        tfdv.get_feature("plain", schema)


def test_a_dummy_schema_has_only_names():
    paths = [tfdv.FeaturePath(["a", "b"]), "c", ["a", "d"], "c"]
    assert tfdv.generate_dummy_schema_with_paths(paths) == schema_of("""
        feature { name: "a" struct_domain { feature { name: "b" } feature { name: "d" } } }
        feature { name: "c" }
    """)


def test_features_are_listed_by_what_they_hold():
    schema = schema_of("""
        feature { name: "word" type: BYTES shape { dim { size: 1 } } }
        feature { name: "image" type: BYTES image_domain {} value_count { max: 1 } }
        feature { name: "s" type: STRUCT struct_domain {
            feature { name: "code" type: INT int_domain { is_categorical: true } }
            feature { name: "size" type: FLOAT value_count { max: 2 } } } }""")
    code, size = ("s", "code"), ("s", "size")
    assert schema_util.get_categorical_features(schema) == {("word",), ("image",), code}
    assert list(schema_util.get_categorical_numeric_feature_types(schema)) == [code]
    assert schema_util.get_bytes_features(schema) == [("image",)]
    assert schema_util.get_multivalent_features(schema) == {code, size}
