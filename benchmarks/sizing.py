"""What one worker thread shuffles and holds for one task of a very wide job. See docs/running.md.

Every record has every feature: half are floats, a quarter integers, a quarter skewed strings.
"""

import argparse
import resource
import tempfile
import time
from pathlib import Path

import apache_beam as beam
import numpy as np
import pyarrow as pa

from beamgauge import ExampleEncoder, ReadOptions, StatsOptions, write_records
from beamgauge.accumulators.state import State
from beamgauge.coders.reading import read_blocks
from beamgauge.profiling.profiler import Profiler
from beamgauge.transforms.accumulating import _Accumulate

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
    profiler, step = Profiler(StatsOptions()), _Accumulate(None)
    encode = beam.coders.registry.get_coder(State).encode
    with tempfile.TemporaryDirectory() as folder:
        size = write_task(Path(folder), given.features, given.megabytes * 1e6)
        before, parts = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, []
        start = time.process_time()
        step.start_bundle()
        for block in read_blocks([folder], ReadOptions(), profiler.selection):
            parts += [len(encode(part)) for _, part in step.process(block, profiler)]
        parts += [len(encode(part.value[1])) for part in step.finish_bundle()]
    print(f"read      {size / 1e6:8.0f} MB in {time.process_time() - start:.1f} s of CPU")
    print(f"shuffled  {sum(parts) / 1e6:8.0f} MB in {len(parts)} parts")
    print(f"largest   {max(parts) / 1e6:8.1f} MB")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(f"memory    {peak / 1e3:8.0f} MB at most; making the data took {before / 1e3:.0f} MB")


if __name__ == "__main__":
    main()
