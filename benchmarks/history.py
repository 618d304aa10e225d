"""How long `learn` takes beside `profile`, and a verdict on a long history beside a short one.

python benchmarks/history.py ../shared/data/days/flights.parquet
"""

import argparse
import sys
import tempfile
import time
import timeit
from datetime import date, timedelta
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from measuring import BEAMGAUGE, Cost, cost_of

import beamgauge

SHORT, LONG = 30, 1000
REPEATS = 2
LAST_DAY = date(2016, 1, 1)


def days_of(table: pa.Table) -> list[pa.Table]:
    names = sorted(pc.unique(table["date"]).to_pylist())
    return [table.filter(pc.field("date") == name).drop_columns("date") for name in names]


def write_days(folder: Path, days: list[pa.Table], count: int) -> None:
    """The days over and over, in partition folders that end just before LAST_DAY."""
    for age in range(1, count + 1):
        partition = folder / f"date={LAST_DAY - timedelta(days=age)}"
        partition.mkdir(parents=True)
        pq.write_table(days[-1 - age % len(days)], partition / "part-0.parquet")


def learning_costs(data: Path, scratch: Path, *flags: str) -> tuple[Cost, Cost]:
    """Of `profile` and of `learn`."""
    profile = *BEAMGAUGE, "profile", data, *flags, "-o"
    learn = *BEAMGAUGE, "learn", data, "--by", "date", *flags, "--history"
    return (
        min(cost_of(*profile, tempfile.mkdtemp(dir=scratch)) for _ in range(REPEATS)),
        min(cost_of(*learn, tempfile.mkdtemp(dir=scratch)) for _ in range(REPEATS)),
    )


def verdict_costs(history: Path, today: Path, opened: list[str]) -> tuple[float, float, int]:
    """The command's seconds, the CPU seconds of a call in Python, and the files that it opens."""

    def call() -> None:
        beamgauge.History(history).validate(today, at=LAST_DAY)

    in_python = min(timeit.repeat(call, timer=time.process_time, number=1, repeat=20))
    opened.clear()
    call()
    files = sum(path.startswith(str(history)) for path in opened)
    command = *BEAMGAUGE, "validate", today, "--history", history, "--at", LAST_DAY
    return cost_of(*command, repeats=5, statuses=(0, 1)).seconds, in_python, files


def row(name: str, first: float, second: float, unit: str) -> None:
    print(f"| {name} | {first:.3g}{unit} | {second:.3g}{unit} | {second / first:.2f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path, help="a Parquet file with a column named date")
    table = parser.parse_args().table
    days, opened = days_of(pq.read_table(table)), []
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        write_days(scratch / "folders", days, len(days))
        print(f"| {len(days)} days | `profile` | `learn` | Ratio |\n|---|--:|--:|--:|")
        for name, data, *flags in (
            ("One file", table),
            ("A folder for each day", scratch / "folders"),
            ("One file, on Beam", table, "--runner=DirectRunner"),
        ):
            profile, learn = learning_costs(data, scratch, *flags)
            row(name, profile.seconds, learn.seconds, " s")

        pq.write_table(days[-1], today := scratch / "today.parquet")
        sys.addaudithook(lambda event, words: event == "open" and opened.append(str(words[0])))
        costs = []
        for count in SHORT, LONG:
            data, history = scratch / f"data-{count}", scratch / f"history-{count}"
            write_days(data, days, count)
            cost_of(*BEAMGAUGE, "learn", data, "--history", history)
            costs.append(verdict_costs(history, today, opened))
        command, in_python, files = zip(*costs, strict=True)
        print(f"\n| A verdict | {SHORT} stored | {LONG:,} stored | Ratio |\n|---|--:|--:|--:|")
        row("`validate --history`", *command, " s")
        row("`History.validate`, CPU time", *in_python, " s")
        row("Files of the history that it opens", *files, "")


if __name__ == "__main__":
    main()
