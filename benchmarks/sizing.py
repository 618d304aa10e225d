"""What one worker thread shuffles and holds for one task of a very wide job. See docs/running.md.

Every record has every feature: half are floats, a quarter integers, a quarter skewed strings.
"""

import argparse
import resource
import tempfile
import time
from pathlib import Path

import numpy as np
import pyarrow as pa

from beamgauge import ExampleEncoder, StatsOptions, write_records
from beamgauge.core.progress import Reporter
from beamgauge.jobs.job import Job
from beamgauge.jobs.planning import Source, Workers
from beamgauge.jobs.stages import run_in_threads
from beamgauge.profiling.profiler import Profiler

RECORDS_IN_A_FILE = 400


def write_task(folder: Path, features: int, size: float) -> int:
    rng, written, shape = np.random.default_rng(0), 0, (features // 4, RECORDS_IN_A_FILE)
    while written < size:
        words = pa.array((rng.zipf(1.3, shape) % 100_000).ravel()).cast(pa.string())
        columns = [
            *rng.standard_normal((2 * shape[0], shape[1]), np.float32),
            *rng.integers(0, 1000, shape),
            *(words.slice(start, shape[1]) for start in range(0, len(words), shape[1])),
        ]
        batch = pa.record_batch(columns, [f"feature_{n:05}" for n in range(len(columns))])
        write_records(str(path := folder / str(written)), ExampleEncoder().encode(batch))
        written += path.stat().st_size
    return written


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--features", type=int, default=10_000)
    parser.add_argument("--megabytes", type=int, default=1000)
    given = parser.parse_args()
    profiler = Profiler(StatsOptions())
    with tempfile.TemporaryDirectory() as folder:
        size = write_task(Path(folder), given.features, given.megabytes * 1e6)
        before, start = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, time.process_time()
        job = Job([Source([folder])], profiler, finish=print)
        tasks, read = (
            run_in_threads(job.planning(Workers(1), Reporter()), job.start(), 1),
            job.work(Reporter())[0],
        )
        parts = [len(part.parcel) for _, task in tasks for _, part in read.run([task])]
    print(f"read      {size / 1e6:8.0f} MB in {time.process_time() - start:.1f} s of CPU")
    print(f"shuffled  {sum(parts) / 1e6:8.0f} MB in {len(parts)} parts")
    print(f"largest   {max(parts) / 1e6:8.1f} MB")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(f"memory    {peak / 1e3:8.0f} MB at most; making the data took {before / 1e3:.0f} MB")


if __name__ == "__main__":
    main()
