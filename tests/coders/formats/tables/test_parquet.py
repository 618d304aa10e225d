import gzip
import io

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from pyarrow.parquet import encryption

from beamgauge import StatsOptions, generate_statistics
from beamgauge.coders.formats import choose_format
from beamgauge.coders.formats.tables import row_groups
from beamgauge.core import files
from beamgauge.core.errors import DataError
from beamgauge.core.kinds import Kind
from beamgauge.core.options import ReadOptions, Selection
from beamgauge.core.paths import FeaturePath
from support.tables import contents, damage, read, typed, values

COUNTING = {"n INT": [(n, n) for n in range(100)]}


def parquet(**columns):
    out = io.BytesIO()
    pq.write_table(pa.table(columns), out, row_group_size=10, write_page_checksum=True)
    return out.getvalue()


@pytest.mark.parametrize("pieces", [2, 3, 50])
def test_pieces_are_row_groups_and_hold_each_row_once(saved, pieces):
    [file] = files.find([saved(parquet(n=range(100)))])
    format_ = choose_format([file], ReadOptions(), Selection())
    cut = format_.cut(file, pieces)
    blocks = list(format_.read(cut))
    assert (len(cut), contents(blocks)) == (min(pieces, 10), COUNTING)
    assert [found for block in blocks for found in block.files] == [file]


def test_a_file_is_cut_at_the_row_group_nearest_its_middle(saved):
    [file] = files.find([saved(parquet(n=range(21)))])
    cut = choose_format([file], ReadOptions(), Selection()).cut(file, 2)
    assert [piece.first_row for piece in cut] == [0, 10]


def test_a_compressed_file_is_read(saved):
    assert contents(read(saved(gzip.compress(parquet(n=range(100)))))) == COUNTING


def test_files_of_ints_and_of_floats_make_one_float_column(saved):
    saved(parquet(n=[1]))
    saved(b"")
    saved(parquet(n=pa.array([None], pa.string())))
    assert values(read(saved(parquet(n=[2.5])).parent)) == {"n FLOAT": [1, 2.5]}


def test_whole_numbers_pass_as_either_but_text_is_no_number(saved):
    path = saved(parquet(i=[[1], None], f=[4.0, 4.5], s=["5", None]))
    assert contents(read(path, typed(i="FLOAT", f="INT", s="INT"))) == {
        "i FLOAT": [(0, 1)],
        "f INT": [(0, 4)],
        "f FLOAT": [(1, 4.5)],
        "s BYTES": [(0, b"5")],
    }


def test_columns_outside_an_allow_list_are_not_read(saved):
    path = saved(parquet(a=[1], b=["x"], __index_level_0__=[7]))
    [block] = read(path, only=frozenset([FeaturePath(["a"])]))
    assert (values([block]), block.passed_over) == ({"a INT": [1]}, (("b",),))
    assert block.raw["b"].null_count == 1


def test_a_damaged_row_group_is_named_or_set_aside(saved):
    content = bytearray(parquet(n=range(100)))
    content[pq.read_metadata(io.BytesIO(content)).row_group(3).column(0).data_page_offset - 3] ^= 1
    with pytest.raises(DataError, match="row 30: the row group that ends at row 39 is damaged"):
        read(path := saved(bytes(content)))
    blocks = read(path, on_bad_record="skip")
    assert values(blocks) == {"n INT": [*range(30), *range(40, 100)]}
    assert damage(blocks) == [(30, True)]


def test_a_truncated_file_is_named(saved):
    with pytest.raises(DataError, match="part-0, row 0: the file is truncated"):
        read(saved(parquet(n=range(100))[:-20]))


def test_mixed_formats_are_refused(saved):
    saved(parquet(n=[1]))
    with pytest.raises(DataError, match=r"mixes formats: .*part-0 is parquet, .*part-1 is csv"):
        read(saved("n\n1\n").parent)


def test_rows_are_counted_by_row_group_whatever_the_footer_says(saved):
    content = parquet(n=range(6))
    total = b"\x16\x0c\x19\x1c"  # Thrift for 6 rows, and then a list of one row group.
    content = content.replace(total, b"\x16\x00\x19\x1c")
    assert pq.read_metadata(io.BytesIO(content)).num_rows == 0
    assert values(read(saved(content))) == {"n INT": list(range(6))}


LONG = pa.array(["a" * 2000, "b" * 2000, None] * 100)


@pytest.mark.parametrize(
    "column",
    [
        LONG,
        LONG.cast(pa.large_string()),
        LONG.cast(pa.binary()),
        LONG.dictionary_encode(),
        pa.LargeListArray.from_arrays(range(0, 301, 3), LONG),
        pa.FixedSizeListArray.from_arrays(pa.array(["a" * 2000] * 300), 3),
        pa.StructArray.from_arrays([LONG], ["inner"]),
        pa.MapArray.from_arrays(range(301), ["key"] * 300, LONG),
    ],
    ids=lambda column: str(column.type),
)
def test_a_block_is_bounded_however_well_its_dictionary_packs_it(tmp_path, monkeypatch, column):
    monkeypatch.setattr(row_groups, "BLOCK_BYTES", 20_000)
    pq.write_table(pa.table({"text": column}), tmp_path / "part")
    blocks = read(tmp_path)
    texts = [c.values for block in blocks for c in block.columns if c.kind == Kind.BYTES]
    assert max(text.offsets[-1] - text.offsets[0] for text in texts) <= 41_000
    assert pa.Table.from_batches([block.raw for block in blocks]) == pq.read_table(tmp_path)


@pytest.mark.parametrize("type_", [pa.string_view(), pa.list_(pa.string_view()), pa.json_()])
def test_views_and_extensions_keep_their_types(saved, type_):
    [block] = read(saved(parquet(text=pa.array([None], type_))))
    assert block.raw["text"].type == type_


class Keys(encryption.KmsClient):
    def __init__(self, _):
        super().__init__()

    def wrap_key(self, key, _):
        return key.hex()


def encrypted(plaintext_footer):
    settings = encryption.EncryptionConfiguration(
        footer_key="f", column_keys={"c": ["secret"]}, plaintext_footer=plaintext_footer
    )
    keys = encryption.CryptoFactory(Keys).file_encryption_properties(
        encryption.KmsConnectionConfig(), settings
    )
    out = io.BytesIO()
    pq.write_table(pa.table({"n": [1], "secret": [2]}), out, encryption_properties=keys)
    return out.getvalue()


@pytest.mark.parametrize("format_", ["auto", "parquet"])
@pytest.mark.parametrize("plaintext_footer", [False, True])
def test_encryption_is_named(saved, plaintext_footer, format_):
    with pytest.raises(DataError, match=r"part-0, .*encrypted"):
        read(saved(encrypted(plaintext_footer)), format=format_)


def test_the_plain_columns_of_an_encrypted_file_can_be_read(saved):
    blocks = read(saved(encrypted(True)), only=frozenset([FeaturePath(["n"])]))
    assert values(blocks) == {"n INT": [1]}


@pytest.mark.parametrize("options", [{}, {"slices": ["w"]}, {"weight_feature": "w"}])
def test_counting_by_index_gives_the_statistics_of_counting_strings(tmp_path, options):
    texts = ["", "é", None, "x" * 300, "é", "abcdefghijklmnopq"] * 20
    table = pa.table({"text": texts, "inner": [{"text": t} for t in texts], "w": [1, 2, 3] * 40})
    pq.write_table(table, tmp_path / "part", row_group_size=50)
    options = StatsOptions(**options)
    assert read(tmp_path)[0].column(("text",), Kind.BYTES).tally
    assert generate_statistics(tmp_path, options) == generate_statistics(table, options)
