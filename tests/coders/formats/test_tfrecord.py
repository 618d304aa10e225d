import gzip
import io
import random
import zlib
from contextlib import contextmanager

import pytest

from beamgauge import DataError, ReadOptions, generate_statistics, read_records, write_records
from beamgauge.coders.formats import tfrecord
from beamgauge.coders.formats.compression import compress
from beamgauge.coders.formats.format import Piece
from beamgauge.core import files
from beamgauge.core.options import Selection
from support.records import example, frames

RECORDS = [example(n=number, text="x" * (number % 50)) for number in range(300)]


def reader(**options):
    return tfrecord.TFRecord(ReadOptions(**options), Selection())


def file_of(path, content):
    path.write_bytes(content)
    return files.File(str(path), len(content))


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(tfrecord, "BLOCK_BYTES", 1000)


def test_writes_what_others_would(tmp_path):
    records = [random.Random(size).randbytes(size) for size in range(70)]
    write_records(tmp_path / "plain", records)
    write_records(tmp_path / "gzip", records, "gzip")
    assert (tmp_path / "plain").read_bytes() == frames(records)
    assert gzip.decompress((tmp_path / "gzip").read_bytes()) == frames(records)


FORMS = {
    "plain": lambda data: data,
    "gzip": gzip.compress,
    "zlib": zlib.compress,
    "zstd": lambda data: compress(data, "zstd"),
    "gzip members": lambda data: b"".join(map(gzip.compress, [data[:777], b"", data[777:]])),
    "zstd frames": lambda data: compress(data[:777], "zstd") + compress(data[777:], "zstd"),
}


class Trickle(io.BytesIO):
    def read(self, size=-1):
        return super().read(min(size, 7))

    def readinto(self, buffer):
        return super().readinto(memoryview(buffer)[:7])


@pytest.mark.parametrize("form", FORMS)
def test_content_decides_however_the_bytes_arrive(form, tmp_path, monkeypatch):
    content = FORMS[form](frames(RECORDS))
    file_of(tmp_path / "data.gz", content)
    assert list(read_records(tmp_path)) == RECORDS
    monkeypatch.setattr(files, "reading", contextmanager(lambda _: iter([Trickle(content)])))
    assert list(read_records(tmp_path)) == RECORDS


@pytest.mark.parametrize("form", ["gzip", "zlib", "zstd"])
def test_a_stream_cut_anywhere_is_an_error(form, tmp_path):
    content = FORMS[form](frames(RECORDS[:3]))
    for size in range(4, len(content)):
        file_of(tmp_path / "data", content[:size])
        with pytest.raises(DataError, match="truncated"):
            list(read_records(tmp_path))


def test_a_plain_file_that_starts_as_gzip_does(tmp_path):
    records = [b"x" * 0x8B1F]
    file_of(tmp_path / "data", frames(records))
    assert list(read_records(tmp_path)) == records


@pytest.mark.parametrize("parts", [2, 3, 17, 400])
def test_pieces_hold_each_record_once_even_if_values_hold_frames(parts, tmp_path):
    records = [example(n=number, inner=frames(RECORDS[: number % 40])) for number in range(100)]
    file = file_of(tmp_path / "data", frames(records))
    pieces = reader().cut(file, parts)
    blocks = [block for piece in pieces for block in reader().read([piece])]
    assert [record for block in blocks for record in block.raw.tolist()] == records
    assert min(parts, 50) <= len(pieces) <= parts
    assert [started for block in blocks for started in block.files] == [file]
    assert sum(block.stored_bytes for block in blocks) == file.size


@pytest.mark.parametrize("parts", [1, 5])
def test_skipping_accounts_for_every_byte(parts, tmp_path):
    records = [*RECORDS[:100], b"\xff", *RECORDS[100:]]
    at = [len(frames(records[:number])) for number in (10, 11, 100, 200)]
    content = bytearray(frames(records))
    content[at[0] + 13] ^= 1
    content[at[3] + 2] ^= 1
    skipping = reader(on_bad_record="skip")
    pieces = skipping.cut(file_of(tmp_path / "data", content), parts)
    blocks = [block for piece in pieces for block in skipping.read([piece])]
    assert [r for b in blocks for r in b.raw.tolist()] == RECORDS[:10] + RECORDS[11:199]
    assert [(d.location.position, d.rest_of_file, d.end) for b in blocks for d in b.damage] == [
        (at[0], False, at[1]),
        (at[2], False, None),
        (at[3], True, len(content)),
    ]


def test_a_block_spans_small_files(tmp_path):
    small = [file_of(tmp_path / f"part-{n}", frames(RECORDS[n : n + 2])) for n in range(3)]
    [block] = reader().read(list(map(Piece, small)))
    assert (block.origins[3].file, block.origins[3].position) == (
        small[1].path,
        len(frames(RECORDS[1:2])),
    )


@pytest.mark.parametrize("form", ["plain", "gzip"])
def test_the_limit_on_record_size_can_be_raised(form, tmp_path):
    record = example(text="x" * 5000)
    pieces = [Piece(file_of(tmp_path / "data", FORMS[form](frames([RECORDS[0], record]))))]
    with pytest.raises(DataError, match=r"over the limit of 5,000.*--max-record-bytes"):
        list(reader(max_record_bytes=5000).read(pieces))
    assert sum(block.rows for block in reader(max_record_bytes=len(record)).read(pieces)) == 2


def test_a_file_of_no_known_format_is_told_which_there_are(tmp_path):
    (tmp_path / "noise").write_bytes(bytes(range(40)))
    with pytest.raises(DataError, match=r"not a TFRecord file.*CSV, plain or in gzip"):
        generate_statistics(tmp_path / "noise")


def test_wide_records_come_whole_in_larger_blocks(tmp_path, monkeypatch):
    file = file_of(tmp_path / "data", frames(RECORDS))
    narrow = list(reader().read([Piece(file)]))
    monkeypatch.setattr(tfrecord, "_WIDE", 1)
    wide = list(reader().read([Piece(file)]))
    assert len(wide) < 0.6 * len(narrow)
    assert [record for block in wide for record in block.raw.tolist()] == RECORDS
