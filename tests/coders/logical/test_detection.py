"""Logical types and exact values, from files and frames to columns."""

import json
import re
import warnings
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from google.protobuf import text_format
from tensorflow_metadata.proto.v0.schema_pb2 import Schema

from beamgauge.coders.formats.tables import chunks
from beamgauge.coders.logical.values import logical_values
from beamgauge.core.errors import DataError, OptionError
from beamgauge.core.options import ReadOptions
from support.tables import contents, read, typed, values

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

TABLE = {
    "flag": [True, None, False],
    "day": [date(2013, 1, 1), date(9999, 12, 31), None],
    "at": [datetime(2013, 1, 1, 10, tzinfo=UTC), None, datetime(2013, 1, 1, 0, 0, 0, 5, UTC)],
    "local": [datetime(2013, 1, 1, 10), datetime(2013, 1, 2), None],
    "clock": [time(1, 2, 3), None, time(23, 59)],
    "span": [timedelta(days=1, seconds=1.5), timedelta(hours=-1), None],
}


def typed_values(blocks):
    found = {}
    for column in (column for block in blocks for column in block.columns):
        found.setdefault(column.path[-1], []).extend(logical_values(column).to_pylist())
    return found


@pytest.fixture
def csv(tmp_path, monkeypatch):
    """Saves a column `x`, to be read in many small chunks."""
    monkeypatch.setattr(chunks, "CHUNK_BYTES", 61)

    def save(*cells):
        (tmp_path / "a.csv").write_text("".join(f'"{cell}"\n' for cell in ["x", *cells]))
        return tmp_path / "a.csv"

    return save


@pytest.mark.parametrize("form", ["frame", "parquet", "csv", "jsonl", "text"])
def test_a_table_means_the_same_in_every_form(tmp_path, form):
    frame, data = pd.DataFrame(TABLE), tmp_path / "table"
    if form == "parquet":
        pq.write_table(pa.table(TABLE), data)
    elif form == "csv":
        frame.to_csv(data, index=False, na_rep="NA")
    elif form == "jsonl":
        rows = pa.table(TABLE).to_pylist()
        spelt = lambda v: (pd.Timedelta(v) if isinstance(v, timedelta) else v).isoformat()  # noqa: E731
        data.write_text("".join(json.dumps(row, default=spelt) + "\n" for row in rows))
    else:
        data = frame if form == "frame" else frame.map(str, na_action="ignore")
    assert typed_values(read(data)) == {
        n: [v for v in c if v is not None] for n, c in TABLE.items()
    }


@pytest.mark.parametrize(
    ("cell", "last", "meaning"),
    [
        ("2024/04/03", "2024/04/03", date(2024, 4, 3)),
        ("03.04.2024", "03.04.2024", date(2024, 4, 3)),
        ("3 Apr 2024", "1 May 2024", date(2024, 4, 3)),
        ("April 3, 2024", "May 1, 2024", date(2024, 4, 3)),
        ("03/04/2024", "13/04/2024", date(2024, 4, 3)),
        ("03/04/2024", "04/13/2024", date(2024, 3, 4)),
        ("3/4/2024 1:30 PM", "4/13/2024 9:00 AM", datetime(2024, 3, 4, 13, 30)),
        ("2024-04-03", "2024-02-30", b"2024-04-03"),
        ("2024-04-03", "soon", b"2024-04-03"),
        ("true", "maybe", b"true"),
    ],
)
def test_the_whole_input_decides_what_text_means(csv, cell, last, meaning):
    warnings.filterwarnings("ignore", ".*not as dates")
    assert typed_values(read(csv(*[cell] * 20, last)))["x"][:20] == [meaning] * 20


@pytest.mark.parametrize("cell", ["03/04/2024", "03-04-2024 10:00", "25/12/24"])
def test_a_date_is_never_guessed(csv, cell):
    with pytest.warns(UserWarning, match="row 0: 'x' is read as text.*--date-format '%d"):
        assert typed_values(read(csv(cell))) == {"x": [cell.encode()]}


def test_a_block_alone_does_not_tell_days_from_months():
    assert typed_values(read(pa.table({"x": ["13/04/2024"]}))) == {"x": [b"13/04/2024"]}


@pytest.mark.parametrize(
    ("cell", "date_format", "meaning"),
    [
        ("03/04/2024", "%d/%m/%Y", date(2024, 4, 3)),
        ("03/04/24 10:00", "%m/%d/%y", datetime(2024, 3, 4, 10)),
        ("20240403", "%Y%m%d", date(2024, 4, 3)),
        ("03042024", "%d%m%Y", date(2024, 4, 3)),
    ],
)
def test_the_user_or_the_schema_can_say_the_format(csv, cell, date_format, meaning):
    [block] = read(csv(cell), date_format=date_format)
    assert typed_values([block]) == {"x": [meaning]}
    schema = typed(x="BYTES")
    schema.feature[0].time_domain.string_format = block.columns[0].logical_type.format
    assert typed_values(read(csv(cell), schema)) == {"x": [meaning]}


def test_a_date_format_that_is_of_no_use_is_named(csv):
    with pytest.warns(UserWarning, match="no column has all its values in the date format"):
        read(csv("2024-01-31"), date_format="%d/%m/%Y")
    for faulty in "dd/mm/yyyy", "%d/%Q/%Y", "%d/%M/%Y":
        with pytest.raises(OptionError, match="date_format cannot be"):
            ReadOptions(date_format=faulty)


@pytest.mark.parametrize(
    "cell", ["1 804.50", "1\u00a0804.50", "1'804", "12.5 kg", "12%", "$1,200", "5 €", "(5)", "−5"]
)
def test_numbers_in_a_form_that_is_not_read_are_named(csv, cell):
    named = f"row 30: 'x' is read as text, since its numbers .* {re.escape(repr(cell))}"
    with pytest.warns(UserWarning, match=named):
        assert list(values(read(csv(*range(30), cell)))) == ["x BYTES"]


@pytest.mark.parametrize("cells", [["040", "511", "531", "140"], ["12A", "14B"], ["N1", "N2"]])
def test_codes_are_text_with_no_warning(csv, cells):
    assert values(read(csv(*cells))) == {"x BYTES": [cell.encode() for cell in cells]}


@pytest.mark.parametrize("type_", [pa.uint64(), pa.decimal128(38, 0), None])
def test_ids_beyond_int64_are_text_in_all_the_input(tmp_path, csv, type_):
    ids = [*range(30), 2**63 + 5]
    if type_ is None:
        forms = [csv(*ids), pd.DataFrame({"x": ids})]
    else:
        table = pa.table({"x": pa.chunked_array([ids[:30], ids[30:]], type_)})
        pq.write_table(table, tmp_path / "a.parquet", row_group_size=10)
        forms = [table, tmp_path / "a.parquet"]
    for data in forms:
        assert values(read(data)) == {"x BYTES": [str(n).encode() for n in ids]}
        assert values(read(data, typed(x="FLOAT"))) == {"x FLOAT": list(map(float, ids))}
        assert values(read(data, typed(x="INT"))) == {"x INT": ids[:30], "x FLOAT": [2.0**63]}


def test_python_integers_of_any_length_are_exact():
    assert values(read(pd.DataFrame({"x": [10**30]}))) == {"x BYTES": [str(10**30).encode()]}


def test_whole_numbers_become_integers_without_rounding(csv):
    cells = ["9007199254740997.00", "9007199254740997.50"]
    for data in csv(*cells), pa.table({"x": list(map(Decimal, cells))}):
        assert contents(read(data, typed(x="INT"))) == {
            "x INT": [(0, 9007199254740997)],
            "x FLOAT": [(1, 9007199254740997.5)],
        }


def test_far_times_never_wrap(tmp_path):
    far = [datetime(9999, 12, 31), datetime(1500, 1, 1)]
    path = tmp_path / "a.parquet"
    pq.write_table(
        pa.table({"x": far}), path, use_deprecated_int96_timestamps=True, store_schema=False
    )
    assert typed_values(read(path)) == {"x": far}
    with pytest.raises(DataError, match="column 'x' of type timestamp"):
        read(pa.table({"x": pa.array([2**60], pa.timestamp("s"))}))


def test_files_of_dates_and_of_timestamps_come_to_one_unit(tmp_path):
    pq.write_table(pa.table({"x": [date(2013, 1, 1)]}), tmp_path / "a.parquet")
    pq.write_table(pa.table({"x": [datetime(2013, 1, 2, 10)]}), tmp_path / "b.parquet")
    assert typed_values(read(tmp_path)) == {"x": [datetime(2013, 1, 1), datetime(2013, 1, 2, 10)]}


def test_a_schema_judges_the_mixed_cells_of_a_frame():
    frame = pd.DataFrame({"x": [1, "oops", None, 2.5]})
    assert contents(read(frame, typed(x="INT"))) == {
        "x INT": [(0, 1)],
        "x FLOAT": [(3, 2.5)],
        "x BYTES": [(1, b"oops")],
    }


@pytest.mark.parametrize("how", ["disabled", "not allowed"])
def test_a_column_that_is_not_wanted_cannot_stop_a_run(csv, how):
    stage = "lifecycle_stage: DISABLED" if how == "disabled" else "type: INT"
    schema = text_format.Parse(f'feature {{ name: "x" {stage} }}', Schema())
    only = None if how == "disabled" else frozenset([("y",)])
    odd = pa.array([(1, 2, 3)], pa.month_day_nano_interval())
    for data in (
        pa.table({"x": odd, "y": [7]}),
        pa.table([[1], [2], [7]], ["x", "x", "y"]),
        pd.DataFrame({"x": [object()], "y": [7]}),
    ):
        assert values(read(data, schema, only))["y INT"] == [7]
    assert read(csv("7,25"), schema, only)[0].rows == 1


@pytest.fixture(params=["csv", "jsonl"])
def text_table(request, tmp_path, monkeypatch):
    """Writes a column x, which is read in several chunks."""
    monkeypatch.setattr(chunks, "CHUNK_BYTES", 200)

    def write(*values):
        if request.param == "csv":
            lines = ["x,k", *(f"{value},a" for value in values)]
        else:
            lines = [json.dumps({"x": value}) for value in values]
        (tmp_path / "table").write_text("\n".join(lines))
        return tmp_path / "table"

    return write


@pytest.mark.parametrize("dates", [1, 40])
def test_dates_among_timestamps_are_midnights(text_table, dates):
    found = typed_values(read(text_table(*["2024-01-31"] * dates, "2024-01-31 10:00")))["x"]
    assert found == [datetime(2024, 1, 31)] * dates + [datetime(2024, 1, 31, 10)]


@pytest.mark.parametrize("good", ["2024-01-31", "2024-01-31T10:00Z", "31/01/2024"])
@pytest.mark.parametrize("bad", ["2024-02-30", "0000-00-00", "unknown"])
@pytest.mark.parametrize("row", [0, 20])
def test_a_value_that_makes_dates_text_is_warned_of(text_table, good, bad, row):
    with pytest.warns(UserWarning, match=f"row {row}: 'x' is read as text .* because of '{bad}'"):
        read(text_table(*[good] * row, bad, *[good] * 20))


@pytest.mark.parametrize("long", [2**53 + 1, -(2**63), 2**64 - 1])
@pytest.mark.parametrize("between", [0, 60])
def test_long_integers_are_not_rounded_in_silence(text_table, long, between):
    read(text_table(long, *[7] * between, 2))
    read(text_table(1e300, *[7] * between, 0.5))
    with pytest.warns(UserWarning, match="'x' .* FLOAT, which rounds"):
        read(text_table(long, *[7] * between, 2.0))
