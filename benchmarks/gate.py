"""How often the suggested schema passes healthy data and catches faults, beside TFDV's.

    BEAMGAUGE_PEERS=PEERS python benchmarks/gate.py DATA [--splits N] [--peer-splits N]

A trial makes a schema from one part of a data set and validates another against both. A healthy
trial passes if nothing at all is found. A fault is caught if the feature that has it is flagged.
TFDV runs in its own process, on the first of the same trials. Its schema has no drift thresholds,
so it also runs with one Jensen-Shannon threshold on every feature that is not a time.
"""

import argparse
import json
import os
import subprocess
from collections import ChainMap, Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

PEER_THRESHOLD = 0.1
SMALL = 1000
# Miles to kilometres, kilograms to pounds, centimetres, minutes, cents and kilos.
FACTORS = 1.609, 2.205, 10, 60, 100, 1000
COMMON = 0.1


class Source(NamedTuple):
    file: str
    quantities: str  # The features that have a unit.
    classes: str = ""  # Numbers that are categories.
    times: str = ""  # The first orders the records. Nothing is planted in these.


SOURCES = {
    "taxi": Source(
        "taxi/trips.csv",
        "fare tips trip_miles trip_seconds",
        times="trip_start_timestamp trip_start_month trip_start_day",
    ),
    "adult": Source("adult/adult_test.csv", "age capital_gain capital_loss hours_per_week"),
    "penguins": Source(
        "penguins/labelled.csv",
        "culmen_length_mm culmen_depth_mm flipper_length_mm body_mass_g",
        classes="species",
    ),
}


def replaced(table, name, values):
    return table.set_column(table.column_names.index(name), name, values)


def shares(column):
    counts = Counter(column.drop_null().to_pylist())
    return {value: count / counts.total() for value, count in counts.most_common()}


def change_unit(table, source, random):
    name = random.choice(source.quantities.split())
    column = table[name]
    scaled = pc.multiply(column.cast(pa.float64()), float(random.choice(FACTORS)))
    return name, replaced(table, name, scaled.cast(column.type, safe=False))


def lose_category(table, source, random):
    names = [f.name for f in table.schema if f.type == pa.string()] + source.classes.split()
    name = random.choice(names)
    common = [value for value, share in shares(table[name]).items() if share >= COMMON]
    lost = common[random.integers(len(common))]
    return name, table.filter(pc.fill_null(pc.not_equal(table[name], lost), True))


def default_a_fifth(table, source, random):
    """To "unknown" or 0; or to -1 where 0 is the usual value, and would change little."""
    filled = [name for name in table.column_names if table[name].null_count < len(table) / 2]
    name = random.choice([name for name in filled if name not in source.times.split()])
    column = table[name]
    default = "unknown" if column.type == pa.string() else -(next(iter(shares(column))) == 0)
    chosen = pc.and_(pa.array(random.random(len(table)) < 0.2), column.is_valid())
    return name, replaced(table, name, pc.if_else(chosen, pa.scalar(default, column.type), column))


FAULTS = {
    "a unit changed": change_unit,
    "a common category lost": lose_category,
    "a fifth defaulted": default_a_fifth,
}


def trials(table, source, seed):
    """Each baseline, with its cases: a name, the feature at fault if any, and the data."""
    random = np.random.default_rng(seed)
    shuffled, half = table.take(random.permutation(len(table))), len(table) // 2
    later = shuffled[half:]
    cases = [("healthy halves pass", None, later)]
    if half > SMALL:
        cases.append((f"healthy {SMALL:,} records pass", None, later[:SMALL]))
    for fault, plant in FAULTS.items():
        name, faulty = plant(later, source, random)
        cases.append((f"{fault}: caught in a half", name, faulty))
        if len(faulty) >= SMALL:
            cases.append((f"{fault}: caught in {SMALL:,} records", name, faulty[:SMALL]))
    yield shuffled[:half], cases
    if source.times:
        ordered = table.sort_by(source.times.split()[0])
        cut = random.integers(SMALL, len(table) - SMALL)
        case = f"by time: the next {SMALL:,} records pass", None, ordered[cut : cut + SMALL]
        yield ordered[cut - SMALL : cut], [case]


def ours(baseline, source):
    """A function from data to the features flagged, for each gate."""
    import beamgauge

    previous = beamgauge.generate_statistics(baseline)
    schema = beamgauge.suggest_schema(previous)

    def flagged(table):
        profile = beamgauge.compute_profile(table, beamgauge.StatsOptions(schema=schema))
        result = beamgauge.validate(profile, schema, previous=previous)
        return {"beamgauge": {str(finding.path) for finding in result.findings}}

    return flagged


def theirs(baseline, source):
    import tensorflow_data_validation as tfdv
    from tensorflow_data_validation.statistics.stats_impl import generate_statistics_in_memory

    def statistics(table):
        lists = {}
        for name, column in zip(table.column_names, table.columns, strict=True):
            values = column.combine_chunks()
            present = values.is_valid().to_numpy(zero_copy_only=False)
            offsets = np.append(0, present.cumsum()).astype(np.int32)
            offsets = pa.array(offsets, mask=np.append(~present, False))
            lists[name] = pa.ListArray.from_arrays(offsets, values.drop_null())
        return generate_statistics_in_memory(pa.RecordBatch.from_pydict(lists))

    previous = statistics(baseline)
    schemas = {name: tfdv.infer_schema(previous) for name in ("TFDV", "TFDV with drift")}
    for feature in schemas["TFDV with drift"].feature:
        if feature.name not in source.times.split():
            feature.drift_comparator.jensen_shannon_divergence.threshold = PEER_THRESHOLD

    def flagged(table):
        current = statistics(table)
        return {
            name: set(tfdv.validate_statistics(current, schema, None, previous).anomaly_info)
            for name, schema in schemas.items()
        }

    return flagged


def run(side, data, name, splits):
    """By case and gate: the features to blame in each trial, none if it went right."""
    source, outcomes = SOURCES[name], {}
    options = csv.ConvertOptions(strings_can_be_null=True)
    table = csv.read_csv(data / source.file, convert_options=options)
    for seed in range(splits):
        for baseline, cases in trials(table, source, seed):
            flagged = side(baseline, source)
            for case, at_fault, current in cases:
                by_gate = outcomes.setdefault(f"{name} | {case}", defaultdict(list))
                for gate, found in flagged(current).items():
                    by_gate[gate].append(sorted({at_fault} - found if at_fault else found))
    return outcomes


def run_peer(data, splits):
    if not splits:
        return {}
    python = Path(os.environ["BEAMGAUGE_PEERS"], "tfdv/bin/python")
    command = ["nice", "-n3", python, __file__, data, "--as-peer", f"--peer-splits={splits}"]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def show(outcomes):
    gates = list(next(iter(outcomes.values())))
    print(f"| Data | Case | {' | '.join(gates)} | Where beamgauge erred |")
    print("|---" * (len(gates) + 3) + "|")
    for case, by_gate in outcomes.items():
        runs = [by_gate.get(gate) for gate in gates]
        rates = [f"{run.count([]) / len(run):.1%} of {len(run)}" if run else "" for run in runs]
        blamed = Counter(name for names in by_gate["beamgauge"] for name in names).most_common(3)
        print(f"| {case} | {' | '.join(rates)} | {', '.join(f'{n} {k}' for n, k in blamed)} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the folder with taxi/, adult/ and penguins/")
    parser.add_argument("--splits", type=int, default=200)
    parser.add_argument("--peer-splits", type=int, default=200, help="0 leaves TFDV out")
    parser.add_argument("--as-peer", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.as_peer:
        runs = [run(theirs, arguments.data, name, arguments.peer_splits) for name in SOURCES]
        print(json.dumps(dict(ChainMap(*runs))))
        return
    if arguments.peer_splits and "BEAMGAUGE_PEERS" not in os.environ:
        parser.error("set BEAMGAUGE_PEERS to the peers' folder, or give --peer-splits 0")
    with ProcessPoolExecutor(1 + len(SOURCES)) as pool:  # Rates, unlike timings, can share cores.
        peer = pool.submit(run_peer, arguments.data, min(arguments.peer_splits, arguments.splits))
        runs = [pool.submit(run, ours, arguments.data, name, arguments.splits) for name in SOURCES]
    outcomes = {case: by_gate for one in runs for case, by_gate in one.result().items()}
    for case, by_gate in peer.result().items():
        outcomes[case] |= by_gate
    show(outcomes)


if __name__ == "__main__":
    main()
