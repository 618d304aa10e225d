from beamgauge import read_records
from beamgauge.coders.records import Records
from beamgauge.results.quarantine import shards


def test_a_shard_that_is_full_is_followed_by_another(tmp_path, monkeypatch):
    monkeypatch.setattr(shards, "_SHARD_BYTES", 200)
    writer, records = shards.ShardWriter(str(tmp_path), "passed"), [b"a" * 100] * 5
    for number, record in enumerate(records):
        writer.write(Records.of([record]), str(number))
    written = writer.close()
    assert [shard.records for shard in written] == [2, 2, 1]
    assert [record for shard in written for record in read_records(shard.staged)] == records
