import pyarrow as pa

import beamgauge
from beamgauge.tfdv.utils import slicing_util

TABLE = pa.table({"f": pa.array([1.0, 0.1], pa.float32()), "n": [1, 2]})


def names(slicer):
    options = beamgauge.StatsOptions(slice_functions=[slicer])
    return [dataset.name for dataset in beamgauge.generate_statistics(TABLE, options).datasets[1:]]


def test_floats_name_slices_as_in_tfdv_only_under_its_import_path():
    both = {"f": None, "n": None}
    assert names(slicing_util.get_feature_value_slicer(both)) == [
        "f_0.10000000149011612_n_2",
        "f_1.0_n_1",
    ]
    assert names(slicing_util.get_feature_value_slicer({"f": [1.0]})) == ["f_1.0"]
    assert names(beamgauge.experimental_get_feature_value_slicer({"f": [1.0]})) == ["f_1"]


def test_slice_functions_run_on_a_batch():
    functions = [slicing_util.default_slicer, slicing_util.get_feature_value_slicer({"n": [2]})]
    found = slicing_util.generate_slices(TABLE.to_batches()[0], functions)
    assert [(name, len(rows)) for name, rows in found] == [("All Examples", 2), ("n_2", 1)]
