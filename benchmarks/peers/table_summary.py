"""A table peer's summary of one file: table_summary.py PEER FILE NUMBERS

It prints the count of rows and the mean of the column NUMBERS, as found by that summary. Each peer
has its default settings, and so all the cores.
"""

import sys
from pathlib import Path

peer, path, numbers = sys.argv[1], Path(sys.argv[2]), sys.argv[3]
if peer == "duckdb":
    import duckdb

    reader = {".parquet": "read_parquet", ".csv": "read_csv", ".jsonl": "read_json"}[path.suffix]
    summary = duckdb.execute(f"SUMMARIZE SELECT * FROM {reader}(?)", [str(path)])
    fields = [field[0] for field in summary.description]
    [row] = (dict(zip(fields, row, strict=True)) for row in summary.fetchall() if row[0] == numbers)
    print(row["count"], row["avg"])
else:
    import polars

    verb = {"polars": "read", "polars-lazy": "scan"}[peer]
    format_ = {".parquet": "parquet", ".csv": "csv", ".jsonl": "ndjson"}[path.suffix]
    summary = getattr(polars, f"{verb}_{format_}")(path).describe()
    row = dict(zip(summary["statistic"], summary[numbers], strict=True))
    print(int(row["count"] + row["null_count"]), row["mean"])
