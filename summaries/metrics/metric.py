"""What a metric is, and what it reads from a summary."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from ..feature import FeatureSummary
from ..summary import Summary

# Shares lie from 0 to 1, and sizes count something. Values are in the feature's own unit, and
# lags are in seconds before the time that the data is for.
Scale: TypeAlias = Literal["share", "size", "value", "lag"]


class Reading(NamedTuple):
    """A metric's value, with what tells how far it can be trusted."""

    value: float
    support: float  # How many records or values it rests on.
    spread: float = 0  # Of the values around a percentile.
    key: str = ""  # Which category or trait, if the metric has one reading for each.


class Watch(NamedTuple):
    """Which changes of a metric a history takes for a fault, if they are unusual too."""

    # The least that matters: a difference of shares, a fraction of a size, or a number of spreads.
    least_change: float
    rises: bool = True
    falls: bool = True


def _nothing(source: object) -> Iterable[Reading]:
    return ()


@dataclass(frozen=True)
class Metric:
    name: str
    words: str  # The subject of a sentence, as in "the median is 7,740". It may hold `{key}`.
    scale: Scale
    of_feature: Callable[[FeatureSummary], Iterable[Reading]] = _nothing
    watch: Watch | None = None
    of_data: Callable[[Summary], Iterable[Reading]] = _nothing
    # Such a metric has a share for each key, and a key that it does not list has none.
    is_keyed: bool = False
