"""Short ways from columns to drift."""

import pyarrow as pa

from beamgauge import StatsOptions, generate_statistics
from beamgauge.checks.drift import compare
from beamgauge.summaries.summary import observe


def statistics(columns, **options):
    """Of a dict of columns, or of one column, which is named x."""
    columns = columns if isinstance(columns, dict) else {"x": columns}
    return generate_statistics(pa.table(columns), StatsOptions(**options))


def drifts(baseline, current, **options):
    """By feature. A side is columns, or statistics."""
    before, now = (
        observe(side if hasattr(side, "datasets") else statistics(side, **options))
        for side in (baseline, current)
    )
    return {str(drift.path): drift for drift in compare(now, before)}


def drift_of(baseline, current, **options):
    return drifts(baseline, current, **options)["x"]


def words(numbers):
    return pa.array(numbers).cast(pa.string())


def without_custom_stats(ours):
    """Only what TFDV's statistics have too."""
    for feature in ours.datasets[0].features:
        feature.ClearField("custom_stats")
    return ours
