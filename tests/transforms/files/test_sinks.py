import gzip
import zlib
from pathlib import Path

import apache_beam as beam
import pytest
from apache_beam.testing.test_stream import TestStream as Stream
from apache_beam.transforms.window import FixedWindows, TimestampedValue

from beamgauge import OptionError, WriteRecords, read_records
from beamgauge.transforms.files import sinks
from support.pipelines import batch, counters, seen, streaming
from support.records import frames

RECORDS = [b"", *(bytes([n]) * n for n in range(1, 50))]


def test_records_are_written_in_shards_and_compressed_as_told(tmp_path, monkeypatch):
    monkeypatch.setattr(sinks, "BLOCK_BYTES", 200)
    with batch() as p:
        records = p | beam.Create(RECORDS, reshuffle=False)
        shards = seen(records | "Shards" >> WriteRecords(tmp_path / "a/part", num_shards=3))
        _ = records | "Gzip" >> WriteRecords(tmp_path / "b.gz", shard_name_template="")
        _ = records | "Zlib" >> WriteRecords(tmp_path / "b.deflate", shard_name_template="")
        nothing = p | "Nothing" >> beam.Create([])
        empty = seen(nothing | WriteRecords(tmp_path / "c", compression="zstd"))
    assert sorted(shards) == [f"{tmp_path}/a/part-0000{n}-of-00003" for n in range(3)]
    assert sorted(read_records(tmp_path / "a")) == RECORDS
    assert gzip.decompress((tmp_path / "b.gz").read_bytes()) == frames(RECORDS)
    # As TensorFlow does, this reads only the first stream of a file.
    assert zlib.decompress((tmp_path / "b.deflate").read_bytes()) == frames(RECORDS)
    assert Path(*empty).read_bytes().startswith(b"\x28\xb5")
    assert list(read_records(*empty)) == []
    assert counters(p, "Shards") == {"records_written": 50, "bytes_written": len(frames(RECORDS))}


def test_no_window_of_a_stream_overwrites_another(tmp_path):
    events = [TimestampedValue(record, time) for time, record in enumerate(RECORDS)]
    with streaming() as p:
        records = p | Stream().add_elements(events).advance_watermark_to_infinity()
        paths = seen(records | beam.WindowInto(FixedWindows(30)) | WriteRecords(tmp_path / "part"))
    assert len(set(paths)) == 2
    assert sorted(read_records(tmp_path)) == RECORDS
    late = records | "Late" >> beam.WindowInto(FixedWindows(30), allowed_lateness=1)
    with pytest.raises(OptionError, match="no trigger and no lateness"):
        _ = late | "Again" >> WriteRecords(tmp_path / "part")


def test_a_suffix_cannot_promise_a_compression_that_is_not_written(tmp_path):
    with pytest.raises(OptionError, match=r"as \.bz2"), batch() as p:
        _ = p | beam.Create(RECORDS) | WriteRecords(tmp_path / "part", file_name_suffix=".bz2")
