from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pyarrow as pa
import pytest
from apache_beam.testing.test_stream import TestStream as Stream
from apache_beam.transforms.error_handling import CollectingErrorHandler
from apache_beam.transforms.window import TimestampedValue

from beamgauge import History, OptionError, ValidationResult
from beamgauge.core import files
from beamgauge.pipelines.monitor import Monitor, main
from beamgauge.results.folder import ResultsFolder
from support.pipelines import seen, streaming
from support.records import example, frames
from support.schemas import kinds, schema_of, statistics_of

SCHEMA = """
    feature { name: "c" type: BYTES drift_comparator { infinity_norm { threshold: 0.2 } } }
    feature { name: "n" type: INT int_domain { min: 0 } }
"""
NOTHING = pa.RecordBatch.from_pydict({})
HEALTHY = [example(c="ab"[n % 2], n=n) for n in range(100)]
DRIFTED = [example(c="a", n=n) for n in range(100)]


def test_each_window_is_checked_and_checked_again_when_records_come_late():
    def at(time, records):
        return [TimestampedValue(record, time) for record in records]

    stream = (
        Stream()
        .add_elements(at(5, HEALTHY) + at(65, [*DRIFTED, b"\xff"]))
        .add_elements(at(0, [NOTHING]) + at(120, [NOTHING]))
        .advance_watermark_to(70)
        .add_elements(at(6, [example(c="a", n=-1)]))
        .advance_watermark_to_infinity()
    )
    monitor = Monitor(schema_of(SCHEMA), statistics_of(HEALTHY), window=60, allowed_lateness=30)
    with streaming() as p:
        with CollectingErrorHandler() as handler:
            outputs = p | stream | monitor.with_error_handler(handler)
        results, errors = seen(outputs.results, stamped=True), seen(handler.output())
    assert {(r.start, r.pane): (r.value.records, kinds(r.value)) for r in results} == {
        (0, 0): (100, []),
        (0, 1): (101, [("n", "INT_TYPE_SMALL_INT")]),
        (60, 0): (100, [("", "UNREADABLE_RECORDS"), ("c", "COMPARATOR_L_INFTY_HIGH")]),
        (120, 0): (0, [("", "NO_DATA_IN_SPAN")]),
    }
    assert [record for record, _ in errors] == [b"\xff"]


@pytest.mark.parametrize(
    "timing", [{"window": 60, "period": 600}, {"window": 0}, {"allowed_lateness": -1}]
)
def test_windows_that_would_miss_records_are_refused(timing):
    with pytest.raises(OptionError, match=list(timing)[-1]):
        Monitor(schema_of(SCHEMA), **timing)


def test_the_program_checks_the_files_that_it_finds(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in").mkdir()
    (tmp_path / "in/cut").write_bytes(frames([example(c="a", n=-1), *HEALTHY])[:-1])
    (tmp_path / "in/.draft").write_bytes(frames(HEALTHY))
    (tmp_path / "schema").write_text(SCHEMA)
    arguments = ["in/*", "-o", "out", "--schema", "schema"]
    with pytest.raises(SystemExit, match="2"):
        main(arguments)
    assert "--duration" in capsys.readouterr().err

    main([*arguments, "--duration", "1", f"--window={10**10}"])
    [path] = tmp_path.glob("out/*/anomalies.json")
    result = ValidationResult.from_json(path.read_text())
    assert (result.records, len(result.set_aside.ranges)) == (100, 1)
    assert [str(location) for location in result.failures[0].locations] == ["in/cut, offset 0"]


def test_the_program_sees_a_file_that_comes_later_and_counts_it_once(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "schema").write_text(SCHEMA)
    listed = files.listed

    def list_and_deliver(pattern):
        found = listed(pattern)
        (tmp_path / "in-1").write_bytes(frames(HEALTHY))
        return found

    monkeypatch.setattr(files, "listed", list_and_deliver)
    timing = "--duration=3", "--interval=1", f"--window={10**10}"
    arguments = ["in-*", "--output=out", "--schema=schema", *timing]
    main(arguments)
    [path] = tmp_path.glob("out/*/anomalies.json")
    assert ValidationResult.from_json(path.read_text()).records == 100

    with pytest.raises(SystemExit, match="2"):
        main([*arguments, "--workers", "2"])
    assert "one worker" in capsys.readouterr().err


def test_the_program_fails_each_window_in_which_no_file_comes(tmp_path):
    (tmp_path / "schema").write_text(SCHEMA)
    paths = f"{tmp_path}/in/*", f"--output={tmp_path}/out", f"--schema={tmp_path}/schema"
    main([*paths, "--window=1", "--duration=2"])
    results = [ValidationResult.from_json(p.read_text()) for p in tmp_path.glob("out/*/ano*.json")]
    assert [kinds(result) for result in results] == [[("", "NO_DATA_IN_SPAN")]] * 2


def test_the_program_checks_in_the_environment_that_is_given(tmp_path):
    label = 'feature { name: "y" type: INT presence { min_count: 1 } not_in_environment: "SERVE" }'
    (tmp_path / "schema").write_text(f'{SCHEMA} {label} default_environment: ["TRAIN", "SERVE"]')
    (tmp_path / "in").write_bytes(frames(HEALTHY))
    paths = f"{tmp_path}/in*", f"--output={tmp_path}/out", f"--schema={tmp_path}/schema"
    main([*paths, f"--window={10**10}", "--duration=1", "--environment=SERVE"])
    [path] = tmp_path.glob("out/*/anomalies.json")
    assert ValidationResult.from_json(path.read_text()).passed()


@pytest.fixture
def watch(tmp_path, monkeypatch):
    """Runs the program for one look, in one window, and gives that window's results."""
    monkeypatch.chdir(tmp_path)
    files.write("schema", SCHEMA.encode())

    def run(*flags):
        main(["in/*", "-o", "out", "--schema=schema", f"--window={10**10}", "--duration=1", *flags])
        return ResultsFolder("out/19700101T000000Z")

    return run


def test_no_one_file_ends_the_program(watch, monkeypatch):
    for name, content in {"good": b"n\n1\n", "moved": b"n\n1\n", "odd": b"n;x\n1;7,25\n"}.items():
        files.write(f"in/{name}", content)
    listed = files.listed

    def list_and_archive(pattern):
        found = listed(pattern)
        files.remove("in/moved")
        return found

    monkeypatch.setattr(files, "listed", list_and_archive)
    result = watch().result()
    causes = {damage.location.file: damage.cause for damage in result.set_aside.ranges}
    assert result.records == 1 and ("", "UNREADABLE_RECORDS") in kinds(result)
    assert "no data file" in causes["in/moved"] and "--decimal" in causes["in/odd"]
    files.remove_folder("out")
    assert watch("--decimal=,").manifest.records == 2


def test_a_restart_loses_no_verdict_and_counts_no_file_twice(watch):
    files.write("in/first", frames([example(c="a", n=-1)]))
    stored = watch().manifest
    files.remove("in/first")
    assert watch().manifest == stored

    files.write("in/first", frames([example(c="a", n=-1)]))
    files.write("in/second", frames(HEALTHY))
    result = watch().result()
    assert (result.records, kinds(result)) == (101, [("n", "INT_TYPE_SMALL_INT")])


def test_the_program_takes_a_baseline_rules_and_checks(watch):
    files.write("in/drifted", frames(DRIFTED))
    files.write("baseline.pb", statistics_of(HEALTHY).SerializeToString())
    files.write("config", b"rules: [{feature: c, severity: warning}]\nchecks: [unique: [n]]")
    results = watch("--baseline=baseline.pb", "--config=config")
    assert kinds(results.result()) == [("c", "COMPARATOR_L_INFTY_HIGH")]
    assert len(results.result().checks) == 1 and not results.result().not_run
    assert results.manifest.verdict == "passed" and results.read("report.html")


def test_with_a_history_each_window_is_a_partition(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    history, zone = History("history", timezone="Asia/Tokyo"), ZoneInfo("Asia/Tokyo")
    today = datetime.now(zone).date()
    for days in range(1, 10):
        history.add(pa.table({"n": range(days, 1000 + days)}), at=today - timedelta(days))
    files.write("in/few", b"n\n1\n")
    arguments = ["in/*", "-o", "out", "--history=history", "--duration=1"]
    with pytest.raises(SystemExit, match="2"):
        main(arguments)
    assert "86400 for days" in capsys.readouterr().err

    main([*arguments, "--window=86400"])
    [window] = tmp_path.glob("out/*T150000Z")  # Midnight in Tokyo.
    assert ResultsFolder(window).manifest.verdict == "failed"
    assert ResultsFolder(f"history/partitions/{today}").manifest.records == 1
