import shutil

import pytest

from beamgauge.results.folder import ResultsFolder
from support.records import example
from support.reports import Embedded, publish

SCHEMA = """
feature { name: "email" type: BYTES string_domain { value: "secret-old" }
          drift_comparator { infinity_norm { threshold: 0.1 } } }
feature { name: "pay" type: INT int_domain { max: 5 } }
"""
SECRETS = "secret", "7654321", "7,654,321"


def records(email, pay):
    return [example(email=email, pay=pay + n % 3) for n in range(60)]


@pytest.fixture
def before(tmp_path):
    return publish(tmp_path / "before", records("secret-old", 1), slices=["email"])


def today(before, **options):
    data = records("secret-new", 7654321)
    folder = before.with_name("today")
    return publish(folder, data, SCHEMA, previous=before, slices=["email"], **options)


def told(*paths):
    return {secret for path in paths for secret in SECRETS if secret in path.read_text()}


def passed_around(folder):
    return folder / "report.html", folder / "anomalies.json"


def assert_whole(path):
    folder = ResultsFolder(path)
    assert "report.html" in folder.manifest.files
    assert all(map(folder.read, folder.manifest.files))


def test_the_same_page_is_drawn_again_without_the_baseline_at_hand(cli, before):
    page = today(before) / "report.html"
    first = page.read_text()
    assert Embedded.of(first).feature("pay")["baselines"][0]["figures"]["max"] == "3"
    page.unlink()
    shutil.rmtree(before)
    assert cli("report", page.parent).status == 0
    assert page.read_text() == first


def test_any_two_folders_are_compared_without_a_schema(cli, before, tmp_path):
    after = publish(tmp_path / "after", records("secret-old", 100))
    assert cli("report", after, "--against", before).status == 0
    embedded = Embedded.of((after / "report.html").read_text())
    shifted = [embedded.names[d["feature"]] for d in embedded.slices[0]["drift"] if d["failed"]]
    assert shifted == ["pay"]
    assert_whole(after)


def test_tfdv_statistics_are_drawn_and_compared(cli, shared, tmp_path):
    train, eval_ = (shared / f"reference/statistics/taxi_{s}.pb" for s in ("train", "eval"))
    assert cli("report", shutil.copy(eval_, tmp_path), "--against", train).status == 0
    fare = Embedded.of((tmp_path / "taxi_eval.pb.html").read_text()).feature("fare")
    assert fare["current"]["shares"] == pytest.approx(fare["baselines"][0]["shares"], abs=0.05)
    assert "chart" in fare["current"]["approximate"]


@pytest.mark.parametrize("hide", [[], ["email", "pay"]])
def test_what_a_run_hid_stays_hidden_until_it_is_asked_for(cli, before, hide):
    folder = today(before, hide=hide)
    assert told(*passed_around(folder)) == set()
    assert cli("report", folder, "--hide-values", "pay").status == 0
    assert told(*passed_around(folder)) == set()
    assert cli("report", before, "--against", folder).status == 0
    assert told(before / "report.html") == set()
    assert cli("report", folder, "--show-values").status == 0
    assert all(told(path) >= {"secret", "7654321"} for path in passed_around(folder))
    assert_whole(folder)


def test_features_that_are_not_named_keep_their_values(before):
    assert told(*passed_around(today(before, hide=["pay"]))) == {"secret"}


def test_a_page_written_elsewhere_leaves_the_folder_alone(cli, before, tmp_path):
    contents = {path: path.read_bytes() for path in before.iterdir() if path.is_file()}
    assert cli("report", before, "-o", tmp_path / "out.html", "--hide-values").status == 0
    assert told(tmp_path / "out.html") == set()
    assert {path: path.read_bytes() for path in contents} == contents


def test_mistakes_are_named(cli, before, tmp_path):
    for arguments, message in [
        ([tmp_path / "nowhere"], "no results are there"),
        ([before, "--hide-values", "emial"], "did you mean 'email'"),
        ([before, "-o", before / "statistics.pb"], "must end in .html"),
    ]:
        status, _, error = cli("report", *arguments)
        assert status == 2
        assert message in error
