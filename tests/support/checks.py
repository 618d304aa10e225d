"""Made-up trips, checks of each kind on them, and what pandas says of those."""

import numpy as np
import pandas as pd
import pyarrow as pa

from beamgauge import validate
from support.records import frames

CHECKS = [
    {"name": "row", "row": "tip <= fare"},
    {"name": "when", "row": "tip > 0", "when": "kind = 'card'"},
    {"name": "row by", "row": "fare < 90", "by": "city"},
    {"name": "share", "share": "tip is null", "max": 0.01},
    {"name": "share by", "share": "fare > 50", "min": 0.9, "by": "kind"},
    {"name": "unique", "unique": ["driver", "day"]},
    {"name": "unique by", "unique": "driver", "by": "city", "when": "fare > 50"},
    {"name": "in", "feature": "city", "in": ["Oslo", "Rome"]},
    {"name": "mean by", "metric": "mean", "feature": "fare", "max": 1, "by": "city"},
]


def trips(rows=600, seed=1):
    random = np.random.default_rng(seed)

    def sparse(values):
        return pd.Series(values).where(random.random(rows) > 0.1)

    return pd.DataFrame(
        {
            "fare": sparse(random.integers(0, 200, rows) / 2),
            "tip": sparse(random.integers(0, 20, rows) / 2),
            "kind": sparse(random.choice(["card", "cash"], rows)),
            "city": random.choice(["Oslo", "Rome", "Lima"], rows),
            "driver": random.integers(0, rows // 4, rows),
            "day": random.integers(0, 7, rows),
        }
    )


def by_pandas(frame):
    """The records of each finding of CHECKS, by the check's name and the group."""
    counts = {
        ("row", None): (frame.tip > frame.fare).sum(),
        ("when", None): ((frame.tip <= 0) & (frame.kind == "card")).sum(),
        ("share", None): frame.tip.isna().sum(),
        ("unique", None): frame.duplicated(["driver", "day"]).sum(),
        ("in", None): (~frame.city.isin(["Oslo", "Rome"])).sum(),
    }
    for city, part in frame.groupby("city"):
        counts["row by", f"city_{city}"] = (part.fare >= 90).sum()
        counts["unique by", f"city_{city}"] = part[part.fare > 50].duplicated("driver").sum()
        counts["mean by", f"city_{city}"] = len(part)
    for kind, part in frame.groupby("kind", dropna=False):
        group = "records without kind" if pd.isna(kind) else f"kind_{kind}"
        counts["share by", group] = (~(part.fare > 50)).sum()
    return counts


def counts_of(result):
    return {(finding.check, finding.slice): finding.records for finding in result.findings}


def checked(data, *checks, **arguments):
    """A dict is the columns of a table."""
    if isinstance(data, dict):
        data = pa.table(data)
    return validate(data, checks=list(checks), **arguments)


def examples_file(folder, records):
    (folder / "records.tfrecord").write_bytes(frames(records))
    return folder / "records.tfrecord"


def rows_at_fault(result):
    return [location.position for finding in result.findings for location in finding.locations]


def tally(result):
    [check] = result.checks
    return {
        name: n for name in ("passed", "failed", "null", "outside") if (n := getattr(check, name))
    }
