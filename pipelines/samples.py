"""Made-up bicycle rentals: healthy days, a set to train on, and a day with planted faults."""

from datetime import date

import numpy as np
import pyarrow as pa

from ..coders.examples import ExampleEncoder
from ..coders.formats.tfrecord import write_records
from ..core import files

FAULTS = (
    "distance_km in metres",
    "no price in some records",
    "a new bike_type, 'tandem'",
    "a new feature, promo_code",
)


def write_day(folder: str, day: date, faults: float = 0) -> str:
    """Gives its partition folder. Weekends are busier."""
    rng, partition = np.random.default_rng(day.toordinal()), files.join(folder, f"date={day}")
    count = round(rng.normal(6_500 if day.weekday() >= 5 else 5_000, 150))
    write_rentals(partition, 10_000 * day.timetuple().tm_yday, count, faults, shards=1)
    return partition


def write_rentals(
    folder: str, first_id: int, count: int, faults: float = 0, shards: int = 2
) -> None:
    """`faults` is the share of the records that have a new bike_type. The others go with it."""
    records = ExampleEncoder().encode(
        _rentals(np.random.default_rng(first_id), first_id, count, faults)
    )
    for shard in range(shards):
        name = f"rentals-{shard:05}-of-{shards:05}.tfrecord"
        write_records(files.join(folder, name), records[shard::shards])


def _rentals(rng: np.random.Generator, first_id: int, count: int, faults: float) -> pa.RecordBatch:
    def at_fault(multiple: float) -> np.ndarray:
        return rng.random(count) < multiple * faults

    distance = rng.lognormal(1, 0.6, count).round(2)
    minutes = (distance * rng.uniform(3, 6, count)).astype(np.int64) + 1
    bike_type = rng.choice(["city", "electric", "cargo"], count, p=[0.6, 0.35, 0.05])
    stations = rng.integers(1, 4, count)
    columns = {
        "rental_id": pa.array([f"r{number:07}" for number in range(first_id, first_id + count)]),
        "country": pa.array(rng.choice(["DE", "FR", "NL", "PT"], count, p=[0.4, 0.3, 0.2, 0.1])),
        "bike_type": pa.array(np.where(at_fault(1), "tandem", bike_type)),
        "distance_km": pa.array(distance * (1000 if faults else 1)),
        "minutes": pa.array(minutes),
        "price": pa.array((1 + 0.15 * minutes).round(2), mask=at_fault(2)),
        "is_member": pa.array(rng.random(count) < 0.7),
        "rating": pa.array(rng.binomial(4, 0.8, count) + 1, mask=rng.random(count) < 0.4),
        "stations": pa.ListArray.from_arrays(
            np.append(0, stations.cumsum()), rng.integers(100, 160, stations.sum())
        ),
    }
    if faults:
        columns["promo_code"] = pa.array(np.full(count, "SPRING"), mask=~at_fault(0.5))
    return pa.record_batch(columns)
