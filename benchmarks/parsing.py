"""How many times as fast as TensorFlow's parsers ours are, and that both give the same tensors.

BEAMGAUGE_PEERS=PEERS python benchmarks/parsing.py FOLDER [NAME ...]

"In buffers": records and strings stay in the library's own arrays. "As objects": from a list of
bytes to NumPy arrays, with strings as Python objects. Each side has its own process and one
thread, though TensorFlow's caller works beside that thread. It runs a traced graph, which is faster
than its eager mode. The sides take turns, since a machine's speed drifts, and the best pass counts.
"""

import json
import pickle
import sys
from itertools import islice
from pathlib import Path

from measuring import cost_of, peer, tabulate

from beamgauge import read_records

RECORDS = 1 << 14
BATCH_SIZES = 128, 1024, 8192
TURNS = 3


def measure(data: Path, scratch: Path) -> dict[str, str]:
    records = list(islice(read_records(data), RECORDS))
    (pickled := scratch / "records").write_bytes(pickle.dumps(records))
    python, script = peer("tf", "parse.py")
    runs = [
        json.loads(cost_of(side, script, pickled, data.name, *BATCH_SIZES).output)
        for side in [sys.executable, python] * TURNS
    ]
    digests, timings = zip(*runs, strict=True)
    if len(set(digests)) > 1:
        sys.exit(f"{data.name}: the two sides gave different tensors")
    ours, theirs = (
        {row: min(run[row] for run in timings[side::2]) for row in timings[0]} for side in (0, 1)
    )
    return {row: f"{theirs[row] / ours[row]:.2f}" for row in ours} | {
        f"{row}, µs a record: TensorFlow; ours": "; ".join(
            f"{side[row] / len(records) * 1e6:.2f}" for side in (theirs, ours)
        )
        for row in ours
        if "1,024" in row
    }


if __name__ == "__main__":
    tabulate(__doc__, measure, ["taxi", "clicks", "embeddings", "visits"])
