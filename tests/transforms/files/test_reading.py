import apache_beam as beam
import pytest
from apache_beam.transforms.error_handling import CollectingErrorHandler

from beamgauge import DataError, ReadOptions, ReadRecordBatches, ReadRecords
from support.pipelines import batch, counters, rows, seen
from support.records import example, frames
from support.schemas import schema_of

RECORDS = [example(n=n, name="x") for n in range(10)]
SCHEMA = schema_of('feature { name: "n" type: INT } feature { name: "absent" type: FLOAT }')


def test_files_become_batches_or_records(tmp_path):
    (tmp_path / "a").write_bytes(frames(RECORDS[:7]))
    (tmp_path / "b").write_bytes(frames(RECORDS[7:]))
    (tmp_path / "_steps").write_bytes(frames([example({}, {"step": [1, 2]})]))
    with batch() as p:
        everything = seen(p | "All" >> ReadRecordBatches(tmp_path, batch_size=4))
        schema = p | beam.Create([SCHEMA])
        deferred = seen(p | "Side" >> ReadRecordBatches([tmp_path / "a"], schema))
        steps = seen(p | "Steps" >> ReadRecordBatches(tmp_path / "_steps"))
        records = seen(p | ReadRecords(tmp_path))
    assert sorted(map(len, everything)) == [2, 4, 4]
    assert sorted(row["n"] for row in rows(everything)) == [[n] for n in range(10)]
    assert rows(deferred) == [{"n": [n], "absent": None} for n in range(7)]
    assert rows(steps) == [{"##SEQUENCE##": {"step": [[1], [2]]}}]
    assert sorted(records) == sorted(RECORDS)
    assert counters(p, "All") == {"records_read": 10, "bytes_read": len(frames(RECORDS))}


def test_what_is_set_aside_is_handed_over_or_logged_and_always_counted(tmp_path, caplog):
    path, records = tmp_path / "data", [*RECORDS[:3], b"\xff", example(n=0.5), *RECORDS[3:]]
    path.write_bytes(frames(records)[:-1])
    with batch() as p:
        with CollectingErrorHandler() as handler:
            handled = seen(p | "A" >> ReadRecordBatches(path, SCHEMA).with_error_handler(handler))
        errors = seen(handler.output())
        skipping = ReadOptions(on_bad_record="skip")
        logged = seen(p | "Logs" >> ReadRecords(path, read_options=skipping))
    assert [row["n"] for row in rows(handled)] == [[n] for n in range(9)]
    places = sorted(location.position for location, _ in errors)
    assert places == [len(frames(records[:n])) for n in (3, 4, 11)]
    assert {kind for _, (kind, _, _) in errors} == {DataError}
    assert len(logged) == 10
    assert counters(p, "Logs")["set_aside"] == 2
    assert "the rest of the file is lost" in caplog.text


def test_a_bad_record_stops_the_job_by_default(tmp_path):
    (tmp_path / "data").write_bytes(frames([RECORDS[0], example(n=0.5)]))
    where = f"data, offset {len(frames(RECORDS[:1]))}: feature 'n'"
    with pytest.raises(DataError, match=where), batch() as p:
        _ = p | ReadRecordBatches(tmp_path)
