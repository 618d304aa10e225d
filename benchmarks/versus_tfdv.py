"""How many times as fast as TFDV and tfx_bsl we are, and that both sides count the same.

BEAMGAUGE_PEERS=PEERS python benchmarks/versus_tfdv.py FOLDER [NAME ...]
"""

import pickle
import sys
from itertools import islice
from pathlib import Path

from measuring import BEAMGAUGE, Cost, cost_of, peer, tabulate, tenfold

from beamgauge import load_statistics, read_records, write_records

REPEATS = 3  # Of our runs, which are short enough for noise to matter. TFDV runs once.


def ours(data: Path, out: Path, workers: int) -> Cost:
    return cost_of(*BEAMGAUGE, "profile", data, "-o", out, "--workers", workers, repeats=REPEATS)


def theirs(data: Path, out: Path, workers: int) -> Cost:
    return cost_of(
        *peer("tfdv", "tfdv_profile.py"), data / "*" if data.is_dir() else data, out, workers
    )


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
    shards = sorted(data.iterdir())
    records = list(read_records(shards[0]))
    small, total = scratch / f"{data.name}-small", len(records) * len(shards)
    write_records(small, records[: len(records) // 10])
    extra_records = len(records) - len(records) // 10

    # TFDV's rate comes from a fortieth and a quarter of the records. Ours needs all of them, once
    # and ten times over, for the difference to stand out from the noise of starting.
    start, quarter = (theirs(part, scratch / "tfdv", 1) for part in (small, shards[0]))
    their_pace = (float(quarter.output) - float(start.output)) / extra_records
    large = tenfold(data, scratch / "large")
    once, ten_times = (ours(part, scratch / "ours", 1) for part in (data, large))
    our_pace = (ten_times.seconds - once.seconds) / (9 * total)

    their_best = theirs(data, scratch / "tfdv", 2)
    if start.seconds + their_pace * total < their_best.seconds:
        their_best = min(their_best, theirs(data, scratch / "tfdv", 1))
    whole = ours(data, scratch / "ours", 2)
    if counts(scratch / "ours") != counts(scratch / "tfdv.pb"):
        sys.exit(f"{data.name}: the two sides counted differently")

    (pickled := scratch / "records").write_bytes(pickle.dumps(list(islice(records, 100_000))))
    kind = "sequence" if data.name == "visits" else "example"
    decoding, values = side_by_side("tf", "decode.py", pickled, kind)
    if values[0] != values[1]:
        sys.exit(f"{data.name}: the two sides decoded {values} values")

    rows = {
        "`profile`, whole process, 2 cores": f"{their_best.seconds / whole.seconds:.1f}",
        "One worker each, once started": f"{their_pace / our_pace:.0f}",
        "Decoding alone, one thread": f"{decoding:.1f}",
        "Whole process, seconds: TFDV; ours": f"{their_best.seconds:.1f}; {whole.seconds:.2f}",
        "One worker, µs a record: TFDV; ours": f"{their_pace * 1e6:.0f}; {our_pace * 1e6:.2f}",
    }
    if data.name == "taxi":
        request, _ = side_by_side("tfdv", "request.py", pickled, scratch / "ours/schema.pbtxt")
        rows["One request, validated in memory"] = f"{request:.0f}"
    return rows


if __name__ == "__main__":
    tabulate(__doc__, measure)
