"""Lift, as TFDV's statistics hold it."""

from collections.abc import Iterable
from typing import Any

from tensorflow_metadata.proto.v0.statistics_pb2 import DatasetFeatureStatistics

from ...accumulators.lift import Lift
from ...core.paths import FeaturePath, path_of
from ...core.wording import Value, as_text


def write_lift(message: DatasetFeatureStatistics, counted: Lift, weighted: Lift | None) -> None:
    """As in TFDV, the weighted series follow the others in the same list."""
    entries = {path_of(entry): entry for entry in message.features}
    for path in sorted(counted.values) if counted.labels else ():
        cross = message.cross_features.add(path_x=path.to_proto(), path_y=counted.label.to_proto())
        feature = entries.get(path) or message.features.add(path=path.to_proto())
        for lift in filter(None, [counted, weighted]):
            for label in sorted(filter(lift.labels.get, lift.labels), key=_order):
                lifts = _lifts(lift, path, label)
                series = cross.categorical_cross_stats.lift.lift_series.add()
                _write_series(series, lift, path, label, lifts, is_weighted=lift is weighted)
                histogram = feature.custom_stats.add(name=f"Lift (Y={_text(label)})").rank_histogram
                for value, score in lifts:
                    histogram.buckets.add(label=_text(value), sample_count=score)


def _lifts(lift: Lift, path: FeaturePath, label: Value) -> list[tuple[Value, float]]:
    """Each of the feature's values with its lift, the highest first."""
    rate = lift.labels[label] / lift.records
    found = [
        (value, lift.pairs[path][value, label] / total / rate)
        for value, total in lift.values[path].items()
        if total
    ]
    return sorted(found, key=lambda pair: (-pair[1], _order(pair[0])))


def _write_series(
    series: Any,
    lift: Lift,
    path: FeaturePath,
    label: Value,
    lifts: Iterable[tuple[Value, float]],
    *,
    is_weighted: bool,
) -> None:
    def counts(**named: float) -> dict[str, float]:
        if is_weighted:
            return {f"weighted_{name}": count for name, count in named.items()}
        return {name: round(count) for name, count in named.items()}

    series.MergeFrom(type(series)(**_value("y", label), **counts(y_count=lift.labels[label])))
    for value, score in lifts:
        both = counts(
            x_count=lift.values[path][value], x_and_y_count=lift.pairs[path][value, label]
        )
        series.lift_values.add(lift=score, **_value("x", value), **both)


def _value(axis: str, value: Value) -> dict[str, Any]:
    """The message has room for only 32 bits of an integer."""
    if isinstance(value, int) and -(2**31) <= value < 2**31:
        return {f"{axis}_int": value}
    return {f"{axis}_string": _text(value)}


def _text(value: Value) -> str:
    return as_text(value) if isinstance(value, bytes) else str(value)


def _order(value: Value) -> tuple[bool, Value]:
    return isinstance(value, bytes), value
