import pyarrow as pa
import pytest

from beamgauge import DataError, Profile, StatsOptions, compute_profile, validate
from support.records import example
from support.schemas import profile_of, schema_of
from support.statistics import assert_alike


def day(values, **options):
    table = pa.table({"x": values, "w": [2.0] * len(values)})
    return compute_profile(table, StatsOptions(**options))


def test_a_day_of_whole_numbers_merges_with_a_day_of_fractions():
    options = {"weight_feature": "w", "slices": ["x:2"]}
    merged = Profile.merged([day([1, 2, 7], **options), day([1.5, 2], **options)])
    assert_alike(merged.statistics(), day([1, 2, 7, 1.5, 2], **options).statistics())


def test_stored_whole_numbers_pass_as_floats():
    schema = schema_of("""
        feature { name: "x" type: FLOAT float_domain { max: 5 } } feature { name: "w" type: FLOAT }
    """)
    assert [f.kind for f in validate(day([1, 7]), schema).findings] == ["FLOAT_TYPE_BIG_FLOAT"]


def test_records_have_kinds_of_their_own():
    with pytest.raises(DataError, match="FLOAT"):
        Profile.merged([profile_of([example(x=1)]), profile_of([example(x=0.5)])]).statistics()
