"""What a command costs on 25 rows, beside what it costs just to import Beam.

python benchmarks/starting.py FOLDER

The rows are taxi's first. The runs take turns, and each one's best run counts.
"""

import json
import sys
from itertools import islice
from pathlib import Path

import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq
from measuring import BEAMGAUGE, best_of_turns, tabulate

from beamgauge import ExampleDecoder, read_records, write_records

ROWS = 25


def write_files(data: Path, folder: Path) -> dict[str, Path]:
    """The same rows, by the name of their format."""
    names = {"TFRecord": "tfrecord", "Parquet": "parquet", "CSV": "csv", "JSON Lines": "jsonl"}
    paths = {name: folder / f"rows.{suffix}" for name, suffix in names.items()}
    records = list(islice(read_records(data), ROWS))
    rows = [
        {name: scalar(values) for name, values in row.items()}
        for row in ExampleDecoder().decode(records).to_pylist()
    ]
    write_records(paths["TFRecord"], records)
    pq.write_table(pa.Table.from_pylist(rows), paths["Parquet"])
    pyarrow.csv.write_csv(pa.Table.from_pylist(rows), paths["CSV"])
    paths["JSON Lines"].write_text("\n".join(map(json.dumps, rows)))
    return paths


def scalar(values: list | None) -> object:
    value = values[0] if values else None
    return value.decode() if isinstance(value, bytes) else value


def measure(data: Path, scratch: Path) -> dict[str, str]:
    paths, out = write_files(data, scratch), scratch / "out"
    commands = {
        '`python -c "import apache_beam"`': (sys.executable, "-c", "import apache_beam"),
        **{
            f"`profile`, {name}": (*BEAMGAUGE, "profile", path, "-o", out)
            for name, path in reversed(paths.items())
        },
        "`validate --previous --quarantine`, TFRecord": (
            *(*BEAMGAUGE, "validate", paths["TFRecord"], "-o", scratch / "checked"),
            *("--schema", out / "schema.pbtxt", "--previous", out, "--quarantine"),
        ),
        "`profile` through Beam, TFRecord": (
            *(*BEAMGAUGE, "profile", paths["TFRecord"], "-o", out, "--runner=DirectRunner"),
        ),
    }
    costs = best_of_turns(commands)
    beam = next(iter(costs.values()))
    return {
        name: f"{cost.seconds:.2f} s; {cost.seconds / beam.seconds:.2f}"
        for name, cost in costs.items()
    }


if __name__ == "__main__":
    tabulate(__doc__, measure, ["taxi"])
