"""Write the tables that benchmarks/tables.py reads, each as one file in each format.

python benchmarks/table_workloads.py FOLDER --flights FLIGHTS.parquet
"""

import argparse
from pathlib import Path

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq

COPIES_OF_FLIGHTS = 10
STRING_ROWS = 2_000_000
WIDTHS = 2_000, 20_000
WIDE_ROWS = 2_000


def strings(random: np.random.Generator) -> pl.DataFrame:
    """A log of orders: two numbers, and ten columns of text from 3 values to all distinct."""
    letters = np.array(list("abcdefghijklmnopqrstuvwxyz"))
    words = pl.Series(
        "".join(random.choice(letters, random.integers(3, 11))) for _ in range(50_000)
    )

    def drawn(vocabulary: int) -> pl.Series:
        return words[:vocabulary].gather((random.zipf(1.2, STRING_ROWS) - 1) % vocabulary)

    def digits(below: int) -> pl.Series:
        return pl.Series(random.integers(0, below, STRING_ROWS)).cast(pl.String)

    return pl.DataFrame(
        {
            "order": "o-" + digits(10**15),
            "customer": "c-" + digits(200_000),
            "email": drawn(50_000) + "." + drawn(5_000) + "@" + drawn(30) + ".com",
            "status": drawn(3),
            "country": drawn(60),
            "city": drawn(8_000),
            "category": drawn(25) + "/" + drawn(12),
            "page": "https://shop.example/" + drawn(25) + "/" + drawn(20_000),
            "title": drawn(50_000) + ", " + drawn(50_000) + " " + drawn(50_000) + " " + drawn(900),
            "coupon": drawn(300).scatter(np.flatnonzero(random.random(STRING_ROWS) < 0.8), None),
            "quantity": random.geometric(0.5, STRING_ROWS),
            "price": random.lognormal(3, 1, STRING_ROWS).round(2),
        }
    )


def wide(random: np.random.Generator, features: int) -> pa.Table:
    words = np.array([f"word{number}" for number in range(50)])
    makers = (
        lambda: random.normal(size=WIDE_ROWS),
        lambda: random.integers(0, 1000, WIDE_ROWS),
        lambda: random.choice(words, WIDE_ROWS),
    )
    return pa.table({f"f{number}": makers[number % 3]() for number in range(features)})


def write(table: pl.DataFrame, folder: Path) -> None:
    """Parquet is by pyarrow with its defaults, as pandas writes it."""
    folder.mkdir(parents=True, exist_ok=True)
    pq.write_table(table.to_arrow(), folder / "table.parquet")
    table.write_csv(folder / "table.csv", datetime_format="%Y-%m-%dT%H:%M:%SZ")
    table.write_ndjson(folder / "table.jsonl")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--flights", type=Path, required=True)
    arguments, random = parser.parse_args(), np.random.default_rng(0)
    flights = pl.read_parquet(arguments.flights)
    write(pl.concat([flights] * COPIES_OF_FLIGHTS), arguments.folder / "flights")
    write(strings(random), arguments.folder / "strings")
    (arguments.folder / "columns").mkdir(exist_ok=True)
    for features in WIDTHS:
        pq.write_table(wide(random, features), arguments.folder / f"columns/{features}.parquet")


if __name__ == "__main__":
    main()
