import pytest

from beamgauge import Profile, infer_schema, validate
from support.records import example
from support.schemas import kinds, profile_of, result_of, schema_of, statistics_of

PNG, PROSE, DAY = b"\x89PNG\r\n\x1a\n", "Über den Wolken ist es schön", "2024-02-29"


def records_of(values):
    return [example(x=value) for value in values]


@pytest.mark.parametrize("rate", [None, 0.1])
@pytest.mark.parametrize(
    ("values", "domain"),
    [
        ([PNG] * 80 + ["a"] * 20, "image_domain {}"),
        ([PROSE] * 100, "natural_language_domain {}"),
        ([DAY] * 100, 'time_domain { string_format: "%Y-%m-%d" }'),
        ([1_700_000_000_000] * 100, "time_domain { integer_format: UNIX_MILLISECONDS }"),
        ([DAY] * 99 + ["2023-02-29"], 'domain: "x"'),
        ([PROSE] * 70 + ["123 456 789"] * 30, 'domain: "x"'),
        ([PROSE] * 99, 'domain: "x"'),
        (["BMW"] * 100, 'domain: "x"'),
        ([10_000] * 100, ""),
    ],
)
def test_the_data_passes_the_domain_that_is_detected(values, domain, rate):
    options = {"enable_semantic_domain_stats": True, "semantic_domain_stats_sample_rate": rate}
    schema = infer_schema(statistics_of(records_of(values), **options))
    assert result_of(records_of(values), schema).passed(strict=True)
    for field in "name", "type", "presence", "shape":
        schema.feature[0].ClearField(field)
    assert schema.feature == schema_of(f"feature {{ {domain} }}").feature


@pytest.mark.parametrize(
    ("value", "detecting", "is_time"),
    [(DAY, True, True), ("soon", True, False), ("soon", False, False)],
)
def test_a_time_format_must_hold_in_all_the_merged_profiles(value, detecting, is_time):
    first = profile_of(records_of([DAY] * 100), enable_semantic_domain_stats=True)
    second = profile_of(records_of([value]), enable_semantic_domain_stats=detecting)
    [feature] = infer_schema(Profile.merged([first, second]).statistics()).feature
    assert feature.HasField("time_domain") == is_time


def test_a_detected_domain_that_the_schema_lacks_is_a_finding():
    records, schema = records_of([PROSE] * 100), schema_of('feature { name: "x" type: BYTES }')
    assert kinds(validate(statistics_of(records), schema)) == []
    detected = statistics_of(records, enable_semantic_domain_stats=True)
    assert kinds(validate(detected, schema)) == [("x", "SEMANTIC_DOMAIN_UPDATE")]
