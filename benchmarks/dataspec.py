"""How many times as fast as ydf `beamgauge dataspec` is: whole process, all rows, one thread each.

BEAMGAUGE_PEERS=PEERS python benchmarks/dataspec.py FOLDER [NAME ...]

ydf's process loads the data twice besides, and that time is taken off.
"""

import sys
from pathlib import Path

from measuring import BEAMGAUGE, cost_of, peer, tabulate

from beamgauge import DataSpecification

REPEATS = 2


def gist(path: Path) -> set[tuple]:
    """Enough to show that both sides did the same work."""
    dataspec = DataSpecification.FromString(path.read_bytes())
    return {(dataspec.created_num_rows,)} | {
        (c.name, c.count_nas, c.categorical.number_of_unique_values, f"{c.numerical.mean:.6g}")
        for c in dataspec.columns
        if c.HasField("categorical") or c.HasField("numerical")
    }


def measure(data: Path, scratch: Path) -> dict[str, str]:
    ours, theirs = scratch / "ours.pb", scratch / "theirs.pb"
    own = cost_of(*BEAMGAUGE, "dataspec", data, "-o", ours, "--workers=1", repeats=REPEATS).seconds
    whole = cost_of(*peer("tf", "ydf_dataspec.py"), data, theirs, repeats=REPEATS)
    if unlike := gist(theirs) - gist(ours):
        sys.exit(f"{data.name}: the two sides gave different dataspecs; ydf has {unlike}")
    other = whole.seconds - 2 * float(whole.output)
    return {"Times as fast": f"{other / own:.1f}", "Seconds: ydf; ours": f"{other:.1f}; {own:.1f}"}


if __name__ == "__main__":
    tabulate(__doc__, measure, ["taxi"])
