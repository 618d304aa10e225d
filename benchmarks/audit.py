"""`beamgauge audit` against `profile`, against TFDV's paired skew, and at ten times the size.

BEAMGAUGE_PEERS=PEERS python benchmarks/audit.py FOLDER [NAME ...]

Each record of a workload gets an id and a label. A tenth as many records are test data, and a
quarter of them are served again, 1% of those with another label. Times are of whole processes on
two workers. TFDV pairs a tenth of the records with all of themselves, with the better of one and
two workers.
"""

import json
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle, islice
from pathlib import Path

from measuring import BEAMGAUGE, cost_of, peer, tabulate
from workloads import SHARDS, entry, field, int_feature

from beamgauge import read_records, write_records

REPEATS = 3


def write_side(records: list[bytes], folder: Path, ids: range, is_skewed: bool = False) -> Path:
    def extended() -> Iterator[bytes]:
        for number, record in zip(ids, cycle(records)):
            label = 2 if is_skewed and number % 100 == 0 else number % 2
            more = entry("request", int_feature([number])) + entry("outcome", int_feature([label]))
            yield record + field(1, more)  # Messages merge when they are put end to end.

    stream = extended()
    for shard in range(SHARDS):
        write_records(folder / f"part-{shard}", islice(stream, len(ids) // SHARDS))
    return folder


def write_sides(records: list[bytes], folder: Path, size: int) -> list[Path]:
    return [
        write_side(records, folder / "train", range(size)),
        write_side(records[::-1], folder / "test", range(size, size + size // 10)),
        write_side(records, folder / "serving", range(size // 4), is_skewed=True),
    ]


def audit(out: Path, train: Path, *flags: object, repeats: int = REPEATS):
    command = "audit", train, "-o", out, "--id", "request", "--workers=2", "--json", *flags
    return cost_of(*BEAMGAUGE, *command, repeats=repeats, statuses=(0, 1))


def against_tfdv(train: Path, serving: Path, scratch: Path) -> dict[str, str]:
    ours, out = audit(scratch / "skew", train, "--serving", serving), scratch / "tfdv.txt"
    theirs = min(cost_of(*peer("tfdv", "tfdv_skew.py"), train, serving, out, n) for n in (1, 2))
    skew = json.loads(ours.output)["results"][0]["result"]["audit"]["skew"]
    if [f"{each['feature']} {each['pairs']}" for each in skew] != out.read_text().splitlines():
        sys.exit(f"the two sides found other skew: {skew} and {out.read_text()}")
    return {
        "Paired skew, times as fast as TFDV": f"{theirs.seconds / ours.seconds:.0f}",
        "Paired skew, seconds: TFDV; ours": f"{theirs.seconds:.0f}; {ours.seconds:.1f}",
    }


def write_all(data: Path, scratch: Path) -> tuple[list[Path], ...]:
    records = list(read_records(data))
    size = len(records)
    sides = write_sides(records, scratch / "once", size)
    tenfold = write_sides(records, scratch / "tenfold", 10 * size)
    paired = [
        write_side(records, scratch / name, range(size // 10), is_skewed=name == "served")
        for name in ("trained", "served")
    ]
    return sides, tenfold, paired


def measure(data: Path, scratch: Path) -> dict[str, str]:
    with ProcessPoolExecutor(1) as pool:  # A child's peak memory starts at its parent's.
        sides, tenfold, paired = pool.submit(write_all, data, scratch).result()
    out = scratch / "out"

    def profile(*inputs: Path) -> float:
        command = "profile", *inputs, "-o", scratch / "profile", "--workers=2"
        return cost_of(*BEAMGAUGE, *command, repeats=REPEATS).seconds

    def whole(train: Path, test: Path, serving: Path, repeats: int):
        flags = "--label", "outcome", "--test", test, "--serving", serving
        return audit(out, train, *flags, repeats=repeats)

    alone = audit(out, sides[0], "--label", "outcome")
    once, larger = whole(*sides, REPEATS), whole(*tenfold, 1)
    return {
        "Time over `profile`: training data alone": f"{alone.seconds / profile(sides[0]):.1f}",
        "Time over `profile`: with test and serving": f"{once.seconds / profile(*sides):.1f}",
        "Time at ten times the records": f"{larger.seconds / once.seconds:.1f}",
        "Peak MB; at ten times the records": f"{once.megabytes:.0f}; {larger.megabytes:.0f}",
        **against_tfdv(*paired, scratch),
    }


if __name__ == "__main__":
    tabulate(__doc__, measure, ["taxi", "clicks"])
