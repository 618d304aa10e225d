"""Stored violations are found by fingerprint, so those of release 47d65ac must never change."""

from dataclasses import dataclass
from pathlib import Path

from beamgauge import FeaturePath, load_schema
from beamgauge.checks.checklist import Checklist
from beamgauge.checks.constraints.constraint import Constraint
from beamgauge.checks.constraints.shapes import Shaped

HERE = Path(__file__).parent


def test_each_record_check_has_the_fingerprint_that_it_was_released_with():
    checklist = Checklist(load_schema(HERE / "every_record_check.pbtxt"), "SERVING")
    unexpected = checklist.for_unexpected([FeaturePath(["new"]), FeaturePath(["label"])])
    found = {c.fingerprint for c in checklist.constraints + unexpected if c.checks_records}
    pinned = (HERE / "fingerprints.txt").read_text().splitlines()
    assert pinned and [line for line in pinned if line.split()[0] not in found] == []


def test_renaming_a_class_or_a_field_leaves_its_fingerprint_alone():
    @dataclass(frozen=True)
    class Renamed(Constraint):
        values: int

        stored_as = "Shaped(path={path}, size={values})"

    assert Renamed(FeaturePath(["x"]), 3).fingerprint == Shaped(FeaturePath(["x"]), 3).fingerprint
