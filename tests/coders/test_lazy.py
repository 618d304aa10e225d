import numpy as np
import pyarrow as pa
import pytest

from beamgauge import validate
from beamgauge.coders.lazy import take_rows

VIEW = pa.string_view()


@pytest.mark.parametrize(
    ("type_", "cell"),
    [
        (VIEW, "a"),
        (pa.binary_view(), b"a"),
        (pa.list_(VIEW), ["a", None]),
        (pa.list_(VIEW, 1), ["a"]),
        (pa.large_list(pa.struct({"name": VIEW})), [{"name": "a"}]),
    ],
    ids=str,
)
def test_rows_with_views_of_text_are_taken_and_keep_their_types(type_, cell):
    batch = pa.record_batch({"n": [0, 1, 2], "text": pa.array([None, None, cell], type_)})
    taken = take_rows(batch, np.array([2, 0]))
    assert (taken.schema, taken["text"].to_pylist()) == (batch.schema, [cell, None])
    failing = validate(pa.table(batch), checks=[{"row": "n < 2"}]).failing_rows()
    assert failing.to_pylist() == [{"n": 2, "text": cell}]
