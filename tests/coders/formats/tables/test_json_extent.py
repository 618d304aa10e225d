import json

import pytest

from beamgauge import StatsOptions, generate_statistics
from beamgauge.coders.formats.tables import json_extent
from beamgauge.core.errors import DataError
from support.tables import contents, damage, read


def lines(*objects):
    return "".join(f"{json.dumps(each)}\n" for each in objects)


def test_sparse_lines_are_parsed_in_portions_that_keep_their_rows(saved, monkeypatch):
    path = saved(lines(*({f"k{n}": n} for n in range(20))) + "bad\n" + lines({"k0": 21}))
    whole = read(path, on_bad_record="skip")
    monkeypatch.setattr(json_extent, "_MOST_CELLS", 30)
    parts = read(path, on_bad_record="skip")
    assert (contents(parts), damage(parts)) == (contents(whole), [(20, False)])
    assert max(block.rows * len(block.columns) for block in parts) <= 36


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
