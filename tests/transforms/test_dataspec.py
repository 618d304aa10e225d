import apache_beam as beam
import numpy as np
import pyarrow as pa
import pytest
from apache_beam.transforms.error_handling import CollectingErrorHandler

from beamgauge import DataSpecification, ExampleDecoder, OptionError, infer_dataspec
from beamgauge.transforms.dataspec import InferDataSpec
from support.dataspecs import GUIDES, differences, guide, random_records
from support.pipelines import batch, counters, rows, seen


def test_it_gives_the_in_memory_dataspec_however_often_workers_hand_on(monkeypatch):
    monkeypatch.setattr("beamgauge.dataspec.aggregator.DataSpecAggregator.budget_bytes", 0)
    monkeypatch.setattr("beamgauge.jobs.aggregating._BLOCKS_BETWEEN_WEIGHINGS", 1)
    records = random_records(np.random.default_rng(1), 120)
    batches = [ExampleDecoder().decode(records[start::3]) for start in range(3)]
    with batch() as pipeline:
        infer = InferDataSpec(guide(GUIDES[1]), label_name="word")
        found = seen(pipeline | beam.Create(batches) | infer | beam.Reshuffle())
        of_nothing = seen(pipeline | "None" >> beam.Create([]) | "Empty" >> InferDataSpec())
    [spec] = found
    assert differences(spec, infer_dataspec(batches, guide(GUIDES[1]), label="word")) == set()
    assert of_nothing == [DataSpecification(created_num_rows=0)]


def test_an_unnamed_index_is_no_column():
    table = pa.record_batch({"x": [1.5], "__index_level_0__": [3]})
    with batch() as p:
        found = seen(p | beam.Create([table]) | InferDataSpec())
    assert found == [infer_dataspec(table)]


def test_other_windows_are_refused():
    windowed = (
        beam.Pipeline("FnApiRunner")
        | beam.Create([])
        | beam.WindowInto(beam.window.FixedWindows(1))
    )
    with pytest.raises(OptionError, match="global window"):
        _ = windowed | InferDataSpec()


def test_a_bad_row_goes_to_the_error_handler_and_counts_in_no_column():
    table = pa.record_batch({"a": [2, 50, 4], "b": [1.5, np.inf, 2.5]})
    with batch() as p:
        with CollectingErrorHandler() as handler:
            found = seen(p | beam.Create([table]) | InferDataSpec().with_error_handler(handler))
        errors = seen(handler.output() | beam.Keys())
    assert [column.numerical.mean for column in found[0].columns] == [3, 2]
    assert rows(errors) == [{"a": 50, "b": np.inf}]
    assert counters(p)["records_summarized"] == 2
