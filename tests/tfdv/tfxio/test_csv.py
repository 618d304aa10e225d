import apache_beam as beam
import pytest

from beamgauge import DataError
from beamgauge.tfdv import tfxio
from support.pipelines import batch, rows, seen
from support.schemas import schema_of


def test_all_batches_have_the_types_that_the_whole_file_needs(tmp_path):
    (tmp_path / "in.csv").write_text('n,x,s,e\n1,2,3,\n\n4,5.5,"a,b",\n')
    source = tfxio.CsvTFXIO(str(tmp_path / "in.csv"), list("nxse"), skip_header_lines=1)
    with batch() as pipeline:
        batches = seen(pipeline | source.BeamSource(batch_size=1))
    assert batches[0].schema == batches[1].schema
    assert rows(batches) == [
        {"n": [1], "x": [2.0], "s": [b"3"], "e": None},
        {"n": [4], "x": [5.5], "s": [b"a,b"], "e": None},
    ]


def test_a_cell_may_hold_several_values_and_a_blank_line_may_be_a_record():
    source = tfxio.BeamRecordCsvTFXIO(
        "text", ["a", "b"], ",", False, multivalent_columns=["b"], secondary_delimiter="|"
    )
    with batch() as pipeline:
        lines = pipeline | beam.Create([b"x,1|2", b"", b"y,"], reshuffle=False)
        batches = seen(lines | source.BeamSource())
    assert rows(batches) == [
        {"a": [b"x"], "b": [1, 2]},
        {"a": None, "b": None},
        {"a": [b"y"], "b": None},
    ]


def test_a_cell_that_does_not_fit_the_schema_is_named(tmp_path):
    (tmp_path / "in.csv").write_text("1,a\noops,b\n")
    schema = schema_of('feature { name: "n" type: INT }')
    source = tfxio.CsvTFXIO(tmp_path / "in.csv", ["n", "s"], schema=schema)
    assert source.ArrowSchema().names == ["n"]
    with pytest.raises(DataError, match="column 'n' is INT in the schema, but holds 'oops'"):
        list(source.RecordBatches(tfxio.RecordBatchesOptions(2, num_epochs=1)))
