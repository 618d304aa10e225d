"""The speed and memory of `beamgauge profile` on the same records as TFRecord, Parquet and CSV.

python benchmarks/tables.py FOLDER [NAME ...]

The tables are made from a workload of single values, file for file. Each run is a whole process,
and the best counts. The three must agree on every feature's count and mean.
"""

import math
import sys
from concurrent.futures import ProcessPoolExecutor
from itertools import islice
from pathlib import Path

from measuring import BEAMGAUGE, cost_of, tabulate

REPEATS = 3


def write_tables(source, scratch):
    import pyarrow as pa
    import pyarrow.compute as pc
    import pyarrow.csv
    import pyarrow.parquet

    import beamgauge

    def flat(lists):
        rows = pa.array(range(len(lists)))
        values = lists.flatten().take(pc.index_in(rows, pc.list_parent_indices(lists)))
        return values.cast(pa.string()) if pa.types.is_large_binary(values.type) else values

    records, decoder, tables = beamgauge.read_records(source), beamgauge.ExampleDecoder(), []
    while batch := list(islice(records, 50_000)):
        batch = decoder.decode(batch)
        typed = [field.name for field in batch.schema if not pa.types.is_null(field.type)]
        tables.append(pa.table({name: flat(batch[name]) for name in typed}))
    table = pa.concat_tables(tables, promote_options="default")
    pyarrow.parquet.write_table(table, scratch / "Parquet" / f"{source.stem}.parquet")
    pyarrow.csv.write_csv(table, scratch / "CSV" / f"{source.stem}.csv")


def summary(output):
    import beamgauge

    [dataset] = beamgauge.load_statistics(output / "statistics.pb").datasets
    found = {}
    for feature in dataset.features:
        stats = getattr(feature, feature.WhichOneof("stats"))
        if values := stats.common_stats.tot_num_values:
            mean = stats.mean if feature.HasField("num_stats") else stats.avg_length
            found[feature.path.step[0]] = values, mean
    return found


def measure(data: Path, scratch: Path) -> dict[str, str]:
    tables = {name: scratch / name for name in ("Parquet", "CSV")}
    for folder in tables.values():
        folder.mkdir()
    with ProcessPoolExecutor(1) as pool:  # A child's peak memory starts at its parent's.
        for source in sorted(data.iterdir()):
            pool.submit(write_tables, source, scratch).result()
    costs = {
        name: cost_of(*BEAMGAUGE, "profile", folder, "-o", scratch / "out" / name, repeats=REPEATS)
        for name, folder in {"TFRecord": data, **tables}.items()
    }
    expected = summary(scratch / "out/TFRecord")
    for name in tables:
        found = summary(scratch / "out" / name)
        for feature, (values, mean) in expected.items():
            if found[feature][0] != values or not math.isclose(
                found[feature][1], mean, rel_tol=1e-6
            ):
                sys.exit(f"{name} and TFRecord disagree on {feature}")
    usual = costs["TFRecord"].seconds
    speeds = {f"Speed of {name}": f"{usual / cost.seconds:.2f}" for name, cost in costs.items()}
    return speeds | {f"Peak MB of {name}": f"{cost.megabytes:.0f}" for name, cost in costs.items()}


if __name__ == "__main__":
    tabulate(__doc__, measure, ["taxi"])
