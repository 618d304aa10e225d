"""Days of made-up orders, for the tests of histories."""

from datetime import date, timedelta

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

FIRST_DAY = date(2024, 1, 1)


def day(number):
    return (FIRST_DAY + timedelta(days=number)).isoformat()


def orders(number, count=400, price_factor=1):
    rng = np.random.default_rng(number)
    count = rng.poisson(count)
    return pa.table(
        {
            "price": (rng.lognormal(3, 0.4, count) * price_factor).round(2),
            "country": rng.choice(["DE", "FR", "NL"], count, p=[0.5, 0.3, 0.2]),
        }
    )


def write_day(root, number, table=None):
    folder = root / f"date={day(number)}"
    folder.mkdir(parents=True, exist_ok=True)
    pq.write_table(orders(number) if table is None else table, folder / "part-0.parquet")
    return folder


def filled(history, days=12):
    for number in range(days):
        history.add(orders(number), at=day(number))
    return history
