import apache_beam as beam
import pytest

from beamgauge import (
    DataError,
    InferSchema,
    MergeDatasetFeatureStatisticsList,
    OptionError,
    Rule,
    ValidateStatistics,
    infer_schema,
)
from support.pipelines import batch, seen
from support.records import example
from support.schemas import kinds, profile_of, schema_of, statistics_of

BEFORE = [example(c="ab"[n % 2], n=n) for n in range(200)]
AFTER = [example(c="a", n=n) for n in range(200)]
SCHEMA = schema_of("""
    feature { name: "c" type: BYTES drift_comparator { infinity_norm { threshold: 0.1 } } }
    feature { name: "n" type: INT int_domain { max: 100 } }
""")


def test_schemas_are_inferred_and_statistics_validated(caplog):
    before = statistics_of(BEFORE)
    with batch() as p:
        profile, after = p | beam.Create([profile_of(BEFORE)]), statistics_of(AFTER)
        after = p | "After" >> beam.Create([after])
        schema = profile | InferSchema(max_string_domain_size=1)
        schemas, own = seen(schema), seen(profile | "Own" >> ValidateStatistics(schema))
        drifted = after | "Drift" >> ValidateStatistics(SCHEMA, None, profile).with_results()
        anomalies, results = map(seen, drifted)
        rules = [Rule(feature="n", severity="note")]
        ruled = seen(after | "Ruled" >> ValidateStatistics(SCHEMA, rules=rules))
    assert schemas == [infer_schema(before, max_string_domain_size=1)]
    assert (own[0].baseline, dict(own[0].anomaly_info)) == (schemas[0], {})
    assert sorted(anomalies[0].anomaly_info) == ["c", "n"]
    assert ("c", "COMPARATOR_L_INFTY_HIGH") in kinds(results[0])
    assert not ruled[0].anomaly_info
    assert "not run: 'c'" in caplog.text


def test_a_misspelt_rule_shows_when_the_pipeline_is_built():
    statistics = beam.Pipeline("FnApiRunner") | beam.Create([statistics_of(BEFORE)])
    with pytest.raises(OptionError, match="'enum'"):
        _ = statistics | ValidateStatistics(SCHEMA, rules=[Rule(finding="enum")])


def test_statistics_of_different_features_merge_and_others_do_not():
    parts = [statistics_of(BEFORE, feature_allowlist=[name], slices=["c"]) for name in "nc"]
    with batch() as p:
        merged = seen(p | beam.Create(parts) | MergeDatasetFeatureStatisticsList())
    assert merged == [statistics_of(BEFORE, slices=["c"])]
    with pytest.raises(DataError, match="'c' is there twice"), batch() as p:
        days = p | beam.Create([statistics_of(BEFORE), statistics_of(AFTER)])
        _ = days | MergeDatasetFeatureStatisticsList()
