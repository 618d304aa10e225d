from typing import Any

import apache_beam as beam
import pyarrow as pa
import pytest
from apache_beam.transforms.display import DisplayData
from apache_beam.transforms.error_handling import CollectingErrorHandler

import beamgauge as bg
from support.pipelines import batch, rows, seen
from support.records import example
from support.schemas import schema_of, statistics_of

SCHEMA = schema_of('feature { name: "n" type: INT }')


def build():
    p = beam.Pipeline("FnApiRunner")
    for name in "ab":
        records = p | f"Read {name}" >> bg.ReadRecords(name)
        passed, _ = records | f"Sort {name}" >> bg.ValidateRecords(SCHEMA)
        batches = passed | f"Decode {name}" >> bg.DecodeExamples()
        statistics = batches | f"Profile {name}" >> bg.GenerateStatistics()
        schema = statistics | f"Infer {name}" >> bg.InferSchema()
        anomalies = statistics | f"Check {name}" >> bg.ValidateStatistics(schema)
        _ = anomalies | f"Write {name}" >> bg.WriteAnomalies(name)
    return p, [passed, batches, schema]


def test_outputs_are_typed_and_labels_do_not_depend_on_the_source_or_the_run(caplog):
    (pipeline, outputs), (again, _) = build(), build()
    assert [output.element_type for output in outputs] == [bytes, pa.RecordBatch, type(SCHEMA)]
    assert pipeline.applied_labels == again.applied_labels
    ours = [label for label in pipeline.applied_labels if "core.py" not in label]
    assert [label for label in ours if "lambda" in label] == []
    assert "type hint" not in caplog.text
    assert isinstance(
        beam.coders.registry.get_coder(pa.RecordBatch), beam.coders.coders.FastPrimitivesCoder
    )


def test_display_data_shows_what_was_given_briefly():
    def shown(transform):
        return {item.key: item.value for item in DisplayData.create_from(transform).items}

    skip = bg.ReadOptions(on_bad_record="skip")
    assert shown(bg.ReadRecordBatches(["a", "b"], SCHEMA, read_options=skip)) == {
        "file_pattern": "a, b",
        "schema": "1 feature",
        "on_bad_record": "skip",
    }
    side = beam.Pipeline("FnApiRunner") | beam.Create([SCHEMA])
    assert shown(bg.ComputeProfile(bg.StatsOptions(sample_rate=0.5), schema=side)) == {
        "sample_rate": 0.5,
        "schema": "a side input",
    }


def test_an_argument_of_the_wrong_type_is_refused_at_once():
    with pytest.raises(bg.OptionError, match=r"schema must be Schema or PCollection .*, not str"):
        bg.DecodeExamples("schema.pbtxt")
    with pytest.raises(bg.OptionError, match="previous_statistics must be Profile or"):
        bg.ValidateStatistics(SCHEMA, previous_statistics="out/train")
    with pytest.raises(bg.OptionError, match="options must be StatsOptions, not Schema"):
        bg.ComputeProfile(SCHEMA)


def test_what_a_transform_of_results_cannot_take_goes_to_the_error_handler(tmp_path):
    statistics = statistics_of([example(n=1)])
    (tmp_path / "file").touch()
    unwritable = str(tmp_path / "file/schema")

    def refuse(schema, statistics):
        raise bg.SchemaError("refused")

    with batch() as p:
        one, schema = p | "One" >> beam.Create([statistics]), p | "Schema" >> beam.Create([SCHEMA])
        twice = p | "Twice" >> beam.Create([statistics] * 2)
        cases = [
            (one, bg.InferSchema(schema_transformations=[refuse])),
            (one, bg.ValidateStatistics(schema, "NO_SUCH_ENVIRONMENT")),
            (twice, bg.MergeDatasetFeatureStatisticsList()),
            (schema, bg.WriteSchema(unwritable)),
            (
                p | beam.Create([b"a", None]).with_output_types(Any),
                bg.WriteRecords(tmp_path / "records"),
            ),
        ]
        with CollectingErrorHandler() as handler:
            *outputs, shards = (seen(given | t.with_error_handler(handler)) for given, t in cases)
        errors = seen(handler.output() | beam.Keys())
    assert (outputs, list(bg.read_records(*shards))) == ([[]] * 4, [b"a"])
    expected = statistics, statistics, [statistics] * 2, (unwritable, str(SCHEMA).encode()), None
    assert sorted(map(repr, errors)) == sorted(map(repr, expected))


def test_an_empty_side_input_gives_its_default():
    with batch() as p:
        schema = beam.pvalue.AsSingleton(p | "Nothing" >> beam.Create([]), SCHEMA)
        batches = seen(p | beam.Create([example(n=1, other=2)]) | bg.DecodeExamples(schema))
    assert rows(batches) == [{"n": [1]}]


@pytest.mark.parametrize(
    "transform", [bg.DecodeExamples, bg.ValidateRecords, bg.GenerateStatistics]
)
def test_a_schema_that_never_comes_is_an_error(transform):
    with pytest.raises(bg.OptionError, match="schema's PCollection is empty"), batch() as p:
        nothing = p | "Nothing" >> beam.Create([])
        _ = p | beam.Create([example(n=1)]) | transform(schema=nothing)


def test_without_its_baseline_a_comparison_is_not_run():
    schema = schema_of(
        'feature { name: "s" type: BYTES drift_comparator { infinity_norm { threshold: 0.1 } } }'
    )
    with batch() as p:
        validate = bg.ValidateStatistics(schema, None, p | "Nothing" >> beam.Create([]))
        statistics = p | beam.Create([statistics_of([example(s="a")])])
        results = seen((statistics | validate.with_results()).results)
    assert [len(result.not_run) for result in results] == [1]
