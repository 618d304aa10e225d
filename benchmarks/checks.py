"""What users' checks add to `beamgauge validate` with a schema, on taxi.

python benchmarks/checks.py FOLDER

Each run is a whole process. The three take turns, and each one's best run counts. Some of the row
checks fail, and nearly every key repeats, since the trips are resampled. A local run of this size
starts no Beam, so it is measured with Beam's local runner too.
"""

import json
from pathlib import Path

import yaml
from measuring import BEAMGAUGE, Cost, cost_of, tabulate

REPEATS = 3
ROWS = [
    {"row": "fare >= 0"},
    {"row": "tips <= fare", "when": "payment_type = 'Credit Card'"},
    {"row": "trip_miles between 0 and 200"},
    {"row": "trip_miles / trip_seconds * 3600 < 100", "when": "trip_seconds > 0"},
    {"row": "trip_start_hour between 0 and 23"},
    {"row": "trip_start_day between 1 and 7 and trip_start_month between 1 and 12"},
    {"row": "payment_type in ('Cash', 'Credit Card', 'No Charge', 'Dispute', 'Unknown')"},
    {"row": "(dropoff_latitude is null) = (dropoff_longitude is null)"},
    {"row": "abs(pickup_latitude - dropoff_latitude) < 1"},
    {"row": "company not like '% Test %'"},
]
CHECKS = {
    "None": [],
    "Ten row checks": ROWS,
    "One `unique`": [{"unique": ["trip_start_timestamp", "pickup_latitude", "company", "fare"]}],
}
RUNNERS = {"": [], ", on Beam": ["--runner=DirectRunner"]}


def best_costs(data: Path, scratch: Path, flags: list[str]) -> dict[str, Cost]:
    validate = *BEAMGAUGE, "validate", data, "-o", scratch / "out", "--json", *flags
    schema, config = scratch / "profile/schema.pbtxt", scratch / "checks.yaml"
    turns: dict[str, list[Cost]] = {name: [] for name in CHECKS}
    for _ in range(REPEATS):
        for name, checks in CHECKS.items():
            config.write_text(yaml.safe_dump({"checks": checks}))
            cost = cost_of(*validate, "--schema", schema, "--config", config, statuses=(0, 1))
            assert len(json.loads(cost.output)["results"][0]["result"]["checks"]) == len(checks)
            turns[name].append(cost)
    return {name: min(costs) for name, costs in turns.items()}


def with_checks(data: Path, scratch: Path) -> dict[str, str]:
    cost_of(*BEAMGAUGE, "profile", data, "-o", scratch / "profile")
    found = {}
    for where, flags in RUNNERS.items():
        (_, plain), *others = best_costs(data, scratch, flags).items()
        found[f"The schema alone{where}: seconds; peak MB"] = (
            f"{plain.seconds:.1f}; {plain.megabytes:,.0f}"
        )
        for name, cost in others:
            time, cpu = cost.seconds / plain.seconds - 1, cost.cpu_seconds / plain.cpu_seconds - 1
            found[f"{name}{where}: time added; CPU added; peak MB"] = (
                f"{time:.0%}; {cpu:.0%}; {cost.megabytes:,.0f}"
            )
    return found


if __name__ == "__main__":
    tabulate(__doc__, with_checks, ["taxi"])
