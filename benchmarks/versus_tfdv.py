"""How many times as fast as TFDV and tfx_bsl we are, and that both sides count the same.

BEAMGAUGE_PEERS=PEERS python benchmarks/versus_tfdv.py FOLDER [NAME ...]
"""

import pickle
import sys
from itertools import islice
from pathlib import Path

from measuring import BEAMGAUGE, Cost, cost_of, peer, tabulate

from beamgauge import load_statistics, read_records

REPEATS = 3  # Of our runs, which are short enough for noise to matter. TFDV runs once.
SHORT_SECONDS = 30  # In a run this short, TFDV's second worker may cost more than it gives.


def theirs(data: Path, out: Path, workers: int) -> Cost:
    return cost_of(*peer("tfdv", "tfdv_profile.py"), data / "*", out, workers)


def counts(source: Path) -> tuple[int, dict]:
    [dataset] = load_statistics(source).datasets
    common = {
        tuple(f.path.step): getattr(f, f.WhichOneof("stats")).common_stats for f in dataset.features
    }
    return dataset.num_examples, {
        path: (c.num_non_missing, c.tot_num_values) for path, c in common.items()
    }


def side_by_side(environment: str, script: str, *arguments: object) -> tuple[float, list[str]]:
    """The ratio of the seconds that a script prints on each side, and what else it prints."""
    python, path = peer(environment, script)
    lines = [cost_of(side, path, *arguments).output.split() for side in (python, sys.executable)]
    return float(lines[0][0]) / float(lines[1][0]), [line[1] for line in lines]


def measure(data: Path, scratch: Path) -> dict[str, str]:
    their_best = theirs(data, scratch / "tfdv", 2)
    if their_best.seconds < SHORT_SECONDS:
        their_best = min(their_best, theirs(data, scratch / "tfdv", 1))
    whole = cost_of(
        *BEAMGAUGE, "profile", data, "-o", scratch / "ours", "--workers=2", repeats=REPEATS
    )
    if counts(scratch / "ours") != counts(scratch / "tfdv.pb"):
        sys.exit(f"{data.name}: the two sides counted differently")

    records = list(islice(read_records(min(data.iterdir())), 100_000))
    (pickled := scratch / "records").write_bytes(pickle.dumps(records))
    kind = "sequence" if data.name == "visits" else "example"
    decoding, values = side_by_side("tf", "decode.py", pickled, kind)
    if values[0] != values[1]:
        sys.exit(f"{data.name}: the two sides decoded {values} values")

    rows = {
        "`profile`, whole process, 2 cores": f"{their_best.seconds / whole.seconds:.1f}",
        "Decoding alone, one thread": f"{decoding:.1f}",
        "Whole process, seconds: TFDV; ours": f"{their_best.seconds:.1f}; {whole.seconds:.2f}",
    }
    if data.name == "taxi":
        request, _ = side_by_side("tfdv", "request.py", pickled, scratch / "ours/schema.pbtxt")
        rows["One request, validated in memory"] = f"{request:.0f}"
    return rows


if __name__ == "__main__":
    tabulate(__doc__, measure)
