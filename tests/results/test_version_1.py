"""Results folders that release 47d65ac wrote, beside their data. They are never written anew.

train and today were made with --slice country --weight-feature w; today against train's suggested
schema, with --previous train --quarantine --id-feature id --on-bad-record skip. tuesday was
validated against monday's schema, with --hide-values zip.
"""

import json
import shutil
from pathlib import Path

import pytest
from msgspec import structs

from beamgauge import Profile, StatsOptions, ValidationResult, load_schema, load_statistics
from support.reports import Embedded
from support.statistics import assert_alike

SCHEMAS = {"today": "train/schema.suggested.pbtxt", "tuesday": "monday/schema.pbtxt"}


@pytest.fixture(autouse=True)
def released(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(Path(__file__).with_name("version_1"), tmp_path / "copy"))


def records_at_fault(result):
    return {
        (f.slice, f.path, f.kind): (f.records, f.locations, f.ids, f.values)
        for f in result.findings
        if f.locations
    }


@pytest.mark.parametrize("folder", ["train", "today", "monday", "tuesday"])
def test_a_profile_gives_the_statistics_stored_beside_it(folder):
    options = StatsOptions(schema=load_schema(SCHEMAS[folder]) if folder in SCHEMAS else None)
    assert_alike(Profile.load(f"{folder}/profile.bin").statistics(options), load_statistics(folder))


def test_stored_record_checks_still_name_their_records(cli):
    stored = ValidationResult.from_json(Path("today/anomalies.json").read_text())
    flags = "--schema", SCHEMAS["today"], "--previous", "train", "--json"
    status, out, _ = cli("validate", "--from", "today", *flags)
    result = ValidationResult.from_json(json.dumps(json.loads(out)["results"][0]["result"]))
    assert status == 1 and result.set_aside == stored.set_aside
    assert result.drift == [
        structs.replace(drift, chance=pytest.approx(drift.chance, rel=1e-12))
        for drift in stored.drift
    ]
    assert len(records_at_fault(stored)) > 5
    assert records_at_fault(result) == records_at_fault(stored)


@pytest.mark.parametrize("folder", ["train", "today", "monday", "tuesday"])
def test_a_report_is_drawn_again_with_all_its_slices_and_features(folder, cli):
    page = Path(folder, "report.html")
    before = Embedded.of(page.read_text())
    page.unlink()
    assert cli("report", folder).status == 0
    after = Embedded.of(page.read_text())
    assert after.names == before.names
    assert (after.outline["baselines"] or [None]) == [before.outline["baseline"]]
    for key in "name", "records":
        assert [part[key] for part in after.slices] == [part[key] for part in before.slices]
    for now, then in zip(after.slices, before.slices, strict=True):
        assert [flag[:2] for flag in now["flags"]] == [flag[:2] for flag in then["flags"]]
    assert ("02101" in page.read_text()) == (folder == "monday")


@pytest.mark.parametrize(
    ("folder", "data", "flags"),
    [
        ("train", "today.tfrecord", "--slice country --weight-feature w --on-bad-record skip"),
        ("monday", "tuesday.csv", ""),
    ],
)
def test_a_profile_merges_with_a_new_one(folder, data, flags, cli):
    assert cli("profile", data, "-o", "new", *flags.split()).status == 0
    assert cli("merge", folder, "new", "-o", "both").status == 0
    old, new, both = (Profile.load(f"{name}/profile.bin") for name in (folder, "new", "both"))
    assert both.num_records == old.num_records + new.num_records


def test_a_schema_passes_the_data_that_it_was_made_of(cli):
    for schema in "schema.pbtxt", "schema.suggested.pbtxt":
        for folder, data in ("train", "train.tfrecord"), ("monday", "monday.csv"):
            assert cli("validate", data, "-o", "out", "--schema", f"{folder}/{schema}").status == 0


def test_a_new_run_replaces_a_folder_with_all_its_shards(cli):
    assert cli("profile", "train.tfrecord", "-o", "today").status == 0
    assert not [*Path("today").glob("*/part-*"), *Path("today").glob("anomalies.*")]
