import csv
import gzip
import io
import math
import random

import pytest

from beamgauge import StatsOptions, compute_profile, generate_statistics, validate
from beamgauge.coders.formats import choose_format
from beamgauge.coders.formats.format import Piece
from beamgauge.core import files
from beamgauge.core.errors import DataError, OptionError
from beamgauge.core.options import ReadOptions, Selection
from support.tables import contents, damage, read, typed, values

CLEAN = "id,fare,city\n1,2.5,Zürich\n2,,Oslo\n"
CONTENTS = {
    "id INT": [(0, 1), (1, 2)],
    "fare FLOAT": [(0, 2.5)],
    "city BYTES": [(0, "Zürich".encode()), (1, b"Oslo")],
}


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (CLEAN, {}),
        (CLEAN.rstrip(), {}),
        *((CLEAN.replace(",", delimiter), {}) for delimiter in ";\t|"),
        *((CLEAN.replace("\n", end), {}) for end in ("\r\n", "\r", "\r\r\n", ",\n", "\n,,\n \n")),
        ("\ufeff" + CLEAN, {}),
        ("\n\n" + CLEAN, {}),
        (CLEAN.replace(",", ", "), {}),
        ('\ufeff"id"," fare ","city"\n"1"," 2.5","Zürich"\n"2","","Oslo"\n', {}),
        (CLEAN.replace("\n2", "\nid,fare,city\n2"), {}),
        (gzip.compress(CLEAN.encode(), mtime=0), {}),
        (CLEAN.encode("utf-16"), {"encoding": "utf-16"}),
        (CLEAN.encode("cp1252"), {"encoding": "cp1252"}),
        (CLEAN.replace(",", ":"), {"delimiter": ":"}),
        (CLEAN.replace(",", "\t"), {"delimiter": "tab"}),
        ("Trips\n\n" + CLEAN, {"skip_rows": 2}),
        (CLEAN.partition("\n")[2], {"column_names": ["id", "fare", "city"]}),
        (CLEAN.replace(",", ";").replace(".", ","), {"decimal": ","}),
        (CLEAN.replace(",,", ",?,"), {"missing_values": ["?"]}),
        (CLEAN.replace(",,", ",NA,"), {}),
    ],
)
def test_a_file_as_people_save_it_reads_as_a_clean_one(saved, content, options):
    assert contents(read(saved(content), **options)) == CONTENTS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Trips\n\n" + CLEAN, "'Trips' looks like a title; give --skip-rows 2"),
        ("Trips,,\n" + CLEAN, "--skip-rows 1"),
        ("1,2.5,Oslo\n2,3.5,Rome\n", "looks like data.*--column-names"),
        ("a;b\n1;2\n2;2,5\n", "row 1: 'b' has numbers such as '2,5'.*--decimal ,"),
        ('a,b\n1,"1,234.5"\n', "--thousands ,"),
        ("a;b\n1;1 234,5\n", "--thousands"),
        (CLEAN.encode("cp1252"), "row 0: the text is not utf-8.*--encoding"),
        (CLEAN.encode("utf-16"), "--encoding"),
        (CLEAN + "3,4\n", "row 2: the row has 2 cells"),
        (CLEAN + '3,4,"Rome\n', "row 2: a quote is never closed"),
        (CLEAN + '3,4,"Rome\n4,5,"Bern"\n', "row 2: a quote is not closed on its line"),
        ("a,b,a\n1,2,3\n", "part-0: 2 columns are named 'a'"),
        (gzip.compress(CLEAN.encode(), mtime=0)[:-8], "row 2: the file is truncated"),
    ],
)
def test_what_is_wrong_or_in_doubt_is_named(saved, content, message):
    with pytest.raises(DataError, match=message):
        read(saved(content))


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("1 -2 +3 0", {"x INT": [1, -2, 3, 0]}),
        ("9223372036854775807 -9223372036854775808", {"x INT": [2**63 - 1, -(2**63)]}),
        ("9223372036854775808", {"x BYTES": [b"9223372036854775808"]}),
        ("9223372036854775808 0.5", {"x FLOAT": [2.0**63, 0.5]}),
        ("1 .5 2. 1e3 -inf 0.25", {"x FLOAT": [1, 0.5, 2, 1000, -math.inf, 0.25]}),
        ("1.5 NA 2.5 nan", {"x FLOAT": [1.5, 2.5]}),
        ("00501 02134 10001", {"x BYTES": [b"00501", b"02134", b"10001"]}),
        ("NO NA", {"x BYTES": [b"NO", b"NA"]}),
        *(
            (f"1 {odd}", {"x BYTES": [b"1", odd.encode()]})
            for odd in ["0x1F", "1e", "-", ".", "1_0"]
        ),
    ],
)
def test_a_column_is_int_then_float_then_text(saved, cells, expected):
    assert values(read(saved("\n".join(["x", *cells.split()])))) == expected


def test_floats_are_the_nearest_to_their_digits(saved):
    draw = random.Random(0)
    texts = [
        f"{draw.uniform(-1, 1) * 10 ** draw.randint(-30, 30):.{draw.randint(1, 25)}{form}}"
        for form in "efg" * 1000
    ]
    assert values(read(saved("\n".join(["x", *texts])))) == {"x FLOAT": list(map(float, texts))}


def test_a_stray_nul_does_not_make_a_file_binary(saved):
    assert values(read(saved(CLEAN + "3,,a\0b\n")))["city BYTES"][-1] == b"a\0b"


def test_large_floats_keep_their_deviation(saved):
    [feature] = generate_statistics(saved("t\n1700000001.5\n1700000003.5\n")).datasets[0].features
    assert feature.num_stats.std_dev == 1


def test_the_options_settle_what_a_comma_means(saved):
    path = saved("a;b\n1,234;x\n")
    assert values(read(path, decimal=","))["a FLOAT"] == [1.234]
    assert values(read(path, thousands=","))["a INT"] == [1234]
    assert values(read(path, decimal="."))["a BYTES"] == [b"1,234"]
    both = read(saved("a;b\n1.234,5;x\n"), decimal=",", thousands=".")
    assert values(both)["a FLOAT"] == [1234.5]


def test_markers_that_are_set_replace_the_usual_ones_in_every_column(saved):
    path = saved("a,b\n1,?\nNA,x\n")
    assert values(read(path, missing_values=["?"])) == {"a BYTES": [b"1", b"NA"], "b BYTES": [b"x"]}


def test_the_last_cell_of_the_last_file_decides_too(saved, small_chunks):
    saved("a,b\n" + "1,1\n" * 100)
    folder = saved("b,a\n" + "1,1\n" * 100 + "x,0.5\n").parent
    with pytest.warns(UserWarning, match="part-1, row 100: .* 'x' in 'b'"):
        found = values(read(folder))
    assert found == {"a FLOAT": [1] * 200 + [0.5], "b BYTES": [b"1"] * 200 + [b"x"]}


def test_a_schema_decides_and_each_misfit_keeps_its_row(saved):
    path = saved("zip,whole,n,code\n00501,2,4.0,007\n1,3,4.5,8\n2,4,many,9\n3,5,NA,10\n")
    found = contents(read(path, typed(zip="BYTES", whole="FLOAT", n="INT", code="INT")))
    assert found == {
        "zip BYTES": [(0, b"00501"), (1, b"1"), (2, b"2"), (3, b"3")],
        "whole FLOAT": [(0, 2), (1, 3), (2, 4), (3, 5)],
        "n INT": [(0, 4)],
        "n FLOAT": [(1, 4.5)],
        "n BYTES": [(2, b"many")],
        "code INT": [(0, 7), (1, 8), (2, 9), (3, 10)],
    }


def test_bad_rows_can_be_set_aside(saved):
    blocks = read(saved('a,b\n1,2\n3\n4,5,6\n7,8\n9,"'), on_bad_record="skip")
    assert contents(blocks)["a INT"] == [(0, 1), (3, 7)]
    assert damage(blocks) == [(1, False), (2, False), (4, True)]


@pytest.mark.parametrize("content", ["", "\n", "a,b", "a,b\n"])
def test_a_file_with_no_rows_is_still_counted(saved, content):
    blocks = read(saved(content), format="csv")
    assert [(block.rows, len(block.files)) for block in blocks] == [(0, 1)]


@pytest.mark.parametrize("seed", range(8))
def test_chunks_and_pieces_end_between_rows_whatever_is_quoted(saved, small_chunks, seed):
    draw, out = random.Random(seed), io.StringIO()
    texts = ["".join(draw.choices('ab,"\n\r é', k=draw.randint(1, 9))) for _ in range(60)]
    csv.writer(out).writerows([("n", "text"), *enumerate(texts)])
    [file] = files.find([saved("\ufeff" + out.getvalue())])
    format_ = choose_format([file], ReadOptions(), Selection(schema=typed(n="INT")))
    pieces = format_.cut(file, 7)
    assert len(pieces) == 7
    for blocks in format_.read([Piece(file)]), format_.read(pieces):
        assert contents(blocks) == {
            "n INT": [(n, n) for n in range(60)],
            "text BYTES": list(enumerate(text.encode() for text in texts)),
        }


@pytest.mark.parametrize(
    "options",
    [
        {"delimiter": "::"},
        {"encoding": "utf-9"},
        {"thousands": "."},
        {"skip_rows": -1},
        {"quote": "<<"},
        {"escape": ","},
    ],
)
def test_options_that_cannot_work_are_refused(options):
    with pytest.raises(OptionError, match=next(iter(options))):
        ReadOptions(**options)


TRIPS = "".join(f"{number},{number}.5,Oslo\n" for number in range(30))


@pytest.mark.parametrize("in_chunks", [False, True])
@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (TRIPS + "Total,450,\n", "row 30: .* because of 'Total' in 'id'\\."),
        ("no.,EUR,name\n" + TRIPS, "row 0: .* 'EUR' in 'fare', 'no.' in 'id'\\."),
        (TRIPS.replace("7.5", "?"), "row 7: .* '\\?' in 'fare'.*--missing-values"),
        (',"EUR",\n' + '1,"2,5",Oslo\n' * 30, "row 0: .* 'EUR' in 'fare'\\."),
    ],
)
def test_a_few_texts_that_make_numbers_text_are_named(saved, rows, cause, in_chunks, request):
    if in_chunks:
        request.getfixturevalue("small_chunks")
    with pytest.warns(UserWarning, match=cause) as caught:
        read(saved("id,fare,city\n" + rows))
    assert len(caught) == 1


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("cells", ["1 2 3 4 5 6 a b c d", "1 yes no yes"])
def test_a_column_of_text_may_hold_numbers_too(saved, cells):
    assert list(values(read(saved("\n".join(["x", *cells.split()]))))) == ["x BYTES"]


@pytest.mark.parametrize(
    ("cell", "options", "expected"),
    [
        (r'"say \"hi\", C:\\ \d"', {"escape": "\\"}, r'say "hi", C:\ \d'),
        ("C:\\", {"escape": "\\"}, "C:\\"),
        ('"C:\\"', {}, "C:\\"),
        ("'it''s, \"so\"'", {"quote": "'"}, 'it\'s, "so"'),
        ('"Big sale', {"quote": "none"}, '"Big sale'),
        ("a\\,b\\\nc", {"quote": "none", "escape": "\\"}, "a,b\nc"),
    ],
)
def test_the_quote_and_the_escape_can_be_given(saved, cell, options, expected):
    found = values(read(saved(f"note,id\n{cell},1\nplain,2\n"), **options))
    assert found == {"note BYTES": [expected.encode(), b"plain"], "id INT": [1, 2]}


@pytest.mark.parametrize("cell", [r'"say \"hi\" now"', r'"a\", b"', r'"12\""'])
def test_quotes_after_backslashes_ask_for_the_escape(saved, cell):
    with pytest.raises(DataError, match=r"row 0: .*give --escape '\\'"):
        read(saved(f"id,note\n1,{cell}\n2,plain\n"))


@pytest.mark.filterwarnings("error")
def test_stray_quotes_that_swallow_rows_are_warned_of(saved):
    path = saved('id\tnote\n1\t"Big sale\n2\tplain\n3\tsize 12"\n4\tok\n')
    with pytest.warns(UserWarning, match="row 0: quotes make one row of 3 lines.*--quote none"):
        read(path)
    assert values(read(path, quote="none"))["id INT"] == [1, 2, 3, 4]
    assert values(read(path, quote='"'))["id INT"] == [1, 4]


@pytest.mark.filterwarnings("error")
def test_a_row_of_delimiters_is_a_record_or_not_as_the_user_says(saved):
    path, schema = saved("a,b\n1,x\n,\n\n3,z\n"), typed(a="INT", b="BYTES")
    with pytest.warns(UserWarning, match="part-0: rows that have only delimiters.*--empty-rows"):
        read(path)
    [finding] = validate(compute_profile(path, StatsOptions(schema=schema)), schema).findings
    assert (finding.kind, finding.severity) == ("EMPTY_ROWS", "warning")
    assert "1 row" in finding.seen
    assert contents(read(path, empty_rows="skip"))["a INT"] == [(0, 1), (1, 3)]
    assert contents(read(path, empty_rows="keep"))["a INT"] == [(0, 1), (2, 3)]


@pytest.mark.parametrize("in_chunks", [False, True])
def test_a_row_over_the_limit_ends_its_file_wherever_chunks_end(saved, in_chunks, request):
    if in_chunks:
        request.getfixturevalue("small_chunks")
    path = saved("a,b\n1,x\n2," + "x" * 200 + "\n3,x\n")
    with pytest.raises(DataError, match="row 1: a row is over the limit of 100 bytes"):
        read(path, max_record_bytes=100)
    blocks = read(path, max_record_bytes=100, on_bad_record="skip")
    assert (values(blocks)["a INT"], damage(blocks)) == ([1], [(1, True)])


@pytest.mark.filterwarnings("error")
def test_files_with_unlike_headers_are_warned_of(saved):
    saved("k,c\n1,2\n")
    read(saved("c,k,added\n1,2,3\n").parent)
    with pytest.warns(UserWarning, match="part-0 has 'c', 'k', and only .*part-2 has 'p'"):
        read(saved("p,q\n1,2\n").parent)


def test_short_numbers_are_those_that_python_reads(saved):
    draw = random.Random(0)
    integers = [draw.randint(-(10**digits), 10**digits) for digits in [*range(11)] * 30]
    reals = [f"{n / 10 ** draw.randrange(5):.{draw.randrange(1, 6)}f}" for n in integers]
    rows = "".join(f"{a},{b}\n" for a, b in zip(integers, reals, strict=True))
    assert values(read(saved(f"a,b\n{rows}"))) == {
        "a INT": integers,
        "b FLOAT": [*map(float, reals)],
    }


@pytest.mark.filterwarnings("error")
def test_points_that_may_stand_between_thousands_are_warned_of(saved):
    path = saved("city;sold\r\nOslo;12\r\nRome;1.500\r\n")
    with pytest.warns(UserWarning, match="row 1: the point in 1.500 .* --thousands"):
        read(path)
    assert mean(path, decimal=",", thousands=".") == 756
    assert mean(path, decimal=".") == 6.75
    assert mean(saved("city;sold\nOslo;0.125\nRome;1.875\n")) == 1
    assert mean(saved("city,sold\nOslo,12\nRome,1.500\n")) == 6.75


def mean(path, **options):
    statistics = generate_statistics(path, read_options=ReadOptions(**options))
    return statistics.datasets[0].features[1].num_stats.mean


@pytest.mark.parametrize("padding", range(4))
def test_rows_before_a_bad_byte_are_whole_wherever_a_chunk_cuts_a_character(
    saved, small_chunks, padding
):
    for count in range(1, 30):
        path = saved(f"id,{'x' * padding}x\n".encode() + "1,€€€\n".encode() * count + b"2,\xff\n")
        found = contents(read(path, on_bad_record="skip"))[f"{'x' * padding}x BYTES"]
        assert found == [(row, "€€€".encode()) for row in range(count)]
