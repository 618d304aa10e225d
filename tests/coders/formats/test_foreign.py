import bz2
import io
import lzma
import tarfile
import zipfile

import pyarrow as pa
import pyarrow.feather
import pyarrow.orc
import pytest

import beamgauge as bg
from support.records import example
from support.tables import damage, read, values

CSV = b"a,b\n1,x\n"


def written(write):
    out = io.BytesIO()
    write(out)
    return out.getvalue()


def zipped(out):
    with zipfile.ZipFile(out, "w") as archive:
        archive.writestr("a.csv", CSV)


def tarred(out):
    with tarfile.open(fileobj=out, mode="w:gz") as archive:
        archive.addfile(tarfile.TarInfo("a_rather_long_name_for_a_file.csv"))


FILES = {
    "bzip2": bz2.compress(CSV),
    "xz": lzma.compress(CSV),
    "LZ4": pa.compress(CSV, "lz4", asbytes=True),
    "zip": written(zipped),
    "tar": written(tarred),
    "ORC": written(lambda out: pyarrow.orc.write_table(pa.table({"a": [1]}), out)),
    "Feather": written(lambda out: pyarrow.feather.write_feather(pa.table({"a": [1]}), out)),
}


@pytest.mark.parametrize("format_", ["auto", "parquet", "csv"])
@pytest.mark.parametrize("name", FILES)
def test_another_format_is_refused_by_its_name(tmp_path, name, format_):
    (tmp_path / "part").write_bytes(FILES[name])
    with pytest.raises(bg.DataError, match=f"part, .*the file is .*{name}"):
        read(tmp_path, format=format_)


@pytest.mark.parametrize("name", ["PARENT", "ORC", "BZh1"])
def test_a_header_may_start_as_a_signature_does(tmp_path, name):
    (tmp_path / "part").write_text(f"{name}\n1\n")
    assert values(read(tmp_path)) == {f"{name} INT": [1]}


def field(number, body):
    return bytes([number << 3 | 2, len(body)]) + body


@pytest.mark.parametrize(
    ("record", "name"),
    [
        (field(1, example(title="hat")) + field(2, example(query="cap")), "ExampleListWithContext"),
        (field(1, example(price=-1.5)), "ExampleListWithContext"),
        (b"\x09" + bytes(8) + field(3, b"brain.Event:2"), "TensorBoard"),
        (b"\x08\x07" + field(4, b"text"), "some other message"),
    ],
)
def test_records_of_another_message_are_refused_by_its_name(tmp_path, record, name):
    bg.write_records(tmp_path / "other", [record, record])
    bg.write_records(tmp_path / "sound", [b"", example(x=1) + field(9, b"unknown")])
    with pytest.raises(bg.DataError, match=f"other, offset 0: the records are .*{name}"):
        read(tmp_path)
    blocks = read(tmp_path, on_bad_record="skip")
    assert (values(blocks), damage(blocks)) == ({"x INT": [1]}, [(0, True)])
    assert list(bg.read_records(tmp_path / "other")) == [record, record]
