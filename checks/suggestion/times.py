"""Limits on dates and timestamps that later data keeps to, and that a reset clock does not."""

from datetime import date

import numpy as np
from tensorflow_metadata.proto.v0 import schema_pb2

from ...core.logical_types import UNITS_PER_DAY, LogicalType
from ...core.schema_types import set_tag
from ...summaries.feature import FeatureSummary
from ..constraints.domains.times import EARLIEST, LATEST, NEAR_EPOCH, share_near_epoch
from .margins import least_share

_LEAST_YEARS_BACK, _YEARS_AHEAD = 10, 100
_SKETCH_ERROR = 0.01  # The share is read from 256 quantiles.


def limit_times(
    feature: schema_pb2.Feature, times: FeatureSummary, logical_type: LogicalType, draws: float
) -> None:
    assert times.numbers.extremes
    least, most = (_year(end, logical_type) for end in times.numbers.extremes)
    median = _year(times.numbers.median, logical_type) if times.form == "numbers" else most
    first, last = least - max(2 * (median - least), _LEAST_YEARS_BACK), most + _YEARS_AHEAD
    if date.min.year <= first <= date.max.year:
        set_tag(feature.annotation, EARLIEST, date(first, 1, 1).isoformat())
    if date.min.year <= last <= date.max.year:
        set_tag(feature.annotation, LATEST, date(last, 12, 31).isoformat())
    if first <= 1970 and (share := share_near_epoch(times, logical_type)) < 1:
        elsewhere = least_share(1 - share, draws)
        if elsewhere:
            set_tag(feature.annotation, NEAR_EPOCH, f"{min(1 - elsewhere + _SKETCH_ERROR, 1):.3f}")


def _year(number: float, logical_type: LogicalType) -> int:
    days = logical_type.microseconds(number) // UNITS_PER_DAY["us"]
    days = min(max(days, -(2**62)), 2**62)
    return 1970 + int(np.datetime64(days, "D").astype("datetime64[Y]").astype(int))
