"""Timing whole processes, and printing tables."""

import argparse
import importlib.util
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

NAMES = "taxi", "clicks", "wide", "embeddings", "visits"
BEAMGAUGE = sys.executable, "-m", "beamgauge"


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float
    output: str


def cost_of(*command: object, repeats: int = 1, statuses: Iterable[int] = (0,)) -> Cost:
    """The fastest of some runs."""
    costs = []
    for _ in range(repeats):
        with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
            start = time.perf_counter()
            process = subprocess.Popen(list(map(str, command)), stdout=output, stderr=errors)
            _, status, usage = os.wait4(process.pid, 0)
            seconds, process.returncode = (
                time.perf_counter() - start,
                os.waitstatus_to_exitcode(status),
            )
            output.seek(0), errors.seek(0)
            if process.returncode not in statuses:
                sys.exit(f"{command} failed:\n{errors.read()[-2000:]}")
            megabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
            costs.append(Cost(seconds, usage.ru_utime + usage.ru_stime, megabytes, output.read()))
    return min(costs)


def best_of_turns(commands: dict[str, tuple], turns: int = 3) -> dict[str, Cost]:
    """The commands take turns, so that a slow minute of the machine falls on all of them."""
    runs = [{name: cost_of(*command) for name, command in commands.items()} for _ in range(turns)]
    return {name: min(run[name] for run in runs) for name in commands}


def repeated(data: Path, folder: Path, times: int) -> Path:
    folder.mkdir()
    for shard in data.iterdir():
        for copy in range(times):
            shutil.copyfile(shard, folder / f"{copy}-{shard.name}")
    return folder


def peer(environment: str, script: str) -> tuple[Path, Path]:
    """The command that runs one of the scripts in peers/, in an environment of `make peers`."""
    return Path(os.environ["BEAMGAUGE_PEERS"], environment, "bin/python"), Path(
        __file__
    ).parent / "peers" / script


def tabulate(
    about: str | None, measure: Callable[[Path, Path], dict[str, str]], names: Iterable[str] = NAMES
) -> None:
    """Measure each workload that the command line names, and print a Markdown table."""
    parser = argparse.ArgumentParser(
        description=about, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("folder", type=Path, help="as benchmarks/workloads.py writes it")
    parser.add_argument("names", nargs="*", metavar="NAME", default=names, help=", ".join(names))
    arguments, columns = parser.parse_args(), {}
    if not importlib.util.find_spec("pandas"):
        sys.exit("pandas is not installed, but users have it, and Arrow and Beam look for it")
    for name in arguments.names:
        # A process for each, since a child's peak memory starts at its parent's.
        with tempfile.TemporaryDirectory() as scratch, ProcessPoolExecutor(1) as pool:
            data = arguments.folder.resolve() / name
            columns[name] = pool.submit(measure, data, Path(scratch)).result()
        print(name, columns[name], file=sys.stderr, flush=True)
    print("| |", " | ".join(columns), "|\n|---|" + "--:|" * len(columns))
    for row in dict.fromkeys(row for column in columns.values() for row in column):
        print(f"| {row} |", " | ".join(column.get(row, "") for column in columns.values()), "|")
