"""Write the five workloads, as uncompressed TFRecord shards in FOLDER/NAME.

python benchmarks/workloads.py FOLDER --taxi TRIPS [NAME ...]

TRIPS is a folder of tf.Examples of Chicago taxi trips, as in the test data of TFX.
"""

import argparse
import random
import struct
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np

from beamgauge import read_records, write_records

CHUNK = 10_000
SHARDS = 4


def varint(value: int) -> bytes:
    value &= (1 << 64) - 1
    out = bytearray()
    while value > 0x7F:
        out.append(value & 0x7F | 0x80)
        value >>= 7
    out.append(value)
    return bytes(out)


def field(number: int, payload: bytes) -> bytes:
    return bytes([number << 3 | 2]) + varint(len(payload)) + payload


def bytes_feature(values) -> bytes:
    return field(1, b"".join(field(1, v) for v in values))


def float_feature(values) -> bytes:
    return field(2, field(1, np.asarray(values, "<f4").tobytes()))


def int_feature(values) -> bytes:
    return field(3, field(1, b"".join(varint(int(v)) for v in values)))


def entry(name: str, value: bytes) -> bytes:
    """One entry of a Features or FeatureLists map."""
    return field(1, field(1, name.encode()) + field(2, value))


def column(values: np.ndarray, present: np.ndarray, encode: Callable) -> list[bytes]:
    distinct, index = np.unique(values, return_inverse=True)
    encoded = [encode(v) for v in distinct.tolist()] + [b""]
    return [encoded[i] for i in np.where(present, index, len(distinct)).tolist()]


def taxi(rng: np.random.Generator, count: int, source: Path) -> Iterator[bytes]:
    """Real Chicago taxi trips, resampled: 18 scalar features, few distinct values."""
    trips = list(read_records(source))
    return (trips[i] for i in rng.integers(len(trips), size=count).tolist())


def clicks(rng: np.random.Generator, count: int) -> Iterator[bytes]:
    """A click log: a label, 13 counters and 26 hashed ids of 4 to 10^8 possible values."""
    vocabularies = np.geomspace(4, 1e8, 26).astype(np.int64)
    for start in range(0, count, CHUNK):
        n = min(CHUNK, count - start)
        columns = [
            column(
                rng.random(n) < 0.25, np.ones(n, bool), lambda v: entry("label", int_feature([v]))
            )
        ]
        for i in range(13):
            counters = rng.lognormal(i / 2, 1.5, n).astype(np.int64)
            present = rng.random(n) > 0.03 * i
            columns.append(
                column(counters, present, lambda v, i=i: entry(f"count_{i}", int_feature([v])))
            )
        for i, size in enumerate(vocabularies):
            ranks = np.exp(rng.random(n) * np.log(size + 1)).astype(np.int64)
            hashed = (ranks * 2654435761 + i) % (1 << 32)
            present = rng.random(n) > 0.02
            columns.append(
                column(
                    hashed, present, lambda v, i=i: entry(f"id_{i}", bytes_feature([b"%08x" % v]))
                )
            )
        random.Random(start).shuffle(columns)  # map order differs from writer to writer
        yield from (field(1, b"".join(row)) for row in zip(*columns, strict=True))


def wide(rng: np.random.Generator, count: int) -> Iterator[bytes]:
    """2,000 sparse features of all three kinds, about 60 to a record, in any order."""
    for _ in range(count):
        entries = []
        ids = dict.fromkeys(rng.integers(2000, size=60).tolist())
        for i, x in zip(ids, rng.normal(size=60).tolist(), strict=False):
            if i % 3 == 0:
                value = field(2, field(1, struct.pack("<f", x * (i + 1))))
            elif i % 3 == 1:
                value = int_feature([x * 100, i][: 1 + i % 2])
            else:
                value = bytes_feature([b"v%d" % abs(x * 10)])
            entries.append(entry(f"feature_{i:04d}", value))
        yield field(1, b"".join(entries))


def embeddings(rng: np.random.Generator, count: int) -> Iterator[bytes]:
    """A 256-float vector, up to 128 token ids, a unique id and a label."""
    tokens = [varint(t) for t in range(30_000)]
    for i in range(count):
        ids = np.exp(rng.random(rng.integers(8, 129)) * np.log(30_000)).astype(np.int64)
        yield field(
            1,
            b"".join(
                [
                    entry("vector", float_feature(rng.normal(size=256))),
                    entry("tokens", field(3, field(1, b"".join(tokens[t] for t in ids.tolist())))),
                    entry("document", bytes_feature([b"doc-%012d" % i])),
                    entry("label", int_feature([i % 7])),
                ]
            ),
        )


def visits(rng: np.random.Generator, count: int) -> Iterator[bytes]:
    """SequenceExamples: 3 context features and 3 feature lists of 1 to 40 steps."""
    items = [field(1, int_feature([i * 7919])) for i in range(50_000)]
    dwells = [field(1, float_feature([x])) for x in rng.exponential(30, 50_000)]
    tags = [
        field(1, bytes_feature([b"tag%d" % (i * k % 300) for k in range(1, 1 + i % 4)]))
        for i in range(1200)
    ]
    for _ in range(count):
        steps = int(rng.integers(1, 41))
        context = [
            entry("user", int_feature([rng.integers(10**6)])),
            entry("country", bytes_feature([b"c%d" % min(rng.geometric(0.1), 60)])),
            entry("score", float_feature([rng.random()])),
        ]
        lists = [
            entry(name, b"".join(pool[j] for j in rng.integers(len(pool), size=steps).tolist()))
            for name, pool in (("item", items), ("dwell", dwells), ("tags", tags))
        ]
        yield field(1, b"".join(context)) + field(2, b"".join(lists))


WORKLOADS = {
    "taxi": (taxi, 1_000_000),
    "clicks": (clicks, 500_000),
    "wide": (wide, 100_000),
    "embeddings": (embeddings, 200_000),
    "visits": (visits, 200_000),
}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(WORKLOADS))
    parser.add_argument("--taxi", type=Path, required=True, metavar="TRIPS")
    args = parser.parse_intermixed_args()
    for name in args.names or WORKLOADS:
        generate, count = WORKLOADS[name]
        generate = partial(generate, source=args.taxi) if name == "taxi" else generate
        records = generate(np.random.default_rng(0), count)
        for shard in range(SHARDS):
            path = args.folder / name / f"part-{shard:05}.tfrecord"
            write_records(path, islice(records, count // SHARDS))
        print(f"{name}: {count:,} records")


if __name__ == "__main__":
    main()
