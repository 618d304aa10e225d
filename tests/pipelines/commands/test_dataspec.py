import numpy as np
import pytest

from beamgauge import DataSpecification, infer_dataspec
from support.dataspecs import GUIDES, differences, random_records
from support.records import frames


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "data").mkdir()
    for seed in range(3):
        records = random_records(np.random.default_rng(seed), 30)
        (tmp_path / f"data/{seed}").write_bytes(frames(records))
    (tmp_path / "guide.pbtxt").write_text(GUIDES[2])
    return tmp_path


def test_workers_write_the_dataspec_of_all_files(cli, folder):
    flags = "-o out/spec.pb --guide guide.pbtxt --label skewed --workers 3"
    status, out, _ = cli("dataspec", "data", *flags.split())
    assert status == 0
    assert {"90 records", "3 CATEGORICAL columns", "Wrote out/spec.pb"} < set(out.splitlines())
    written = DataSpecification.FromString((folder / "out/spec.pb").read_bytes())
    assert differences(written, infer_dataspec("data", "guide.pbtxt", label="skewed")) == set()


def test_a_failed_job_leaves_the_earlier_file(cli, folder):
    (folder / "spec.pb").write_text("earlier")
    status, _, err = cli("dataspec", "data", "-o", "spec.pb", "--label", "Word")
    assert (status, (folder / "spec.pb").read_text()) == (2, "earlier")
    assert err == "beamgauge: the label is 'Word', which no record has; did you mean 'word'?\n"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("data", "use -o FILE"),
        ("data -o data/spec.pb", "choose another -o"),
        ("data/* -o data/spec.pb", "choose another -o"),
        ("data --guide guide.pbtxt -o ./guide.pbtxt", "choose another -o"),
        ("data --guide nowhere -o spec.pb", "nowhere: cannot be read"),
    ],
)
def test_mistakes_are_named(cli, folder, arguments, message):
    status, _, err = cli("dataspec", *arguments.split())
    assert status == 2
    assert message in err
