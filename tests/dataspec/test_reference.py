"""Against ydf's own dataspecs. We differ only in the ways that docs/dataspec.md names."""

import json
from fnmatch import fnmatchcase
from pathlib import Path

import numpy as np
import pytest

from beamgauge import BeamgaugeError, infer_dataspec
from support.dataspecs import dataspec, differences, fields, guide
from support.records import frames

DATA = {
    "adult_train": "data/adult/adult_train.recordio.gz",
    "toy": "reference/dataspec/toy.tfe-tfrecord-*",
    "mixed": "reference/dataspec/mixed.tfrecord",
}
DEVIATION = "x.numerical.standard_deviation"

# For each case that differs: the kinds of difference, the fields that they may touch, and what we
# give instead.
DIFFERENT = {
    "numerical_float32_rounding": ("Exact deviation", DEVIATION, {DEVIATION: 2}),
    "numerical_square_overflows": (
        "Exact deviation",
        DEVIATION,
        {DEVIATION: pytest.approx(np.float32([1e20, 2e20, 3e20]).astype(float).std())},
    ),
    "late_boolean_value": (
        "All rows",
        "x.type x.boolean.* x.numerical.*",
        {"x.type": "NUMERICAL", "x.numerical.max_value": 9},
    ),
    "late_column": ("All rows", "order x.*", {"x.numerical.mean": 9, "x.count_nas": "2"}),
    "statistics_row_limit": (
        "All rows",
        "created_num_rows x.numerical.*",
        {"created_num_rows": "3", "x.numerical.mean": 5},
    ),
    "zero_one_is_boolean": ("Mixed kinds", "x.dtype", {"x.dtype": "DTYPE_FLOAT32"}),
    "vector_with_no_kind": (
        "No kind is missing",
        "order unstackeds x.* x__*",
        {"order": ["x__00000", "x__00001"], "x__00001.count_nas": "1"},
    ),
    "csv_detection": (
        "Tables",
        "order s.type s.categorical.* f.type f.numerical.* f.boolean.* m.count_nas m.categorical.*",
        {"order": list("fmnstz"), "s.type": "CATEGORICAL", "f.type": "BOOLEAN"}
        | {"m.categorical.number_of_unique_values": "4"},
    ),
    # ydf fails on these.
    "csv_number_lists": ("Tables", "*", {"s.categorical.number_of_unique_values": "3"}),
    "csv_late_text": ("All rows", "*", {"x.type": "CATEGORICAL"}),
}


@pytest.mark.parametrize("name", DATA)
@pytest.mark.parametrize("how", ["default", "guided"])
def test_reference_dataspecs(shared, name, how):
    folder = shared / "reference/dataspec"
    ours = infer_dataspec(
        shared / DATA[name], folder / f"{name}.guide.pbtxt" if how == "guided" else None
    )
    theirs = dataspec((folder / f"{name}.{how}.dataspec.pbtxt").read_text())
    # The squares of only these need more digits than a float32 has.
    large = ["fnlwgt", "capital_gain"] if name == "adult_train" else []
    assert differences(ours, theirs) == {f"{c}.numerical.standard_deviation" for c in large}
    assert differences(ours, theirs, deviation=1e-7) == set()


@pytest.mark.filterwarnings("ignore:the guide '' matches no column")
def test_edge_cases(shared, tmp_path):
    lines = (shared / "reference/dataspec/edge_cases.jsonl").read_text().splitlines()
    cases = [json.loads(line) for line in lines]
    assert DIFFERENT.keys() < {case["name"] for case in cases}
    for case in cases:
        name, path = case["name"], tmp_path / case["name"]
        records = map(bytes.fromhex, case.get("records_hex", ()))
        path.write_bytes(case.get("csv", "").encode() + frames(records))
        if case.get("error") and name not in DIFFERENT:
            with pytest.raises(BeamgaugeError):
                infer_dataspec(path, guide(case["guide"]))
            continue
        ours = infer_dataspec(path, guide(case["guide"]))
        found = differences(ours, dataspec(case.get("dataspec", "")))
        _, touched, instead = DIFFERENT.get(name, ("", "", {}))
        assert bool(found) == (name in DIFFERENT), (name, found)
        assert {p for p in found if not any(fnmatchcase(p, t) for t in touched.split())} == set()
        assert {path: fields(ours).get(path) for path in instead} == instead, name


def test_the_manual_names_each_kind_of_difference():
    manual = (Path(__file__).parents[2] / "docs/dataspec.md").read_text()
    assert {kind for kind, _, _ in DIFFERENT.values() if f"| {kind} |" not in manual} == set()
