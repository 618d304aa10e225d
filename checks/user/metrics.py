"""Checks of a summary: bounds on a metric, and the age of the newest time."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from ...core.errors import OptionError, did_you_mean
from ...core.kinds import Kind
from ...core.logical_types import UNITS_PER_DAY, LogicalType, show_duration, show_value, unix_type
from ...core.options.checks import FreshCheck, MetricCheck
from ...core.paths import ROOT, FeaturePath
from ...core.wording import count, percent, show
from ...summaries.feature import FeatureSummary
from ...summaries.metrics import METRICS, Metric, readings_of
from ...summaries.summary import Summary
from ..constraints.constraint import Breach, Evidence, Verdict
from ..findings import CheckResult, Measurement
from .check import Scope, UserCheck, moment_of
from .sql.operands import spellings

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_DAY = UNITS_PER_DAY["us"]
_OF_NUMBERS = "min", "max", "mean", "std", "median", "low", "high", "zeros", "negatives"
_COUNTS = "count", "distinct", "duplicates", "copied"  # A sample has fewer of these.


def _is_of_feature(metric: Metric) -> bool:
    return metric.of_feature != Metric.of_feature


def _is_of_data(metric: Metric) -> bool:
    return metric.of_data != Metric.of_data


# The metrics that a check can bound.
_BOUNDED = sorted(
    name
    for name, metric in METRICS.items()
    if not metric.is_keyed and (_is_of_feature(metric) or _is_of_data(metric))
)


def of_metric(check: MetricCheck, place: str, scope: Scope) -> Iterator[UserCheck]:
    if check.metric not in METRICS:
        hint = did_you_mean(check.metric, _BOUNDED) or f"; there are {', '.join(_BOUNDED)}"
        raise OptionError(f"there is no metric {check.metric!r}{hint}")
    metric = METRICS[check.metric]
    of_feature, of_data = _is_of_feature(metric), _is_of_data(metric)
    if metric.is_keyed:
        raise OptionError(f"{metric.name!r} has many values for a feature; write a `share` check")
    if not (of_feature or of_data):
        raise OptionError(f"only a history can tell {metric.words}")
    if check.feature is None and not of_data:
        raise OptionError(f"the metric {metric.name!r} needs a feature")
    if not of_feature and (check.feature or check.by or check.when):
        raise OptionError(f"{metric.name!r} is of all the records: it takes no feature, by or when")
    for bound in check.min, check.max:
        if isinstance(bound, str):
            moment_of(bound)
        elif bound is not None and metric.scale == "share" and not 0 <= bound <= 1:
            raise OptionError(f"{metric.name!r} is a share from 0 to 1, so {bound} cannot bound it")
    paths = [scope.path_named(check.feature)] if check.feature else []
    yield MetricBounds.of(paths, check, place, scope, metric)


def of_fresh(check: FreshCheck, place: str, scope: Scope) -> Iterator[UserCheck]:
    yield Fresh.of([scope.path_named(check.fresh)], check, place, scope)


class _OfSummary(UserCheck):
    """It needs the records only to form groups. Else stored statistics will do."""

    @property
    def is_grouped(self) -> bool:
        return bool(self.by or self.when)

    @property
    def checks_records(self) -> bool:
        return self.is_grouped

    @property
    def measured(self) -> FeaturePath | None:
        return self.path or None

    @property
    def at(self) -> datetime:
        return self.scope.at or datetime.now(UTC)

    def value(self, data: Summary) -> float:
        """NaN if the data has none."""
        raise NotImplementedError

    def shown_value(self, data: Summary, value: float) -> str:
        raise NotImplementedError

    def broken(self, data: Summary, value: float) -> Breach | None:
        raise NotImplementedError

    def feature(self, data: Summary) -> FeatureSummary | None:
        """Text that spells times or booleans is taken as those."""
        paths = (path for path in spellings(self.path) if path in data.features)
        feature = data.features.get(next(paths, self.path))
        return feature and feature.numeric

    def why_not_run(self, evidence: Evidence) -> str | None:
        if self.path and not any(map(self.scope.is_read, spellings(self.path))):
            return "the allow-list leaves the feature out"
        if math.isnan(self.value(evidence.data)):
            return self._why_no_value(evidence.data)
        return super().why_not_run(evidence) if self.is_grouped else None

    def _why_no_value(self, data: Summary) -> str:
        feature = self.feature(data)
        if self.path and not (feature and feature.value_count):
            return "the feature has no values"
        return "the statistics do not hold this metric of the feature"

    def result(self, evidence: Evidence) -> CheckResult:
        whole, *groups = self.summaries(evidence.data)
        if self.by:
            seen = f"in each of {count(len(groups), 'group')}"
            return CheckResult(name=self.check_name, path=self.path, seen=seen)
        data = groups[0] if self.when else whole
        if math.isnan(value := self.value(data)):
            return CheckResult(name=self.check_name, path=self.path)
        seen = self.shown_value(data, value)
        return CheckResult(name=self.check_name, path=self.path, value=value, seen=seen)

    def findings(self, evidence: Evidence) -> Iterator[Verdict]:
        data, value = evidence.data, self.value(evidence.data)
        if math.isnan(value):
            yield self.not_run(self._why_no_value(data))
        elif finding := self.broken(data, value):
            if self.by:  # With its size among all the records, a small group can be tolerated.
                finding = finding._replace(records=data.records, out_of=data.all_records)
            yield finding


@dataclass(frozen=True)
class MetricBounds(_OfSummary):
    written: MetricCheck
    metric: Metric

    anomaly = "METRIC_CHECK"
    stored_as = "MetricBounds({path}, {selection})"

    @property
    def demand(self) -> str:
        least, most = self.written.min, self.written.max
        bounds = [self._shown(bound) for bound in (least, most) if bound is not None]
        form = "at least {}" if most is None else "at most {}" if least is None else "from {} to {}"
        return f"{self.metric.words} to be {form.format(*bounds)}"

    def _shown(self, number: float | str) -> str:
        if isinstance(number, str):
            return number
        if self.metric.scale == "lag":
            return show_duration(round(number * 1e6))
        if self.metric.scale == "share":
            return percent(number)
        return f"{number:,.0f}" if number % 1 == 0 and self.metric.scale == "size" else show(number)

    def shown_value(self, data: Summary, value: float) -> str:
        feature, rounded = self.feature(data), _rounded(value, None)
        if feature and self.metric.scale == "value":
            return show_value(rounded, feature.type_of_numbers)
        return self._shown(rounded)

    def why_not_run(self, evidence: Evidence) -> str | None:
        if evidence.data.is_sample and self.metric.name in _COUNTS:
            return "the statistics are of a sample"
        return super().why_not_run(evidence)

    def value(self, data: Summary) -> float:
        if not self.path:
            return self._read(replace(data, features={}), ROOT)
        if (feature := self.feature(data)) is None:
            return {"count": 0, "distinct": 0, "missing": 1}.get(self.metric.name, math.nan)
        for form in data.features[feature.path], feature:
            value = self._read(replace(data, features={form.path: form}), form.path)
            if not math.isnan(value):
                return value
        if feature.kind == Kind.BYTES and feature.value_count and self.metric.name in _OF_NUMBERS:
            raise OptionError(f"{self.path} is text, which has no {self.metric.name}")
        return math.nan

    def _read(self, data: Summary, path: FeaturePath) -> float:
        readings = readings_of(self.metric, data, self.at)
        return next((reading.value for of, reading in readings if of == path), math.nan)

    def broken(self, data: Summary, value: float) -> Breach | None:
        least, most = (self._number(bound, data) for bound in (self.written.min, self.written.max))
        # Examples hold 32-bit floats, so 0.1 in the data is not quite the 0.1 of a bound.
        shortest = float(show(value))
        is_low = least is not None and max(value, shortest) < least
        is_high = most is not None and min(value, shortest) > most
        if not (is_low or is_high):
            return None
        measurement = Measurement(self.metric.name, value, least, most)
        rounded = _rounded(value, least if is_low else most)
        if self.metric.scale != "value":
            seen = f"{self.metric.words} is {self._shown(rounded)}"
            return Breach(seen, measurement=measurement)
        seen = f"{self.metric.words} is {'lower' if is_low else 'higher'}"
        return Breach(seen, values=[rounded], measurement=measurement)

    def _number(self, bound: float | str | None, data: Summary) -> float | None:
        """A time is counted as the feature's values are."""
        if not isinstance(bound, str):
            return bound
        if self.metric.scale != "value":
            raise OptionError(f"{self.metric.words} is no time, so {bound!r} cannot bound it")
        unit = _time_type(self.feature(data)).unit
        return _microseconds(moment_of(bound)) * UNITS_PER_DAY[unit] / _DAY


@dataclass(frozen=True)
class Fresh(_OfSummary):
    written: FreshCheck

    anomaly = "FRESHNESS_CHECK"
    stored_as = "Fresh({path}, {selection})"

    @property
    def demand(self) -> str:
        at = self.scope.at
        moment = (
            show_value(_microseconds(at), LogicalType("timestamp", "us", "UTC")) if at else "now"
        )
        return f"the newest value to be within {self.written.within} of {moment}"

    def why_not_run(self, evidence: Evidence) -> str | None:
        if evidence.data.is_sample and self.broken(evidence.data, self.value(evidence.data)):
            return "the newest value may be outside the sample"
        return super().why_not_run(evidence)

    def value(self, data: Summary) -> float:
        """The age in seconds. That of a date is a whole number of days."""
        feature = self.feature(data)
        if feature is None or not feature.value_count:
            return math.nan
        time_type, at = _time_type(feature), self.at
        if time_type.name == "date":
            at = datetime(at.year, at.month, at.day, tzinfo=UTC)
        return (_microseconds(at) - time_type.microseconds(_newest(feature))) / 1e6

    def shown_value(self, data: Summary, value: float) -> str:
        """Rounded up, and the more so the farther it is beyond the limit."""
        unit = 3600 if value - self.written.seconds > 2 * 86_400 else 60 if value > 3600 else 1
        age = show_duration(math.ceil(abs(value) / unit) * unit * 10**6)
        return f"{age} ahead" if value < 0 else f"{age} old"

    def broken(self, data: Summary, value: float) -> Breach | None:
        feature = self.feature(data)
        if feature is None or not value > self.written.seconds:
            return None
        return Breach(
            f"it is {self.shown_value(data, value)}",
            difference=f"The newest value is {show_value(_newest(feature), _time_type(feature))}.",
            values=[_newest(feature)],
            measurement=Measurement("age", value, max=self.written.seconds),
        )


def _newest(feature: FeatureSummary) -> float:
    assert feature.numbers.extremes
    return feature.numbers.extremes[1]


def _time_type(feature: FeatureSummary | None) -> LogicalType:
    """Plain numbers are taken for a Unix time by the greatest, since 0 often stands for none."""
    assert feature is not None
    if feature.numbers.extremes:
        time_type = feature.logical_type or unix_type(_newest(feature), _newest(feature))
        if time_type and time_type.is_instant:
            return time_type
    raise OptionError(
        f"{feature.path} is no date or timestamp; "
        "give its format with --date-format, or a time_domain in the schema"
    )


def _microseconds(moment: datetime) -> int:
    return (moment - _EPOCH) // timedelta(microseconds=1)


def _rounded(value: float, bound: float | None) -> float:
    """In six digits, or as many more as its whole part has, unless that would show the bound."""
    rounded = float(f"{value:.6g}") if abs(value) < 1e6 else float(f"{value:.0f}")
    return value if rounded == bound else rounded
