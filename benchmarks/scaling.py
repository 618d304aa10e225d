"""How our cost changes with checks, Beam, workers, size, compression, files, features and slices.

python benchmarks/scaling.py FOLDER [NAME ...]

Each run is a whole process, on two workers unless it says otherwise. Runs that are compared take
turns, and each one's better run counts.
"""

import time
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa
from isal import isal_zlib
from measuring import BEAMGAUGE, Cost, best_of_turns, cost_of, repeated, tabulate

from beamgauge import ExampleEncoder, load_statistics, read_records, write_records

TURNS = 2
COPIES = 5
THROUGH_BEAM = "--runner=DirectRunner"


def profile(data: Path, out: Path, *flags: object, workers: int = 2) -> tuple:
    return *BEAMGAUGE, "profile", data, "-o", out, "--workers", workers, *flags


def ratio(more: Cost, less: Cost) -> str:
    return f"{more.seconds / less.seconds:.2f}"


def by_command(data: Path, scratch: Path) -> dict[str, str]:
    out, checked = scratch / "out", scratch / "checked"
    validate = *BEAMGAUGE, "validate", data, "-o", checked, "--workers=2"
    validate += "--schema", out / "schema.suggested.pbtxt", "--previous", out
    commands = {"profile": profile(data, out), "validate": validate}
    profiling, validating = best_of_turns(commands, TURNS).values()
    return {
        "`profile`, seconds": f"{profiling.seconds:.2f}",
        "`validate --previous` over `profile`": ratio(validating, profiling),
        "Peak MB: `profile`; `validate`": f"{profiling.megabytes:.0f}; {validating.megabytes:.0f}",
    }


def by_size(data: Path, scratch: Path) -> dict[str, str]:
    """All through Beam, which the larger input would take anyway. Each is run once."""
    out, large = scratch / "out", repeated(data, scratch / "large", COPIES)
    records = load_statistics(out).datasets[0].num_examples
    alone, alone_large, both, both_large = (
        cost_of(*profile(source, out, THROUGH_BEAM, workers=workers))
        for workers in (1, 2)
        for source in (data, large)
    )
    extra_alone, extra_both = alone_large.seconds - alone.seconds, both_large.seconds - both.seconds
    pace = extra_alone / ((COPIES - 1) * records)
    return {
        "Through Beam, seconds": f"{both.seconds:.2f}",
        "Through Beam, peak MB; at five times the records": (
            f"{both.megabytes:.0f}; {both_large.megabytes:.0f}"
        ),
        "Once started, µs a record on one worker": f"{pace * 1e6:.1f}",
        "Once started, speed of two workers over one": f"{extra_alone / extra_both:.1f}",
    }


def gzipped(data: Path, folder: Path) -> float:
    """Write the shards with gzip, and give the seconds that it takes just to inflate them."""
    seconds = 0.0
    folder.mkdir()
    for shard in data.iterdir():
        (folder / shard.name).write_bytes(packed := isal_zlib.compress(shard.read_bytes(), 2, 31))
        inflater, start = isal_zlib.decompressobj(31), time.process_time()
        for first in range(0, len(packed), 1 << 16):
            inflater.decompress(packed[first : first + (1 << 16)])
        seconds += time.process_time() - start
    return seconds


def in_small_files(data: Path, folder: Path) -> Path:
    records = read_records(data)
    for number, part in enumerate(iter(lambda: list(islice(records, 100)), [])):
        write_records(folder / f"part-{number}", part)
    return folder


def by_hour_and_day(hours: int) -> tuple[str, str]:
    """Five slices for each hour."""
    return "--slice", f"trip_start_day=1,2,3,4,5+trip_start_hour={','.join(map(str, range(hours)))}"


def by_layout(taxi: Path, scratch: Path) -> dict[str, str]:
    out, inflating = scratch / "out", gzipped(taxi, scratch / "gzip")
    commands = {
        "plain": profile(taxi, out),
        "gzip": profile(scratch / "gzip", out),
        "small files": profile(in_small_files(taxi, scratch / "small"), out),
        "10 slices": profile(taxi, out, *by_hour_and_day(2)),
        "100 slices": profile(taxi, out, *by_hour_and_day(20)),
    }
    plain, gzip, small, ten, hundred = best_of_turns(commands, TURNS).values()
    return {
        "CPU time of gzip over plain plus inflating alone": (
            f"{gzip.cpu_seconds / (plain.cpu_seconds + inflating):.2f}"
        ),
        "Time in files of 100 records over 4 files": ratio(small, plain),
        "Time with 100 slices over 10": ratio(hundred, ten),
        "Time with 100 slices over none": ratio(hundred, plain),
    }


def with_features(count: int, path: Path) -> Path:
    values = np.random.default_rng(0).normal(size=(count, 5000))
    write_records(
        path, ExampleEncoder().encode(pa.record_batch({f"f{i}": v for i, v in enumerate(values)}))
    )
    return path


def by_width(scratch: Path) -> dict[str, str]:
    commands = {
        str(count): profile(with_features(count, scratch / f"f{count}"), scratch / "out")
        for count in (200, 2000)
    }
    few, many = best_of_turns(commands, TURNS).values()
    return {"Time at ten times the features, from 200": ratio(many, few)}


def measure(data: Path, scratch: Path) -> dict[str, str]:
    rows = by_command(data, scratch) | by_size(data, scratch)
    if data.name == "taxi":
        rows |= by_layout(data, scratch)
    if data.name == "wide":
        rows |= by_width(scratch)
    return rows


if __name__ == "__main__":
    tabulate(__doc__, measure)
