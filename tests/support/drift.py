"""Short ways from columns to drift."""

import pyarrow as pa

from beamgauge import StatsOptions, generate_statistics
from beamgauge.checks.drift import compare
from beamgauge.results.data import summary_for
from beamgauge.summaries.messages.importing import from_statistics


def statistics(columns, **options):
    """Of a dict of columns, or of one column, which is named x."""
    columns = columns if isinstance(columns, dict) else {"x": columns}
    return generate_statistics(pa.table(columns), StatsOptions(**options))


def summary(columns, **options):
    """Of a dict of columns."""
    options = StatsOptions(**options)
    return summary_for(pa.table(columns), options)


def drifts(baseline, current, **options):
    """By feature. A side is columns, or statistics."""
    before, now = (
        from_statistics(side if hasattr(side, "datasets") else statistics(side, **options))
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
