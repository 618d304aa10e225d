"""How our cost changes with workers, compression, size, files, checks, features and slices.

python benchmarks/scaling.py FOLDER [NAME ...]
"""

import time
import zlib
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa
from isal import isal_zlib
from measuring import BEAMGAUGE, Cost, cost_of, tabulate, tenfold

from beamgauge import ExampleEncoder, read_records, write_records

REPEATS = 3


def profile(data: Path, scratch: Path, *flags: object) -> Cost:
    return cost_of(*BEAMGAUGE, "profile", data, "-o", scratch / "out", *flags, repeats=REPEATS)


def gzipped(data: Path, folder: Path) -> float:
    """Write the shards with gzip, and give the seconds that it takes just to inflate them."""
    seconds = 0.0
    folder.mkdir()
    for shard in data.iterdir():
        (folder / shard.name).write_bytes(packed := zlib.compress(shard.read_bytes(), 4, 31))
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


def with_features(count: int, path: Path) -> Path:
    values = np.random.default_rng(0).normal(size=(count, 5000))
    write_records(
        path, ExampleEncoder().encode(pa.record_batch({f"f{i}": v for i, v in enumerate(values)}))
    )
    return path


def by_hour_and_day(hours: int) -> tuple[str, str]:
    """Five slices for each hour."""
    return "--slice", f"trip_start_day=1,2,3,4,5+trip_start_hour={','.join(map(str, range(hours)))}"


def measure(data: Path, scratch: Path) -> dict[str, str]:
    def ratio(more: Cost, less: Cost) -> str:
        return f"{more.seconds / less.seconds:.2f}"

    whole = profile(data, scratch)
    schema = scratch / "out/schema.suggested.pbtxt"
    checked = cost_of(
        *BEAMGAUGE, "validate", data, "-o", scratch / "checked", "--schema", schema, repeats=REPEATS
    )
    alone, large = profile(data, scratch, "--workers", 1), tenfold(data, scratch / "large")
    large_alone, large_whole = (profile(large, scratch, "--workers", n) for n in (1, 2))
    speedup = (large_alone.seconds - alone.seconds) / (large_whole.seconds - whole.seconds)
    inflating = gzipped(data, scratch / "gzip")
    inflated = profile(scratch / "gzip", scratch).cpu_seconds / (whole.cpu_seconds + inflating)
    rows = {
        "Two workers against one, once started": f"{speedup:.2f}",
        "gzip over plain plus inflating, CPU time": f"{inflated:.2f}",
        "Peak MB": f"{whole.megabytes:.0f}",
        "Peak MB at ten times the records": f"{large_whole.megabytes:.0f}",
        "Time at ten times the records": ratio(large_whole, whole),
        "Files of 100 records over 4 files": ratio(
            profile(in_small_files(data, scratch / "small"), scratch), whole
        ),
        "`validate` over `profile`": ratio(checked, whole),
    }
    if data.name == "taxi":
        ten, hundred = (profile(data, scratch, *by_hour_and_day(hours)) for hours in (2, 20))
        rows |= {
            "100 slices over none": ratio(hundred, whole),
            "100 slices over 10": ratio(hundred, ten),
        }
    if data.name == "wide":
        few, many = (profile(with_features(n, scratch / f"f{n}"), scratch) for n in (200, 2000))
        rows["Time at ten times the features"] = ratio(many, few)
    return rows


if __name__ == "__main__":
    tabulate(__doc__, measure)
