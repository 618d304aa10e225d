"""`beamgauge profile` against polars' `describe` and DuckDB's `SUMMARIZE`, on the same files.

python benchmarks/tables.py FOLDER [NAME ...]

FOLDER is as benchmarks/table_workloads.py writes it. Each run is a whole process, from its start to
its exit, with pandas installed and all the cores. The programs take turns, so that a slow minute of
the machine falls on all of them, and each one's best run counts. For polars that is the better of
reading and scanning. All must agree on the count of rows and on one mean.
"""

import math
import sys
from pathlib import Path

from measuring import BEAMGAUGE, Cost, best_of_turns, cost_of, tabulate

FORMATS = {"Parquet": "parquet", "CSV": "csv", "JSON Lines": "jsonl"}
PEERS = "polars", "polars-lazy", "duckdb"
NUMBERS = {"flights": "dep_delay", "strings": "price"}  # The column whose mean is compared.
PEER_SCRIPT = Path(__file__).parent / "peers/table_summary.py"
# It is a process of its own, since a child's peak memory starts at its parent's.
OUR_FINDINGS = """import sys, beamgauge
[data] = beamgauge.load_statistics(sys.argv[1]).datasets
[mean] = (f.num_stats.mean for f in data.features if f.path.step == [sys.argv[2]])
print(data.num_examples, mean)"""


def require_agreement(ours: str, peers: dict[str, Cost]) -> None:
    rows, mean = ours.split()
    for name, cost in peers.items():
        their_rows, their_mean = cost.output.split()
        if their_rows != rows or not math.isclose(float(their_mean), float(mean), rel_tol=1e-9):
            sys.exit(f"{name} found {cost.output.strip()}, and beamgauge {ours.strip()}")


def against_peers(data: Path, scratch: Path) -> dict[str, str]:
    found, numbers = {}, NUMBERS[data.name]
    for name, suffix in FORMATS.items():
        file = data / f"table.{suffix}"
        commands = {peer: (sys.executable, PEER_SCRIPT, peer, file, numbers) for peer in PEERS}
        costs = best_of_turns({"ours": (*BEAMGAUGE, "profile", file, "-o", scratch), **commands})
        ours, polars = costs.pop("ours"), min(costs["polars"], costs["polars-lazy"])
        findings = cost_of(sys.executable, "-c", OUR_FINDINGS, scratch / "statistics.pb", numbers)
        require_agreement(findings.output, costs)
        trio = ours, polars, costs["duckdb"]
        found |= {
            f"{name}: our time over polars'": f"{ours.seconds / polars.seconds:.2f}",
            f"{name}: times as fast as DuckDB": f"{costs['duckdb'].seconds / ours.seconds:.2f}",
            f"{name}: seconds; ours, polars, DuckDB": "; ".join(f"{c.seconds:.1f}" for c in trio),
            f"{name}: CPU seconds": "; ".join(f"{cost.cpu_seconds:.1f}" for cost in trio),
            f"{name}: peak MB": "; ".join(f"{cost.megabytes:,.0f}" for cost in trio),
        }
    return found


def by_width(data: Path, scratch: Path) -> dict[str, str]:
    files = sorted(data.iterdir(), key=lambda file: int(file.stem))
    commands = {file.stem: (*BEAMGAUGE, "profile", file, "-o", scratch) for file in files}
    narrow, wide = best_of_turns(commands).values()
    return {
        "Parquet: CPU for ten times the features": f"{wide.cpu_seconds / narrow.cpu_seconds:.1f}",
        "Parquet: CPU seconds": f"{narrow.cpu_seconds:.1f}; {wide.cpu_seconds:.1f}",
        "Parquet: peak MB": f"{narrow.megabytes:,.0f}; {wide.megabytes:,.0f}",
    }


def measure(data: Path, scratch: Path) -> dict[str, str]:
    return (against_peers if data.name in NUMBERS else by_width)(data, scratch)


if __name__ == "__main__":
    tabulate(__doc__, measure, [*NUMBERS, "columns"])
