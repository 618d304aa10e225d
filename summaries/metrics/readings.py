"""How each metric is read from a summary. One that does not apply gives no reading."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Literal, TypeAlias

import numpy as np

from ...accumulators.record_sample import SIZE as RECORD_SAMPLE_SIZE
from ...core.kinds import NUMERIC, Kind
from ...core.logical_types import UNITS_PER_DAY, show_value
from ...core.wording import show
from ...kernels.probes import SAMPLE_SIZE
from ..distribution import Distribution
from ..feature import FeatureSummary, Numbers
from ..logical_types import apparent_type
from ..summary import Summary
from .metric import Reading

Readings: TypeAlias = Iterator[Reading]
Reader: TypeAlias = Callable[[FeatureSummary], Readings]
Percentile: TypeAlias = Literal["low", "median", "high"]

LEAST_LISTED_SHARE = 0.01
_MOST_LISTED = 40
_STEPS = 0.01, 0.1, 1, 2, 10
_LENGTHS = np.array([0, 1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 16, 20, 24, 32, 50, 64, 100, 128, 256])
_TRAITS = {
    "upper": "have a capital letter",
    "lower": "have a small letter",
    "digit": "have a digit",
    "space": "have a space",
    "control": "have a control character",
    "non_ascii": "have a character outside ASCII",
    "capital_first": "start with a capital letter",
    "padded": "start or end with white space",
    "invalid": "are not UTF-8",
}


def records(data: Summary) -> Readings:
    yield Reading(data.records, data.records)


def duplicates(data: Summary) -> Readings:
    if data.records and data.sample:
        yield Reading(data.sample.duplicates().share, min(data.records, RECORD_SAMPLE_SIZE))


def copied(data: Summary) -> Readings:
    """Of distinct records, so that a few with many copies do not hide a load that was repeated."""
    if data.records and data.sample:
        yield from _share((data.sample.counts > 1).sum(), len(data.sample.counts))


def present(feature: FeatureSummary) -> Readings:
    yield Reading(feature.present, feature.present)


def missing(feature: FeatureSummary) -> Readings:
    yield from _share(feature.flat.missing, feature.flat.missing + feature.present)


def types(feature: FeatureSummary) -> Readings:
    """Integers, floats and decimals are all numbers, since a table may hold either."""
    counts: Counter[str] = Counter()
    for variant in feature.variants if feature.value_count else ():
        kind = Kind[variant.kind]
        name = "numbers" if kind in NUMERIC else "text" if kind == Kind.BYTES else "structs"
        logical_type = feature.logical_type if kind == feature.kind else None
        if logical_type and logical_type.name not in ("decimal", "code", "text"):
            name = f"{logical_type.name}s"
        counts[name if variant.depth == 1 else f"lists of {name}"] += variant.count
    for name, count in counts.items():
        yield from _share(count, counts.total(), name)


def list_lengths(feature: FeatureSummary) -> Readings:
    if lengths := feature.levels[0].lengths:
        yield from _common(lengths, str)


def mean_list_length(feature: FeatureSummary) -> Readings:
    if feature.flat.longest > 1:
        yield Reading(feature.flat.total / feature.present, feature.present)


def distinct(feature: FeatureSummary) -> Readings:
    if feature.form in ("strings", "bytes") and feature.value_count:
        yield Reading(feature.text.distinct, feature.value_count)
    elif (
        (distribution := feature.numbers.distribution)
        and distribution.exact
        and feature.value_count
    ):
        yield Reading(len(distribution.values), feature.value_count)


def statistic(number: Callable[[Numbers], float | None]) -> Reader:
    def read(feature: FeatureSummary) -> Readings:
        value = number(feature.by_weight.numbers)
        if value is not None and not math.isnan(value):
            yield Reading(value, feature.value_count)

    return read


def extreme(end: int) -> Reader:
    def read(feature: FeatureSummary) -> Readings:
        if feature.numbers.extremes:
            numbers = _quantities(feature)
            spread = float(numbers.values[-1]) - float(numbers.values[0]) if numbers else 0
            yield Reading(feature.numbers.extremes[end], feature.value_count, spread)

    return read


def zeros(feature: FeatureSummary) -> Readings:
    if feature.kind in NUMERIC:
        yield from _share(feature.numbers.zeros, feature.value_count)


def not_finite(feature: FeatureSummary) -> Readings:
    if feature.kind in NUMERIC:
        yield from _share(feature.numbers.nans + feature.numbers.infinities, feature.value_count)


def negatives(feature: FeatureSummary) -> Readings:
    if numbers := _quantities(feature):
        yield from _share(numbers.weights[numbers.values < 0].sum(), numbers.weights.sum())


def multiples(feature: FeatureSummary) -> Readings:
    """Rounding and changes of unit show in the steps between values, whatever their size."""
    if not (numbers := _quantities(feature)):
        return
    is_counted = numbers.values != 0
    values, weights = numbers.values[is_counted], numbers.weights[is_counted]
    for step in _STEPS:
        if step >= 1:
            is_multiple = values % step == 0
        else:  # Such a step has no exact float, so the last bit of 32 may differ.
            steps = np.abs(values) / step
            is_multiple = np.abs(steps - steps.round()) <= steps * np.finfo(np.float32).eps
        yield from _share(weights @ is_multiple, weights.sum(), show(step))


def common_numbers(feature: FeatureSummary) -> Readings:
    numeric = feature.numeric
    if (numbers := _quantities(feature)) and not feature.is_categorical:
        yield from _common(numbers, lambda value: show_value(value, numeric.logical_type))


def categories(feature: FeatureSummary) -> Readings:
    listed = () if feature.as_numbers else islice(feature.text.counts.items(), _MOST_LISTED)
    for rank, (value, count) in enumerate(listed):
        if rank == 0 or _is_common(count, feature.value_count):
            yield from _share(count, feature.value_count, show(value))


def commonest(feature: FeatureSummary) -> Readings:
    if feature.text.counts and not feature.as_numbers:
        yield from _share(next(iter(feature.text.counts.values())), feature.value_count)
    elif numbers := _quantities(feature):
        yield from _share(numbers.weights.max(), numbers.weights.sum())


def shapes(feature: FeatureSummary) -> Readings:
    if not (lengths := feature.text.lengths) or feature.as_numbers:
        return
    total = lengths.weights.sum()
    invalid = feature.text.invalid * total / feature.value_count
    for trait, count in {**feature.text.traits, "invalid": invalid}.items():
        yield Reading(
            count / total, min(total, SAMPLE_SIZE), key=_TRAITS.get(trait, f"have {trait!r}")
        )


def longer(feature: FeatureSummary) -> Readings:
    """The shares above each length, which fall if strings are cut and not if ids grow."""
    if not (lengths := feature.text.lengths) or feature.as_numbers:
        return
    total = lengths.weights.sum()
    for length in _LENGTHS[: max(_LENGTHS.searchsorted(lengths.values[-1]), 1)].tolist():
        share = lengths.weights[lengths.values > length].sum() / total
        yield Reading(
            share, min(total, SAMPLE_SIZE), key=f"{length} byte{'s' if length != 1 else ''}"
        )


def mean_length(feature: FeatureSummary) -> Readings:
    if feature.kind == Kind.BYTES and feature.value_count and not feature.as_numbers:
        yield Reading(feature.text.mean_length, feature.value_count)


def percentile(which: Percentile) -> Reader:
    def read(feature: FeatureSummary) -> Readings:
        numbers = feature.numeric.by_weight.numbers.distribution
        if numbers and len(numbers.values):
            yield _percentile(numbers, which, feature.value_count)
        elif which == "median":  # TFDV's statistics have that, and no distribution.
            yield from statistic(lambda numbers: numbers.median)(feature)

    return read


def norm(which: Percentile) -> Reader:
    def read(feature: FeatureSummary) -> Readings:
        if norms := feature.numbers.norms:
            value, support, spread, _ = _percentile(
                norms, which, min(norms.weights.sum(), SAMPLE_SIZE)
            )
            # Vectors are often scaled to one length, and a spread of 0 would not be watched.
            yield Reading(value, support, max(spread, value / 100))

    return read


def lag(which: Percentile) -> Reader:
    """In seconds before 1970. Whoever knows the time of the data adds that."""

    def read(feature: FeatureSummary) -> Readings:
        numeric = feature.numeric
        times = numeric.numbers.distribution
        logical_type = times and len(times.values) and apparent_type(numeric)
        if times and logical_type and logical_type.is_instant:
            seconds = UNITS_PER_DAY["s"] / UNITS_PER_DAY[logical_type.unit]
            value, support, spread, _ = _percentile(times, which, numeric.value_count)
            if which == "high":  # Nothing can lie far beyond the latest, so it varies little.
                spread = value - times.at_shares([0.9])[0]
            yield Reading(-value * seconds, support, max(spread, 0) * seconds)

    return read


def _quantities(feature: FeatureSummary) -> Distribution | None:
    """Its finite numbers, unless they are places in the calendar, which never come again."""
    numeric = feature.numeric
    numbers = numeric.numbers.distribution
    if not numbers or not len(numbers.values):
        return None
    logical_type = apparent_type(numeric)
    return None if logical_type and logical_type.is_instant else numbers


def _percentile(numbers: Distribution, which: Percentile, count: float) -> Reading:
    """The low and the high one leave out 1% of the values, and at least one stray."""
    tail = min(max(0.01, 1.5 / count), 0.25)
    low, lower, median, upper, high = numbers.at_shares([tail, 0.25, 0.5, 0.75, 1 - tail])
    if which == "median":
        return Reading(median, count, max(upper - median, median - lower))
    return Reading(low if which == "low" else high, count, high - low)


def _common(numbers: Distribution, name: Callable[[float], str]) -> Readings:
    total = numbers.weights.sum()
    places = np.flatnonzero(_is_common(numbers.weights, total))
    places = places[np.argsort(-numbers.weights[places], kind="stable")[:_MOST_LISTED]]
    for place in places if len(places) else [numbers.weights.argmax()]:
        yield from _share(numbers.weights[place], total, name(numbers.values[place].item()))


def _is_common(count: float | np.ndarray, total: float) -> bool | np.ndarray:
    return count >= max(LEAST_LISTED_SHARE * total, 2)


def _share(part: float, whole: float, key: str = "") -> Readings:
    if whole:
        yield Reading(min(part / whole, 1), whole, key=key)
