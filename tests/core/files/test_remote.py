"""What needs no server. `make test-stores` has the rest."""

import errno
import io
import os
import random
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from beamgauge import DataError, ReadOptions, compute_profile
from beamgauge.core.files.disk import Disk
from beamgauge.core.files.remote import streams

CONTENT = random.Random(0).randbytes(1 << 20)


def download(fetched, failures=0):
    def fetch(start, end):
        fetched.append(end - start)
        if len(fetched) <= failures:
            raise ConnectionResetError("reset")
        return CONTENT[start:end]

    return streams.Download("gs://a/b", len(CONTENT), fetch)


@pytest.mark.parametrize("room", [0, 50_000, 2 << 20])
def test_any_reads_give_the_files_bytes(room, monkeypatch):
    monkeypatch.setattr(streams, "_KEPT_BYTES", room)
    dice, stream, plain = random.Random(room), download([]), io.BytesIO(CONTENT)
    for _ in range(500):
        if dice.random() < 0.5:
            plain.seek(stream.seek(dice.randrange(len(CONTENT) + 100)))
        size = dice.choice([0, 1, 100, 5000, 70_000])
        assert (stream.read(size), stream.tell()) == (plain.read(size), plain.tell())
    assert stream.read() == plain.read()


def test_small_reads_in_a_row_take_few_requests_and_fetch_little_more():
    stream = download(fetched := [])
    for _ in range(5000):
        stream.read(100)
    assert len(fetched) < 40 and sum(fetched) <= 500_000 * 9 / 8


def test_a_request_is_tried_again_and_then_is_an_error(monkeypatch):
    monkeypatch.setattr(streams, "_FIRST_PAUSE", 0)
    assert download([], failures=5).read() == CONTENT
    with pytest.raises(DataError, match=r"^gs://a/b: cannot be read: reset"):
        download([], failures=6).read()


@pytest.mark.parametrize("bad_share", [0.5, 0.999])  # In a row group, and in the footer.
def test_a_failing_disk_is_not_damage_to_a_parquet_file(bad_share, tmp_path, monkeypatch):
    pq.write_table(pa.table({"n": range(200_000)}), path := tmp_path / "table")
    bad = int(path.stat().st_size * bad_share)

    class Failing(io.BytesIO):
        def read(self, size=-1):
            if self.tell() <= bad < self.tell() + size:
                raise OSError(errno.EIO, os.strerror(errno.EIO))
            return super().read(size)

    monkeypatch.setattr(Disk, "open", lambda _, name: Failing(Path(name).read_bytes()))
    with pytest.raises(DataError, match="table: cannot be read: Input/output error"):
        compute_profile(path, read_options=ReadOptions(on_bad_record="skip"))
