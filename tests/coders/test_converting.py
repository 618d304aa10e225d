import pyarrow as pa
import pytest

from beamgauge import DataError, ReadOptions, RecordValidator
from beamgauge.coders.converting import Rejected, selection_for, to_batches, to_blocks
from beamgauge.coders.reading import read_blocks
from beamgauge.core.kinds import Kind
from support.pipelines import rows
from support.schemas import schema_of

SCHEMA = schema_of('feature { name: "n" type: INT } feature { name: "zip" type: BYTES }')


def test_a_tables_batches_have_the_schemas_columns_and_kinds(tmp_path):
    (tmp_path / "t.csv").write_text("zip,other,n\n501,a,1\n502,b,many\n503,c,3\n")
    [block] = read_blocks([tmp_path / "t.csv"], ReadOptions(), selection_for(SCHEMA))
    first, rejected, last = to_batches(block, SCHEMA, None, lenient=True)
    assert rows([first, last]) == [{"n": 1, "zip": "501"}, {"n": 3, "zip": "503"}]
    assert isinstance(rejected, Rejected)
    assert rejected.element == block.origins[1]
    with pytest.raises(DataError, match="feature 'n' is BYTES, but INT is expected"):
        list(to_batches(block, SCHEMA, None, lenient=False))


def test_whole_numbers_in_a_flat_column_pass_as_integers():
    batch = pa.record_batch({"n": [4.0] * 70_000 + [4.5]})
    blocks = to_blocks(batch[:3], selection_for(SCHEMA), lenient=False)
    assert [column.kind for block in blocks for column in block.columns] == [Kind.INT]
    assert list(RecordValidator(SCHEMA).validate_batch(batch)) == [70_000]
