import gzip
import json
import math
import random

import pyarrow as pa
import pytest

from beamgauge import StatsOptions, generate_statistics
from beamgauge.coders.formats.tables import json as json_format
from beamgauge.core.errors import DataError
from support.tables import contents, damage, read, typed, values

NESTED = '{"a": 1, "s": {"x": [1.5, 2]}, "day": "2024-01-01"}\n{"a": null, "ok": true}\n'


@pytest.mark.parametrize(
    "content",
    [
        NESTED,
        "\ufeff" + NESTED.replace("\n", "\r\n\r\n"),
        NESTED[:-1],
        gzip.compress(NESTED.encode()),
    ],
)
def test_nested_fields_are_read_and_dates_stay_text(saved, content):
    assert contents(read(saved(content))) == {
        "a INT": [(0, 1)],
        "s.x FLOAT": [(0, 1.5), (0, 2)],
        "day BYTES": [(0, b"2024-01-01")],
        "ok INT": [(1, 1)],
    }


@pytest.mark.parametrize("between", [0, 40])
@pytest.mark.parametrize(
    ("first", "last", "expected"),
    [
        ("1", "2.5", {"a FLOAT": [1, 2.5]}),
        ("5.0", '"x"', {"a BYTES": [b"5", b"x"]}),
        ("true", '"7"', {"a BYTES": [b"true", b"7"]}),
        ("true", "2", {"a INT": [1, 2]}),
        ("[1]", '["x"]', {"a BYTES": [b"1", b"x"]}),
        ("1", "[2.5, 3]", {"a FLOAT": [1, 2.5, 3]}),
        ("[null]", "[null, 2]", {"a INT": [2]}),
        ('{"b": 1}', '{"b": 0.5, "c": 2}', {"a.b FLOAT": [1, 0.5], "a.c INT": [2]}),
    ],
)
def test_a_type_does_not_depend_on_where_a_chunk_ends(
    saved, small_chunks, between, first, last, expected
):
    path = saved(f'{{"a":{first}}}\n' + "{}\n" * between + f'{{"a":{last}}}\n')
    assert values(read(path)) == expected


def test_empty_lists_count_alike_in_every_chunk(saved, small_chunks):
    path = saved('{"a": []}\n' * 20 + '{"a": [1, 2]}\n')
    common = generate_statistics(path).datasets[0].features[0].num_stats.common_stats
    assert (common.num_non_missing, common.min_num_values, common.tot_num_values) == (21, 0, 2)


def test_a_row_with_a_misfit_goes_whole_to_the_other_kind(saved):
    path = saved('{"a": [1, 2]}\n{"a": [3, "x"]}\n{"a": [4.0]}\n')
    assert contents(read(path, typed(a="INT"))) == {
        "a INT": [(0, 1), (0, 2), (2, 4)],
        "a BYTES": [(1, b"3"), (1, b"x")],
    }


@pytest.mark.parametrize(
    "bad",
    [
        *('{"a": 2', "[2]", "null", " null", '{"a": 2} {"a": 2}', '{"a": 2,}', '{"a" 2}', "{a: 2}"),
        *(f'{{"new": 2, "a": {value}}}' for value in ("[1, [2]]", "[1, {}]", "[1,]", "02", "2.")),
        *(f'{{"a": {value}}}' for value in ("+2", "-", "tru", '"\\x"', '"\\u12"', '"\t"', "'a'")),
    ],
)
def test_a_bad_line_is_named_or_set_aside(saved, bad):
    path = saved(f'{{"a": 1}}\n{bad}\n{{"a": 3}}\n')
    with pytest.raises(DataError, match="part-0, row 1: "):
        read(path)
    blocks = read(path, on_bad_record="skip")
    assert (contents(blocks), damage(blocks)) == ({"a INT": [(0, 1), (2, 3)]}, [(1, False)])


def test_other_json_is_not_taken_for_csv(saved):
    with pytest.raises(DataError, match="row 0: JSON Lines has a whole object on each line"):
        read(saved('# Trips\n{"a": 1}\n'))


def lines(*objects):
    return "".join(f"{json.dumps(each)}\n" for each in objects)


def test_sparse_lines_are_parsed_in_portions_that_keep_their_rows(saved, monkeypatch):
    path = saved(lines(*({f"k{n}": n} for n in range(20))) + "bad\n" + lines({"k0": 21}))
    whole = read(path, on_bad_record="skip")
    monkeypatch.setattr(json_format, "_MOST_CELLS", 30)
    parts = read(path, on_bad_record="skip")
    assert (contents(parts), damage(parts)) == (contents(whole), [(20, False)])
    assert max(block.rows * len(block.columns) for block in parts) <= 42


@pytest.mark.parametrize(("start", "end"), [("[", "]"), ('{"a":', "}")])
def test_a_line_nested_ten_thousand_deep_is_unreadable(saved, start, end):
    path = saved(f'{{"a": 1}}\n{{"b": {start * 10_000}1{end * 10_000}}}\n{{"a": 3}}\n')
    with pytest.raises(DataError, match="row 1: the object is nested more than 100 deep"):
        read(path)
    assert contents(read(path, on_bad_record="skip")) == {"a INT": [(0, 1), (2, 3)]}


def test_what_is_inside_a_string_is_neither_nesting_nor_a_name(saved):
    inside = json.dumps(dict.fromkeys(map(str, range(9)))) + "[" * 200
    statistics = generate_statistics(saved(lines({"a": inside})), StatsOptions(max_features=3))
    assert statistics.datasets[0].features[0].string_stats.top_values[0].frequency == 1


def test_a_line_of_too_many_names_is_never_parsed(saved):
    path = saved(lines({"a": 1}, dict.fromkeys("abcd")))
    with pytest.raises(DataError, match="row 1: the object has more than 3 features"):
        generate_statistics(path, StatsOptions(max_features=3))


def test_too_many_names_are_refused_before_the_rest_is_looked_at(saved, small_chunks):
    path = saved(lines(*({f"k{n}": n} for n in range(100))) + "bad\n")
    with pytest.raises(DataError, match="part-0: there are more than 30 features"):
        generate_statistics(path, StatsOptions(max_features=30))


@pytest.mark.parametrize("content", ['[\n  {"a": 1},\n  {"a": 2}\n]', '[{"a": 1}, {"a": 2}]'])
def test_an_array_is_called_one(saved, content):
    with pytest.raises(DataError, match=r"row 0: JSON Lines has .*, but this is a JSON array"):
        read(saved(content))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r'"cut \ud83d"', {"a BYTES": ["cut \ufffd".encode()]}),
        (r'"\ude00\ud83d\ud83d\ude00"', {"a BYTES": ["\ufffd\ufffd😀".encode()]}),
        ('1, "\\u0061": 2', {"a INT": [2]}),
        ("-Infinity", {"a FLOAT": [-math.inf]}),
        ("1e99999", {"a FLOAT": [math.inf]}),
        ("[18446744073709551615, 1]", {"a BYTES": [b"18446744073709551615", b"1"]}),
        ("[18446744073709551615, 0.5]", {"a FLOAT": [2.0**64, 0.5]}),
    ],
)
def test_what_python_reads_is_read(saved, text, expected):
    assert values(read(saved(f'{{"a": {text}}}\n'))) == expected


def test_an_id_beside_a_float_keeps_its_digits(saved):
    path = saved(lines({"id": 2**53 + 1}, {"id": 2.0}))
    assert values(read(path, typed(id="INT"))) == {"id INT": [2**53 + 1, 2]}


def test_unlike_shapes_and_many_names_share_one_block(saved):
    shapes = ["a", ["b"], {"inner": 1}, [["c"]]]
    [block] = read(saved(lines(*({"x": shapes[n % 4], f"k{n}": n} for n in range(2000)))))
    found = {(c.kind.name, c.depth): len(c.rows) for c in block.columns_at(("x",))}
    assert found == {("BYTES", 1): 1000, ("STRUCT", 1): 500, ("BYTES", 2): 500}
    assert sum(len(column.rows) for column in block.columns) == 4500


def random_maker(draw, depth=0):
    """A function that draws values of one random type, and nulls."""
    kind = draw.randrange(4 if depth > 3 else 7)
    if kind == 4:
        item = random_maker(draw, depth + 1)
        make = lambda: [item() for _ in range(draw.randrange(3))]  # noqa: E731
    elif kind > 4:
        fields = {name: random_maker(draw, depth + 1) for name in draw.sample('ab"é', 2)}
        make = lambda: {n: fields[n]() for n in draw.sample(list(fields), 2)}  # noqa: E731
    else:
        make = [
            lambda: draw.randint(-(10 ** draw.randrange(19)), 10 ** draw.randrange(19)),
            lambda: draw.uniform(-1, 1) * 10.0 ** draw.randint(-30, 30),
            lambda: draw.random() < 0.5,
            lambda: "".join(draw.choices('xyz "\\/\n\0é€😀', k=draw.randrange(40))),
        ][kind]
    return lambda: None if draw.random() < 0.2 else make()


@pytest.mark.parametrize("seed", range(20))
def test_lines_are_read_as_python_and_arrow_read_them(saved, seed):
    draw = random.Random(seed)
    makers = {name: random_maker(draw) for name in "pqrs"}
    rows = [{name: make() for name, make in makers.items()} for _ in range(30)]
    style = {"ensure_ascii": seed % 2, "separators": draw.choice([(",", ":"), (" , ", "\t: ")])}
    path = saved("".join(f"{json.dumps(row, **style)}\n" for row in rows))
    assert read(path)[0].raw.to_pylist() == rows
    assert generate_statistics(path) == generate_statistics(pa.Table.from_pylist(rows))


@pytest.mark.parametrize("form", ["%s", "[%s]", '{"y": %s}'])
def test_a_string_that_makes_numbers_text_is_warned_of(saved, form):
    values = "1", "2.5", '"n/a"', "4"
    path = saved("".join(f'{{"x": {form % value}}}\n' for value in values))
    with pytest.warns(UserWarning, match="row 2: .* because of 'n/a' in 'x.*null for no value"):
        read(path)


def test_a_frame_that_pandas_wrote_by_column_is_warned_of(saved):
    with pytest.warns(UserWarning, match="row 0: this one record looks like a whole frame"):
        read(saved('{"a":{"0":1,"1":2},"b":{"0":"x","1":"y"}}'))
