"""What a new user gives the in-memory functions works, or is refused by name."""

import pyarrow as pa
import pytest

import beamgauge as bg
from support.schemas import schema_of

TABLE = pa.table({"x": [1, 7]})
SCHEMA = schema_of('feature { name: "x" type: INT int_domain { max: 5 } }')
SKIP = bg.ReadOptions(on_bad_record="skip")


def test_a_list_of_paths_is_read(tmp_path):
    for name in "abc":
        (tmp_path / name).write_text("x\n1\n")
    assert bg.compute_profile([tmp_path / "a", str(tmp_path / "b")]).num_records == 2


@pytest.mark.parametrize("make", [pa.table, pa.record_batch, lambda c: pa.table(c).to_pandas()])
def test_the_rows_of_any_table_are_validated(make):
    assert list(bg.RecordValidator(SCHEMA).validate_batch(make({"x": [1, 7]}))) == [1]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: bg.generate_statistics(TABLE, SCHEMA), "expected StatsOptions, not Schema"),
        (lambda: bg.generate_statistics("x", read_options={"a": 1}), "expected ReadOptions"),
        (lambda: bg.validate(None, SCHEMA), "expected a table, or RecordBatches, not NoneType"),
        (lambda: bg.validate(TABLE.to_pandas().x, SCHEMA), "expected a table, .* not Series"),
        (lambda: bg.validate(TABLE["x"], SCHEMA), "expected a table, .* not ChunkedArray"),
        (lambda: bg.RecordValidator(SCHEMA).validate(TABLE), "give a frame to validate_batch"),
        (lambda: bg.RecordValidator(SCHEMA).validate(TABLE.to_pandas().iloc[0]), "as a dict"),
        (lambda: bg.Profile.merged([TABLE]), "expected Profile, not Table"),
        (lambda: bg.ExampleDecoder("schema.pbtxt"), "expected Schema, not str"),
        (lambda: bg.RecordValidator(SCHEMA, rules=[{"feature": "x"}]), "expected Rule, not dict"),
        (lambda: bg.RecordValidator(SCHEMA, rules=iter([])), "not an iterator"),
        (lambda: bg.iter_batches([], SCHEMA, 1), "no file, folder or glob"),
        (lambda: bg.compute_profile(TABLE, read_options=SKIP), "read_options are for files"),
        (lambda: bg.Rule(severity="warn"), "severity is 'warn', not one of error, warning, note"),
        (lambda: bg.Rule(tolerance=5), "tolerance cannot be 5"),
    ],
)
def test_a_wrong_argument_is_named(call, message):
    with pytest.raises((TypeError, bg.OptionError), match=message):
        call()


def test_a_results_folder_is_not_a_schema(tmp_path):
    bg.write_schema_text(SCHEMA, tmp_path / "schema.pbtxt")
    with pytest.raises(bg.SchemaError, match=r"is a folder; .* such as .*/schema.pbtxt"):
        bg.load_schema(tmp_path)


def test_a_column_is_refused_where_its_name_is_wanted():
    with pytest.raises(bg.OptionError, match=r"label cannot be \[1, 7\]"):
        bg.audit(TABLE, label=TABLE.to_pandas().x)


def test_an_unknown_period_is_refused(tmp_path):
    with pytest.raises(bg.OptionError, match="period is 'daily', not one of hour, day, week"):
        bg.History(tmp_path, period="daily")


def test_a_schema_is_updated_from_a_table():
    assert bg.get_domain(bg.update_schema(SCHEMA, TABLE), "x").max == 7


def test_the_index_that_pandas_saves_in_csv_gets_a_warning(tmp_path):
    TABLE.to_pandas().to_csv(tmp_path / "x.csv")
    with pytest.warns(UserWarning, match=r"x.csv: .* read as 'column_1'.*index=False"):
        assert len(bg.infer_schema(tmp_path / "x.csv").feature) == 2
