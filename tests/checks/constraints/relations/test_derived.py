from beamgauge import infer_schema, validate
from support.findings import result_for
from support.records import example
from support.schemas import kinds, statistics_of


def test_a_derived_feature_is_not_run_and_never_missing():
    derived = "type: INT presence { min_fraction: 1 } lifecycle_stage: VALIDATION_DERIVED"
    result = result_for(derived + ' validation_derived_source { deriver_name: "top" }', [...])
    assert result.findings == [] and "derived" in result.not_run[0].reason


def test_a_source_in_the_statistics_must_be_in_the_schema():
    statistics = statistics_of([example(x=1)])
    plain = infer_schema(statistics)
    statistics.datasets[0].features[0].validation_derived_source.deriver_name = "top"
    assert kinds(validate(statistics, plain)) == [("x", "DERIVED_FEATURE_INVALID_SOURCE")]
    assert validate(statistics, infer_schema(statistics)).passed()
