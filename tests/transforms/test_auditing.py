import apache_beam as beam
import pyarrow as pa
import pytest

import beamgauge as bg
from support.pipelines import batch, seen
from support.records import example


def rows(numbers):
    return [{"id": n, "x": n / 10, "y": n % 2, "twin": f"y{n % 2}"} for n in numbers]


def test_batches_and_records_give_what_the_function_gives():
    train = pa.Table.from_pylist(rows([*range(100), 5]))
    test = [example(row) for row in rows(range(95, 130))]
    serving = pa.RecordBatch.from_pylist([row | {"x": 0.0} for row in rows(range(4))])
    with batch() as p:
        sides = {"train": train.to_batches(30), "test": test, "serving": [serving]}
        inputs = {name: p | name >> beam.Create(data) for name, data in sides.items()}
        results = seen(inputs | bg.AuditData(label_feature="y", id="id"))
    [found] = results
    assert (found.duplicates, found.shared_ids, found.shared_records) == (1, 5, 5)
    assert (found.matched, found.skew, found.leaks) == (4, {"x": 3}, ["twin"])
    assert found.scores == bg.audit(train, label="y", id="id").scores


def test_no_records_give_a_result_that_fails():
    with batch() as p:
        results = seen(p | beam.Create([]) | bg.AuditData())
    assert [result.passed() for result in results] == [False]


def test_an_input_of_another_name_is_refused():
    with pytest.raises(bg.OptionError, match="train and perhaps test and serving"), batch() as p:
        _ = {"eval": p | beam.Create([])} | bg.AuditData()
