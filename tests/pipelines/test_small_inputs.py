"""A small local input skips Beam, and nothing else about the run is different."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pyarrow.csv
import pyarrow.parquet as pq
import pytest

from beamgauge import write_records
from beamgauge.core.progress import PROGRESS
from beamgauge.pipelines.runners import launch
from beamgauge.transforms.base.stages import RunJob
from support.histories import orders, write_day
from support.records import example

SCHEMA = 'feature { name: "n" type: INT int_domain { min: 0 } }'


@pytest.fixture
def beam_runs(monkeypatch):
    """The pipelines that were built."""
    built, expand = [], RunJob.expand

    def note_and_expand(transform, begin):
        built.append(begin.pipeline)
        return expand(transform, begin)

    monkeypatch.setattr(RunJob, "expand", note_and_expand)
    return built


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, first in ("train/a", -5), ("train/b", 100), ("test", 150):
        numbers = range(first, first + 100)
        write_records(name, [example(n=n, s=f"v{n % 3}", x=n / 7) for n in numbers])
    Path("cut").write_bytes(Path("test").read_bytes()[:-3])
    Path("schema").write_text(SCHEMA)
    Path("config").write_text("checks: [{row: x < 20}, {unique: [s]}]")
    for number in range(3):
        write_day(tmp_path / "days", number, orders(number, count=50))


def written():
    """All that does not name the run or its time."""
    names = "statistics.pb", "anomalies.json", "*.pbtxt", "passed/*", "failed/*"
    found = [path for name in names for path in Path("out").rglob(name)]
    return {path: path.read_bytes() for path in found}


@pytest.mark.parametrize(
    ("command", "status"),
    [
        ("profile train -o out --slice s", 0),
        ("validate train -o out --schema schema --config config --quarantine", 1),
        ("validate days/date=2024-01-01 --history out", 0),
        ("learn days --history out", 0),
        ("audit train -o out --label s --id n --test test", 1),
        ("dataspec train -o out/spec.pbtxt", 0),
        ("profile cut -o out", 2),
    ],
)
def test_threads_give_what_beam_gives(command, status, cli, beam_runs):
    def run(*flags):
        shutil.rmtree("out", ignore_errors=True)
        return cli(*command.split(), "--workers=2", *flags), written()

    outcome, files = run()
    progress = PROGRESS.total_bytes, PROGRESS.bytes, PROGRESS.records
    assert (outcome.status, bool(files), beam_runs) == (status, status != 2, [])
    assert run("--runner=DirectRunner") == (outcome, files)
    assert len(beam_runs) == 1
    assert progress == (PROGRESS.total_bytes, PROGRESS.bytes, PROGRESS.records)


def test_a_larger_input_or_an_option_of_beams_goes_through_beam(cli, beam_runs, monkeypatch):
    def runs_so_far(*flags):
        assert cli("profile", "test", "-o", "out", *flags).status == 0
        return len(beam_runs)

    Path("config").write_text("beam: {job_name: mine}")
    monkeypatch.setattr(launch, "SMALL_INPUT_BYTES", Path("test").stat().st_size)
    assert runs_so_far() == 0
    assert runs_so_far("--job_name=mine") == 1
    assert runs_so_far("--config=config") == 2
    monkeypatch.setattr(launch, "SMALL_INPUT_BYTES", Path("test").stat().st_size - 1)
    assert runs_so_far() == 3


def test_commands_import_no_large_library_that_they_do_not_need():
    table = pq.read_table(next(Path("days").glob("*/*")))
    pyarrow.csv.write_csv(table, "table.csv")
    Path("table.jsonl").write_text(
        "\n".join(json.dumps(row, default=str) for row in table.to_pylist())
    )
    commands = ["learn days --history history", "validate days/date=2024-01-03 --history history"]
    for data in "train", "days", "table.csv", "table.jsonl":
        commands += [
            f"profile {data} -o out",
            f"validate {data} -o new --schema out/schema.pbtxt --previous out --quarantine",
            f"audit {data} -o audit",
            f"dataspec {data} -o spec.pb",
        ]
    commands += ["validate train -o new --config config", "profile train -o out --runner direct"]
    program = f"""if True:
        import os, sys
        from beamgauge.pipelines.cli import main
        statuses = []
        os._exit = statuses.append
        for command in {commands}:
            sys.argv[1:] = command.split()
            main()
            assert statuses.pop() in (0, 1), command
            large = {{"apache_beam", "pandas", "IPython", "duckdb", "PIL"}} & set(sys.modules)
            print(*sorted(large), file=sys.stderr)
    """
    ended = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    *others, with_sql, with_runner = ended.stderr.splitlines()
    assert (set(others), with_sql, with_runner) == ({""}, "duckdb", "apache_beam duckdb")
